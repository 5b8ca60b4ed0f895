"""What is done for a player when `turn_seconds` run out."""

import pytest

from p2puno.engine.passive import passive_move
from tests.engine.scenes import dealt, move, scene

G = "green-1 green-2 green-3"


def passive(table, seat):
    return passive_move(table.view(seat))


def test_it_draws_and_passes_even_with_playable_cards():
    table = scene("red-1 red-2", G, pile="red-3")
    assert passive(table, 0) == move("draw")
    table.do(0, "draw")
    assert passive(table, 0) == move("pass")


def test_it_accepts_rather_than_challenge_or_stack():
    table = scene("wild4 red-1 red-2", f"wild4 {G}", challenge=True, stacking="any")
    table.do(0, "wild4 red")
    assert passive(table, 1) == move("accept")


def test_it_names_the_most_held_color():
    table = dealt("wild", hand_size=10, dealer=2)
    assert passive(table, 3) == move("color green")


def test_it_gets_ready():
    table = scene("red-1", G)
    table.do(0, "red-1")
    assert passive(table, 1) == move("ready")


def test_when_forced_to_play_it_picks_a_color_or_a_target():
    assert passive(scene("wild blue-1 yellow-1 yellow-2", G, force_play=True), 0) == move("wild yellow")
    assert passive(scene("red-7 blue-1", G, force_play=True, seven_zero=True), 0) == move("red-7 1")


def test_it_stops_drawing_at_the_first_playable_card():
    table = scene("blue-1 blue-2", G, pile="blue-9 red-9", draw_until_playable=True)
    for expected in ("draw", "draw", "red-9"):
        assert passive(table, 0) == move(expected)
        table.do(0, expected)


def test_it_never_jumps_in():
    with pytest.raises(ValueError, match="not waiting"):
        passive(scene(G, "red-5 red-6", jump_in=True), 1)
