"""The API reference, as Markdown, from a package's docstrings. The source is read, never imported."""

import ast
import functools
from collections.abc import Iterator
from pathlib import Path

from mathnotes.problem import Mistake

Definition = ast.FunctionDef | ast.ClassDef


def reference(root: Path, module: str) -> str:
    """The module's docstring, then each name in its `__all__` with its public methods."""
    tree = _read(root, module)
    homes = {
        a.name: node.module for node in tree.body if isinstance(node, ast.ImportFrom) for a in node.names
    }
    assignments = (node for node in tree.body if isinstance(node, ast.Assign))
    exported = [node.value for node in assignments if ast.unparse(node.targets[0]) == "__all__"]
    parts = [ast.get_docstring(tree) or ""]
    for name in ast.literal_eval(exported[0]) if exported else []:
        home = _read(root, homes.get(name) or module)
        found = next(node for node in home.body if isinstance(node, Definition) and node.name == name)
        parts += [f"### `{name}` {{#{module}.{name}}}", *_describe(found)]
    return "\n\n".join(parts)


def _describe(node: Definition) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef):
        yield f"```python\n{_signature(node.name, node)}\n```\n\n{ast.get_docstring(node) or ''}"
        return
    methods = {item.name: item for item in node.body if isinstance(item, ast.FunctionDef)}
    fields = [
        ast.unparse(item.target) + (f"={item.value.value!r}" if isinstance(item.value, ast.Constant) else "")
        for item in node.body
        if isinstance(item, ast.AnnAssign)
        and not any(s in ast.unparse(item) for s in ("ClassVar", "init=False"))
    ]
    call = (
        _signature(node.name, methods["__init__"])
        if "__init__" in methods
        else f"{node.name}({', '.join(fields)})"
    )
    yield f"```python\n{call}\n```\n\n{ast.get_docstring(node) or ''}"
    for name, method in methods.items():
        if not name.startswith("_") and (text := ast.get_docstring(method)):
            is_property = any(ast.unparse(decorator) == "property" for decorator in method.decorator_list)
            yield f"- `.{name if is_property else _signature(name, method)}`: {' '.join(text.split())}"


def _signature(name: str, function: ast.FunctionDef) -> str:
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    arguments = [part for part in ast.unparse(function.args).split(", ") if part not in ("self", "cls")]
    return f"{name}({', '.join(arguments)})"


def _read(root: Path, module: str) -> ast.Module:
    path = root.joinpath(*module.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    try:
        return _parse(path.read_bytes())
    except (OSError, SyntaxError) as error:
        raise Mistake(
            f"cannot read the module {module!r} ({error}); correct its name or its source"
        ) from None


@functools.lru_cache(maxsize=128)
def _parse(source: bytes) -> ast.Module:
    return ast.parse(source)
