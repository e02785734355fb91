"""Draws inline tokens: text, values, claims, formulas, links and images."""

import contextlib
import functools
import html
import posixpath
import re
from collections.abc import Callable, Sequence
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup

from mathnotes import numerals
from mathnotes.problem import Mistake, Problem, unknown
from mathnotes.publish import syntax
from mathnotes.publish.jobs.job import Job, Pending
from mathnotes.publish.korean.breaks import Piece, as_plain
from mathnotes.publish.read.document import Document, Label
from mathnotes.publish.render import addresses, blocks, citing, luck
from mathnotes.publish.render.formulas import LABEL, VALUE, among_words, formula
from mathnotes.publish.render.page import Page, Section
from mathnotes.publish.render.values import Leaf, Scope, parse, split_format
from mathnotes.publish.syntax.lines import line_of
from mathnotes.report import Report

RULE = "index.md", "check"  # the page and the anchor that explain a check mark
SHORT_CODE = 20  # characters that stay on one line with their particle


class Unavailable(Exception):
    """A result has not come: its job is Pending, or has a Problem that is reported in its own place."""


class Prose:
    """Whatever it learns on the way (links, anchors, problems) goes into `page`."""

    def __init__(self, document: Document, world: Any) -> None:
        self.document, self.source, self.world = document, document.source, world
        self.scope = Scope(self.report)
        self.page = Page(sections=[Section("", "")], quoted=self.scope.quoted)
        self.formats: dict[tuple[str, ...], str] = {}
        self.line = 0  # if not 0, the line that every token is taken to be on

    def report(self, name: str | None) -> tuple[str, Report, str]:
        name = name or self.world.own(self.source.uri)
        if name is None:
            raise Mistake(
                "this page computes nothing; add `experiment:` or `script:` to its front matter, or use backticks"
            )
        if isinstance(name, Problem):
            raise Unavailable(name)
        experiment = self.world.experiment(name)
        if not experiment:
            raise unknown("experiment", name, self.world.experiment_names())
        return experiment.name, self.result(experiment.job), experiment.title

    def result(self, job: Job) -> Any:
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
                if isinstance(failure := self.world.result(each.name), Problem):
                    raise Mistake(f"under seed {each.seed}, {failure}")
                reports.append(self.result(each))
            return reports

        seeds = self.document.meta.get("seeds", experiment.seeds) if is_plain else 1
        if not job.frozen:
            seeds = max(seeds, 1 + self.world.settings().other_seeds)
        return luck.further_runs(self.result(job), job.seed, seeds, run)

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
            else:
                done.append(
                    self.attempt(token, handlers[token.type])
                    if token.type in handlers
                    else _usual(tokens, at)
                )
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
            if isinstance(problem := unavailable.args[0], Pending):
                self.page.awaited.add(problem.name)
                return Piece("other", blocks.pending(problem.name, token.type), "…")
        return Piece("other", blocks.mistake(problem, token.markup), "?")

    def problem(self, token: Token, message: str) -> Problem:
        self.page.problems.append(problem := self.document.problem(self.line or line_of(token), message))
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
        if any(token.type == "claim" for token in tokens):
            typed = [token.content for token in tokens if token.type == "value"]
            typed += [
                text for token in tokens if token.type == "math" for text in VALUE.findall(token.meta["tex"])
            ]
            for expression, spec in map(split_format, reversed(typed)):
                with contextlib.suppress(Mistake, Unavailable, RecursionError):
                    if (
                        isinstance(leaf := (parts := self.scope.evaluate(parse(expression)).parts)[0], Leaf)
                        and not parts[1:]
                    ):
                        self.formats[leaf.path] = spec

    def _value(self, token: Token) -> Piece:
        expression, _ = split_format(token.content)
        is_text = isinstance(self.scope.evaluate(parse(expression)).value, str)
        text = self.scope.show(token.content)
        text = text if is_text else numerals.typeset(text)
        return Piece("value", html.escape(text), text)

    def _claim(self, token: Token) -> Piece:
        mark = luck.verify(token.content, self.scope, self.formats, self._further_runs)
        self.page.marks.append(mark)
        rule = (
            f"{self.source.link(self.world.address(RULE[0]))}#{RULE[1]}"
            if self.world.has_anchor(*RULE)
            else ""
        )
        return Piece("word", blocks.claim(len(self.page.marks), mark, rule))

    def _formula(self, token: Token) -> Piece:
        def refer(name: str) -> tuple[str, str]:
            target = self._target(token, name if "#" in name else f"#{name}", note=False)
            if not (label := target.link and self.world.label(target.uri, target.link.anchor)):
                raise unknown("label", name, self.document.labels)
            return target.href, label.number

        for name in LABEL.findall(token.meta["tex"]):
            self.page.anchors[name] = self.page.sections[-1].anchor
        return formula(token, self.scope, refer)

    def _citation(self, token: Token) -> Piece:
        return citing.citation(token, self.world.citations(self.source.uri), self.foreign_text)

    def _target(
        self, token: Token, typed: str, *, fetched: bool = False, note: bool = True, below: int = 0
    ) -> Any:
        line, raw = self.line or line_of(token) + below, token.type == "html_inline"
        if token.info == "wiki":
            target = addresses.wiki(typed, line, self.source, self.world)
        else:
            target = addresses.resolve(typed, line, self.source, self.world, fetched=fetched, raw=raw)
        self.page.links += [target.link] if target.link and note else []
        return target

    def _link(self, token: Token, labels: list[Label]) -> Piece:
        _refuse_directives(str(token.attrs.get("title", "")))
        target = self._target(token, str(token.attrs["href"]))
        labels += filter(None, [target.link and self.world.label(target.uri, target.link.anchor)])
        return Piece("other", blocks.tag("a", {**token.attrs, "href": target.href}))

    def _image(self, token: Token) -> Piece:
        _refuse_directives(str(token.attrs.get("title", "")))
        typed = str(token.attrs["src"])
        attributes = {**token.attrs, "src": self._target(token, typed, fetched=True).href}
        attributes["alt"] = alt = as_plain(self.pieces(token.children or []))
        if size := re.search(r"\|\s*(\d+)(?:x(\d+))?$", alt):  # as in Obsidian
            attributes |= {"alt": alt[: size.start()].strip(), "width": size[1]}
        if not attributes["alt"]:
            self.lacks_alt(token, f"the image {posixpath.basename(addresses.unquote(typed))[:80]}")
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
    if token.type == "text":
        return Piece("text", "", token.content) if token.content else Piece("closer")
    drawn = syntax.draw(tokens, at)
    if token.type == "code_inline":
        quotes_markup = re.search(r"[\\$`|*<]|\{\{", token.content)  # which would litter search results
        return Piece(
            "word" if len(token.content) <= SHORT_CODE else "other",
            drawn,
            "" if quotes_markup else token.content,
        )
    return Piece(
        "closer" if token.nesting < 0 or not drawn else "other", drawn, " " * token.type.endswith("break")
    )


def _with_number(text: list[Piece], label: Label) -> list[Piece]:
    """`그림` and `그림 9` become `그림 2`, and any other text gains `(그림 2)`."""
    shown = f"{label.word}\xa0" + (f"({label.number})" if label.word == "식" else label.number)
    last = text[-1].plain if text and text[-1].role == "text" else None
    if found := last is not None and re.search(rf"(?<![가-힣]){label.word}(?: ?\(?[\d.]+\)?)?$", last):
        return [
            *text[:-1],
            Piece("text", "", str(last)[: found.start()]),
            Piece("value", Markup.escape(shown), shown),
        ]
    if not text:
        return [Piece("value", Markup.escape(shown), shown)]
    return [*text, Piece("text", "", f"({shown})")]


def _refuse(token: Token) -> Piece:
    raise Mistake(token.content)


def _refuse_directives(title: str) -> None:
    if "{{" in title:
        raise Mistake("a link's title cannot hold a value or a claim; move it into the text")
