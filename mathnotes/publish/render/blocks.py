"""The HTML of claims, tables and figures. `Markup.format` escapes whatever is put into it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from mathnotes import cache
from mathnotes.exhibits.outputs import Frame, FrameCell
from mathnotes.exhibits.picture import Picture
from mathnotes.numerals import typeset
from mathnotes.problem import Problem
from mathnotes.publish.render.luck import Mark
from mathnotes.report import Figure, Table, export

join = Markup("").join


class Origin(NamedTuple):
    """Where a Report's files are, seen from the page, and what made them."""

    folder: str
    name: str
    seed: int
    settings: dict[str, str]

    @property
    def command(self) -> str:
        return f'mathnotes run "{self.name}"' if " " in self.name else f"mathnotes run {self.name}"


def tag(name: str, attributes: Mapping[str, object]) -> Markup:
    return Markup("<{}{}>").format(
        name, join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    )


def claim(number: int, mark: Mark, rule: str) -> Markup:
    look, label, heading = "", "검증한 내용 보기", "이 문장은 빌드할 때 이렇게 검증했다"
    if mark.weak:
        look, label, heading = " weak", "덜 검증한 내용 보기", "이 문장은 충분히 검증하지 못했다"
    line = Markup('<span class="check"><span>{}</span> <b>{}</b> <small>{}</small></span>')
    return Markup(
        '<button class="claim{look}" type="button" popovertarget="claim-{number}" aria-label="{label}"></button>'
        '<span class="checked{look}" id="claim-{number}" popover><button class="close" type="button" '
        'popovertarget="claim-{number}" popovertargetaction="hide" aria-label="닫기"></button>'
        "<strong>{heading}</strong>{rule}{lines}</span>"
    ).format(
        look=look,
        number=number,
        label=label,
        heading=heading,
        rule=Markup(' <a href="{}">검증의 기준</a>').format(rule) if rule else "",
        lines=join(
            line.format(each.words, typeset(each.numbers), typeset(each.margin)) for each in mark.checks
        ),
    )


def table(item: Table, text: Callable[[str], Markup]) -> Markup:
    """`text` draws a heading or a cell of text."""

    def cell(given: object, value: str, error: str) -> Markup:
        spread = Markup(' <span class="se">± {}</span>').format(typeset(error)) if error else ""
        return text(given) if isinstance(given, str) else Markup("{}{}").format(typeset(value), spread)

    head = join(
        Markup('<th scope="col">{}</th>' if name else "<td>{}</td>").format(text(name))
        for name in item.columns
    )
    rows = []
    for row, shown in zip(item.rows, item.cells(), strict=True):
        first, *rest = [cell(given, *parts) for given, parts in zip(row, shown, strict=True)] or [Markup()]
        rows.append(
            Markup('<tr><th scope="row">{}</th>{}</tr>').format(
                first, join(map(Markup("<td>{}</td>").format, rest))
            )
        )
    whole = Markup(
        '<div class="scroll"><table class="numbers"><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>'
    )
    return whole.format(head, join(rows))


def frame(item: Frame, text: Callable[[str], Markup]) -> Markup:
    """A table that a lab's cell displayed. `text` draws what a cell holds."""

    def cell(given: FrameCell) -> Markup:
        return Markup("{}{}</{}>").format(
            tag(given.tag, given.attributes), text(given.text.strip()), given.tag
        )

    rows = join(Markup("<tr>{}</tr>").format(join(map(cell, row))) for row in item.rows)
    return Markup('<div class="scroll"><table class="numbers frame">{}</table></div>').format(rows)


def figure(number: str, name: str, item: Figure, folder: str) -> Markup:
    files = [f"{folder}/{file}" for file in export.frame_files(name, item)]
    start = list(item.frames).index(item.start)
    slider = Markup(
        '<div class="slider" data-frames="{frames}"><label for="slider-{number}">{parameter}</label> '
        '<input id="slider-{number}" type="range" min="0" max="{last}" value="{start}" autocomplete="off" hidden> '
        '<output for="slider-{number}" aria-live="off">{label}</output></div>'
    ).format(
        frames=json.dumps(list(zip(item.frames, files, strict=True)), ensure_ascii=False),
        number=number,
        parameter=item.parameter,
        last=len(files) - 1,
        start=start,
        label=item.start,
    )
    return picture(files[start], item.alt, item.frames[item.start]) + (slider if item.parameter else "")


def picture(file: str, alt: str, drawn: Picture, *, small: bool = False) -> Markup:
    """One that keeps its own size can be enlarged. A chart has a second layout for a desktop."""
    look = "drawing" if drawn.themed else "drawing paper"
    image = tag("img", {"class": look, "src": file, "alt": alt, "width": drawn.width, "height": drawn.height})
    if small:
        return image
    if drawn.wide:
        size = {"width": drawn.wide_size[0], "height": drawn.wide_size[1]}
        wide = tag(
            "source", {"media": "screen and (min-width: 45em)", "srcset": export.wide_file(file), **size}
        )
        return Markup("<picture>{}{}</picture>").format(wide, image)
    return (
        image
        if drawn.themed
        else Markup('<a class="zoom" href="{}" aria-label="그림 크게 보기">{}</a>').format(file, image)
    )


def origin(title: str, files: Sequence[str], settings: dict[str, str], made: Origin) -> Markup:
    """The fold under a table or a figure, with its `files` for download."""
    facts = {**made.settings, **settings, "시드": str(made.seed)}
    download = Markup('<a href="{0}/{1}" download="{2}-{1}">{3}의 {4} 내려받기</a>')
    downloads = Markup(" · ").join(
        download.format(
            made.folder, file, made.name.rpartition("/")[2], title, file.rpartition(".")[2].upper()
        )
        for file in files
    )
    return Markup(
        '<details class="origin"><summary>자료와 설정</summary><dl>{}'
        "<dt>다시 만들기</dt><dd><code>{} --seed {} --out results</code></dd><dt>자료</dt><dd>{}</dd></dl></details>"
    ).format(
        join(
            Markup("<dt>{}</dt><dd>{}</dd>").format(name, typeset(value))
            for name, value in facts.items()
            if value
        ),
        made.command,
        made.seed,
        downloads,
    )


def output(text: str, kind: str = "") -> Markup:
    classes = f"output scroll {kind}".rstrip()
    return Markup('<pre class="{}">{}</pre>').format(classes, text.rstrip("\n"))


def links(title: str, targets: Iterable[tuple[str, str]], empty: str = "없다") -> Markup:
    """A titled row of links, each a (url, text)."""
    row = Markup(" · ").join(Markup('<a href="{}">{}</a>').format(*target) for target in targets)
    return fact(title, row or empty)


def fact(title: str, content: str) -> Markup:
    return Markup("<span><b>{}</b> {}</span> ").format(title, content)


def facts(found: Sequence[Markup]) -> Markup:
    """The line under a page's title."""
    return Markup('<p class="facts">{}</p>').format(join(found)) if found else Markup()


def pending(job: str, kind: str) -> Markup:
    """What the preview shows in place of a result, until it comes."""
    look = "pending whole-block" if kind in ("directive_block", "cell") else "pending"
    return Markup('<span class="{}" data-job="{}" title="being computed">…</span>').format(look, job)


def mistake(problem: Problem, typed: str) -> Markup:
    mark = Markup('<mark class="mistake" data-problem="{}" title="{}">{}</mark>')
    return mark.format(cache.digest(str(problem)), problem.message, typed.strip()[:200] or "?")


def problems(found: Sequence[Problem]) -> Markup:
    """What the preview shows, wherever the page is scrolled, until the author has mended it."""
    listed = join(
        Markup('<pre data-problem="{}">{}</pre>').format(cache.digest(str(p)), str(p)) for p in found[:50]
    )
    count = "1 mistake" if len(found) == 1 else f"{len(found)} mistakes"
    panel = '<details class="problems" role="alert" lang="en" open><summary>{}</summary>{}</details>'
    return Markup(panel).format(f"The site does not build: {count}.", listed)
