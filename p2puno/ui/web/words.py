"""What a page is sent: a screen with its wording, in the current language."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import msgspec
import polib
import segno

from p2puno import text
from p2puno.engine.cards import COLORS, FACES
from p2puno.engine.rules import PRESETS, Rules
from p2puno.engine.scoring import points
from p2puno.i18n import current_language
from p2puno.node.screens import (
    MAX_CHAT_CHARACTERS,
    REACTIONS,
    HomeScreen,
    LobbyScreen,
    Screen,
    TableScreen,
)
from p2puno.text.untrusted import MAX_NAME_CHARACTERS
from p2puno.ui.prompts import match_headline, table_prompt, why_no_draw

Json = dict[str, Any]


def phrasebook() -> Json:
    """The wording that no screen changes."""
    return {
        "type": "phrases",
        "language": current_language(),
        "catalog": _catalog(current_language()),
        "cards": {face: text.card_name(face) for face in FACES},
        "colors": {color: text.color_name(color) for color in COLORS},
        "options": text.options(),
        "presets": [
            {"key": key, "label": label, "help": help, "rules": PRESETS[key]}
            for key, label, help in text.presets()
        ],
        "fairness": text.fairness_text(),
        "reactions": REACTIONS,
        "max_chat": MAX_CHAT_CHARACTERS,
        "max_name": MAX_NAME_CHARACTERS,
    }


@cache
def _catalog(code: str) -> dict[str, list[str]]:
    """Each message's plural forms. As in `i18n.catalog`, the first file to have a message wins."""
    messages: dict[str, list[str]] = {}
    if code == "en":
        return messages
    for file in sorted((files("p2puno") / "locale" / code).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".po"):
            for entry in polib.pofile(file.read_text("utf-8")).translated_entries():
                forms = [form for _, form in sorted(entry.msgstr_plural.items())]
                messages.setdefault(entry.msgid, forms or [entry.msgstr])
    return messages


def screen_message(screen: Screen) -> Json:
    """The page shows names from `words` only, where they are clean and tell namesakes apart."""
    place = screen.place
    words: Json
    match place:
        case HomeScreen():
            rules, words = screen.settings.rules, _home(place)
        case LobbyScreen():
            rules, words = place.rules, _lobby(place)
        case TableScreen():
            rules, words = place.view.rules, _table(place)
        case _:
            rules, words = screen.settings.rules, {}
    words |= _rules(rules, current_language())
    words["chat"] = [
        msgspec.structs.replace(line, name=_name(line.name), text=_line(line.text)) for line in screen.chat
    ]
    words["notice"] = screen.notice and {"id": screen.notice.id, "text": _line(str(screen.notice.problem))}
    words["guest_warning"] = None if screen.guest_of is None else text.guest_warning(screen.guest_of)
    shown = {"place": place, "settings": screen.settings, "guest": screen.guest_of is not None}
    return {"type": "screen", "screen": shown, "words": words}


# A table makes several screens for each move, and nearly all of each is the same as in the last.
@lru_cache(maxsize=512)
def _line(untrusted: str) -> str:
    return text.clean(untrusted)


def _name(untrusted: str) -> str:
    return _line(untrusted[: 2 * MAX_NAME_CHARACTERS])


@lru_cache(maxsize=16)
def _rules(rules: Rules, language: str) -> Json:
    return {
        "preset": text.preset_name(rules),
        "summary": text.rules_summary(rules),
        "brief": text.rules_in_brief(rules),
    }


def _home(home: HomeScreen) -> Json:
    return {
        "openers": [_name(table.opener) for table in home.nearby],
        "past": [text.display_names(match.names) for match in home.past],
    }


def _lobby(lobby: LobbyScreen) -> Json:
    names = text.display_names(attendee.name for attendee in lobby.attendees)
    by_id = {attendee.id: name for attendee, name in zip(lobby.attendees, names, strict=True)}
    return {
        "names": names,
        "keepers": [
            text.keeper_text(by_id[one.id], by_id[one.keeper]) if one.keeper in by_id else None
            for one in lobby.attendees
        ],
        "changed": [text.option_text(key, lobby.rules) for key in lobby.changed],
        "qr": {seat.id: _qr_code(seat.url) for seat in lobby.lent},
    }


@lru_cache(maxsize=16)
def _qr_code(url: str) -> str:
    return segno.make_qr(url, error="m").svg_data_uri(dark="#14132b", light="#fff", omitsize=True)


def _table(table: TableScreen) -> Json:
    view = table.view
    names = text.display_names(player.name for player in table.players)
    shown = table.round_result.hands if table.round_result else ()
    return {
        "names": names,
        "teams": _teams(table),
        "qr": {seat.id: _qr_code(seat.url) for seat in table.lent},
        "prompt": table_prompt(table, names),
        "no_draw": why_no_draw(view),
        "moves": [text.move_text(move, view) for move in view.legal],
        "blocked": {face: text.blocked_text(code, view) for face, code in table.blocked.items()},
        "events": [text.event_text(event, names, view.seat) for event in table.events],
        "round_result": table.round_result and text.event_text(table.round_result, names, view.seat),
        "match_result": table.match_result and match_headline(table, table.match_result, names),
        "worth": [sum(points(face, view.rules) for face in hand) for hand in shown],
        "departures": [
            player.left and text.departure_text(name, player.left)
            for name, player in zip(names, table.players, strict=True)
        ],
        "keepers": [
            None if player.keeper is None else text.keeper_text(name, names[player.keeper])
            for name, player in zip(names, table.players, strict=True)
        ],
    }


def _teams(table: TableScreen) -> list[int] | None:
    """Each seat's team."""
    seats = len(table.players)
    return [seat % (seats // 2) for seat in range(seats)] if table.view.rules.teams else None
