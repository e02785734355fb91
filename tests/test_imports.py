"""The direction of imports."""

import ast
import importlib.metadata
import re
import sys
import tomllib

import pytest

from tests.support import ROOT, python

PUBLISH = """
    origin starter javascript theme korean bibtex tex syntax read printed browser jobs fonts options render link site
    project contents running typed checking freezing importing plugin
"""
BELOW_PUBLISH = """
    arguments atomic cache problem numerals margins estimate exercises kernels stats bandits rl mcts
    exhibits hangul figures report comparison
"""
LAYERS = [*BELOW_PUBLISH.split(), *PUBLISH.split(), "cli", "__main__"]
PACKAGES = ROOT / "mathnotes/__init__.py", ROOT / "mathnotes/publish/__init__.py"
# An experiment is an author's, and may import anything.
FILES = [
    path
    for path in (ROOT / "mathnotes").rglob("*.py")
    if path.parent.name != "experiments" and path not in PACKAGES
]


def layer_of(parts):
    """From the parts of a module's name below the package."""
    return parts[1] if parts[0] == "publish" else parts[0]


def layer(path):
    return layer_of(path.relative_to(ROOT / "mathnotes").with_suffix("").parts)


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_point_up_the_list():
    for path in FILES:
        used = {layer_of(parts[1:]) for parts in imports(path) if parts[0] == "mathnotes"}
        assert used <= set(LAYERS[: LAYERS.index(layer(path)) + 1]), path
        if layer(path) in ("tex", "syntax", "read", "render", "link", "site", "plugin"):
            assert not used & {"kernels", "figures", "bandits", "rl", "mcts"}, path


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {
        canonical(line) for line in (*project["dependencies"], *project["optional-dependencies"]["site"])
    }
    imported = {parts[0] for path in FILES for parts in imports(path)} - {
        "mathnotes",
        *sys.stdlib_module_names,
    }
    providers = importlib.metadata.packages_distributions()
    assert {name for name in imported if not declared & set(map(canonical, providers[name]))} == set()


def canonical(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


@pytest.mark.parametrize(
    ("library", "layers"),
    [("mkdocs", {"plugin"}), ("numba", {"kernels"}), ("matplotlib", {"figures", "hangul"})],
)
def test_a_library_stays_in_its_layer(library, layers):
    assert {layer(path) for path in FILES if any(parts[0] == library for parts in imports(path))} <= layers


@pytest.mark.parametrize("module", ["mathnotes.publish.plugin", "mathnotes.cli"])
def test_the_plugin_and_the_help_load_nothing_heavy(module):
    done = python("-c", f"import sys, {module}; print({{'numba', 'numpy', 'matplotlib'}} & set(sys.modules))")
    assert done.stdout == "set()\n", done.stderr


def test_run_and_init_need_none_of_the_sites_tools():
    tools = "{'markupsafe', 'mdit_py_plugins', 'mkdocs', 'quickjs'}"
    done = python(
        "-c", f"import sys, mathnotes.cli.site, mathnotes.cli.start; print({tools} & set(sys.modules))"
    )
    assert done.stdout == "set()\n", done.stderr
