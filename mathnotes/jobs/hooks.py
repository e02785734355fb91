"""Acting on a library at the moment that an author's code imports it, without loading it for those that do not."""

import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def when_imported(name: str, action: Callable[[Any], object]) -> None:
    """Call `action` with the module `name` as soon as it has been loaded."""
    if name in sys.modules:
        action(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Watch(name, action))


def skip_address_grammars() -> None:
    """Where JupyterLab is installed, importing nbformat spends two seconds on grammars that no notebook needs."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


class _Watch:
    def __init__(self, name: str, action: Callable[[Any], object]) -> None:
        self.name, self.action, self.searching = name, action, False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != self.name or self.searching:
            return None
        self.searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.searching = False
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_act(module: ModuleType) -> None:
                load(module)
                self.action(module)

            spec.loader.exec_module = load_and_act  # type: ignore[method-assign]
        return spec
