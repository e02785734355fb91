"""What the dialects share while they convert one page: its labels, and what to tell the author."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mathnotes.publish.importing.account import Account
from mathnotes.publish.importing.dialects.masking import Mask

Kind = Literal["식", "그림", "표", "other"]

MAX_QUOTED = 60  # characters
HEADING = r"\#{1,6} [ ]+ (?P<title> [^\n]*? ) (?: [ ]+ \#+ )? [ ]*"  # for a verbose pattern
H1 = re.compile(r"^# ", re.MULTILINE)
HEADING_MARKS = re.compile(r"^#{1,5}(?= )", re.MULTILINE)
LINK = re.compile(r"\[([^][]*)\]\([^()]*\)")


class Label(NamedTuple):
    """What a reference may name. `page` is the path from the page that refers, and empty on that page itself."""

    anchor: str
    kind: Kind
    title: str = ""
    page: str = ""


@dataclass
class Conversion:
    """`find` looks a label up in all the pages that are imported, and `labels` gathers those of this one.

    `variables` are those of Liquid, such as `page.title`. They are None unless Jekyll drew the page.
    """

    account: Account = field(default_factory=Account)
    find: Callable[[str], Label | None] = lambda _: None
    variables: Mapping[str, str] | None = None
    file_stem: str = ""  # empty for a notebook, whose cells come one by one
    labels: dict[str, Label] = field(default_factory=dict)
    mask: Mask = field(default_factory=Mask)

    def leave(self, message: str) -> None:
        message = self.mask.uncover(message)
        if message not in self.account.left:
            self.account.left.append(message)

    def comment(self, typed: str) -> str:
        """What has no equivalent stays in the file, and off the page."""
        typed = self.mask.uncover(typed).strip()
        self.leave(f"{_opening(typed)} has no equivalent here, and became a comment")
        return self.silent_comment(typed)

    def keep_hidden(self, typed: str) -> str:
        """What the other tool left off its page stays off ours."""
        typed = self.mask.uncover(typed).strip()
        self.leave(f"{_opening(typed)} is hidden in the source, and became a comment")
        return self.silent_comment(typed)

    def silent_comment(self, text: str) -> str:
        """One comment for each line, since a blank line or the start of a block would end a longer one."""
        inside = re.sub("%(?=%)", "% ", self.mask.uncover(text))
        return self.mask.hide("\n".join(f"%% {line} %%" for line in inside.split("\n")))

    def define(self, name: str, kind: Kind, title: str = "") -> str:
        """Returns the attribute list that gives the label's anchor to a block."""
        anchor = re.sub(r"[^\w:.-]", "-", name)
        words = LINK.sub(r"\1", self.mask.uncover(title))
        self.labels[name] = Label(anchor, kind, words)
        return f"{{#{anchor}}}"

    def anchor(self, name: str) -> str:
        """For a label whose block cannot take an attribute list."""
        self.define(name, "other")
        return f'<span id="{self.labels[name].anchor}"></span>'

    def refer(self, name: str, text: str = "") -> str:
        label = self.find(name)
        if not label:
            self.leave(f"the label {name} is on no page that was imported, so its reference is plain text")
            return text or self.plain(name)
        if label.kind == "식" and not label.page and not text:
            return self.mask.hide(f"$\\eqref{{{label.anchor}}}$")
        if label.kind == "other":
            text = text or label.title or self.plain(name)
        return f"[{text or label.kind}](<{label.page}#{label.anchor}>)"

    def cite(self, keys: str) -> str:
        self.leave("citations are plain text; name a `bibliography`, and write each as [@key]")
        return self.plain(f"({keys})")

    def plain(self, text: str) -> str:
        return self.mask.hide(re.sub(r"[][\\*$<{`]|(?<!\w)_", r"\\\g<0>", text))


def _opening(typed: str) -> str:
    return " ".join(typed.split())[:MAX_QUOTED]


def fenced(language: str, code: str) -> str:
    """The fence is longer than any run of backticks in the code."""
    fence = "```"
    while fence in code:
        fence += "`"
    return f"{fence}{language}\n{code}\n{fence}"


def under_title(text: str, title: str) -> str:
    """For a tool that shows the title by itself, so that headings of the first level are sections below it."""
    if not title or not H1.search(text) or text.lstrip().startswith(f"# {title}\n"):
        return text
    sections = HEADING_MARKS.sub(r"#\g<0>", text).lstrip("\n")
    blank_lines = "\n\n" if text.startswith("\n") else ""
    return f"{blank_lines}# {title}\n\n{sections}"


def callout(header: str, body: Sequence[str]) -> list[str]:
    """The lines of a box, with a blank line on either side."""
    text = "\n".join([header.rstrip(), "", *body]).strip("\n")
    return ["", *(f"> {line}" if line else ">" for line in text.split("\n")), ""]
