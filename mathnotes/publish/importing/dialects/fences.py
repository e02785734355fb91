"""Directives between fences of backticks or colons, as MyST, Quarto, d2l and Obsidian's plugins write them."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from mathnotes.publish.importing.dialects import hidden
from mathnotes.publish.importing.dialects.conversion import Conversion, callout, fenced
from mathnotes.publish.importing.dialects.masking import FENCE, closes, is_cell
from mathnotes.publish.syntax.rules.callouts import NUMBERED, STYLES

BOXES = {name for style in STYLES for name in style.names}
OTHER_BOXES = ("admonition", "margin", "sidebar", "seealso", "dropdown", "toggle", "topic", "card", "remark")
QUARTO_THEOREMS = {
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
}
MYST_HEADER = re.compile(r"\{(?:prf:)?(?P<name>[a-z][\w:-]*)\}\s*(?P<argument>.*)")
PLAIN_HEADER = re.compile(r"(?:ad-|callout-)?(?P<name>[\w-]*)\s*(?P<argument>.*)")
PANDOC_ATTRIBUTE = re.compile(
    r"""(?P<sign>[#.])(?P<name>[\w:-]+)|(?P<key>[\w-]+)=(?P<value>"[^"]*"|[^\s}]+)"""
)
OPTION = re.compile(r"\s*:(?P<key>[\w-]+):(?:\s+(?P<value>.*))?")
YAML_OPTION = re.compile(r"\s*(?P<key>[\w-]+):\s*(?P<value>.*)")
OBSIDIAN_OPTION = re.compile(r"(?P<key>title|collapse|icon|color):\s*(?P<value>.*)")
TITLED_ENTRY = re.compile(r"(?P<title>.+?)\s*<(?P<name>[^<>]+)>")


@dataclass
class Directive:
    """`prefix` is what stands before its fence, in a list or a quotation."""

    prefix: str
    fence: str
    info: str
    opening: str  # its first line, as typed
    body: list[str] = field(default_factory=list)
    name: str = ""
    argument: str = ""
    options: dict[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return self.options.get("label") or self.options.get("name", "")


def convert(text: str, conversion: Conversion) -> str:
    """Code is hidden, so each fence that is in sight belongs to a directive."""
    page = Directive("", "", "", "")
    nest = [page]

    def close(*closing: str) -> None:
        directive = nest.pop()
        nest[-1].body += _in_place(directive, closing, conversion)

    for line in text.split("\n"):
        found = FENCE.fullmatch(line)
        if found and len(nest) > 1 and closes(found, nest[-1].fence):
            close(line)
        elif found and found["info"].strip():
            nest.append(Directive(found["prefix"], found["fence"], found["info"].strip(), line))
        elif found:
            nest[-1].body.append(found["prefix"] + conversion.comment(found["fence"]))
        else:
            nest[-1].body.append(line)
    while len(nest) > 1:
        close()
    return "\n".join(page.body)


def _in_place(directive: Directive, closing: Sequence[str], conversion: Conversion) -> list[str]:
    """The lines that replace the directive, in the list or quotation that it stands in.

    `closing` has the line of its last fence, unless that is missing.
    """
    as_typed = [directive.opening, *directive.body, *closing]
    indent = re.sub(r"[^>\s]", " ", directive.prefix)
    directive.body = [_without_indent(line, indent, conversion) for line in directive.body]
    body = [conversion.mask.uncover(line) for line in directive.body]

    if hidden.is_hidden(directive.info, body):
        whole = "\n".join([directive.fence + directive.info, *body, directive.fence])
        lines = ["", *conversion.keep_hidden(whole).split("\n"), ""]
    elif is_cell(directive.fence, directive.info):
        return as_typed
    else:
        _read_header(directive)
        _read_options(directive, conversion)
        lines = _converted(directive, conversion)
    first, *others = lines or [""]
    return [directive.prefix + first, *(indent + line for line in others)]


def _without_indent(line: str, indent: str, conversion: Conversion) -> str:
    typed = conversion.mask.uncover(line)
    # A blank line of a quotation has no space after its `>`.
    shortest_indent = indent.rstrip() or indent
    if not indent or not typed.startswith(shortest_indent):
        return line
    if line.startswith(shortest_indent):
        return line[len(indent) :]
    return conversion.mask.hide(typed[len(indent) :])


def _read_header(directive: Directive) -> None:
    found = MYST_HEADER.fullmatch(directive.info)
    if not found and not directive.info.startswith("{"):
        found = PLAIN_HEADER.fullmatch(directive.info)
    if found:
        directive.name = found["name"]
        directive.argument = found["argument"]
        return

    for attribute in PANDOC_ATTRIBUTE.finditer(directive.info):
        if attribute["key"]:
            directive.options[attribute["key"]] = attribute["value"].strip('"')
        elif attribute["sign"] == "#":
            directive.options["label"] = attribute["name"]
        elif not directive.name:
            directive.name = attribute["name"].removeprefix("callout-")
    directive.name = QUARTO_THEOREMS.get(directive.label.partition("-")[0], directive.name or "div")
    if directive.name in BOXES and directive.body and directive.body[0].startswith("#"):
        directive.argument = directive.body.pop(0).lstrip("# ")


def _read_options(directive: Directive, conversion: Conversion) -> None:
    """They are the first lines of the body: each as `:key: value`, or all as YAML between two `---`."""
    lines = [conversion.mask.uncover(line).rstrip() for line in directive.body]
    pattern = OBSIDIAN_OPTION if directive.info.startswith("ad-") else OPTION
    count = 0
    if lines[:1] == ["---"] and "---" in lines[1:]:
        pattern = YAML_OPTION
        count = lines.index("---", 1) + 1
    while pattern is not YAML_OPTION and count < len(lines) and pattern.fullmatch(lines[count]):
        count += 1
    for line in lines[:count]:
        found = pattern.fullmatch(line)
        if found:
            directive.options[found["key"]] = (found["value"] or "").strip("\"'")
    del directive.body[:count]


def _converted(directive: Directive, conversion: Conversion) -> list[str]:
    if directive.name in BOXES or directive.name in OTHER_BOXES:
        return _box(directive, conversion)
    body = "\n".join(directive.body).strip("\n")
    match directive.name:
        case "math":
            tex = conversion.mask.uncover(f"{directive.argument}\n{body}").strip()
            label = conversion.define(directive.label, "식") if directive.label else ""
            return ["", *conversion.mask.hide(f"$$\n{tex}\n$$ {label}".rstrip()).split("\n"), ""]
        case "figure" | "image":
            return _figure(directive, body, conversion)
        case "code" | "code-block" | "code-cell" | "sourcecode":
            return _anchor(directive, conversion) + _code(directive.argument, body, conversion)
        case "dataview" | "dataviewjs" | "raw" | "eval-rst" | "eval_rst":
            conversion.leave(f"a block of {directive.name} is not run here, and is shown as code")
            return _code("text", body, conversion)
        case "toc" | "toctree":
            return _contents(directive, body, conversion)
        case "tab-item" | "tabbed":
            return ["", f'=== "{directive.argument}"', "", *textwrap.indent(body, "    ").split("\n"), ""]
        case "tab-set" | "div":
            return [*_anchor(directive, conversion), "", *directive.body, ""]
    if not body.strip():
        return [*_anchor(directive, conversion), conversion.comment(directive.info)]
    conversion.leave(f"the directive {directive.name} has no equivalent here, so its words are plain text")
    return [*_anchor(directive, conversion), "", directive.argument, "", *directive.body, ""]


def _box(directive: Directive, conversion: Conversion) -> list[str]:
    classes = directive.options.get("class", "").split()
    kinds = [kind for kind in (directive.name, *classes) if kind in BOXES]
    kind = kinds[0] if kinds else "note"
    is_folded = directive.name in ("dropdown", "toggle") or "dropdown" in classes
    is_folded = is_folded or directive.options.get("collapse") in ("true", "closed", "close")
    title = directive.argument or directive.options.get("title", "")

    header = f"[!{kind}]{'-' if is_folded else ''} {title}"
    if not directive.label:
        return callout(header, directive.body)
    if kind in NUMBERED:
        label = conversion.define(directive.label, "other", NUMBERED[kind])
        return callout(f"{header if title else header + NUMBERED[kind]} {label}", directive.body)
    if title:
        return callout(f"{header} {conversion.define(directive.label, 'other', title)}", directive.body)
    return _anchor(directive, conversion) + callout(header, directive.body)


def _figure(directive: Directive, body: str, conversion: Conversion) -> list[str]:
    caption, _, legend = body.partition("\n\n")
    caption = caption.replace("\n", " ").strip()
    image = f"![{directive.options.get('alt', '')}](<{directive.argument}>)"
    if "width" in directive.options:
        image += f'{{width="{directive.options["width"].removesuffix("px")}"}}'
    if not caption:
        return [*_anchor(directive, conversion), "", image, ""]
    label = conversion.define(directive.label, "그림") if directive.label else ""
    return ["", image, f": {caption} {label}".rstrip(), "", *legend.split("\n"), ""]


def _contents(directive: Directive, body: str, conversion: Conversion) -> list[str]:
    """Each line of the body is a page's name, or `Title <name>`."""
    lines = [""]
    if directive.options.get("caption"):
        lines += [conversion.plain(directive.options["caption"]), ""]
    entries = [line.strip() for line in conversion.mask.uncover(body).split("\n")]
    for entry in filter(None, entries):
        titled = TITLED_ENTRY.fullmatch(entry)
        title = titled["title"] if titled else entry
        name = titled["name"] if titled else entry
        lines.append(f"- [{conversion.plain(title)}](<{name}>)")
    return [*lines, ""]


def _code(language: str, body: str, conversion: Conversion) -> list[str]:
    code = conversion.mask.uncover(body)
    return conversion.mask.hide(fenced(language, code)).split("\n")


def _anchor(directive: Directive, conversion: Conversion) -> list[str]:
    if not directive.label:
        return []
    return ["", conversion.anchor(directive.label), ""]
