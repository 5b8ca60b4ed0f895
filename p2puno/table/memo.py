"""Lets the seats of one machine check each step once between them, rather than once each."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

REMEMBERED_STEPS = 32


class Memo:
    """A key is a step's parent and all its notes, which is all that the referee's result depends on."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[Hashable, tuple[threading.Lock, list[Any]]] = {}

    def once(self, key: Hashable, check: Callable[[], T]) -> T:
        with self._lock:
            turn, found = self._entries.setdefault(key, (threading.Lock(), []))
            if len(self._entries) > REMEMBERED_STEPS:
                del self._entries[next(iter(self._entries))]
        with turn:
            if not found:
                found.append(check())
        result: T = found[0]
        return result
