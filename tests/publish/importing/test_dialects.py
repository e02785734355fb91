"""Notes that were written for other tools come in unchanged, and build."""

import json

import pytest

from mathnotes.publish.importing import arrivals
from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.addresses import Destinations, Mover
from mathnotes.publish.importing.files import Batch
from tests.memory import Built, text_of


class Imported:
    """The `files` of a repository. Its Markdown is imported, apart from `later.md`, and drawn."""

    def __init__(self, folder, files):
        source = folder / "source"
        docs = folder / "docs"
        (source / ".git").mkdir(parents=True)
        account = Account()
        pages = []
        for name, text in files.items():
            path = source / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            if path.suffix == ".md" and name != "later.md":
                pages.append(arrivals.Arrival(path, docs / "notes" / path.name, text, account))

        arrivals.convert(pages)
        batch = Batch()
        destinations = Destinations(pages)
        self.texts = {page.target.stem: Mover(page, destinations, batch).moved() for page in pages}
        self.copies = sorted(path.relative_to(docs).as_posix() for path in batch.write())
        self.left = "\n".join(account.left)
        self.built = Built(self.texts, files=self.copies)
        assert self.built.problems == []

    def words(self, name="a"):
        return text_of(self.built.html(name)).replace("\N{NO-BREAK SPACE}", " ")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("{% raw %}\n가 {{ 나 }}\n{% endraw %}", "가 {{ 나 }}"),
        ("{% comment %}\n비밀\n{% endcomment %}\n가", "가"),
        ("* 차례\n{:toc}\n\n가", "가"),
        ("## 절\n{: .no_toc}\n\n가\n{: .wide}", "절 가"),
        ("{% highlight text %}\n{% a %}\n{% endhighlight %}", "{% a %}"),
        ("$$x$$\n:eqlabel:`e`\n\n:eqref:`e`에서", "(1)에서"),
        ("# 가\n:label:`s`\n\n[**나**] (~~다~~) :numref:`s`", "가 나 가"),
        (":begin_tab:`하나`\n가 $$\nx\n$$\n:end_tab:", "하나가 x"),
        ("(s)=\n## 절\n\n{ref}`여기 <s>`, {numref}`s`", "절 여기, 절"),
        ("```{math}\n:label: e\nx\n```\n\n식 {eq}`e`", "식 (1)"),
        ("````{margin} 곁\n가\n```text\n:::\n```\n````\n나", "곁 가 ::: 나"),
        (
            "- 가\n\n  :::{prf:theorem} 큰 수\n  :label: t\n\n  나\n  :::\n\n{prf:ref}`t`",
            "가 정리 1 큰 수 나 정리 1",
        ),
        ("::: {.callout-tip}\n## 요점\n가\n:::", "요점 가"),
        ("::: {#thm-a}\n가\n:::\n\n@thm-a", "정리 1 가 정리 1"),
        ("$$x$$ {#eq-a}\n\n식 @eq-a", "식 (1)"),
        ("```ad-tip\ntitle: 요점\n가\n```", "요점 가"),
        ("가\x08나 [다][라]", "가나 [다][라]"),
        ("(**굵게**) [**굵게**]", "(굵게) [굵게]"),
    ],
)
def test_markup_is_converted(tmp_path, typed, words):
    shown = Imported(tmp_path, {"a.md": typed}).words()
    assert shown.replace(" ", "").endswith(words.replace(" ", ""))
    assert "비밀" not in shown and "차례" not in shown


@pytest.mark.parametrize(
    ("typed", "words", "left"),
    [
        ("가 {% include ad.html %}", "가", "include ad.html"),
        ("가 {{< video a.mp4 >}}", "가", "video"),
        ('가\n\n<script src="https://example.org/a.js"></script>', "가", "script"),
        (":numref:`gone_label`", "gone_label", "gone_label"),
        ("{term}`측도`", "측도", "{term}"),
        (":::{epigraph}\n가\n:::", "가", "epigraph"),
        ("![[다른 노트]]", "다른 노트", "became a link"),
        ("[**뒤**](later.md)", "뒤", "later.md was not imported"),
        ("[가](/about/) ![나](gone.png)", "가 나", "gone.png was not found"),
        ('<img src="gone.png" alt="가"> <a href="gone/">나</a>', "가 나", "gone.png"),
        ("[가](#gone) [[#없는 절|나]]", "가 나", "no anchor gone"),
        ("![가](twin.png)", "가", "2 files are called twin.png"),
        ("[가](.env)", "가", "was not copied"),
    ],
)
def test_what_has_no_equivalent_keeps_its_words_and_is_listed(tmp_path, typed, words, left):
    others = {"later.md": "", "x/twin.png": "1", "y/twin.png": "2", ".env": "secret"}
    imported = Imported(tmp_path, {"a.md": typed, **others})
    assert imported.words() == words
    assert left in imported.left
    assert imported.copies == []


def test_code_formulas_and_our_own_markdown_are_not_touched(tmp_path):
    text = (
        "---\norder: 1\n---\n# 가\n\n`{% raw %}` $f[x](y) + {{a}^2}$ `` {eq}`a` `` [위](#가)\n\n"
        "```text\n:::{note}\n![](gone.png) {{ site.url }}\n```\n\n    ![[a]] :label:`b`\n\n"
        "$$\nA_{:,n} [a](b)\n$$\n\n<!-- [가](gone.md) -->\n"
    )
    imported = Imported(tmp_path, {"a.md": text})
    assert imported.texts["a"] == text
    assert imported.left == ""


def test_files_are_found_from_the_root_and_copied(tmp_path):
    post = (
        "![가]({{ site.baseurl }}/assets/a b.png) <img alt='나' src=\"{{ '/assets/c.png' | relative_url }}\">\n"
        "[자료](/assets/d.csv) ![다][e]\n\n[e]: /assets/e.png\n"
    )
    files = {f"assets/{name}": name for name in ("a b.png", "c.png", "d.csv", "e.png")}
    imported = Imported(tmp_path, {"_posts/a.md": post, "other/c.png": "another", **files})
    assert imported.copies == [
        "notes/files/d.csv",
        *(f"notes/images/{name}.png" for name in ("a b", "c", "e")),
    ]
    assert (tmp_path / "docs/notes/images/c.png").read_text() == "c.png"
    assert imported.left == ""


def test_links_and_labels_reach_the_other_pages_of_the_import(tmp_path):
    imported = Imported(
        tmp_path,
        {
            "x/a.md": "[가](/math/2020/01/02/b/#Big-Idea) [나]({% post_url 2020-01-02-b %}) :numref:`f`을",
            "_posts/2020-01-02-b.md": "## Big Idea\n\n![점](p.png)\n:width:`40px`\n:label:`f`\n",
            "_posts/p.png": "",
        },
    )
    assert imported.words() == "가 나 그림 1을"
    assert imported.built.html().count('href="../2020-01-02-b/') == 3
    assert "#big-idea" in imported.built.html()


def test_front_matter_of_another_tool_fails_no_build(tmp_path):
    front = "title: 제목\nlayout: post\nicon: fas fa-tag\nhide: true\ntags:\n- [가, 나]\norder: 첫째\n"
    imported = Imported(tmp_path, {"a.md": f"---\n{front}---\n# 절\n\n{{{{ page.title }}}} \\\\(a\\_1\\\\)"})
    assert imported.words().startswith("제목 절 제목 a")
    assert imported.left.count("became a comment") == 4


def test_an_unpublished_post_stays_unpublished(tmp_path):
    imported = Imported(tmp_path, {"a.md": "[가](b.md)", "b.md": "---\npublished: false\n---\n나"})
    assert imported.built.world.is_draft("notes/b.md")
    assert "<a" not in imported.built.html()


def test_a_notebook_comes_in_with_its_markup_its_nan_and_the_links_to_it(project):
    saved = [{"output_type": "stream", "name": "stdout", "text": ["nan\n"]}]
    code = "print(open('../data/n.txt').read())"
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": ["(b)=\n", "# 실습\n", ":::{tip}\n가\n:::"]},
        {"cell_type": "code", "metadata": {}, "execution_count": 1, "outputs": saved, "source": [code]},
    ]
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
    project.write("../book/a.md", "# 노트\n\n{ref}`b`")
    project.write("../book/code/b.ipynb", json.dumps(notebook))
    project.write("../book/data/n.txt", "nan")
    done = project.run("mathnotes", "import", "../book")
    assert "tagged allow-nan" in done.stdout
    project.build()
    assert 'b/#b"' in project.page("notes/a")


def test_kramdown_makes_a_sign_between_letters_bold(tmp_path):
    imported = Imported(tmp_path, {"_posts/a.md": "---\nlayout: post\n---\nA**+**B, **가**와 **나**"})
    assert imported.words() == "A+B, 가와 나"
    assert "**가**와 **나**" in imported.texts["a"]


def test_a_note_of_obsidian_is_titled_by_its_file_name(tmp_path):
    imported = Imported(
        tmp_path, {"군.md": "# 준비\n\n[[집합]]\n\n# 정의\n\n## 예", "a.md": "# 가\n\n[[군#예]]"}
    )
    assert imported.built.world.title("notes/군.md") == "군"
    assert imported.built.world.title("notes/a.md") == "가"


@pytest.mark.parametrize("name", ["img/a.png", "a.png", "img/out/b.png", "img/key.png"])
def test_an_image_that_is_a_symlink_is_judged_by_its_target(tmp_path, name):
    (tmp_path / "b.png").write_text("private")
    images = tmp_path / "source/img"
    images.mkdir(parents=True)
    (images / "a.png").symlink_to(tmp_path / "b.png")
    (images / "out").symlink_to(tmp_path)
    (images / "key.png").symlink_to("../.env")
    imported = Imported(tmp_path, {"a.md": f"![가]({name})", ".env": "secret"})
    assert imported.copies == []
    assert "was not copied" in imported.left


def test_an_image_outside_the_repository_is_copied_if_the_note_names_it(tmp_path):
    imported = Imported(tmp_path, {"a.md": "![가](../b.png)", "../b.png": ""})
    assert imported.copies == ["notes/images/b.png"]


def test_a_dead_path_takes_no_namesake(tmp_path):
    imported = Imported(tmp_path, {"a.md": "[가](results/2024/data.csv)", "work/data.csv": ""})
    assert imported.copies == []
    assert "results/2024/data.csv was not found" in imported.left


@pytest.mark.parametrize(
    ("typed", "taken"), [("[가](b.csv)", "work/b.csv"), ("![가](old/b.png)", "work/b.png")]
)
def test_a_namesake_that_is_taken_is_listed(tmp_path, typed, taken):
    imported = Imported(tmp_path, {"a.md": typed, taken: ""})
    assert len(imported.copies) == 1
    assert taken in imported.left


def test_a_wikilink_names_a_file_from_the_top_of_the_vault(tmp_path):
    imported = Imported(tmp_path, {"x/a.md": "[[work/b.csv]]", "work/b.csv": ""})
    assert imported.copies == ["notes/files/b.csv"]


@pytest.mark.parametrize(
    "hidden",
    [
        "```{code-cell} python\n:tags: [remove-cell]\n\n비밀 = 1\n\n%%time\n```",
        "```{code-cell}\n---\ntags:\n  - remove-input\n---\n비밀\n```",
        ":::{code-cell} python\n:tags: [remove-input]\n비밀\n:::",
        "```{python}\n#| label: a\n#| echo: false\n비밀\n```",
        "```{r}\n#| include: false\n비밀\n```",
        "```{r setup, include=FALSE}\n비밀\n```",
        "> ```{python}\n> #| echo: false\n>\n> 비밀\n> ```",
        "::: {.content-hidden}\n비밀\n\n# 비밀\n\n```text\n비밀\n```\n:::",
        '::: {.callout-note .content-hidden when-format="html"}\n비밀\n:::',
        '::: {.content-visible when-format="pdf"}\n비밀\n:::',
        "[비밀]{.content-hidden}",
        "{% if false %}\n비밀\n\n{% if a %}비밀{% else %}비밀{% endif %}\n- 비밀\n{% endif %}",
        "{% unless true %}비밀{% endunless %}",
        "{% comment %}\n비밀\n\n# 비밀\n$$\nx\n$$\n![비밀](b.png)\n{% endcomment %}",
        "<div>\n{% comment %}비밀{% endcomment %}\n</div>",
    ],
)
def test_what_the_source_hides_becomes_a_comment_and_is_listed(tmp_path, hidden):
    imported = Imported(tmp_path, {"a.md": f"가\n\n{hidden}\n\n나", "b.png": ""})
    assert imported.words() == "가 나"
    assert "비밀" in imported.texts["a"] and "비밀" not in imported.built.html()
    assert "is hidden in the source" in imported.left
    assert imported.copies == []


@pytest.mark.parametrize(
    "typed", ["{% if false %}비밀{% else %}가{% endif %}", '::: {.content-hidden when-format="pdf"}\n가\n:::']
)
def test_what_the_source_shows_on_the_web_stays(tmp_path, typed):
    assert Imported(tmp_path, {"a.md": typed}).words() == "가"


def test_a_cell_that_is_shown_is_not_touched(tmp_path):
    text = (
        "- ```{python}\n  #| echo: true\n\n  f[i](x)\n  ```\n\n```{code-cell} python\n:tags: [a]\n'remove-cell'\n```\n\n"
        "````text\n```{r}\n#| echo: false\n```\n````\n"
    )
    assert Imported(tmp_path, {"a.md": text}).texts["a"] == text


@pytest.mark.parametrize("typed", ["f[i](x)", "A[i][j](0.5)", "φ[n](t/2)"])
def test_an_indexed_function_is_no_link(tmp_path, typed):
    assert Imported(tmp_path, {"a.md": typed}).words() == typed


def test_a_toctree_keeps_its_titles_and_its_caption(tmp_path):
    tree = "```{toctree}\n:caption: 차례\n\nMy Title <b>\nc\n```"
    imported = Imported(tmp_path, {"a.md": tree, "b.md": "# 나", "c.md": "# 다"})
    assert imported.words() == "차례 My Title c"
    assert imported.left == ""


@pytest.mark.parametrize(
    "typed",
    [
        "{% raw %}\n```text\nCODE\n```\n{% endraw %}",
        "{% highlight text %}{% raw %}\nCODE\n{% endraw %}{% endhighlight %}",
    ],
)
def test_liquid_in_a_raw_block_stays_as_typed(tmp_path, typed):
    code = "{% highlight c %}x{% endhighlight %}"
    imported = Imported(tmp_path, {"_posts/a.md": "---\nlayout: post\n---\n" + typed.replace("CODE", code)})
    assert imported.words().endswith(code)
