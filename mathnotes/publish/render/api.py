"""The API reference, as Markdown, from a package's docstrings. The source is read, never imported."""

import ast
import functools
from pathlib import Path

from mathnotes.problem import Mistake

Definition = ast.FunctionDef | ast.ClassDef


def reference(root: Path, module: str) -> str:
    """The module's docstring, then each name in its `__all__` with its public methods."""
    tree = _read(root, module)
    imported_from = _imported_from(tree)
    parts = [_docstring(tree)]
    for name in _exported(tree):
        home = _read(root, imported_from.get(name) or module)
        definition = next(node for node in home.body if isinstance(node, Definition) and node.name == name)
        parts.append(f"### `{name}` {{#{module}.{name}}}")
        if isinstance(definition, ast.FunctionDef):
            parts.append(_entry(_signature(name, definition), definition))
        else:
            parts += _describe_class(definition)
    return "\n\n".join(parts)


def _imported_from(tree: ast.Module) -> dict[str, str | None]:
    """The module that each imported name comes from."""
    modules = {}
    for node in tree.body:
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                modules[alias.name] = node.module
    return modules


def _exported(tree: ast.Module) -> list[str]:
    for node in tree.body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            return list(ast.literal_eval(node.value))
    return []


def _describe_class(node: ast.ClassDef) -> list[str]:
    """How the class is called, and a line for each public method that has a docstring."""
    methods = {item.name: item for item in node.body if isinstance(item, ast.FunctionDef)}
    if "__init__" in methods:
        call = _signature(node.name, methods["__init__"])
    else:
        call = f"{node.name}({', '.join(_fields(node))})"

    parts = [_entry(call, node)]
    for name, method in methods.items():
        if not name.startswith("_") and _docstring(method):
            parts.append(_describe_method(method))
    return parts


def _describe_method(method: ast.FunctionDef) -> str:
    decorators = [ast.unparse(decorator) for decorator in method.decorator_list]
    if "property" in decorators:
        usage = method.name
    else:
        usage = _signature(method.name, method)
    one_line = " ".join(_docstring(method).split())
    return f"- `.{usage}`: {one_line}"


def _fields(node: ast.ClassDef) -> list[str]:
    """The parameters of a dataclass or a NamedTuple, each with its default if that is a literal."""
    fields = []
    for item in node.body:
        if not isinstance(item, ast.AnnAssign):
            continue
        code = ast.unparse(item)
        if "ClassVar" in code or "init=False" in code:
            continue
        field = ast.unparse(item.target)
        if isinstance(item.value, ast.Constant):
            field += f"={item.value.value!r}"
        fields.append(field)
    return fields


def _entry(call: str, node: Definition) -> str:
    return f"```python\n{call}\n```\n\n{_docstring(node)}"


def _docstring(node: ast.Module | Definition) -> str:
    return ast.get_docstring(node) or ""


def _signature(name: str, function: ast.FunctionDef) -> str:
    """The function's parameters without their annotations, and without `self` or `cls`."""
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    parameters = ast.unparse(function.args).split(", ")
    shown = [parameter for parameter in parameters if parameter not in ("self", "cls")]
    return f"{name}({', '.join(shown)})"


def _read(root: Path, module: str) -> ast.Module:
    path = root.joinpath(*module.split("."))
    if path.is_dir():
        path = path / "__init__.py"
    else:
        path = path.with_suffix(".py")
    try:
        return _parse(path.read_bytes())
    except (OSError, SyntaxError) as error:
        raise Mistake(
            f"cannot read the module {module!r} ({error}); correct its name or its source"
        ) from None


@functools.lru_cache(maxsize=128)
def _parse(source: bytes) -> ast.Module:
    return ast.parse(source)
