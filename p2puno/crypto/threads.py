"""A second thread for long runs of libsodium calls, which release the GIL."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# With fewer multiplications than this, waking a thread costs more than it saves.
MIN_ITEMS = 12

# A job takes one of these threads. There are several because a node may also hold its bots' seats.
_pool = ThreadPoolExecutor(max_workers=4, thread_name_prefix="p2puno-crypto")


def divide(work: Callable[[Iterator[Item]], Result], items: Sequence[Item]) -> list[Result]:
    """Run `work` in one or two threads, which between them see each item once, in no fixed order."""
    if len(items) < MIN_ITEMS:
        return [work(iter(items))]
    waiting = deque(items)

    def take() -> Iterator[Item]:
        try:
            while True:
                yield waiting.popleft()
        except IndexError:
            return

    try:
        second = _pool.submit(work, take())
    except RuntimeError:  # the interpreter is exiting, or has no thread to give
        return [work(iter(items))]
    try:
        first = work(take())
    finally:
        waiting.clear()
        # Never wait for a thread that hasn't started: the pool may be busy, or lost in a fork.
        alone = second.cancel()
    return [first] if alone else [first, second.result()]


def each(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`[function(item) for item in items]`, in two threads."""
    results: dict[int, Result] = {}
    for part in divide(lambda indexes: {i: function(items[i]) for i in indexes}, range(len(items))):
        results |= part
    return [results[i] for i in range(len(items))]
