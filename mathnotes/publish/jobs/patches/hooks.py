"""Acting on a library at the moment that an author's code imports it, without loading it for those that do not."""

import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType

Action = Callable[[ModuleType], object]


def when_imported(name: str, action: Action) -> None:
    """Call `action` with the module `name` as soon as it has been loaded."""
    if name in sys.modules:
        action(sys.modules[name])
        return
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    _FINDER.actions.setdefault(name, []).append(action)


class _Finder:
    """Lets the other finders find a module, and adds the actions to its loader."""

    def __init__(self) -> None:
        self.actions: dict[str, list[Action]] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.actions:
            return None
        actions = self.actions.pop(name)  # While they are out, the search below passes this finder by.
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.actions[name] = actions
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_act(module: ModuleType) -> None:
                load(module)
                for action in actions:
                    action(module)

            spec.loader.exec_module = load_and_act  # type: ignore[method-assign]
        return spec


_FINDER = _Finder()
