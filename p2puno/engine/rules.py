"""The options of a match. The defaults are the `classic` preset."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    target: Annotated[int, Meta(ge=1, le=1_000_000)] = 500
    rounds: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    hand_size: Annotated[int, Meta(ge=1, le=10)] = 7
    scoring: Literal["high", "low"] = "high"
    blanks: Literal["out", "wild"] = "out"
    symbol_match: bool = True
    draw2_skips: bool = False
    uno_penalty: Annotated[int, Meta(ge=0, le=100)] = 2
    turn_seconds: Annotated[int, Meta(ge=0, le=86_400)] = 0
    challenge: bool = False
    stacking: Literal["off", "same", "any"] = "off"
    seven_zero: bool = False
    jump_in: bool = False
    draw_until_playable: bool = False
    force_play: bool = False
    teams: bool = False


PRESETS: dict[str, Rules] = {
    "classic": Rules(),
    "official": Rules(draw2_skips=True, challenge=True),
    "party": Rules(
        blanks="wild", draw2_skips=True, turn_seconds=30, stacking="any", seven_zero=True, jump_in=True
    ),
}
