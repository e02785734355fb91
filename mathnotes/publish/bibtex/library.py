"""One BibTeX or BibLaTeX file. bibtexparser reads it, and pylatexenc turns its TeX into text."""

import functools
import itertools
import logging
import re
import unicodedata
from urllib.parse import quote

import bibtexparser
from bibtexparser import model
from bibtexparser.middlewares import names
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from mathnotes.problem import Problem
from mathnotes.publish.bibtex.work import Name, Work, is_korean

ADDRESS = re.compile(r"\\(?:url|href)\s*\{([^{}]*)\}")
EDITIONS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5"}
THESES = {"phdthesis": "박사 학위 논문", "mastersthesis": "석사 학위 논문"}
SIGNS = {"textbackslash": "\\", "textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_"}
SIGNS |= {"textbraceleft": "{", "textbraceright": "}", "LaTeX": "LaTeX", "TeX": "TeX"}
WRAPPERS = ("texttt", "textsf", "textup", "mbox", "textsuperscript", "textsubscript")  # of text that is kept

logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # What it warns of is a Problem here.


class Library:
    """An entry is made into a Work only when it is cited, so a mistake in another does no harm."""

    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.unreadable: list[Problem] = []
        self._entries: dict[str, list[model.Entry]] = {}
        self._works: dict[str, Work] = {}
        self._strings: dict[str, str] = {}
        for block in bibtexparser.parse_string(text, parse_stack=[]).blocks:
            self._add(block)

    def keys(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def work(self, key: str) -> Work:
        """Raises Problem if its entry is wrong."""
        if key not in self._works:
            first, *repeats = self._entries[key]
            work = self._work(first)
            for repeat in repeats:
                if self._work(repeat).identity != work.identity:
                    raise self._problem(repeat, f"another work already has the key {key!r}; rename one")
            self._works[key] = work
        return self._works[key]

    def _add(self, block: model.Block) -> None:
        if isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block  # Its key, or a field of it, is there twice.
        if isinstance(block, model.Entry):
            self._entries.setdefault(block.key, []).append(block)
        elif isinstance(block, model.String):
            self._strings[block.key.lower()] = self._value(block.value)
        elif isinstance(block, model.ParsingFailedBlock):
            reason = " ".join(str(getattr(block.error, "abort_reason", block.error)).split())
            self.unreadable.append(self._problem(block, f"this entry cannot be read: {reason}"))

    def _value(self, typed: str) -> str:
        """A value is texts and the names of @string entries, joined by #."""
        joints = [at for at, sign in _outside_texts(typed).items() if sign == "#"]
        bounds = itertools.pairwise([-1, *joints, len(typed)])
        return "".join(self._part(typed[start + 1 : end].strip()) for start, end in bounds)

    def _part(self, typed: str) -> str:
        if typed.startswith(("{", '"')):
            return typed[1:-1]
        return self._strings.get(typed.lower(), typed)

    def _fields(self, entry: model.Entry) -> dict[str, str]:
        for field in entry.fields:
            if "=" in _outside_texts(field.value).values():
                raise Problem(self.file, (field.start_line or 0) + 1, f"a comma is missing after {field.key}")
        return {field.key.lower(): self._value(field.value) for field in entry.fields}

    def _work(self, entry: model.Entry) -> Work:
        fields = self._fields(entry)
        if fields.get("crossref") in self:
            inherited = self._fields(self._entries[fields["crossref"]][0])
            fields = {"booktitle": inherited.get("title", ""), **inherited, **fields}

        def text(*choices: str) -> str:
            name = next((name for name in choices if fields.get(name)), "")
            try:
                return plain(fields.get(name, ""))
            except Exception as error:  # whatever pylatexenc makes of a command that lacks its arguments
                raise self._problem(entry, f"the TeX in this entry's {name} cannot be read") from error

        people = fields.get("author") or fields.get("editor", "")
        try:
            named = _people(people)
            translators = _people(fields.get("translator", ""))
        except names.InvalidNameError as error:
            raise self._problem(entry, f"{error}; put `and` between two names") from None
        if not named and not text("title"):
            raise self._problem(entry, f"{entry.key} has neither an author nor a title; add one")
        container = text("journal", "journaltitle", "booktitle")
        if not container and "arxiv" in text("archiveprefix", "eprinttype").lower():
            container = f"arXiv:{text('eprint')}"
        publisher = text("publisher", "school", "institution", "organization", "howpublished")
        if text("journal", "journaltitle"):
            publisher = ""  # That of a journal is never given.
        edition = text("edition")
        return Work(
            names=named,
            has_other_names=people.split()[-1:] == ["others"],
            is_edited=not fields.get("author"),
            translators=translators,
            year=text("year") or text("date")[:4],
            title=text("title"),
            container=container,
            volume=text("volume"),
            issue=text("number", "issue"),
            pages=re.sub(r"\s*[-–]+\s*", "–", text("pages")),
            edition=EDITIONS.get(edition.lower(), re.sub(r"^(\d+)\D*$", r"\1", edition)),
            publisher=", ".join(filter(None, [THESES.get(entry.entry_type.lower()), publisher])),
            address=_address(fields),
        )

    def _problem(self, block: model.Block, message: str) -> Problem:
        return Problem(self.file, (block.start_line or 0) + 1, message)


def _outside_texts(value: str) -> dict[int, str]:
    """The signs that stand in neither braces nor quotes, by their position."""
    signs = {}
    depth, is_quoted = 0, False
    for found in re.finditer(r"\\.|.", value, re.DOTALL):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found[0] == '"' and not depth:
            is_quoted = not is_quoted
        if not depth and not is_quoted:
            signs[found.start()] = found[0]
    return signs


def plain(tex: str) -> str:
    """Formulas stay between their dollars, and addresses go. A bare %, & or lone $ is meant as typed."""
    without_addresses = ADDRESS.sub("", tex)
    is_lone_dollar = len(re.findall(r"(?<!\\)\$", without_addresses)) % 2
    signs = "[%&$]" if is_lone_dollar else "[%&]"
    escaped = re.sub(rf"(?<!\\){signs}", r"\\\g<0>", without_addresses)
    text = _decoder().latex_to_text(escaped)
    return unicodedata.normalize("NFC", " ".join(text.split()))


@functools.cache
def _decoder() -> LatexNodes2Text:
    context = get_default_latex_context_db()
    macros = [MacroTextSpec(name, sign) for name, sign in SIGNS.items()]
    macros += [MacroTextSpec(name, discard=False) for name in WRAPPERS]
    context.add_context_category("bibtex", macros=macros, prepend=True)
    return LatexNodes2Text(latex_context=context, math_mode="verbatim")


def _people(typed: str) -> tuple[Name, ...]:
    listed = names.split_multiple_persons_names(typed)
    return tuple(name for person in listed if person != "others" for name in _names(person))


def _names(typed: str) -> list[Name]:
    """One name, unless it is several whole Korean names between commas."""
    listed = [part.strip() for part in typed.split(",")]
    is_family_and_given = len(listed) == 2 and min(map(len, listed)) < 3
    if all(re.fullmatch("[가-힣]+", part) for part in listed) and not is_family_and_given:
        return [Name(part) for part in listed]
    if "family=" in typed:  # BibLaTeX's extended form
        named = dict(re.findall(r"(\w+)=([^,]*)", typed))
        return [Name(plain(f"{named.get('prefix', '')} {named['family']}"), plain(named.get("given", "")))]
    parts = names.parse_single_name_into_parts(typed)
    family = plain(" ".join([*parts.von, *parts.last]))
    given = plain(" ".join(parts.first))
    if not is_korean(family):
        return [Name(family, given)]
    if "," in typed:
        return [Name(family + given)]
    return [Name(plain(typed))]


def _address(fields: dict[str, str]) -> str:
    doi, url = (re.sub(r"[\\{}\s]", "", fields.get(name, "")) for name in ("doi", "url"))
    if found := re.search(r"10\.\d+/.+", doi):
        return "https://doi.org/" + quote(found[0], safe="/():;%")
    if not url and (found := ADDRESS.search(fields.get("howpublished", "") + fields.get("note", ""))):
        url = found[1].replace("\\", "")
    return url if url.startswith(("http://", "https://")) else ""
