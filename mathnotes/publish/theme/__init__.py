"""What a site gets from the package: style sheets, scripts and templates."""

import functools
from pathlib import Path

NPM = Path(__file__).parent.with_name("npm")  # filled by hatch_build.py
TEMPLATES = Path(__file__).with_name("templates")
BOOK = Path(__file__).with_name("book.md")
FOLDER = "assets/mathnotes"  # in the site
SHEETS = ("katex/katex.min", "theme", "notes", "game", "math", "book", "lab")
STYLES = [f"{FOLDER}/{name}.css" for name in SHEETS]
SCRIPT = f"{FOLDER}/notes.js"
SEARCH = ("minisearch/index.js", "search-words.js", "search.js")  # the scripts of the worker, in their order


@functools.cache
def files() -> dict[str, bytes]:
    """The content of our own assets and of those from npm, by their address in the site."""
    paths = {path.name: path for path in Path(__file__).with_name("assets").iterdir()}
    paths["katex/katex.min.css"] = NPM / "katex/dist/katex.min.css"
    paths["katex/LICENSE.txt"] = NPM / "katex/LICENSE"
    for font in (NPM / "katex/dist/fonts").iterdir():
        paths[f"katex/fonts/{font.name}"] = font
    paths["minisearch/index.js"] = NPM / "minisearch/dist/umd/index.js"
    paths["minisearch/LICENSE.txt"] = NPM / "minisearch/LICENSE.txt"
    return {f"{FOLDER}/{name}": path.read_bytes() for name, path in sorted(paths.items())}
