"""Gives each task in another process a random stream of its own.

A stream is named by the order in which the tasks were handed out. Which worker takes a task is chance, so a
stream for each worker would give other results at each build.

    /task 3          the third task that the job handed out
    /fork 1          the first process that it forked
    /task 3/task 1   the first task that its third task handed out

A spawned worker starts in the job's own stream, since it runs the top of the script again.
"""

import collections
import contextlib
import functools
import itertools
import operator
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from mathnotes import cache
from mathnotes.publish.jobs.job import current
from mathnotes.publish.jobs.patches import generators, seeds
from mathnotes.publish.jobs.patches.hooks import when_imported

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing.pool import Pool

Function = Callable[..., object]

# multiprocessing starts a worker, or its fork server, by a command that imports from it.
IS_SPAWNED = any("from multiprocessing." in argument for argument in sys.orig_argv)

_handed_out: collections.Counter[str] = collections.Counter()
# The generators that went with a task, by the name of its function and their id.
_sent: dict[tuple[str, int], object] = {}


def install() -> None:
    if IS_SPAWNED:  # It runs the top of the script again, and must draw there what the job drew.
        seeds.begin()
    else:
        seeds.begin(_name_of_program())
    if hasattr(os, "fork"):
        os.register_at_fork(after_in_parent=lambda: _next_name("fork"), after_in_child=_after_fork)
    when_imported("multiprocessing.process", lambda module: _patch_process(module.BaseProcess))
    when_imported("multiprocessing.pool", lambda module: _patch_pool(module.Pool))
    when_imported("concurrent.futures.process", lambda module: _patch_executor(module.ProcessPoolExecutor))
    when_imported("joblib.parallel", lambda module: _patch_joblib(module.Parallel))


def _name_of_program() -> str:
    """For a Python program that the job starts: its arguments, and how many with the same came before it."""
    arguments = " ".join(sys.orig_argv[1:]).replace(current().scratch, "")
    for count in itertools.count():  # Only one process can make a folder, so folders count across processes.
        with contextlib.suppress(FileExistsError):
            os.mkdir(os.path.join(current().scratch, "made", cache.digest(ascii(arguments), str(count))))
            break
    return f"{arguments!a} {count}"


def _after_fork() -> None:
    if IS_SPAWNED and not seeds.stream:  # The child of a fork server has yet to run the top of the script.
        seeds.begin()
    else:
        _begin(_next_name("fork"), {})


def _next_name(kind: str) -> str:
    """Each kind is counted apart, so that the size of a pool does not rename its tasks."""
    _handed_out[kind] += 1
    return f"{seeds.stream}/{kind} {_handed_out[kind]}"


def _task(name: str, function: Function, *arguments: object, also: Mapping[str, object] = {}) -> Function:
    """The call, wrapped so that a worker starts the stream `name` before it.

    A generator that goes with several tasks of a function would give each the same numbers. So the worker seeds
    anew each one that was sent before, and those in `also`.
    """
    repeated = dict(also)
    held = generators.held_by({"function": function, "arguments": arguments}, enters_lists=True)
    for place, generator in held.items():
        key = getattr(function, "__name__", ""), id(generator)
        if key in _sent:
            repeated[place] = generator
        _sent[key] = generator
    return functools.partial(_run, os.getpid(), name, repeated, function, *arguments)


def _with_keywords(function: Function, keywords: Mapping[str, object] | None) -> Function:
    if keywords:
        return functools.partial(function, **keywords)
    return function


def _run(
    sender_pid: int, name: str, repeated: dict[str, object], function: Function, *arguments: object
) -> object:
    if os.getpid() == sender_pid:  # A thread shares the generators of its process.
        return function(*arguments)
    _begin(name, repeated)
    result = function(*arguments)
    seeds.report_draws()
    return result


def _begin(name: str, repeated: dict[str, object]) -> None:
    """Every worker holds its own copy of the generators that a module keeps, so those are seeded anew as well."""
    _handed_out.clear()
    seeds.begin(name)
    kept = _kept_by_modules(os.getpid(), is_task="/task" in name)
    for place, generator in (kept | repeated).items():
        generators.seed_anew(generator, seeds.own_seed(place))


@functools.lru_cache(maxsize=1)
def _kept_by_modules(pid: int, *, is_task: bool) -> dict[str, object]:
    """The arguments serve only the cache.

    The search is made as a process starts, and again at its first task, since an initializer may have run.
    """
    return generators.in_modules()


def _patch_process(kind: Any) -> None:  # noqa: ANN401 - The class's methods are replaced.
    plain_start = kind.start

    def start(process: Any) -> None:  # noqa: ANN401 - The stubs lack `_target`.
        target = getattr(process._target, "__name__", type(process).__name__)
        name = _next_name(f"process {target}")
        process.run = functools.partial(_run, os.getpid(), name, {}, process.run)
        try:
            plain_start(process)
        finally:
            del process.run

    kind.start = start


def _patch_pool(kind: type["Pool"]) -> None:
    def each_item(plain: Function, *, spreads: bool) -> Function:
        """Wraps a method like `map`. One that `spreads` takes each item as a list of arguments."""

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
    plain_apply: Function = kind.apply_async

    def apply_async(
        pool: object,
        func: Function,
        args: Iterable[object] = (),
        kwds: Mapping[str, object] | None = None,
        *others: object,
        **options: object,
    ) -> object:
        task = _task(_next_name("task"), _with_keywords(func, kwds), *args)
        return plain_apply(pool, task, (), {}, *others, **options)

    kind.apply_async = apply_async  # type: ignore[method-assign,assignment]


def _patch_executor(kind: type["ProcessPoolExecutor"]) -> None:
    plain_submit: Function = kind.submit

    def submit(executor: object, function: Function, /, *arguments: object, **options: object) -> object:
        task = _task(_next_name("task"), _with_keywords(function, options), *arguments)
        return plain_submit(executor, task)

    kind.submit = submit  # type: ignore[method-assign,assignment]


def _patch_joblib(kind: Any) -> None:  # noqa: ANN401 - joblib has no types.
    plain_call = kind.__call__

    def call(
        parallel: object, iterable: Iterable[tuple[Function, Iterable[object], dict[str, object]]]
    ) -> object:
        name = _next_name("joblib")
        kept = generators.in_modules()  # joblib sends a script's variables along with its functions.

        def tasks() -> Iterable[object]:
            for i, (function, arguments, options) in enumerate(iterable):
                task = _task(f"{name}.{i}", _with_keywords(function, options), *arguments, also=kept)
                yield task, (), {}

        return plain_call(parallel, tasks())

    kind.__call__ = call
