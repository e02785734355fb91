"""The last changes to what MkDocs writes: our files, the Open Graph tags, and a sitemap without dates."""

import gzip
import os
import re
from collections.abc import Mapping
from pathlib import Path

from mkdocs.utils import write_file

SITEMAP = "sitemap.xml"
LAST_MODIFIED = re.compile(r"\s*<lastmod>.*?</lastmod>")


def write_files(files: Mapping[str, bytes], site_dir: str) -> None:
    for url, content in files.items():
        write_file(content, os.path.join(site_dir, url))


def with_open_graph(html: str, tags: str) -> str:
    """The page with the `tags` at the end of its head, unless the author's template has its own."""
    head, end_of_head, rest = html.partition("</head>")
    if not end_of_head or 'property="og:title"' in head:
        return html
    return f"{head}{tags}{end_of_head}{rest}"


def without_dates(sitemap: str) -> str:
    """MkDocs dates each page by the build, which would make two builds differ."""
    return LAST_MODIFIED.sub("", sitemap)


def compress_sitemap(site_dir: str) -> None:
    """Replace MkDocs' compressed copy, which carries the build's date too."""
    sitemap = Path(site_dir, SITEMAP)
    if sitemap.exists():
        compressed = gzip.compress(sitemap.read_bytes(), mtime=0)
        sitemap.with_suffix(".xml.gz").write_bytes(compressed)
