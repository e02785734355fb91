"""What a lab's page tells the script that runs its cells in the browser."""

import json
import posixpath
from urllib.parse import quote

from markupsafe import Markup

from mathnotes.publish.browser import cells, python
from mathnotes.publish.render.prose import Prose


def settings(prose: Prose) -> str:
    """An empty element. It is made once the page is drawn, since only the files that it links to are published."""
    source = prose.source
    folder = posixpath.dirname(source.uri)
    files = {}  # the address of each, by its path from the lab
    for link in prose.page.links:
        if link.target.startswith("labs/") and prose.world.address(link.target) == link.target:
            files[posixpath.relpath(link.target, folder)] = source.link(link.target)
    modules = [name.removesuffix(".py").partition("/")[0] for name in files if name.endswith(".py")]

    lab = {
        "cells": [plan._asdict() for plan in cells.plans(prose.document.cells, modules)],
        "folder": quote(folder),
        "files": files,
        "packages": prose.world.settings().packages_url or python.distribution(),
    }
    return Markup('<div class="lab" data-lab="{}" hidden></div>').format(json.dumps(lab, ensure_ascii=False))
