from random import Random

import pytest

from p2puno.bots.simple import CasualBot, RandomBot
from tests.engine.scenes import move, scene


def choices(kind, view):
    return {kind(Random(seed)).choose(view) for seed in range(60)}


def test_random_tries_every_play_but_draws_only_when_it_must():
    view = scene("red-1 blue-5 wild", "red-2").view(0)
    assert choices(RandomBot, view) == set(view.legal) - {move("draw")}
    assert choices(RandomBot, scene("blue-1", "red-2").view(0)) == {move("draw")}


def test_casual_keeps_its_wild_and_names_its_longest_colour():
    assert choices(CasualBot, scene("red-1 blue-2 wild", "red-2").view(0)) == {move("red-1")}
    assert choices(CasualBot, scene("green-1 blue-2 blue-3 wild", "red-2").view(0)) == {move("wild blue")}


def test_casual_swaps_with_the_smallest_hand():
    match = scene("red-7 blue-1 blue-2 blue-3", "green-1 green-2 green-3", "green-4", seven_zero=True)
    assert choices(CasualBot, match.view(0)) == {move("red-7 2")}


def test_casual_sometimes_forgets_uno():
    bot, view = CasualBot(Random(1)), scene("red-1 blue-2", "red-2").view(0)
    assert sum(bot.choose(view).uno for _ in range(400)) / 400 == pytest.approx(0.85, abs=0.06)


@pytest.mark.parametrize(("seat", "reaction", "odds"), [(1, "catch 0", 0.75), (0, "uno", 0.3)])
def test_casual_decides_once_for_each_chance(seat, reaction, odds):
    match = scene("red-1 blue-2", "red-2 red-3")
    [played] = match.do(0, "red-1")
    bot, view, taken = CasualBot(Random(1)), match.view(seat), 0
    for _ in range(400):
        bot.observe(played)
        [answer] = {bot.react(view) for _ in range(5)}
        taken += answer == move(reaction)
    assert taken / 400 == pytest.approx(odds, abs=0.07)
