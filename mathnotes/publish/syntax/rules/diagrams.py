"""A `mermaid` fence, as on GitHub and in Obsidian."""

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.after("block", "diagrams", diagrams)


def diagrams(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "fence" and is_diagram(token.info):
            token.type = "diagram"


def is_diagram(info: str) -> bool:
    """Whether what follows an opening fence names Mermaid. Quarto writes the name in braces."""
    language, _, _ = info.strip().partition(" ")
    return language.lower() in ("mermaid", "{mermaid}")
