"""Pages read, drawn and linked in this process, from text and ready-made results."""

import html
import re
import textwrap

from mathnotes.publish import theme
from mathnotes.publish.jobs import job
from mathnotes.publish.jobs.job import SEEDS
from mathnotes.publish.jobs.plan import Plan
from mathnotes.publish.link.book import bind
from mathnotes.publish.link.linking import Linked
from mathnotes.publish.read.reading import read
from mathnotes.publish.read.source import Source
from mathnotes.publish.render.world import Settings, World
from mathnotes.publish.site import Site, made_files
from tests.support import ROOT, formulas_once


class Built:
    """`texts` are notes by slug, or pages by their path below docs/. Each of them has `report` as its own.

    `again(n)` gives the Report of the nth further run, which by default is the same.
    """

    def __init__(
        self,
        texts,
        report=None,
        files=(),
        macros=None,
        outputs=None,
        site_url="",
        again=None,
        root=ROOT,
        bibliography=(),
        book=False,
    ):
        documents, plan, results = {}, Plan(), {}
        for name, text in texts.items():
            uri = name if "." in name else f"notes/{name}.md"
            source = Source(uri, f"{uri.rpartition('.')[0]}/".removesuffix("index/"), uri, root / uri)
            documents[uri] = read(source, text if isinstance(text, bytes) else text.encode(), macros or {})
            plan.own |= {uri: "own"} if report else {}
            plan.labs[uri], results["lab"] = job.Job("lab", uri, "", []), outputs or [[]] * 50
        if book:
            documents["book.md"] = read(Source("book.md", "book/", "book.md", theme.BOOK), b"", {})
        if report:
            plan.reports["own"], plan.seeds["own"] = job.experiment("own.py", 0), SEEDS
            results["experiment-own.py-0"] = report
        self.trials = []

        def results_of(jobs):
            self.trials += [each.trial for each in jobs]
            return {each.name: again(each.trial) if again else report for each in jobs}

        paths = dict.fromkeys(files, ROOT / "docs/icon.svg")
        world = World(Settings(root, 0, site_url, bibliography=bibliography), documents, paths, plan, results)
        self.world, self.pages, problems = Site().settle(world, [], results_of, documents)
        if book:
            self.pages["book.md"] = bind(documents["book.md"], self.world, self.pages)
        self.linked = Linked(self.world, self.pages, {*files, *made_files(self.world, self.pages.values())})
        self.problems = list(dict.fromkeys(map(str, [*problems, *self.linked.problems])))

    def html(self, name="a"):
        page = self.pages[name if "." in name else f"notes/{name}.md"]
        return page.top + page.body


def draw(text, report=None, **options):
    """The HTML of a note that has no problem."""
    built = Built({"a": textwrap.dedent(text)}, report, **options)
    assert built.problems == []
    return built.html()


def refusals(text, report=None, **options):
    return Built({"a": text}, report, **options).problems


def text_of(markup):
    """What a reader sees, with the check marks closed."""
    markup = re.sub(
        r'<span class="checked".*?</small></span></span>|<a class="headerlink".*?</a>', "", markup
    )
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", formulas_once(markup))).split())
