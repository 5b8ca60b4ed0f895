"""What the pages have in common: each shows one kind of place, with a row of buttons at its foot."""

from functools import partial
from typing import Generic, TypeVar, cast

from msgspec.structs import replace
from textual import events
from textual.widget import Widget

from p2puno.node.commands import ChangeSettings, Command
from p2puno.node.screens import Screen
from p2puno.ui.terminal.canvas import Drawing, Press
from p2puno.ui.terminal.dialogs import Dialog
from p2puno.ui.terminal.keys import Key, dispatch, paint_keys
from p2puno.ui.terminal.node import Node

Place = TypeVar("Place")


class Page(Widget, Generic[Place]):
    def __init__(self, node: Node, shown: Screen) -> None:
        super().__init__()
        self.node = node
        self.shown = shown
        self.buttons = Drawing(lambda canvas: paint_keys(canvas, self.keys()), id="buttons")

    @property
    def place(self) -> Place:
        return cast(Place, self.shown.place)

    def keys(self) -> list[Key]:
        raise NotImplementedError

    def update(self) -> None:
        """Bring the widgets in line with `shown`."""
        for drawing in self.query(Drawing):
            drawing.redraw()

    def follow(self, shown: Screen) -> None:
        self.shown = shown
        self.update()

    def ask_to_quit(self) -> None:
        self.app.exit()

    def sends(self, command: Command) -> Press:
        return partial(self.node.send, command)

    def change_settings(self, **changes: object) -> None:
        self.node.send(ChangeSettings(replace(self.shown.settings, **changes)))

    def open(self, dialog: Dialog) -> None:
        self.app.push_screen(dialog)

    def on_key(self, event: events.Key) -> None:
        # Keys typed while a dialog was opening were meant for it, and must not become moves.
        if self.screen.is_active:
            dispatch(self.keys(), event)
