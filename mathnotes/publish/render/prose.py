"""Draws inline tokens: text, values, claims, formulas, links and images."""

import contextlib
import functools
import html
import posixpath
import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes import numerals
from mathnotes.exhibits.outputs import Output
from mathnotes.problem import Mistake, Problem, unknown
from mathnotes.publish import syntax
from mathnotes.publish.jobs.job import Job, Outcome, Pending
from mathnotes.publish.korean.breaks import Piece, as_plain
from mathnotes.publish.read.document import Document, Label
from mathnotes.publish.render import addresses, blocks, citing, luck
from mathnotes.publish.render.asking import Asking
from mathnotes.publish.render.formulas import LABEL, VALUE, among_words, formula
from mathnotes.publish.render.page import Page, Section
from mathnotes.publish.render.values import Leaf, Named, Scope, parse, split_format
from mathnotes.publish.syntax.lines import line_of
from mathnotes.report import Report

RULE_PAGE, RULE_ANCHOR = "index.md", "check"  # where a check mark is explained
COMPUTES_NOTHING = (
    "this page computes nothing; add `experiment:` or `script:` to its front matter, or use backticks"
)
SHORT_CODE = 20  # characters that stay on one line with their particle


class Unavailable(Exception):
    """A result has not come: its job is Pending, or has a Problem that is reported in its own place."""

    def __init__(self, cause: Pending | Problem) -> None:
        self.cause = cause


class Prose:
    """Whatever it learns on the way (links, anchors, problems) goes into `page`."""

    def __init__(self, document: Document, world: Asking) -> None:
        self.document = document
        self.source = document.source
        self.world = world
        self.scope = Scope(self.report)
        self.page = Page(sections=[Section("", "")], quoted=self.scope.quoted)
        self.formats: dict[tuple[str, ...], str] = {}
        self.line = 0  # if not 0, the line that every token is taken to be on

    def report(self, name: str | None) -> Named:
        """Of the experiment with this name, or for None of the page's own."""
        wanted = name or self.world.own(self.source.uri)
        if wanted is None:
            raise Mistake(COMPUTES_NOTHING)
        if isinstance(wanted, Problem):
            raise Unavailable(wanted)
        experiment = self.world.experiment(wanted)
        return Named(experiment.name, self._report_of(experiment.job), experiment.title)

    def lab_outputs(self) -> list[list[Output]]:
        """Of each of the page's cells."""
        outputs = self._result(self.world.lab(self.source.uri))
        assert isinstance(outputs, list)
        return outputs

    def _report_of(self, job: Job) -> Report:
        report = self._result(job)
        assert isinstance(report, Report)
        return report

    def _result(self, job: Job) -> Outcome:
        self.page.jobs[job.name] = job
        outcome = self.world.result(job.name)
        if isinstance(outcome, Problem | Pending):
            raise Unavailable(outcome)
        return outcome

    def _further_runs(self, name: str, is_plain: bool) -> luck.Further:
        experiment = self.world.experiment(name)
        job = experiment.job

        def run(numbers: range) -> list[Report]:
            jobs = [job.again(number) for number in numbers]
            self.page.jobs |= {each.name: each for each in jobs}  # so that they are all computed at once
            reports = []
            for each in jobs:
                outcome = self.world.result(each.name)
                if isinstance(outcome, Problem):
                    raise Mistake(f"under seed {each.seed}, {outcome}")
                reports.append(self._report_of(each))
            return reports

        seeds = self.document.meta.get("seeds", experiment.seeds) if is_plain else 1
        if not job.frozen:
            seeds = max(seeds, 1 + self.world.settings().other_seeds)
        return luck.further_runs(self._report_of(job), job.seed, seeds, run)

    def pieces(self, tokens: Sequence[Token]) -> list[Piece]:
        self._learn_formats(tokens)
        handlers: dict[str, Callable[[Token], Piece]] = {
            "value": self._value,
            "claim": self._claim,
            "math": self._formula,
            "cited": self._citation,
            "image": self._image,
            "html_inline": self._raw,
            "mistake": _refuse,
        }
        done: list[Piece] = []
        opened = 0
        labels: list[Label] = []  # of the link that is open
        for at, token in enumerate(tokens):
            self.note_anchor(token)
            if token.type == "link_open":
                opened = len(done)
                labels.clear()
                done.append(self.attempt(token, lambda token: self._link(token, labels)))
            elif token.type == "link_close" and not done[opened].html.startswith("<a"):
                continue  # the link was refused
            elif token.type == "link_close" and labels:
                done[opened + 1 :] = _with_number(done[opened + 1 :], labels[0])
                done.append(Piece("closer", "</a>"))
            elif token.type in handlers:
                done.append(self.attempt(token, handlers[token.type]))
            else:
                done.append(_usual(tokens, at))
        return done

    def foreign_text(self, text: str) -> Markup:
        """Text that is not the author's Markdown, and may have formulas in it."""
        return among_words(text, self.document.macros)

    def attempt(self, token: Token, draw: Callable[[Token], Piece]) -> Piece:
        """What `draw` makes of the token, or a mark in its place."""
        try:
            return draw(token)
        except RecursionError:
            problem = self.problem(token, "this is nested too deeply; split it")
        except Mistake as mistake:
            problem = self.problem(token, str(mistake))
        except Unavailable as unavailable:
            if isinstance(unavailable.cause, Pending):
                self.page.awaited.add(unavailable.cause.name)
                return Piece("other", blocks.pending(unavailable.cause.name, token.type), "…")
            problem = unavailable.cause
        return Piece("other", blocks.mistake(problem, token.markup), "?")

    def problem(self, token: Token, message: str) -> Problem:
        problem = self.document.problem(self.line or line_of(token), message)
        self.page.problems.append(problem)
        return problem

    def note_anchor(self, token: Token) -> None:
        if "id" in token.attrs:
            self.page.anchors[str(token.attrs["id"])] = self.page.sections[-1].anchor

    def lacks_alt(self, token: Token, name: str) -> None:
        self.page.without_alt.append(
            self.document.problem(self.line or line_of(token), f"{name} has no alt text")
        )

    def _learn_formats(self, tokens: Sequence[Token]) -> None:
        """So that a check mark prints each number as its sentence does."""
        if not any(token.type == "claim" for token in tokens):
            return
        typed = [token.content for token in tokens if token.type == "value"]
        for token in tokens:
            if token.type == "math":
                typed += VALUE.findall(token.meta["tex"])
        for expression, spec in map(split_format, reversed(typed)):
            with contextlib.suppress(Mistake, Unavailable, RecursionError):
                first, *others = self.scope.evaluate(parse(expression)).parts
                if isinstance(first, Leaf) and not others:
                    self.formats[first.path] = spec

    def _value(self, token: Token) -> Piece:
        expression, _ = split_format(token.content)
        is_text = isinstance(self.scope.evaluate(parse(expression)).value, str)
        text = self.scope.show(token.content)
        text = text if is_text else numerals.typeset(text)
        return Piece("value", html.escape(text), text)

    def _claim(self, token: Token) -> Piece:
        mark = luck.verify(token.content, self.scope, self.formats, self._further_runs)
        self.page.marks.append(mark)
        rule = ""
        if self.world.has_anchor(RULE_PAGE, RULE_ANCHOR):
            rule = f"{self.source.link(self.world.address(RULE_PAGE) or '')}#{RULE_ANCHOR}"
        return Piece("word", blocks.claim(len(self.page.marks), mark, rule))

    def _formula(self, token: Token) -> Piece:
        def refer(name: str) -> tuple[str, str]:
            target = self._target(token, name if "#" in name else f"#{name}", note=False)
            label = self._label_at(target)
            if not label:
                raise unknown("label", name, self.document.labels)
            return target.href, label.number

        for name in LABEL.findall(token.meta["tex"]):
            self.page.anchors[name] = self.page.sections[-1].anchor
        return formula(token, self.scope, refer)

    def _citation(self, token: Token) -> Piece:
        return citing.citation(token, self.world.cited_on(self.source.uri), self.foreign_text)

    def _target(
        self, token: Token, typed: str, *, fetched: bool = False, note: bool = True, below: int = 0
    ) -> addresses.Target:
        line = self.line or line_of(token) + below
        raw = token.type == "html_inline"
        if token.info == "wiki":
            target = addresses.wiki(typed, line, self.source, self.world)
        else:
            target = addresses.resolve(typed, line, self.source, self.world, fetched=fetched, raw=raw)
        if target.link and note:
            self.page.links.append(target.link)
        return target

    def _label_at(self, target: addresses.Target) -> Label | None:
        if not target.link:
            return None
        return self.world.label(target.uri, target.link.anchor)

    def _link(self, token: Token, labels: list[Label]) -> Piece:
        _refuse_directives(str(token.attrs.get("title", "")))
        target = self._target(token, str(token.attrs["href"]))
        if label := self._label_at(target):
            labels.append(label)
        return Piece("other", blocks.tag("a", {**token.attrs, "href": target.href}))

    def _image(self, token: Token) -> Piece:
        _refuse_directives(str(token.attrs.get("title", "")))
        typed = str(token.attrs["src"])
        attributes = {**token.attrs, "src": self._target(token, typed, fetched=True).href}
        attributes["alt"] = alt = as_plain(self.pieces(token.children or []))
        if size := re.search(r"\|\s*(\d+)(?:x(\d+))?$", alt):  # as in Obsidian
            attributes |= {"alt": alt[: size.start()].strip(), "width": size[1]}
        if not attributes["alt"]:
            self.lacks_alt(token, f"the image {posixpath.basename(unquote(typed))[:80]}")
        return Piece("other", blocks.tag("img", attributes))

    def _href(self, token: Token, fetched: bool, below: int, typed: str) -> str:
        return self._target(token, typed, fetched=fetched, below=below).href

    def _raw(self, token: Token) -> Piece:
        text = token.content
        for name, attributes, typed, below in addresses.Tags(text).found:
            changed = dict(attributes)
            href = functools.partial(self._href, token, name != "a", below)
            for key, value in attributes.items():
                if "{{" in value and key not in addresses.ADDRESSES and not token.meta.get("verbatim"):
                    changed[key] = as_plain(self.pieces(syntax.parse(value, inline=True)[0].children or []))
                changed[key] = addresses.replaced(key, changed[key], href)
                if key == "id" or (key, name) == ("name", "a"):
                    self.page.anchors[value] = self.page.sections[-1].anchor
            if name == "img" and not attributes.get("alt"):
                self.lacks_alt(token, f"the image {posixpath.basename(attributes.get('src', ''))[:80]}")
            changed.pop("markdown", None)
            text = text if changed == attributes else text.replace(typed, blocks.tag(name, changed), 1)
        return Piece("closer" if text.startswith("</") else "other", text)


def _usual(tokens: Sequence[Token], at: int) -> Piece:
    token = tokens[at]
    if token.type == "text" and token.content:
        return Piece("text", "", token.content)
    if token.type == "text":
        return Piece("closer")
    drawn = syntax.draw(tokens, at)
    if token.type == "code_inline":
        return _code(token.content, drawn)
    if token.type in ("softbreak", "hardbreak"):
        return Piece("other", drawn, " ")
    if token.nesting < 0 or not drawn:
        return Piece("closer", drawn)
    return Piece("other", drawn)


def _code(code: str, drawn: str) -> Piece:
    role = "word" if len(code) <= SHORT_CODE else "other"
    if re.search(r"[\\$`|*<]|\{\{", code):
        return Piece(role, drawn)  # It quotes markup, which would litter search results.
    return Piece(role, drawn, code)


def _with_number(text: list[Piece], label: Label) -> list[Piece]:
    """`그림` and `그림 9` become `그림 2`, and any other text gains `(그림 2)`."""
    number = f"({label.number})" if label.word == "식" else label.number
    shown = f"{label.word}\xa0{number}"
    as_value = Piece("value", Markup.escape(shown), shown)
    if not text:
        return [as_value]
    *others, last = text
    found = re.search(rf"(?<![가-힣]){label.word}(?: ?\(?[\d.]+\)?)?$", last.plain)
    if found and last.role == "text":
        return [*others, Piece("text", "", last.plain[: found.start()]), as_value]
    return [*text, Piece("text", "", f"({shown})")]


def _refuse(token: Token) -> Piece:
    raise Mistake(token.content)


def _refuse_directives(title: str) -> None:
    if "{{" in title:
        raise Mistake("a link's title cannot hold a value or a claim; move it into the text")
