"""The table's page: it lays the parts out for the terminal's size, and wires them to the controls."""

from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll
from textual.widgets import Static

from p2puno.engine.events import Drew, Played
from p2puno.engine.moves import Move
from p2puno.i18n import _
from p2puno.node.commands import GoHome, GoOn, MakeMove, Rematch
from p2puno.node.screens import ChatLine, LentSeat, Screen, TableScreen
from p2puno.text import display_names
from p2puno.ui.terminal.canvas import Canvas, Drawing, Press, shorten
from p2puno.ui.terminal.cards import LARGE, SMALL, CardSize
from p2puno.ui.terminal.chat import Chat, chat_text
from p2puno.ui.terminal.dialogs import Choice, Reading
from p2puno.ui.terminal.explanations import fairness
from p2puno.ui.terminal.keys import Key, paint_keys
from p2puno.ui.terminal.lending import Lending
from p2puno.ui.terminal.node import Node
from p2puno.ui.terminal.page import Page
from p2puno.ui.terminal.palette import ACCENT, QUIET, SPOTLIGHT, STRONG
from p2puno.ui.terminal.past import Audit, Replay
from p2puno.ui.terminal.table import status
from p2puno.ui.terminal.table.buttons import move_keys
from p2puno.ui.terminal.table.controls import Controls
from p2puno.ui.terminal.table.felt import Flight, paint_felt
from p2puno.ui.terminal.table.guide import guide
from p2puno.ui.terminal.table.hand import hand_height, paint_hand, row_length
from p2puno.ui.terminal.table.log import Log
from p2puno.ui.terminal.table.picker import paint_picker
from p2puno.ui.terminal.table.results import has_results, results

_WIDE_COLUMNS = 116
_TALL_LINES = 32
_CHAT_SECONDS = 8
_FLIGHT_FRAMES = 5
_FRAME_SECONDS = 0.045


class TablePage(Page[TableScreen], can_focus=True):
    def __init__(self, node: Node, shown: Screen) -> None:
        super().__init__(node, shown)
        self.controls = Controls(self.place, node.send)
        self.names = display_names(player.name for player in self.place.players)
        self._history = Log()
        self._history.follow(self.place, shown.chat, self.names)
        self._flight: Flight | None = None
        self._on_turn = False
        self._said: ChatLine | None = None
        """Stays in the heading for a while, since a short log moves on before it is read."""
        self._felt = Drawing(self._paint_felt, id="felt")
        self._hand = Drawing(self._paint_hand, id="hand")

    def compose(self) -> ComposeResult:
        yield Drawing(self._paint_heading, id="heading")
        with Container(id="top"):
            yield self._felt
            with VerticalScroll(id="results-box", can_focus=False):
                yield Static(id="results", markup=False)
            yield Drawing(self._history.paint, id="log")
        yield Static(id="trouble", markup=False)
        yield Drawing(lambda canvas: paint_keys(canvas, self._remedies()), id="remedies")
        yield Drawing(self._paint_picker, id="picker")
        yield Static(id="prompt", markup=False)
        yield self._hand
        yield self.buttons

    def on_mount(self) -> None:
        self._frames = self.set_interval(_FRAME_SECONDS, self._fly_on, pause=True)

    def on_resize(self) -> None:
        self.update()

    def on_key(self, event: events.Key) -> None:
        self.call_later(self.update)

    def on_drawing_pressed(self) -> None:
        self.update()

    def follow(self, shown: Screen) -> None:
        if shown.chat and shown.chat[-1:] != self.shown.chat[-1:]:
            self._said = shown.chat[-1]
            self.set_timer(_CHAT_SECONDS, partial(self._forget, self._said))
        self.shown = shown
        table = self.place
        self.controls.follow(table)
        for event in self._history.follow(table, shown.chat, self.names):
            if isinstance(event, Played | Drew) and self.app.animation_level != "none":
                self._flight = Flight(event.seat, event.card if isinstance(event, Played) else None, 0)
                self._frames.resume()
        if table.view.turn is not None:
            on_turn = table.view.turn == table.view.seat
            if on_turn and not self._on_turn and shown.settings.sound:
                self.app.bell()
            self._on_turn = on_turn
        self.update()

    def update(self) -> None:
        super().update()
        table, controls = self.place, self.controls
        over = has_results(table)
        width, height = self.app.size
        self.set_class(width >= _WIDE_COLUMNS, "wide")
        self.set_class(height >= _TALL_LINES, "tall")
        self.set_class(bool(table.overdue) or table.paused, "stuck")
        self._felt.display = not over
        self.query_one("#results-box").display = over
        if over:
            self.query_one("#results", Static).update(results(table, self.names))
        self._hand.display = not over and table.view.seat is not None
        self._hand.styles.height = hand_height(len(table.view.hand), width, self._card_size, height // 3)
        self.query_one("#picker").display = bool(controls.choices) and not over
        self.query_one("#remedies").display = bool(self._remedies())
        self._say("#trouble", status.trouble(table, self.names))
        prompt = self._say("#prompt", status.prompt(controls, self.names))
        awaited = table.view.seat in table.view.awaited and not (table.ending or table.paused)
        prompt.set_class(awaited or table.rematch_by is not None, "yours")
        prompt.set_class(bool(controls.remark) or table.view.can_call, "urgent")

    def _say(self, selector: str, words: str) -> Static:
        line = self.query_one(selector, Static)
        line.display = bool(words)
        if line.content != (text := Text(words)):
            line.update(text)
        return line

    @property
    def _card_size(self) -> CardSize:
        roomy = self.app.size.height >= _TALL_LINES
        one_row = row_length(cards := len(self.place.view.hand), self.app.size.width, LARGE) >= cards
        return LARGE if roomy and one_row else SMALL

    def keys(self) -> list[Key]:
        table = self.place
        if table.ending:
            keys = self._afterwards()
        else:
            length = row_length(len(table.view.hand), self.app.size.width, self._card_size)
            keys = move_keys(self.controls, length)
        scores = self.query_one("#results-box")
        return [
            *keys,
            *(key._replace(label="") for key in self._remedies()),
            Key("t", _("chat"), lambda: self.open(Chat(self.node, self.shown, self.names))),
            Key("q", _("quit") if table.ending else _("leave"), self.ask_to_quit),
            Key("l", _("log"), self._show_log),
            *([Key("s", "", self._show_guest_code)] if table.lent else []),
            Key("f", "", self._explain_fairness),
            Key("m", "", self._toggle_bell),
            Key("up pageup", "", partial(scores.scroll_relative, y=-3, animate=False)),
            Key("down pagedown", "", partial(scores.scroll_relative, y=3, animate=False)),
            Key("question_mark f1", _("help"), lambda: self.open(guide(table.view.rules))),
        ]

    def _afterwards(self) -> list[Key]:
        id = self.place.id
        rematch = Key("r", _("rematch"), self.sends(Rematch()), SPOTLIGHT)
        return [
            *([rematch] if self.place.can_rematch else []),
            Key("h", _("home"), self.sends(GoHome())),
            Key("a", _("audit"), lambda: self.open(Audit(self.node.transcript(id)))),
            Key("v", _("view replay"), lambda: self.open(Replay(self.node.transcript(id)))),
        ]

    def _remedies(self) -> list[Key]:
        table, keys = self.place, []
        if table.ending:
            return []
        if table.overdue:
            keys.append(Key("w", _("wait longer"), self.sends(GoOn(without_them=False))))
            # Not G, which names green: a slip must not put somebody out.
            keys.append(Key("o", _("go on without them"), self.sends(GoOn(without_them=True))))
        if table.votable:
            keys.append(Key("v", _("vote a player out"), self._ask_for_vote))
        if any(not seat.taken for seat in table.lent):
            keys.append(Key("s", _("show the QR code"), self._show_guest_code))
        return keys

    def _show_guest_code(self) -> None:
        answers = [(self.names[seat.id], partial(self._lend, seat)) for seat in self.place.lent]
        if len(answers) == 1:
            answers[0][1]()
        else:
            self.open(Choice(_("A seat for a phone"), "", answers))

    def _lend(self, seat: LentSeat) -> None:
        self.open(Lending(seat))

    def _ask_for_vote(self) -> None:
        seats = self.place.votable
        answers = [(self.names[seat], self.sends(MakeMove(Move("vote", target=seat)))) for seat in seats]
        self.open(Choice(_("Vote out"), _("Whoever is voted out can't come back to this match."), answers))

    def ask_to_quit(self) -> None:
        table = self.place
        if table.ending:
            self.app.exit()
        elif table.view.seat is None:
            answers = [(_("Go to the home screen"), self.sends(GoHome())), (_("Quit p2puno"), self.app.exit)]
            self.open(Choice(_("Stop watching"), "", answers))
        else:
            question = _(
                "If you step away you can resume the match, unless the others go on without you first. "
                "If you leave for good, they go on at once and you can't come back."
            )
            answers = [
                (_("Step away and quit (resumable)"), self.app.exit),
                (_("Step away to the home screen (resumable)"), self.sends(GoHome())),
                (_("Leave for good"), self.sends(MakeMove(Move("leave")))),
            ]
            self.open(Choice(_("Leave the table"), question, answers))

    def _show_log(self) -> None:
        self.open(Reading(_("Log"), Text("\n").join(self._history.lines), from_end=True))

    def _explain_fairness(self) -> None:
        seats = zip(self.names, self.place.players, strict=True)
        self.open(
            fairness(
                [
                    (name, p.fingerprint, None if p.keeper is None else self.names[p.keeper])
                    for name, p in seats
                ]
            )
        )

    def _toggle_bell(self) -> None:
        sound = not self.shown.settings.sound
        self.change_settings(sound=sound)
        self.notify(_("The bell is on.") if sound else _("The bell is off."), timeout=2, markup=False)

    def _fly_on(self) -> None:
        if self._flight and (share := self._flight.share + 1 / _FLIGHT_FRAMES) < 0.99:
            self._flight = self._flight._replace(share=share)
        else:
            self._flight = None
            self._frames.pause()
        self._felt.redraw()

    def _forget(self, line: ChatLine) -> None:
        if self._said is line:
            self._said = None
            self.update()

    def _paint_heading(self, canvas: Canvas) -> None:
        if self._said and not self.has_class("wide"):
            said = chat_text(self._said, self.names)
            said.truncate(canvas.width - 2, overflow="ellipsis")
            canvas.write(1, 0, said)
            return
        fair = status.fairness_line(self.place)
        x = canvas.width - cell_len(fair) - 4
        canvas.put(1, 0, shorten(status.heading(self.place), x - 2), STRONG)
        x = canvas.put(x, 0, fair, QUIET, self._explain_fairness)
        canvas.put(x, 0, "  F", ACCENT, self._explain_fairness)

    def _paint_felt(self, canvas: Canvas) -> None:
        draw, press = self.controls.draw, self._seat_press
        paint_felt(canvas, self.place, self.names, flight=self._flight, draw=draw, seat_press=press)

    def _seat_press(self, seat: int) -> Press | None:
        if swap := next((move for move in self.controls.choices if move.target == seat), None):
            return partial(self.controls.make, swap)
        return partial(self.controls.catch, seat) if seat in self.place.view.catchable else None

    def _paint_picker(self, canvas: Canvas) -> None:
        controls = self.controls
        paint_picker(canvas, controls.choices, controls.choice, self.place.view, self.names, controls.make)

    def _paint_hand(self, canvas: Canvas) -> None:
        view, controls = self.place.view, self.controls
        paint_hand(
            canvas,
            view.hand,
            self._card_size,
            cursor=controls.cursor,
            playable=controls.playable,
            on_turn=view.seat in view.awaited,
            pick=controls.pick,
        )
