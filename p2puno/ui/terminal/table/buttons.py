"""The keys that make moves, as they stand for the view of the moment."""

from functools import partial

from p2puno.engine.moves import Kind
from p2puno.i18n import _
from p2puno.text import move_text
from p2puno.ui.terminal.keys import Key
from p2puno.ui.terminal.palette import SPOTLIGHT, URGENT
from p2puno.ui.terminal.table.controls import Controls

_MOVE_KEYS: dict[Kind, str] = {"draw": "d", "pass": "p", "accept": "a", "challenge": "x", "ready": "n"}


def move_keys(controls: Controls, row_length: int) -> list[Key]:
    view = controls.table.view
    offered = [
        Key(name, move_text(move, view), partial(controls.make, move), SPOTLIGHT if name == "n" else None)
        for kind, name in _MOVE_KEYS.items()
        if (move := controls.offered(kind))
    ]
    if not view.hand or view.phase in ("ready", "over"):
        return offered
    return [
        _uno_key(controls),
        # Always there, so that a click which comes too late lands on no other button.
        Key("c", _("Catch!"), controls.catch, URGENT if view.catchable else None),
        *(_choice_keys(controls) if controls.choices else [*_hand_keys(controls, row_length), *offered]),
        Key("left", "", partial(controls.step, -1)),
        Key("right", "", partial(controls.step, 1)),
        Key("d", "", controls.draw),
    ]


def _uno_key(controls: Controls) -> Key:
    view = controls.table.view
    style = URGENT if view.can_call else SPOTLIGHT if len(view.hand) == 2 else None
    return Key("u", "UNO ✓" if controls.armed else "UNO!", controls.call_uno, style)


def _hand_keys(controls: Controls, row_length: int) -> list[Key]:
    view = controls.table.view
    on_turn = view.seat in view.awaited
    one_row = row_length >= len(view.hand)
    keys = [
        Key("enter space", _("Play it") if on_turn and controls.playable else "", controls.confirm),
        Key("tab down" if one_row else "tab", "", partial(controls.step_to_playable, 1)),
        Key("shift+tab up" if one_row else "shift+tab", "", partial(controls.step_to_playable, -1)),
        Key("up", "", partial(controls.step, -row_length, wrap=False)),
        Key("down", "", partial(controls.step, row_length, wrap=False)),
        Key("home", "", partial(controls.step, -len(view.hand), wrap=False)),
        Key("end", "", partial(controls.step, len(view.hand), wrap=False)),
        Key("escape", "", controls.cancel),
    ]
    if controls.playable and not on_turn:
        keys.append(Key("j", _("Jump in"), controls.jump_in, SPOTLIGHT))
    return keys


def _choice_keys(controls: Controls) -> list[Key]:
    picks = [
        Key(f"{number} {move.color[0] if move.color else ''}", "", partial(controls.make, move))
        for number, move in enumerate(controls.choices, 1)
    ]
    cancellable = controls.choices[0].move == "play"
    return [
        *picks,
        Key("enter space", _("Choose"), controls.confirm),
        Key("escape", _("Put the card back") if cancellable else "", controls.cancel),
        Key("tab down", "", partial(controls.step, 1)),
        Key("shift+tab up", "", partial(controls.step, -1)),
    ]
