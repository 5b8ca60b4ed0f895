"""The rules of a match in plain words."""

from p2puno.engine.rules import Rules
from p2puno.i18n import _
from p2puno.text.options import option_text

_ALWAYS_SAID = ("target", "hand_size", "draw2_skips")
"""Most players expect a Draw Two to take the turn away, and in `classic` it does not."""


def rules_summary(rules: Rules) -> list[str]:
    """For the lobby: the goal, the deal, and whatever differs from `classic`."""
    return [
        option_text(key, rules)
        for key in Rules.__struct_fields__
        if key in _ALWAYS_SAID or _changed(key, rules)
    ]


def _changed(key: str, rules: Rules) -> bool:
    return bool(getattr(rules, key) != getattr(Rules(), key))


def rules_in_brief(rules: Rules) -> list[tuple[str, str]]:
    """How to play, as (heading, paragraph)."""

    def always(*keys: str) -> list[str]:
        return [option_text(key, rules) for key in keys]

    def changed(*keys: str) -> list[str]:
        return [option_text(key, rules) for key in keys if _changed(key, rules)]

    sections = {
        _("The goal"): [
            *always("hand_size"),
            _("Be the first to get rid of yours, and you win the round."),
            *always("target"),
            *changed("rounds", "teams"),
        ],
        _("Taking a turn"): [
            _("Play a card that matches the top card by colour, number or symbol, or draw from the pile.")
            if rules.symbol_match
            else _("Play a card that matches the top card by colour or number, or draw from the pile."),
            *always("draw_until_playable", "force_play"),
            *changed("turn_seconds"),
        ],
        _("Action cards"): [
            _(
                "Skip: the next player loses the turn. Reverse: play changes direction, and with two "
                "players you go again. Draw Two: the next player takes two cards."
            ),
            *always("draw2_skips"),
            *changed("symbol_match"),
        ],
        _("Wild cards"): [
            _(
                "A Wild goes on any card, and you choose the colour. "
                "After a Wild Draw Four the next player also takes four cards and loses the turn."
            ),
            *changed("blanks", "challenge"),
        ],
        _("Calling UNO"): [
            _(
                "Call UNO when you are down to one card. "
                "If you don't, anybody can catch you until play goes on."
            ),
            *always("uno_penalty"),
        ],
        _("Scoring a round"): [
            _("The winner scores the cards that the opponents still hold, numbers at face value."),
            *always("scoring"),
        ],
        _("House rules"): changed("stacking", "seven_zero", "jump_in"),
    }
    return [(heading, " ".join(sentences)) for heading, sentences in sections.items() if sentences]
