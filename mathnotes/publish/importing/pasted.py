"""Text as it is copied from a rendered page, turned back into Markdown. Every word is kept."""

import itertools
import re
from collections.abc import Iterator, Mapping

from mathnotes.publish.tex.formula import is_known

RUN_LINE = re.compile(r"(실행\s*:\s*)`?((?:python3?|py)\s+(.*?\.py))`?\s*(.*)", re.DOTALL)
NUMBERED = re.compile(r"(\d+(?:[.-]\d+)*)[.)]?\s+\S.{0,60}(?<![.:])")
BULLET = re.compile(r"^(?:[-*•·▪◦]\s+|(?=\d+[.)]\s))")
PLACEHOLDER = re.compile(r"\$([^$\\_^={}\n]*[가-힣][^$\\^={}\n]*)\$")
KEPT = re.compile(r"(`[^`\n]+`|\$\$.+?\$\$|(?<!\d)\$[^$\n]+\$(?!\d)|https?://[!-~]+)")
BARE_TEX = re.compile(r"(?:(?<=[\w^}])\{[^{}]*\}|[!-#%-z|~]|[{}]| (?=[!-~]))+")
CODE = re.compile(
    r"^(?:(?:def|class|for|while|if|with) .*:\n[ \t]+\S|(?:from \w\S* )?import \w)", re.MULTILINE
)
SHORT = re.compile(r"[가-힣][가-힣 ]{0,14}(?<![다요까자면는은])")
CLOSING = re.compile(
    r"[가-힣 ]{0,8}(?:요약|정리|결론|연결|출처|참고|문헌|자료|문제|부록)"
)  # the headings that go unnumbered
LINKS = "연결"
GAP = "*그림 자리: {}*"
"""Stands where a figure was, until a script's figure takes its place."""


def title(text: str) -> str:
    return text.strip().partition("\n")[0].lstrip("# ").strip()


def script_name(text: str) -> str:
    """The path in the run line, or nothing."""
    found = re.search(RUN_LINE.pattern, text)  # Without the pattern's flag, the path stays on its line.
    return found[3].replace("\\", "/").strip("\"'") if found else ""


def to_markdown(text: str, notes: Mapping[str, str]) -> tuple[str, list[str]]:
    """`notes` gives the path to each other note by its title. Also returns the names under 연결 that have none."""
    parts, missing, heading = [f"# {_prose(title(text), {})}"], [], ""
    blocks = list(_blocks(text.strip().partition("\n")[2]))
    numbered = any(kind == "text" and len(lines) == 1 and _level(lines[0], None) for kind, lines in blocks)
    for kind, lines in blocks:
        if kind == "code":
            parts.append("\n".join(lines))
        elif kind == "table":
            parts.append(_table(lines))
        elif kind == "formula":
            parts.append("$$\n" + "\n".join(lines) + "\n$$")
        elif (
            len(lines) == 1
            and (level := _level(lines[0], CLOSING if numbered else SHORT))
            and heading != LINKS
        ):
            parts.append(f"{'#' * level} {_prose(heading := lines[0], {})}")
        elif heading == LINKS:
            names = [
                name.strip()
                for line in lines
                for name in re.split("[·•]", BULLET.sub("", line))
                if name.strip()
            ]
            missing += [name for name in names if name not in notes]
            parts.append(
                " · ".join(f"[{_prose(n, {})}](<{notes[n]}>)" if n in notes else _prose(n, {}) for n in names)
            )
            heading = ""
        else:
            parts += _paragraphs(lines, notes)
    return "\n\n".join(parts) + "\n", missing


def _blocks(text: str) -> Iterator[tuple[str, list[str]]]:
    for i, part in enumerate(
        re.split(r"^(```.*?^```|\$\$$.*?^\$\$)[ \t]*$", text, flags=re.DOTALL | re.MULTILINE)
    ):
        if i % 2:
            yield "code", part.split("\n")
        for block in () if i % 2 else re.split(r"\n[ \t\xa0]*\n", part):
            lines = [line.rstrip(" \xa0") for line in block.split("\n") if line.strip()]
            if CODE.search(block) and not re.search("[가-힣]", lines[0].partition("#")[0]):
                yield "code", ["```python", *lines, "```"]
                continue
            if lines and "\\begin" in block and _is_formula(" ".join(lines)):
                yield "formula", lines
                continue
            for kind, group in itertools.groupby(lines, _kind):
                rows = list(group)
                if kind == "table" and len(rows) > 1:
                    yield kind, rows
                elif kind == "formula" and not any(re.search(r"(\\\\|[-+=,{(])$", row) for row in rows):
                    yield from ((kind, [row.strip()]) for row in rows)
                else:
                    yield "text" if kind == "table" else kind, [" ".join(row.split()) for row in rows]


def _kind(line: str) -> str:
    if re.search(r"\S *\t", line) and not re.match(r"\s*(\d+[.)]|[•·-])\t[^\t]*$", line):
        return "table"
    return "formula" if _is_formula(line) else "text"


def _is_formula(line: str) -> bool:
    """TeX without dollars: no words stand outside its braces."""
    outside = re.sub(r"\\[A-Za-z]+", " ", line)
    while (fewer := re.sub(r"\{[^{}]*\}", " ", outside)) != outside:
        outside = fewer
    has_words = re.search(r"[가-힣$`]|[A-Za-z]{4,}|://", outside)
    return not has_words and bool(_has_command(line) or re.search(r"[_^][{\w]|\S\s*=\s*\S", line))


def _has_command(text: str) -> bool:
    return any(map(is_known, re.findall(r"(?<![:\w]:)\\[A-Za-z]+", text)))


def _level(line: str, unnumbered: re.Pattern[str] | None) -> int:
    """Of a line that stands alone, if it is a heading."""
    if found := NUMBERED.fullmatch(line):
        return 2 + len(re.findall("[.-]", found[1])) if re.match(r"\d+[.)-]", line) else 0
    return 2 * bool(unnumbered and unnumbered.fullmatch(line))


def _paragraphs(lines: list[str], notes: Mapping[str, str]) -> Iterator[str]:
    if found := RUN_LINE.fullmatch("\n".join(lines)):
        yield f"{found[1]}`{found[2]}`"
        yield from _paragraphs(found[4].split("\n"), notes) if found[4] else ()
    elif any(map(PLACEHOLDER.fullmatch, lines)):
        for line in lines:
            yield (
                GAP.format(_prose(gap[1].strip(), {}))
                if (gap := PLACEHOLDER.fullmatch(line))
                else _prose(line, notes)
            )
    elif any(map(BULLET.match, lines)) and len(lines) > 1:
        yield "\n".join(
            "- " * bool((m := BULLET.match(line)) and m[0]) + _prose(line[m.end() if m else 0 :], notes)
            for line in lines
        )
    else:
        # A list loses its bullets in copying, and keeps a whole sentence or more on each line.
        is_list = len(lines) > 1 and all(re.search(r"[.?!)”]$", line) for line in lines)
        yield "\n".join("- " * is_list + _prose(line, notes) for line in lines)


def _table(lines: list[str]) -> str:
    rows = [[_cell(cell.strip()) for cell in line.split("\t")] for line in lines]
    width = max(map(len, rows))
    rows[0] = [""] * (width - len(rows[0])) + rows[0]
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)


def _cell(text: str) -> str:
    """In a table a lone \\| would be ambiguous, and a bar outside a formula would end the cell."""
    parts = KEPT.split(_prose(text, {}))
    return "".join(
        p.replace("|", "\\|") if i % 2 == 0 else p.replace("\\|", "\\Vert ") if p.count("\\|") == 1 else p
        for i, p in enumerate(parts)
    )


def _prose(line: str, notes: Mapping[str, str]) -> str:
    """With its formulas between dollars, what Markdown would act on escaped, and each `제목 편` a link."""

    def dollars(found: re.Match[str]) -> str:
        tex = found[0].lstrip(" .,:;)]}").rstrip(" .,:;")
        tex = tex[:-1] if tex.count(")") > tex.count("(") and tex.endswith(")") else tex
        return found[0].replace(tex, f"${tex}$", 1) if _has_command(tex) else found[0]

    marked = "".join(
        part if i % 2 else BARE_TEX.sub(dollars, part) for i, part in enumerate(KEPT.split(line))
    )
    titles = sorted((title for title in notes if f"{title} 편" in line), key=len, reverse=True)
    named = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, titles))})(?= 편)")
    parts = KEPT.split(marked)
    for i in range(0, len(parts), 2):
        parts[i] = re.sub(
            r"[\\*_`$[]|<(?=[A-Za-z/!])|&(?=#?\w+;)|\{(?=[{%#.:])|([=%~])(?=\1)|^[#>](?<=^.)",
            r"\\\g<0>",
            parts[i],
        )
        parts[i] = (
            named.sub(lambda found: f"[{found[0]}](<{notes[found[0]]}>)", parts[i]) if titles else parts[i]
        )
    return "".join(parts)
