"""The presets and options, as a rule picker shows them."""

from typing import Literal

from msgspec import Struct

from p2puno.engine.rules import PRESETS, Rules
from p2puno.i18n import N_, _, ngettext

Value = bool | int | str


class Option(Struct, frozen=True):
    key: str
    label: str
    help: str
    kind: Literal["bool", "choice", "number"]
    choices: tuple[tuple[Value, str], ...]
    """(value, label). For a number these are only suggestions, and the rules may hold another."""


_PRESETS = {
    "classic": (N_("Classic"), N_("The plain game: a Draw Two doesn't cost the turn, and nothing stacks.")),
    "official": (
        N_("Official"),
        N_("Mattel's rules: a Draw Two costs the turn, and a Wild Draw Four can be challenged."),
    ),
    "party": (N_("Party"), N_("Fast and loud: stacking, swapping hands, jumping in and a turn timer.")),
}

_LABELS = {
    "target": (N_("Points to win"), N_("The match ends when somebody has this many points.")),
    "rounds": (N_("Round limit"), N_("Stop after this many rounds; the highest score wins.")),
    "hand_size": (N_("Cards dealt"), N_("How many cards each player starts a round with.")),
    "scoring": (N_("Card values"), N_("What action cards and wilds score. Numbers score their face value.")),
    "blanks": (N_("Blank cards"), N_("The two blanks can join the deck as extra Wilds.")),
    "symbol_match": (
        N_("Match by symbol"),
        N_("Skip, Reverse and Draw Two also go on the same symbol in another colour."),
    ),
    "draw2_skips": (N_("Draw Two skips"), N_("Whoever takes the cards of a Draw Two also loses the turn.")),
    "uno_penalty": (N_("UNO penalty"), N_("How many cards you draw when caught not calling UNO.")),
    "turn_seconds": (N_("Turn timer"), N_("When the time is up, the most passive move is made for you.")),
    "challenge": (
        N_("Challenges"),
        N_(
            "Challenge a Wild Draw Four if you think its player held the colour in force. "
            "If so, they draw four; if not, you draw six."
        ),
    ),
    "stacking": (N_("Stacking"), N_("Answer a penalty card with another, and pass the sum on.")),
    "seven_zero": (
        N_("Sevens and zeros"),
        N_("A 7 swaps hands with a player of your choice, and a 0 passes all hands on."),
    ),
    "jump_in": (N_("Jumping in"), N_("Play the twin of a coloured top card out of turn.")),
    "draw_until_playable": (
        N_("Draw until you can play"),
        N_("After a draw, play that card or draw again. There is no passing."),
    ),
    "force_play": (N_("Forced play"), N_("If you can play a card, you must.")),
    "teams": (N_("Teams"), N_("With 4, 6, 8 or 10 players, opposite seats share a score.")),
}

_NUMBERS = {
    "target": (100, 200, 300, 500, 1000),
    "rounds": (0, 1, 3, 5, 10),
    "hand_size": tuple(range(1, 11)),
    "uno_penalty": (0, 1, 2, 4, 6),
    "turn_seconds": (0, 10, 15, 30, 60, 120),
}

_CHOICES = {
    "scoring": {"high": N_("Actions 20, wilds 50"), "low": N_("Actions 10, wilds 20")},
    "blanks": {"out": N_("Left in the box"), "wild": N_("Played as Wilds")},
    "stacking": {"off": N_("No stacking"), "same": N_("Same card only"), "any": N_("Also +4 on +2")},
}

_SENTENCES: dict[str, dict[Value, str]] = {
    "rounds": {0: N_("There is no limit on rounds.")},
    "scoring": {
        "high": N_("Action cards score 20 and wilds 50."),
        "low": N_("Action cards score 10 and wilds 20."),
    },
    "blanks": {"out": N_("The two blanks stay in the box."), "wild": N_("The two blanks are extra Wilds.")},
    "symbol_match": {
        True: _LABELS["symbol_match"][1],
        False: N_("Skip, Reverse and Draw Two go on their own colour only."),
    },
    "draw2_skips": {
        True: _LABELS["draw2_skips"][1],
        False: N_("Whoever takes the cards of a Draw Two still takes the turn."),
    },
    "uno_penalty": {0: N_("Forgetting to call UNO costs nothing.")},
    "turn_seconds": {0: N_("There is no time limit on a turn.")},
    "challenge": {True: _LABELS["challenge"][1], False: N_("A Wild Draw Four can't be challenged.")},
    "stacking": {
        "off": N_("Penalty cards don't stack."),
        "same": N_("Answer +2 with +2, or +4 with +4, to pass the sum on."),
        "any": N_("Answer +2 with +2 or +4, or +4 with +4, to pass the sum on."),
    },
    "seven_zero": {True: _LABELS["seven_zero"][1], False: N_("Sevens and zeros are ordinary cards.")},
    "jump_in": {True: _LABELS["jump_in"][1], False: N_("Nobody plays out of turn.")},
    "draw_until_playable": {
        True: _LABELS["draw_until_playable"][1],
        False: N_("After drawing one card, play it if it matches, or pass."),
    },
    "force_play": {True: _LABELS["force_play"][1], False: N_("You may draw even when you could play.")},
    "teams": {True: _LABELS["teams"][1], False: N_("There are no teams.")},
}


def presets() -> list[tuple[str, str, str]]:
    """(key, label, help)."""
    return [(key, _(_PRESETS[key][0]), _(_PRESETS[key][1])) for key in PRESETS]


def preset_name(rules: Rules) -> str | None:
    """The key of the preset that equals these rules."""
    return next((key for key, preset in PRESETS.items() if preset == rules), None)


def options() -> list[Option]:
    return [_option(key) for key in Rules.__struct_fields__]


def _option(key: str) -> Option:
    label, help = map(_, _LABELS[key])
    if key in _NUMBERS:
        return Option(key, label, help, "number", tuple((n, _amount(key, n)) for n in _NUMBERS[key]))
    if key in _CHOICES:
        return Option(key, label, help, "choice", tuple((v, _(text)) for v, text in _CHOICES[key].items()))
    return Option(key, label, help, "bool", ((False, _("No")), (True, _("Yes"))))


def _amount(key: str, count: int) -> str:
    if count == 0:
        return _("No penalty") if key == "uno_penalty" else _("No limit")
    if key == "target":
        template = ngettext("{count} point", "{count} points", count)
    elif key == "rounds":
        template = ngettext("{count} round", "{count} rounds", count)
    elif key == "turn_seconds":
        template = ngettext("{count} second", "{count} seconds", count)
    else:
        template = ngettext("{count} card", "{count} cards", count)
    return template.format(count=count)


def option_text(key: str, rules: Rules) -> str:
    """One option's present value, as a sentence."""
    value = getattr(rules, key)
    if sentence := _SENTENCES.get(key, {}).get(value):
        return _(sentence)
    templates = {
        "target": ngettext(
            "The first to {count} point wins the match.", "The first to {count} points wins the match.", value
        ),
        "rounds": ngettext(
            "The match ends after {count} round, and the highest score wins.",
            "The match ends after {count} rounds at most, and the highest score wins.",
            value,
        ),
        "hand_size": ngettext(
            "Each player is dealt {count} card.", "Each player is dealt {count} cards.", value
        ),
        "uno_penalty": ngettext(
            "Being caught not calling UNO costs {count} card.",
            "Being caught not calling UNO costs {count} cards.",
            value,
        ),
        "turn_seconds": ngettext(
            "You have {count} second for a turn.", "You have {count} seconds for a turn.", value
        ),
    }
    return templates[key].format(count=value)
