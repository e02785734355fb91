"""Puts a script's figures where the note clearly had them, and the others before its closing sections."""

import itertools
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token

from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.files import composed
from mathnotes.publish.importing.live import Draft, directive, paragraphs
from mathnotes.publish.importing.pasted import GAP
from mathnotes.publish.korean.particles import PARTICLES
from mathnotes.report import Figure, choosing

GAP_LINE = re.compile(rf"\*{GAP}: (?P<words>.*)\*")
AFTER_FIGURES = re.compile(r"요약|결론|연결|출처|참고|부록")  # in the headings that end a note
SIZE_IN_ALT = re.compile(r"\|\s*\d+(x\d+)?$")
WORD = re.compile(r"\d+(?:\.\d+)?|[a-z]+|[^\W\d_a-z]+")
ENDING = re.compile(rf"(?<=.)(?:별|{'|'.join(PARTICLES)})$")
OF_ANY_FIGURE = {
    "그림",
    "그래프",
    "곡선",
    "비교",
    "결과",
    "변화",
    "따른",
    "대",
    "vs",
    "및",
    "figure",
    "plot",
    *PARTICLES,
}


class Gap(NamedTuple):
    """The place of a figure, of which only its `words` were pasted."""

    token: Token
    words: str


def place(draft: Draft, figures: Mapping[str, Figure], account: Account) -> None:
    placed = set()
    for token, images in _rows_of_images(draft.tokens):
        names = [_saved_as(image, figures) for image in images]
        if all(names):
            blocks = [
                _directive(name, figures, _caption(image)) for name, image in zip(names, images, strict=True)
            ]
            draft.replace(token, "\n\n".join(blocks))
            placed.update(names)

    unplaced = {name: figure for name, figure in figures.items() if name not in placed}
    for gap, name in _matches(gaps(draft.tokens), unplaced):
        draft.replace(gap.token, _directive(name, figures, gap.words))
        placed.add(name)
    account.done += [f"placed the script's figure {name}" for name in figures if name in placed]

    rest = [name for name in figures if name not in placed and f"figure {name} " not in draft.original]
    if rest:
        draft.insert([_directive(name, figures, "") for name in rest], _closing_heading(draft.tokens))
        account.left.append(
            f"no clear place was found for the figure(s) {', '.join(rest)}, which stand near the end"
        )


def _directive(name: str, figures: Mapping[str, Figure], caption: str) -> str:
    """A figure that was only shown has a number, which one more figure would change. Its title is safer."""
    title = choosing.title(figures[name])
    has_own_title = choosing.with_title(figures, title) == [name] and re.fullmatch(r'[^{}"*\\]+', title)
    if name.isdecimal() and has_own_title and not title.isdecimal():
        name = f'"{title}"'
    return directive("figure", name, caption)


def gaps(tokens: Sequence[Token]) -> list[Gap]:
    found = []
    for token in paragraphs(tokens):
        gap = GAP_LINE.fullmatch(token.content)
        if gap:
            found.append(Gap(token, gap["words"]))
    return found


def _closing_heading(tokens: Sequence[Token]) -> Token | None:
    for opener, text in itertools.pairwise(tokens):
        if opener.type == "heading_open" and opener.tag == "h2" and AFTER_FIGURES.search(text.content):
            return opener
    return None


# An image of a Markdown note is matched by its file.


def _rows_of_images(tokens: Sequence[Token]) -> Iterator[tuple[Token, list[Token]]]:
    """Each paragraph that has nothing but images."""
    for token in paragraphs(tokens):
        images = [child for child in token.children or () if child.type == "image"]
        others = [child for child in token.children or () if child.type not in ("image", "attributes")]
        if images and not any(child.content.strip() or child.nesting for child in others):
            yield token, images


def _saved_as(image: Token, figures: Mapping[str, Figure]) -> str:
    """The one figure whose file's path ends as the image's does, for longer than any other's. Else empty."""
    wanted = _reversed_parts(composed(unquote(str(image.attrs["src"]))))
    lengths = {}
    for name, figure in figures.items():
        pairs = zip(wanted, _reversed_parts(figure.file), strict=False)
        lengths[name] = len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))
    best = [name for name, length in lengths.items() if length and length == max(lengths.values())]
    if len({figures[name].file for name in best}) != 1:
        return ""
    return best[-1]  # A file that was saved again holds its last state.


def _reversed_parts(path: str) -> list[str]:
    return posixpath.splitext(path)[0].split("/")[::-1]


def _caption(image: Token) -> str:
    return SIZE_IN_ALT.sub("", image.content)


# A gap of a pasted note is matched by its words.


def _matches(all_gaps: Sequence[Gap], figures: Mapping[str, Figure]) -> list[tuple[Gap, str]]:
    """A gap takes the one figure that has all its words, unless another gap has as good a claim to it."""
    said = {name: _words(f"{name} {figure.alt}") for name, figure in figures.items()}
    choices = []
    for gap in all_gaps:
        fitting = [name for name in figures if _words(gap.words) and _words(gap.words) <= said[name]]
        titled = [name for name in fitting if _words(choosing.title(figures[name])) == _words(gap.words)]
        choices.append(titled or fitting)

    matches = []
    for gap, names in zip(all_gaps, choices, strict=True):
        if len(names) == 1 and choices.count(names) == 1:
            matches.append((gap, names[0]))

    other_gaps = [gap for gap in all_gaps if gap not in [each for each, _ in matches]]
    other_names = [name for name in figures if name not in [each for _, each in matches]]
    if len(other_gaps) == len(other_names) == 1:
        (name,) = other_names
        if _may_be_the_same(_words(other_gaps[0].words), said[name], _words(choosing.title(figures[name]))):
            matches.append((other_gaps[0], name))
    return matches


def _may_be_the_same(wanted: set[str], said: set[str], title: set[str]) -> bool:
    """For the last gap and the last figure. Phrases that differ in just a number or one word name two things."""
    has_other_number = any(word[0].isdecimal() for word in wanted - said)
    differs_in_one_word = len(wanted & title) >= 2 and len(wanted - title) == len(title - wanted) == 1
    return len(wanted & said) >= max(len(wanted) / 2, 1) and not has_other_number and not differs_in_one_word


def _words(text: str) -> set[str]:
    """Without their particles, and without those that would fit any figure."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text.casefold())
    return {ENDING.sub("", word) for word in WORD.findall(text) if word not in OF_ANY_FIGURE} - OF_ANY_FIGURE
