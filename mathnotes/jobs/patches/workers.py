"""Gives each task in another process a random stream of its own.

A stream is named by the order in which the tasks were handed out. Which worker takes a task is chance, so a
stream for each worker would give other results at each build.
"""

import collections
import functools
import operator
import os
import random
import sys
from collections.abc import Callable, Iterable
from typing import Any

from mathnotes.jobs.patches import seeds
from mathnotes.jobs.patches.hooks import when_imported
from mathnotes.jobs.paths import is_authors

Function = Callable[..., Any]

IS_SPAWNED = any("from multiprocessing." in argument for argument in sys.orig_argv)

_handed_out: collections.Counter[str] = collections.Counter()


def install() -> None:
    if IS_SPAWNED:  # It runs the top of the script again, and must draw there what the job drew.
        seeds.begin()
    if hasattr(os, "fork"):
        os.register_at_fork(after_in_parent=lambda: _next_name("fork"), after_in_child=_after_fork)
    when_imported("multiprocessing.process", lambda module: _patch_process(module.BaseProcess))
    when_imported("multiprocessing.pool", lambda module: _patch_pool(module.Pool))
    when_imported("concurrent.futures.process", lambda module: _patch_executor(module.ProcessPoolExecutor))
    when_imported("joblib.parallel", lambda module: _patch_joblib(module.Parallel))


def _after_fork() -> None:
    if IS_SPAWNED and not seeds.stream:  # The child of a fork server has yet to run the top of the script.
        seeds.begin()
    else:
        _begin(_next_name("fork"))


def _next_name(kind: str) -> str:
    """Each kind is counted apart, so that the size of a pool does not rename its tasks."""
    _handed_out[kind] += 1
    return f"{seeds.stream}/{kind} {_handed_out[kind]}"


def _task(name: str, function: Function, *arguments: object) -> Function:
    return functools.partial(_run, os.getpid(), name, function, *arguments)


def _run(giver: int, name: str, function: Function, /, *arguments: object, **options: object) -> object:
    if os.getpid() == giver:  # A thread shares the generators of its process.
        return function(*arguments, **options)
    _begin(name)
    result = function(*arguments, **options)
    seeds.report_draws()
    return result


def _begin(name: str) -> None:
    """Every worker holds a copy of a generator at the top of a module, so those are seeded anew as well."""
    _handed_out.clear()
    seeds.begin(name)
    numpy = sys.modules.get("numpy.random")
    for variables in _authors_modules(len(sys.modules)):
        for variable, value in list(variables.items()):
            if isinstance(value, random.Random):
                value.seed(seeds.own_seed(variable))
            elif numpy and isinstance(value, numpy.RandomState):
                value.seed(divmod(seeds.own_seed(variable), 2**32))
            elif numpy and isinstance(value, numpy.Generator):
                value.bit_generator.state = type(value.bit_generator)(seeds.own_seed(variable)).state


@functools.lru_cache(maxsize=1)
def _authors_modules(module_count: int) -> list[dict[str, object]]:
    """The variables of each. The count tells the cache when to look again."""
    modules = (getattr(module, "__dict__", {}) for module in list(sys.modules.values()))
    return [
        each
        for each in modules
        if each.get("__name__") == "__main__" or is_authors(each.get("__file__") or "")
    ]


def _patch_process(kind: Any) -> None:
    plain_start = kind.start

    def start(process: Any) -> None:
        target = getattr(process._target, "__name__", type(process).__name__)
        process.run = _task(_next_name(f"process {target}"), process.run)
        try:
            plain_start(process)
        finally:
            del process.run

    kind.start = start


def _patch_pool(kind: Any) -> None:
    def each_item(plain: Function, spreads: bool) -> Function:
        def method(
            pool: object, func: Function, iterable: Iterable[Any], *others: object, **options: object
        ) -> object:
            name = _next_name("task")
            numbered = enumerate(iterable)
            if spreads:
                tasks: Iterable[object] = ([_task(f"{name}.{i}", func, *item)] for i, item in numbered)
            else:
                tasks = (_task(f"{name}.{i}", func, item) for i, item in numbered)
            return plain(pool, operator.call, tasks, *others, **options)

        return method

    for name in "map", "map_async", "imap", "imap_unordered", "starmap", "starmap_async":
        setattr(kind, name, each_item(getattr(kind, name), spreads=name.startswith("star")))
    plain_apply = kind.apply_async

    def apply_async(pool: object, func: Function, *others: object, **options: object) -> object:
        return plain_apply(pool, _task(_next_name("task"), func), *others, **options)

    kind.apply_async = apply_async


def _patch_executor(kind: Any) -> None:
    plain_submit = kind.submit

    def submit(executor: object, function: Function, /, *arguments: object, **options: object) -> object:
        return plain_submit(executor, _task(_next_name("task"), function), *arguments, **options)

    kind.submit = submit


def _patch_joblib(kind: Any) -> None:
    plain_call = kind.__call__

    def call(parallel: object, iterable: Iterable[tuple[Function, object, object]]) -> object:
        name = _next_name("joblib")
        tasks = (
            (_task(f"{name}.{i}", function), arguments, options)
            for i, (function, arguments, options) in enumerate(iterable)
        )
        return plain_call(parallel, tasks)

    kind.__call__ = call
