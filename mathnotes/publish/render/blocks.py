"""The HTML of claims, tables and figures. `Markup.format` escapes whatever is put into it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from mathnotes import cache
from mathnotes.exhibits.outputs import Animation, Frame, FrameCell
from mathnotes.exhibits.picture import Picture
from mathnotes.numerals import typeset
from mathnotes.problem import Problem
from mathnotes.publish.render import recipe
from mathnotes.publish.render.claims import Check
from mathnotes.publish.render.luck import Mark
from mathnotes.report import Figure, Table, export

MAX_QUOTED = 200  # characters of what the author typed, in the mark of a mistake
MAX_PROBLEMS = 50  # listed in the preview

DrawText = Callable[[str], Markup]

join = Markup("").join
_join_with_dots = Markup(" · ").join


class Origin(NamedTuple):
    """Where a Report's files are, seen from the page, and what made them."""

    folder: str
    name: str
    seed: int
    settings: dict[str, str]

    @property
    def command(self) -> str:
        program = recipe.program(self.name)
        if " " in self.name:
            return f'{program} run "{self.name}"'
        return f"{program} run {self.name}"


def tag(name: str, attributes: Mapping[str, object]) -> Markup:
    """A start tag."""
    pairs = join(Markup(' {}="{}"').format(key, value) for key, value in attributes.items())
    return Markup("<{}{}>").format(name, pairs)


def claim(number: int, mark: Mark, rule_url: str) -> Markup:
    """The check mark of a page's nth claim, and its popover. `rule_url` leads to how claims are checked."""
    if mark.weak:
        look = " weak"
        label = "덜 검증한 내용 보기"
        heading = "이 문장은 충분히 검증하지 못했다"
    else:
        look = ""
        label = "검증한 내용 보기"
        heading = "이 문장은 빌드할 때 이렇게 검증했다"
    rule = Markup()
    if rule_url:
        rule = Markup(' <a href="{}">검증의 기준</a>').format(rule_url)
    lines = join(_check(check) for check in mark.checks)
    return Markup(
        '<button class="claim{look}" type="button" popovertarget="claim-{number}" aria-label="{label}"></button>'
        '<span class="checked{look}" id="claim-{number}" popover>'
        '<button class="close" type="button" popovertarget="claim-{number}" '
        'popovertargetaction="hide" aria-label="닫기"></button>'
        "<strong>{heading}</strong>{rule}{lines}"
        "</span>"
    ).format(look=look, number=number, label=label, heading=heading, rule=rule, lines=lines)


def _check(check: Check) -> Markup:
    line = Markup('<span class="check"><span>{}</span> <b>{}</b> <small>{}</small></span>')
    return line.format(check.words, typeset(check.numbers), typeset(check.margin))


def table(item: Table, draw_text: DrawText) -> Markup:
    """`draw_text` draws a heading or a cell of text."""
    head = join(_column_heading(name, draw_text) for name in item.columns)
    rows = []
    for row, formatted_row in zip(item.rows, item.cells(), strict=True):
        cells = []
        for given, (value, error) in zip(row, formatted_row, strict=True):
            if isinstance(given, str):
                cells.append(draw_text(given))
            else:
                cells.append(_number(value, error))
        rows.append(_row(cells))
    return Markup(
        '<div class="scroll"><table class="numbers"><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>'
    ).format(head, join(rows))


def _column_heading(name: str, draw_text: DrawText) -> Markup:
    if not name:
        return Markup("<td>{}</td>").format(draw_text(name))
    return Markup('<th scope="col">{}</th>').format(draw_text(name))


def _number(value: str, error: str) -> Markup:
    if not error:
        return Markup.escape(typeset(value))
    return Markup('{} <span class="se">± {}</span>').format(typeset(value), typeset(error))


def _row(cells: Sequence[Markup]) -> Markup:
    """The first cell is the row's heading."""
    heading = join(cells[:1])
    others = join(Markup("<td>{}</td>").format(cell) for cell in cells[1:])
    return Markup('<tr><th scope="row">{}</th>{}</tr>').format(heading, others)


def frame(item: Frame, draw_text: DrawText) -> Markup:
    """A table that a lab's cell displayed. `draw_text` draws what a cell holds."""
    rows = []
    if item.caption:
        rows.append(Markup("<caption>{}</caption>").format(draw_text(item.caption)))
    for row in item.rows:
        cells = join(_frame_cell(cell, draw_text) for cell in row)
        rows.append(Markup("<tr>{}</tr>").format(cells))
    return Markup('<div class="scroll"><table class="numbers frame">{}</table></div>').format(join(rows))


def _frame_cell(cell: FrameCell, draw_text: DrawText) -> Markup:
    start_tag = tag(cell.tag, cell.attributes)
    return Markup("{}{}</{}>").format(start_tag, draw_text(cell.text.strip()), cell.tag)


def figure(number: str, name: str, item: Figure, folder: str) -> Markup:
    """A figure's first picture and, if it has a parameter, the slider that shows the others.

    An animation has a player instead.
    """
    files = [f"{folder}/{file}" for file in export.frame_files(name, item)]
    start = list(item.frames).index(item.start)
    if item.animation:
        still = picture(files[start], item.alt, item.frames[item.start], small=True)
        frames = [f"{folder}/{file}" for file in export.animation_files(name, item.animation)]
        return player(still, item.animation, frames)
    image = picture(files[start], item.alt, item.frames[item.start])
    if not item.parameter:
        return image

    alts = Markup()
    if item.file:  # Each of a script's figures has words of its own.
        own_words = [drawn.alt for drawn in item.frames.values()]
        alts = Markup(' data-alts="{}"').format(json.dumps(own_words, ensure_ascii=False))
    labels_and_files = list(zip(item.frames, files, strict=True))
    slider = Markup(
        '<div class="slider" data-frames="{frames}"{alts}><label for="slider-{number}">{parameter}</label> '
        '<input id="slider-{number}" type="range" min="0" max="{last}" value="{start}" autocomplete="off" hidden> '
        '<output for="slider-{number}" aria-live="off">{label}</output></div>'
    ).format(
        frames=json.dumps(labels_and_files, ensure_ascii=False),
        alts=alts,
        number=number,
        parameter=item.parameter,
        last=len(files) - 1,
        start=start,
        label=item.start,
    )
    return image + slider


def player(still: Markup, animation: Animation, files: Sequence[str]) -> Markup:
    """An animation's `still`, and the controls that play its `files` over it. Only JavaScript shows those."""
    count = len(files)
    labels_and_files = [(f"{number} / {count}", file) for number, file in enumerate(files, 1)]
    cut = Markup()
    if animation.cut_at:
        cut = Markup("<small>처음 {}장면까지만 담았다.</small>").format(animation.cut_at)
    return Markup(
        '<div class="animation"><div class="film">{still}</div>'
        '<div class="slider player" data-frames="{frames}" data-interval="{interval}" hidden>'
        '<button type="button"></button>'
        '<input type="range" min="0" max="{last}" value="{last}" aria-label="장면" autocomplete="off">'
        '<output aria-live="off"></output>{cut}</div></div>'
    ).format(
        still=still,
        frames=json.dumps(labels_and_files, ensure_ascii=False),
        interval=animation.interval,
        last=count - 1,
        cut=cut,
    )


def picture(file: str, alt: str, drawn: Picture, *, small: bool = False) -> Markup:
    """A chart has a second layout for wide screens. A picture without our theme links to itself, to be enlarged."""
    look = "drawing" if drawn.themed else "drawing paper"
    image = tag("img", {"class": look, "src": file, "alt": alt, "width": drawn.width, "height": drawn.height})
    if small:
        return image
    if drawn.wide:
        attributes = {
            "media": "screen and (min-width: 45em)",
            "srcset": export.wide_file(file),
            "width": drawn.wide_size[0],
            "height": drawn.wide_size[1],
        }
        return Markup("<picture>{}{}</picture>").format(tag("source", attributes), image)
    if drawn.themed:
        return image
    return Markup('<a class="zoom" href="{}" aria-label="그림 크게 보기">{}</a>').format(file, image)


def origin(title: str, files: Sequence[str], settings: dict[str, str], made: Origin) -> Markup:
    """The fold under a table or a figure: its settings, the command that makes it, and its `files` for download."""
    all_settings = {**made.settings, **settings, "시드": str(made.seed)}
    definition = Markup("<dt>{}</dt><dd>{}</dd>")
    listed = join(definition.format(name, typeset(value)) for name, value in all_settings.items() if value)
    downloads = _join_with_dots(_download(title, file, made) for file in files)
    return Markup(
        '<details class="origin"><summary>자료와 설정</summary><dl>{listed}'
        "<dt>다시 만들기</dt><dd><code>{command} --seed {seed} --out results</code></dd>"
        "<dt>자료</dt><dd>{downloads}</dd></dl></details>"
    ).format(listed=listed, command=made.command, seed=made.seed, downloads=downloads)


def _download(title: str, file: str, made: Origin) -> Markup:
    experiment = made.name.rpartition("/")[2]
    kind = file.rpartition(".")[2].upper()
    link = Markup('<a href="{folder}/{file}" download="{experiment}-{file}">{title}의 {kind} 내려받기</a>')
    return link.format(folder=made.folder, file=file, experiment=experiment, title=title, kind=kind)


def output(text: str, kind: str = "") -> Markup:
    """What a program printed. `kind` is a further CSS class."""
    classes = f"output scroll {kind}".rstrip()
    return Markup('<pre class="{}">{}</pre>').format(classes, text.rstrip("\n"))


def links(title: str, targets: Iterable[tuple[str, str]], empty: str = "없다") -> Markup:
    """A titled row of links, each given as (url, text)."""
    row = _join_with_dots(Markup('<a href="{}">{}</a>').format(url, text) for url, text in targets)
    return fact(title, row or empty)


def fact(title: str, content: str) -> Markup:
    return Markup("<span><b>{}</b> {}</span> ").format(title, content)


def facts(found: Sequence[Markup]) -> Markup:
    """The line under a page's title."""
    if not found:
        return Markup()
    return Markup('<p class="facts">{}</p>').format(join(found))


def pending(job: str, token_type: str) -> Markup:
    """What the preview shows in place of a result, until it comes."""
    look = "pending"
    if token_type in ("directive_block", "cell"):
        look = "pending whole-block"
    return Markup('<span class="{}" data-job="{}" title="being computed">…</span>').format(look, job)


def mistake(problem: Problem, typed: str) -> Markup:
    """What the preview shows in place of something that the author typed wrongly."""
    quoted = typed.strip()[:MAX_QUOTED] or "?"
    mark = Markup('<mark class="mistake" data-problem="{}" title="{}">{}</mark>')
    return mark.format(_problem_id(problem), problem.message, quoted)


def problems(found: Sequence[Problem]) -> Markup:
    """The panel that the preview shows, wherever the page is scrolled, until the author has mended them all."""
    item = Markup('<pre data-problem="{}">{}</pre>')
    listed = join(item.format(_problem_id(problem), str(problem)) for problem in found[:MAX_PROBLEMS])
    count = "1 mistake" if len(found) == 1 else f"{len(found)} mistakes"
    panel = Markup('<details class="problems" role="alert" lang="en" open><summary>{}</summary>{}</details>')
    return panel.format(f"The site does not build: {count}.", listed)


def _problem_id(problem: Problem) -> str:
    """Ties a problem in the panel to its mark in the page."""
    return cache.digest(str(problem))
