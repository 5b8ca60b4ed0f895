"""One person's window on the node: the screen that they see, and the commands that they give."""

from collections.abc import Callable

from p2puno.engine.rules import Rules
from p2puno.errors import Problem
from p2puno.node.changes import Changes
from p2puno.node.commands import Command
from p2puno.node.screens import Notice, Screen, Settings


class Window:
    """For the trio thread only."""

    def __init__(
        self,
        settings: Settings,
        draw: Callable[["Window"], Screen],
        obey: Callable[["Window", Command], None],
        changes: Changes,
        guest_token: str | None = None,
    ) -> None:
        self.settings = settings
        self.guest_token = guest_token
        self.guest_url = ""
        self.closed = False
        """A guest's seat is gone."""
        self.arrived = False
        """A page or a terminal has shown this window."""
        self.notice: Notice | None = None
        self.agreed_rules: Rules | None = None
        self.agreement: object = None
        """The lobby and revision that were last agreed to."""
        self._draw = draw
        self._obey = obey
        self._changes = changes
        self._screen: Screen | None = None
        self._stale = True

    @property
    def screen(self) -> Screen:
        """The same object for as long as nothing on it changes."""
        if self._screen is None or (self._stale and not self.closed):
            drawn, self._stale = self._draw(self), False
            if drawn != self._screen:
                self._screen = drawn
        assert self._screen is not None
        return self._screen

    def outdate(self) -> None:
        self._stale = True

    async def next_screen(self, seen: Screen | None) -> Screen:
        await self._changes.until(lambda: self.closed or self.screen is not seen)
        return self.screen

    def arrive(self) -> None:
        self.arrived = True
        self._changes.notify()

    def link(self, url: str) -> None:
        self.guest_url = url
        self._changes.notify()

    def send(self, command: Command) -> None:
        if self.closed:
            return
        try:
            self._obey(self, command)
        except Problem as problem:
            self.tell(problem)
        self._changes.notify()

    def tell(self, problem: Problem) -> None:
        self.notice = Notice(self.notice.id + 1 if self.notice else 1, problem)
        self._changes.notify()
