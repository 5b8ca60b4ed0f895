"""The table's lines of text: what it waits for, who is missing, and that the deal was checked."""

from collections.abc import Iterable, Sequence

from p2puno.engine.events import Left
from p2puno.i18n import _, ngettext
from p2puno.node.screens import TableScreen
from p2puno.text import card_name, clean, event_text
from p2puno.ui.prompts import table_prompt
from p2puno.ui.terminal.canvas import shorten
from p2puno.ui.terminal.table.controls import Controls

_MOST_NAMES = 3


def listed(seats: Iterable[int], names: Sequence[str]) -> str:
    shown = [shorten(names[seat], 20) for seat in seats]
    more = len(shown) - _MOST_NAMES
    return ", ".join(shown[:_MOST_NAMES]) + (f" +{more}" if more > 0 else "")


def heading(table: TableScreen) -> str:
    parts = [
        _("Round {number}").format(number=max(1, table.view.round)),
        clean(table.code),
        _("watching") if table.view.seat is None else "",
    ]
    return " · ".join(filter(None, parts))


def fairness_line(table: TableScreen) -> str:
    return "✓ " + _("Shuffled by everyone, and checked") if table.shuffles else _("Everyone shuffles")


def prompt(controls: Controls, names: Sequence[str]) -> str:
    table = controls.table
    view = table.view
    if table.ending in ("left", "put_out"):
        why = None if view.seat is None else table.players[view.seat].left
        gone = Left(view.seat or 0, why or ("goodbye" if table.ending == "left" else "silent"))
        return event_text(gone, names, gone.seat)
    if controls.remark:
        text = f"✗ {controls.remark}"
    elif controls.choices and (first := controls.choices[0]).card:
        ask = _("{card}: choose a colour") if first.color else _("{card}: whose hand do you take?")
        name = card_name(first.card)
        text = ask.format(card=name[:1].upper() + name[1:])
    elif view.can_call:
        text = _("One card left: press U to call UNO!")
    elif view.phase == "ready" and view.awaited and view.seat not in view.awaited and not table.paused:
        text = _("Not ready yet: {names}").format(names=listed(view.awaited, names))
    else:
        text = table_prompt(table, names)
    if controls.armed:
        text += " · " + _("UNO goes with your card")
    if table.turn_seconds_left is not None:
        text += " · " + _("{seconds} s").format(seconds=table.turn_seconds_left)
    return text


def trouble(table: TableScreen, names: Sequence[str]) -> str:
    """Who holds the table up, and what can be done about it. Empty while all is well."""
    if table.ending:
        return ""
    absent = [
        seat for seat, one in enumerate(table.players) if one.absent_seconds is not None and not one.left
    ]
    if table.paused:
        return _(
            "Paused: too few are here to go on. Waiting for: {names}. You can step away and resume later."
        ).format(names=listed(table.waiting_for or absent, names))
    if table.overdue:
        return _("No answer from: {names}. Go on without them?").format(names=listed(table.overdue, names))
    if table.given_up:
        return _("Waiting for the others to agree to go on without: {names}").format(
            names=listed(table.given_up, names)
        )
    if absent:
        seconds = max(table.players[seat].absent_seconds or 0 for seat in absent)
        return _("Reconnecting for {seconds} s: {names}").format(names=listed(absent, names), seconds=seconds)
    for seat, player in enumerate(table.players):
        if player.votes and seat == table.view.seat:
            return _("The others are voting to go on without you. Make your move to stay.")
        if player.votes and not player.left:
            return ngettext(
                "{name} is holding the table up: {count} vote to go on without them.",
                "{name} is holding the table up: {count} votes to go on without them.",
                len(player.votes),
            ).format(name=listed([seat], names), count=len(player.votes))
    if table.votable:
        return _("No move for a long time from: {names}").format(names=listed(table.votable, names))
    if unseated := [seat.id for seat in table.lent if not seat.taken]:
        return _("The phone has to scan its code again: {names}").format(names=listed(unseated, names))
    if table.waiting_for and not table.work:
        return _("Waiting for: {names}").format(names=listed(table.waiting_for, names))
    return ""
