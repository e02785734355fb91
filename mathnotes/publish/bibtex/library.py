"""One BibTeX or BibLaTeX file, which bibtexparser reads, and the Work that each of its entries stands for."""

import logging
import re
from dataclasses import dataclass
from urllib.parse import quote

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import InvalidNameError

from mathnotes.problem import Mistake, Problem
from mathnotes.publish.bibtex.people import ends_in_others, parse_names
from mathnotes.publish.bibtex.values import ADDRESS, evaluate, plain, split_outside_texts
from mathnotes.publish.bibtex.work import Work

EDITIONS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5"}
THESES = {"phdthesis": "박사 학위 논문", "mastersthesis": "석사 학위 논문"}
ORDINAL = re.compile(r"^(?P<number>\d+)\D*$")  # such as 2nd or 2판
DASH = re.compile(r"\s*[-–]+\s*")
DOI = re.compile(r"10\.\d+/.+")
NOT_OF_ADDRESS = re.compile(r"[\\{}\s]")

logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # What it warns of is a Problem here.


class Library:
    """An entry is made into a Work only when it is cited, so a mistake in another does no harm."""

    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.unreadable: list[Problem] = []
        self._entries: dict[str, list[model.Entry]] = {}
        self._works: dict[str, Work] = {}
        self._strings: dict[str, str] = {}
        for block in parse_string(text, parse_stack=[]).blocks:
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
            self._strings[block.key.lower()] = evaluate(block.value, self._strings)
        elif isinstance(block, model.ParsingFailedBlock):
            reason = str(getattr(block.error, "abort_reason", block.error))
            one_line = " ".join(reason.split())
            self.unreadable.append(self._problem(block, f"this entry cannot be read: {one_line}"))

    def _work(self, entry: model.Entry) -> Work:
        fields = self._fields(entry)
        if fields.get("crossref") in self:
            parent = self._entries[fields["crossref"]][0]
            inherited = self._fields(parent)
            fields = {"booktitle": inherited.get("title", ""), **inherited, **fields}
        try:
            return _make_work(entry, _Fields(fields))
        except Mistake as mistake:
            raise self._problem(entry, str(mistake)) from mistake.__cause__

    def _fields(self, entry: model.Entry) -> dict[str, str]:
        fields = {}
        for field in entry.fields:
            holds_next_field = len(split_outside_texts(field.value, "=")) > 1
            if holds_next_field:
                raise self._problem(field, f"a comma is missing after {field.key}")
            fields[field.key.lower()] = evaluate(field.value, self._strings)
        return fields

    def _problem(self, place: model.Block | model.Field, message: str) -> Problem:
        line = (place.start_line or 0) + 1
        return Problem(self.file, line, message)


@dataclass(frozen=True)
class _Fields:
    """The values of an entry's fields. A field that is missing counts as empty."""

    by_name: dict[str, str]

    def tex(self, name: str) -> str:
        return self.by_name.get(name, "")

    def text(self, *names: str) -> str:
        """The first of these fields that is not empty, as plain text."""
        for name in names:
            if not self.tex(name):
                continue
            try:
                return plain(self.tex(name))
            except Exception as error:  # pylatexenc fails in many ways on a command that lacks its arguments.
                raise Mistake(f"the TeX in this entry's {name} cannot be read") from error
        return ""


def _make_work(entry: model.Entry, fields: _Fields) -> Work:
    people = fields.tex("author") or fields.tex("editor")
    try:
        names = parse_names(people)
        translators = parse_names(fields.tex("translator"))
    except InvalidNameError as error:
        raise Mistake(f"{error}; put `and` between two names") from None
    if not names and not fields.text("title"):
        raise Mistake(f"{entry.key} has neither an author nor a title; add one")

    return Work(
        names=names,
        has_other_names=ends_in_others(people),
        is_edited=not fields.tex("author"),
        translators=translators,
        container=_container(fields),
        publisher=_publisher(entry, fields),
        edition=_edition(fields.text("edition")),
        year=fields.text("year") or fields.text("date")[:4],
        title=fields.text("title"),
        volume=fields.text("volume"),
        issue=fields.text("number", "issue"),
        pages=DASH.sub("–", fields.text("pages")),
        address=_address(fields),
    )


def _container(fields: _Fields) -> str:
    container = fields.text("journal", "journaltitle", "booktitle")
    if container:
        return container
    archive = fields.text("archiveprefix", "eprinttype")
    if "arxiv" in archive.lower():
        return f"arXiv:{fields.text('eprint')}"
    return ""


def _publisher(entry: model.Entry, fields: _Fields) -> str:
    """For a thesis, its kind comes first. The publisher of a journal is never given."""
    parts = []
    thesis = THESES.get(entry.entry_type.lower())
    if thesis:
        parts.append(thesis)
    publisher = fields.text("publisher", "school", "institution", "organization", "howpublished")
    if publisher and not fields.text("journal", "journaltitle"):
        parts.append(publisher)
    return ", ".join(parts)


def _edition(typed: str) -> str:
    """The bare number, if the text stands for one."""
    ordinal = ORDINAL.match(typed)
    if ordinal:
        return ordinal["number"]
    return EDITIONS.get(typed.lower(), typed)


def _address(fields: _Fields) -> str:
    """The work's DOI as a link, or else its address on the web."""
    doi = DOI.search(NOT_OF_ADDRESS.sub("", fields.tex("doi")))
    if doi:
        return "https://doi.org/" + quote(doi[0], safe="/():;%")

    url = NOT_OF_ADDRESS.sub("", fields.tex("url"))
    if not url:
        mentioned = ADDRESS.search(fields.tex("howpublished") + fields.tex("note"))
        if mentioned:
            url = mentioned["url"].replace("\\", "")
    if not url.startswith(("http://", "https://")):
        return ""
    return url
