"""Waiting for something to change."""

from collections.abc import Callable

import trio


class Changes:
    def __init__(self) -> None:
        self._event: trio.Event | None = None
        self.listeners: list[Callable[[], None]] = []

    def notify(self) -> None:
        for listener in self.listeners:
            listener()
        if self._event is not None:
            self._event.set()
            self._event = None

    async def next(self) -> None:
        if self._event is None:
            self._event = trio.Event()
        await self._event.wait()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self.next()
