"""Windows over a page: something to read, to choose or to type. Esc closes any of them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from p2puno.i18n import _
from p2puno.node.screens import Screen
from p2puno.ui.terminal.canvas import Drawing, Press
from p2puno.ui.terminal.keys import Key, dispatch, paint_keys
from p2puno.ui.terminal.menu import Menu, Row
from p2puno.ui.terminal.palette import ACCENT, QUIET


def sections(parts: Iterable[tuple[str, Iterable[str | Text]]]) -> Text:
    """Headings, each with its lines."""
    return Text("\n\n").join(
        Text("\n").join([Text.assemble((heading, ACCENT)), *(Text.assemble(line) for line in lines)])
        for heading, lines in parts
    )


class Dialog(ModalScreen[None]):
    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading
        self.buttons = Drawing(lambda canvas: paint_keys(canvas, self.keys()), id="buttons")

    def compose(self) -> ComposeResult:
        with Vertical(id="window") as window:
            window.border_title = Text(self._heading)
            yield from self.body()
            yield self.buttons

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def keys(self) -> list[Key]:
        return [Key("escape", _("close"), self.close)]

    def follow(self, shown: Screen) -> None:
        """Take note of a new screen from the node."""

    def close(self) -> None:
        if self.is_active:
            self.dismiss()

    def close_and(self, press: Press) -> None:
        if self.is_active:
            self.dismiss()
            press()

    def on_key(self, event: events.Key) -> None:
        dispatch(self.keys(), event)


class Reading(Dialog):
    def __init__(self, heading: str, text: RenderableType, *, from_end: bool = False) -> None:
        super().__init__(heading)
        self.text = Static(text, markup=False)
        self._from_end = from_end

    def body(self) -> ComposeResult:
        with VerticalScroll() as scroll:
            yield self.text
        if self._from_end:
            self.call_after_refresh(scroll.scroll_end, animate=False)

    def keys(self) -> list[Key]:
        return [Key("escape enter q", _("close"), self.close)]


class Choice(Dialog):
    """Each answer has a number, which is its key."""

    def __init__(self, heading: str, question: str, answers: Sequence[tuple[str, Press]]) -> None:
        super().__init__(heading)
        self._question = question
        self._answers = [(label, partial(self.close_and, press)) for label, press in answers]

    def body(self) -> ComposeResult:
        if self._question:
            yield Static(Text(self._question), classes="question")
        yield Menu()

    def on_mount(self) -> None:
        self.query_one(Menu).show(
            [
                Row(label, Text.assemble(f" {number}  ", label), press)
                for number, (label, press) in enumerate(self._answers, 1)
            ]
        )

    def keys(self) -> list[Key]:
        numbers = [Key(str(number), "", press) for number, (_label, press) in enumerate(self._answers, 1)]
        return [*numbers, Key("escape", _("cancel"), self.close)]


class Form(Dialog):
    """A line to type for each (label, first value). `submit` gets them all, once the first is not blank."""

    def __init__(
        self, heading: str, fields: Sequence[tuple[str, str]], submit: Callable[..., object]
    ) -> None:
        super().__init__(heading)
        self._labels = [label for label, _value in fields]
        self._inputs = [
            Input(value, max_length=200, select_on_focus=False, compact=True) for _label, value in fields
        ]
        self._submit = submit

    def body(self) -> ComposeResult:
        for label, line in zip(self._labels, self._inputs, strict=True):
            yield Static(Text.assemble((label, QUIET)))
            yield line

    def keys(self) -> list[Key]:
        return [Key("enter", _("OK"), self._finish), Key("escape", _("cancel"), self.close)]

    def _finish(self) -> None:
        values = [line.value.strip() for line in self._inputs]
        if values[0]:
            self.close_and(partial(self._submit, *values))
        else:
            self._inputs[0].focus()
