"""The lobby: who is here, the code to pass on, and the rules that everybody must have seen."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from p2puno.i18n import _, ngettext
from p2puno.node.commands import AddBot, Agree, GoHome, LendSeat, Remove, SetRules, Start
from p2puno.node.screens import Attendee, LentSeat, LobbyScreen, Screen
from p2puno.text import clean, display_names, option_text, rules_summary
from p2puno.ui.terminal.canvas import Canvas, Drawing, Press, shorten
from p2puno.ui.terminal.chat import Chat, chat_text
from p2puno.ui.terminal.dialogs import Choice
from p2puno.ui.terminal.explanations import fairness, how_to_play
from p2puno.ui.terminal.home import BOT_LEVELS, name_form
from p2puno.ui.terminal.keys import Key, paint_keys
from p2puno.ui.terminal.lending import Lending
from p2puno.ui.terminal.node import Node
from p2puno.ui.terminal.page import Page
from p2puno.ui.terminal.palette import ACCENT, PLAIN, QUIET, SPOTLIGHT, STRONG
from p2puno.ui.terminal.rule_picker import RulePicker, preset_label


class LobbyPage(Page[LobbyScreen], can_focus=True):
    def __init__(self, node: Node, shown: Screen) -> None:
        super().__init__(node, shown)
        self._lent = {seat.id for seat in self.place.lent}

    def compose(self) -> ComposeResult:
        with Vertical(id="sheet"):
            yield Static(id="invitation", markup=False)
            with Horizontal(id="room"):
                yield Drawing(self._paint_attendees, id="attendees")
                with VerticalScroll(id="rules-box"):
                    yield Static(id="rules", markup=False)
            yield Drawing(lambda canvas: canvas.tail(list(map(chat_text, self.shown.chat)), 2), id="talk")
        yield Static(id="prompt", markup=False)
        yield Drawing(lambda canvas: paint_keys(canvas, self._arrangements()), id="arrangements")
        yield self.buttons

    def update(self) -> None:
        super().update()
        lobby = self.place
        self.query_one("#invitation", Static).update(self._invitation())
        seated = f"{len(lobby.attendees)}/{lobby.players}" if lobby.players else len(lobby.attendees)
        self.query_one("#attendees").border_title = Text(f"{_('At the table')}: {seated}")
        self.query_one("#rules-box").border_title = Text(f"{_('Rules')}: {preset_label(lobby.rules)}")
        self.query_one("#rules", Static).update(self._rules())
        prompt = self.query_one("#prompt", Static)
        prompt.update(Text(self._prompt()))
        prompt.set_class(lobby.must_agree, "yours")
        for seat in lobby.lent:
            if seat.id not in self._lent and not seat.taken:
                self._show_code(seat)
            self._lent.add(seat.id)

    def keys(self) -> list[Key]:
        lobby = self.place
        if lobby.must_agree:
            first = Key("a", _("agree to the rules"), self.sends(Agree(lobby.rules)), SPOTLIGHT)
        else:
            first = Key("s", _("start"), self.sends(Start()), SPOTLIGHT if lobby.attendees[1:] else None)
        return [
            first,
            *(key._replace(label="") for key in self._arrangements()),
            Key("t", _("chat"), lambda: self.open(Chat(self.node, self.shown))),
            Key("n", _("name"), self._ask_name),
            Key("f", _("fair play"), self._explain_fairness),
            Key("question_mark h", _("rules"), lambda: self.open(how_to_play(self.place.rules))),
            Key("q", _("leave"), self._ask_to_leave),
        ]

    def _arrangements(self) -> list[Key]:
        lobby, keys = self.place, []
        if lobby.can_add:
            keys.append(Key("b", _("add a bot"), self._add_bot))
        if waiting := next((seat for seat in lobby.lent if not seat.taken), None):
            keys.append(Key("p", _("show the QR code"), partial(self._show_code, waiting)))
        elif lobby.can_add:
            keys.append(Key("p", _("seat for a phone"), self.sends(LendSeat())))
        if lobby.opener:
            keys.append(Key("r", _("change rules"), self._pick_rules))
        if self._removals():
            keys.append(Key("x", _("remove"), self._ask_whom_to_remove))
        return keys

    def _named(self) -> list[tuple[Attendee, str]]:
        attendees = self.place.attendees
        return list(zip(attendees, display_names(one.name for one in attendees), strict=True))

    def _invitation(self) -> Text:
        lobby = self.place
        lines = [
            Text.assemble(_("Table code"), "  ", (f" {clean(lobby.code)} ", SPOTLIGHT)),
            Text.assemble((_("Friends type:"), QUIET), f" p2puno join {clean(lobby.code)}"),
        ]
        if lobby.addresses:
            hints = "  |  ".join(f"--at {clean(address)}" for address in lobby.addresses)
            lines.append(Text.assemble((_("If it isn't found, they add:"), QUIET), f" {hints}"))
        return Text("\n").join(lines)

    def _paint_attendees(self, canvas: Canvas) -> None:
        for y, (one, name) in enumerate(self._named()):
            if one.you:
                kind = _("you")
            else:
                kind = _("bot") if not one.person else "" if one.keeper is None else _("phone")
            canvas.put(1, y, "✓" if one.agreed else "…", QUIET)
            canvas.put(3, y, shorten(name, canvas.width - len(kind) - 5), STRONG if one.you else PLAIN)
            canvas.put(canvas.width - len(kind) - 1, y, kind, QUIET)

    def _rules(self) -> Text:
        lobby = self.place
        changed = [option_text(key, lobby.rules) for key in lobby.changed]
        lines = [Text.assemble((f"{_('Changed:')} {sentence}", ACCENT)) for sentence in changed]
        lines += [Text(f"• {line}") for line in rules_summary(lobby.rules) if line not in changed]
        if any(one.person and one.keeper is not None for one in lobby.attendees):
            warning = _("A phone's hand is seen by the computer that lends its seat, over plain HTTP.")
            lines.append(Text.assemble((warning, QUIET)))
        return Text("\n").join(lines)

    def _prompt(self) -> str:
        lobby = self.place
        if lobby.must_agree:
            return _("The rules have changed. Read them, then agree.")
        if lobby.starting:
            names = ", ".join(name for one, name in self._named() if not one.agreed)
            return (
                _("Starting once they have agreed: {names}").format(names=names) if names else _("Starting…")
            )
        if lobby.players and (missing := lobby.players - len(lobby.attendees)) > 0:
            return ngettext(
                "The match starts when {count} more player is here.",
                "The match starts when {count} more players are here.",
                missing,
            ).format(count=missing)
        if len(lobby.attendees) < 2:
            return _("Wait for a friend, or add a bot.")
        return _("Start when everybody is here.")

    def _add_bot(self) -> None:
        usual = self.shown.settings.bot_level
        levels = sorted(BOT_LEVELS, key=lambda level: level != usual)
        answers = [(_(BOT_LEVELS[level]), self.sends(AddBot(level))) for level in levels]
        self.open(Choice(_("Add a bot"), "", answers))

    def _show_code(self, seat: LentSeat) -> None:
        self.open(Lending(seat, self.sends(Remove(seat.id))))

    def _ask_name(self) -> None:
        self.open(name_form(self.shown.settings.name, lambda name: self.change_settings(name=name)))

    def _pick_rules(self) -> None:
        self.open(RulePicker(self.place.rules, lambda rules: self.node.send(SetRules(rules))))

    def _removals(self) -> list[tuple[str, Press]]:
        return [(name, self.sends(Remove(one.id))) for one, name in self._named() if one.removable]

    def _ask_whom_to_remove(self) -> None:
        self.open(Choice(_("Remove from the table"), "", self._removals()))

    def _explain_fairness(self) -> None:
        names = {one.id: name for one, name in self._named()}
        self.open(
            fairness(
                [
                    (name, one.fingerprint, None if one.keeper is None else names.get(one.keeper))
                    for one, name in self._named()
                ]
            )
        )

    def _ask_to_leave(self) -> None:
        question = _("The table closes for everybody who is waiting at it.") if self.place.opener else ""
        answers = [(_("Go to the home screen"), self.sends(GoHome())), (_("Quit p2puno"), self.app.exit)]
        self.open(Choice(_("Leave the table"), question, answers))
