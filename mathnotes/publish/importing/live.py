"""Swaps a note's typed tables and pasted figures for those that its script makes."""

import difflib
import itertools
import posixpath
import re
from urllib.parse import unquote

from markdown_it.token import Token

from mathnotes.publish import syntax
from mathnotes.publish.importing.pasted import GAP
from mathnotes.report import Report, Table

Rows = list[list[str]]

IS_GAP = re.compile(re.escape(GAP).replace(r"\{\}", "(.*)"))
CLOSING = re.compile(r"요약|정리|연결|출처|참고")


class Swaps:
    """`text` is the note afterwards. `done` and `left` tell the author of each change, and of what remains."""

    def __init__(self, text: str, report: Report) -> None:
        self.lines, self.tables, self.figures = text.split("\n"), dict(report.tables), dict(report.figures)
        self.done: list[str] = []
        self.left: list[str] = []
        self.shown: list[Table] = []
        tokens, gaps = syntax.parse(text), []
        for at, token in enumerate(tokens):
            if token.type == "table_open" and not token.level:
                self._table(token, _rows(tokens, at))
            elif token.type == "inline" and tokens[at - 1].type == "paragraph_open" and token.level == 1:
                self._images(token)
                gaps += [(token, found[1])] if (found := IS_GAP.fullmatch(token.content)) else []
        self._fill(gaps)
        self._append(tokens, text)
        self.left += [
            f"the script's table {name} is not in the note; {{{{ table {name} }}}} shows it"
            for name in self.tables
        ]
        self.text = "\n".join(self.lines).replace("\n\0", "")

    def _put(self, token: Token, text: str) -> None:
        first, end = token.map or (0, 0)
        self.lines[first:end] = [text, *"\0" * (end - first - 1)]

    def _table(self, token: Token, typed: Rows) -> None:
        scores = {
            name: _likeness(typed, [list(table.columns), *table.rows]) for name, table in self.tables.items()
        }
        if not scores or max(scores.values()) < 1:
            if any(_value(cell) is not None for row in typed[1:] for cell in row):
                self.left.append(
                    f"the table under {' / '.join(typed[0])} stays typed; no printed one matches it"
                )
            return
        self.shown.append(table := self.tables.pop(name := max(scores, key=lambda name: scores[name])))
        unprinted = ", ".join(
            old for old, new in zip(typed[0], table.columns, strict=True) if old and not new.strip()
        )
        self._put(token, f"{{{{ table {name} }}}}" + f"\n: {unprinted}" * bool(unprinted))
        self.done.append(f"the table under {' / '.join(typed[0])} is now the script's table {name}")
        pairs = zip(sum(typed[1:], []), sum(table.rows, []), strict=False)  # noqa: RUF017
        if changed := [f"{old} → {new}" for old, new in pairs if not _same(old, new)]:
            listed = ", ".join(changed[:4]) + ", …" * (len(changed) > 4)
            self.left.append(
                f"{len(changed)} cell(s) of table {name} now read otherwise ({listed}); see to the sentences on them"
            )

    def _images(self, token: Token) -> None:
        children = [
            child
            for child in token.children or ()
            if child.type not in ("softbreak", "attributes")
            and (child.content.strip() or child.type == "image")
        ]
        names = [
            re.sub(
                r"[^\w-]+",
                "_",
                posixpath.basename(posixpath.splitext(unquote(str(c.attrs.get("src", ""))))[0]),
            )
            for c in children
        ]
        if children and all(name in self.figures for name in names) and len({*names}) == len(names):
            captions = (
                re.sub(r"\|?\s*\d+(x\d+)?$", "", child.content) if "|" in child.content else child.content
                for child in children
            )
            self._put(token, "\n\n".join(map(self._figure, names, captions)))

    def _fill(self, gaps: list[tuple[Token, str]]) -> None:
        """As many gaps as figures pair up in order, unless their words say otherwise."""

        def likeness(words: str, name: str) -> float:
            said = f"{name} {self.figures[name].alt}".lower()
            found = difflib.SequenceMatcher(None, words.lower(), said, autojunk=False).get_matching_blocks()
            return sum(block.size for block in found if block.size > 1) / len(words)

        ranked = sorted(
            ((-likeness(words, name), i, name) for i, (_, words) in enumerate(gaps) for name in self.figures),
            key=lambda each: each[:2],
        )
        chosen: dict[int, str] = {}
        for score, i, name in ranked:
            if score <= -0.6 and i not in chosen and name not in chosen.values():
                chosen[i] = name
        rest = iter([name for name in self.figures if name not in chosen.values()])
        for i, (token, words) in enumerate(gaps):
            if name := chosen.get(i) or next(rest, ""):
                self._put(token, self._figure(name, words))
                if i not in chosen:
                    self.left.append(
                        f"nothing but its order put the figure {name} at {words}; see that it belongs"
                    )

    def _append(self, tokens: list[Token], text: str) -> None:
        """A figure that has no place goes before the closing sections."""
        extra = "".join(
            self._figure(name, "") + "\n\n" for name in list(self.figures) if f"figure {name} " not in text
        )
        closing = (
            t.map[0]
            for before, t in itertools.pairwise(tokens)
            if before.tag == "h2" and t.map and CLOSING.search(t.content)
        )
        if extra:
            self.left.append(
                "a figure had no place in the text and stands near the end; move its {{ figure }} line"
            )
            at = next(closing, len(self.lines))
            self.lines[at:at] = [("\n" * (at == len(self.lines)) + extra)[:-1]]

    def _figure(self, name: str, caption: str) -> str:
        del self.figures[name]
        self.done.append(f"placed the script's figure {name}")
        return f"{{{{ figure {name} }}}}" + f"\n: {caption}" * bool(caption.strip())


def _rows(tokens: list[Token], at: int) -> Rows:
    rows: Rows = []
    while (token := tokens[at := at + 1]).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
    return rows


def _likeness(typed: Rows, printed: Rows) -> float:
    """1 or more for one table: of one shape, and with the same headings or nearly the same cells. No word may be lost."""
    if [len(row) for row in typed] != [len(row) for row in printed]:
        return 0
    pairs = [(a, b) for rows in zip(typed[1:], printed[1:], strict=True) for a, b in zip(*rows, strict=True)]
    if not pairs or any(_value(a) is None and not _same(a, b) and "±" not in a for a, b in pairs):
        return 0
    headings = all(_same(a, b) or not a or not b.strip() for a, b in zip(typed[0], printed[0], strict=True))
    labels = sum(_same(a[0], b[0]) for a, b in zip(typed[1:], printed[1:], strict=True)) / (len(typed) - 1)
    return (labels > 0.5) * headings + sum(_same(*pair) for pair in pairs) / len(pairs) * (
        0.99 if not headings else 1
    )


def _bare(text: str) -> str:
    return re.sub(r"[\s$*`\\,{}]", "", text).replace("−", "-")


def _value(text: str) -> float | None:
    try:
        return float(re.sub(r"(?:times|×)10\^", "e", _bare(text)).rstrip("%"))
    except ValueError:
        return None


def _same(a: str, b: str) -> bool:
    return _bare(a) == _bare(b) or (_value(a) is not None and _value(a) == _value(b))
