"""Home: start or find a game, change the settings, look at past games."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from p2puno.i18n import LANGUAGES, N_, _, current_language, ngettext
from p2puno.node.commands import JoinTable, OpenTable, PlayBots, Resume, WatchTable
from p2puno.node.screens import BotLevel, HomeScreen, NearbyTable
from p2puno.text import clean
from p2puno.text.untrusted import MAX_NAME_CHARACTERS
from p2puno.ui.terminal.canvas import Canvas, Drawing, Press, shorten
from p2puno.ui.terminal.cards import SMALL, paint_card
from p2puno.ui.terminal.dialogs import Form
from p2puno.ui.terminal.explanations import how_to_play
from p2puno.ui.terminal.keys import Key
from p2puno.ui.terminal.menu import Menu, Row, dial, turned
from p2puno.ui.terminal.page import Page
from p2puno.ui.terminal.palette import ACCENT, QUIET
from p2puno.ui.terminal.past import PastGames
from p2puno.ui.terminal.rule_picker import RulePicker, preset_label

BOT_LEVELS: dict[BotLevel, str] = {
    "random": N_("random bot"),
    "casual": N_("casual bot"),
    "expert": N_("expert bot"),
}
_LANGUAGE_NAMES = {"en": "English", "pl": "Polski"}
_LOGO = ("┏━┓╺━┓┏━┓╻ ╻┏┓╻┏━┓", "┣━┛┏━┛┣━┛┃ ┃┃┗┫┃ ┃", "╹  ┗━╸╹  ┗━┛╹ ╹┗━┛")
_FAN = ("red-7", "green-reverse", "blue-draw2", "yellow-skip", "wild")
_LABEL_WIDTH = 12


def _paint_banner(canvas: Canvas) -> None:
    x = (canvas.width - 68) // 2
    for place, face in enumerate(_FAN):
        paint_card(canvas, x + place * 5, 1 - place % 2, face, SMALL)
    for y, line in enumerate(_LOGO, 1):
        canvas.put(x + 31, y, line, ACCENT)
    canvas.put(x + 31, 4, _("No server, and nobody to trust."), QUIET)


def name_form(name: str, rename: Callable[[str], object]) -> Form:
    field = _("What the others will see"), clean(name)
    return Form(_("Your name"), [field], lambda typed: rename(clean(typed, MAX_NAME_CHARACTERS)))


class HomePage(Page[HomeScreen]):
    def compose(self) -> ComposeResult:
        with Vertical(id="sheet"):
            yield Drawing(_paint_banner, id="banner")
            with Horizontal(id="choices"):
                yield Menu(id="start")
                yield Menu(id="settings")
            with Vertical(id="nearby-box"):
                yield Static(id="nobody", markup=False)
                yield Menu(id="nearby")
        yield self.buttons

    def update(self) -> None:
        super().update()
        start, settings, nearby = (self.query_one(f"#{id}", Menu) for id in ("start", "settings", "nearby"))
        start.border_title = Text(_("Play"))
        start.show(
            [Row(key, Text(f" {key.upper()}  {label}"), press) for key, label, press in self._starts()]
        )
        settings.border_title = Text(_("Settings"))
        settings.show(self._settings())
        self.query_one("#nearby-box").border_title = Text(_("Tables on this network"))
        nearby.show([self._nearby_row(table) for table in self.place.nearby])
        nearby.display = bool(self.place.nearby)
        nobody = self.query_one("#nobody", Static)
        nobody.display = not self.place.nearby
        nobody.update(
            Text(_("None found yet. If a friend's table doesn't show up, press J and type its address."))
        )
        if self.screen.focused is None or not self.screen.focused.display:
            start.focus()

    def keys(self) -> list[Key]:
        return [
            *(Key(key, "", press) for key, _label, press in self._starts()),
            Key("tab", _("next list"), self.screen.focus_next),
            Key("n", _("name"), self._ask_name),
            Key("l", _LANGUAGE_NAMES[self._next_language(1)], partial(self._turn_language, 1)),
            Key("question_mark", "", lambda: self.open(how_to_play(self.shown.settings.rules))),
            Key("q", _("quit"), self.app.exit),
        ]

    def _starts(self) -> list[tuple[str, str, Press]]:
        starts: list[tuple[str, str, Press]] = [
            ("b", _("Play against bots"), self.sends(PlayBots())),
            ("o", _("Open a table for friends"), self.sends(OpenTable())),
            ("j", _("Join a table"), partial(self._ask_code, JoinTable)),
            ("w", _("Watch a table"), partial(self._ask_code, WatchTable)),
            ("p", _("Past games"), lambda: self.open(PastGames(self.node, self.place.past))),
            ("h", _("How to play"), lambda: self.open(how_to_play(self.shown.settings.rules))),
        ]
        if any(match.resumable for match in self.place.past):
            starts.insert(0, ("r", _("Resume the unfinished match"), self.sends(Resume())))
        return starts

    def _settings(self) -> list[Row]:
        now = self.shown.settings

        def turning(field: str, label: str, value: str, values: tuple[object, ...]) -> Row:
            def turn(step: int) -> None:
                self.change_settings(**{field: turned(values, getattr(self.shown.settings, field), step)})

            return Row(field, dial(label, value, _LABEL_WIDTH), turn=turn)

        def opening(field: str, label: str, value: str, press: Press) -> Row:
            return Row(field, Text(f" {label:<{_LABEL_WIDTH}}   {shorten(value, 19)}"), press)

        language = dial(_("Language"), _LANGUAGE_NAMES[current_language()], _LABEL_WIDTH)
        return [
            opening("name", _("Your name"), clean(now.name) or "…", self._ask_name),
            opening("rules", _("Rules"), preset_label(now.rules), self._pick_rules),
            turning("bots", _("Bots"), str(now.bots), tuple(range(1, 10))),
            turning("bot_level", _("Level"), _(BOT_LEVELS[now.bot_level]), get_args(BotLevel)),
            turning("sound", _("Turn bell"), _("Yes") if now.sound else _("No"), (True, False)),
            Row("language", language, turn=self._turn_language),
        ]

    def _next_language(self, step: int) -> str:
        return turned(LANGUAGES, current_language(), step)

    def _turn_language(self, step: int) -> None:
        self.change_settings(language=self._next_language(step))

    def _ask_name(self) -> None:
        self.open(name_form(self.shown.settings.name, lambda name: self.change_settings(name=name)))

    def _pick_rules(self) -> None:
        self.open(RulePicker(self.shown.settings.rules, lambda rules: self.change_settings(rules=rules)))

    def _nearby_row(self, table: NearbyTable) -> Row:
        seated = ngettext("{count} player", "{count} players", table.seated).format(count=table.seated)
        state = _("under way: watch") if table.started else _("open: join")
        text = Text(f" {table.number:>3}-…  {shorten(clean(table.opener), 28)} · {seated} · {state}")
        ask = partial(self._ask_code, WatchTable if table.started else JoinTable, table)
        return Row(f"{table.number} {table.address}", text, ask)

    def _ask_code(self, command: type[JoinTable | WatchTable], table: NearbyTable | None = None) -> None:
        heading = _("Join a table") if command is JoinTable else _("Watch a table")
        label = _("The table code, such as 7-tiger-lemon. Ask somebody at the table.")
        if table:
            at = table.address
            form = Form(heading, [(label, f"{table.number}-")], lambda c: self.node.send(command(c, at)))
        else:
            fields = [(label, ""), (_("Its address (HOST:PORT), only if it isn't found by itself"), "")]
            form = Form(heading, fields, lambda code, at: self.node.send(command(code, at or None)))
        self.open(form)
