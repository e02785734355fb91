"""Independent pieces of work on all cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Progress = Callable[[int], object]

WORTH_A_THREAD = 200_000
"""Steps of work below which starting threads costs more than it saves."""


def thread_count() -> int:
    """`$NUMBA_NUM_THREADS`, or the cores that this process may use."""
    chosen = os.environ.get("NUMBA_NUM_THREADS")
    if chosen:
        return max(1, int(chosen))
    return cores()


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def divide_up(count: int, size: int) -> int:
    """`count` / `size`, rounded up."""
    return (count + size - 1) // size


def round_up(count: int, multiple: int) -> int:
    """The first multiple of `multiple` that is at least `count`."""
    return divide_up(count, multiple) * multiple


def split(count: int, *, most: int, steps: int, multiple: int = 1) -> list[slice]:
    """Cut `count` items, `steps` of work in all, into even slices of about `most` items or fewer."""
    threads = thread_count() if steps > WORTH_A_THREAD else 1
    rounds = divide_up(count, max(most, 1) * threads)
    size = round_up(divide_up(count, rounds * threads), multiple)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_parallel(
    work: Callable[[Piece], Iterator[int]],
    pieces: Sequence[Piece],
    progress: Progress | None = None,
) -> None:
    """Run `work` on each piece. It yields the steps just done, which is where Ctrl-C can stop it."""
    stop = threading.Event()
    waiting = list(reversed(pieces))
    lock = threading.Lock()

    def work_until_done() -> None:
        while not stop.is_set():
            with lock:
                if not waiting:
                    return
                piece = waiting.pop()
            for steps in work(piece):
                if progress:
                    with lock:
                        progress(steps)
                if stop.is_set():
                    return

    def run_thread() -> None:
        try:
            work_until_done()
        except BaseException:
            stop.set()  # A failure in one thread stops the others.
            raise

    extra_threads = min(thread_count(), len(pieces)) - 1
    if extra_threads < 1:
        work_until_done()
        return
    with ThreadPoolExecutor(extra_threads) as pool:
        try:
            futures = [pool.submit(run_thread) for _ in range(extra_threads)]
            run_thread()
            for future in futures:
                future.result()
        finally:
            stop.set()
