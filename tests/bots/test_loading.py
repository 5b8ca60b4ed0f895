from random import Random

import pytest

from p2puno import bots
from p2puno.bots import Guarded, load_bot
from p2puno.errors import Problem
from tests.engine.scenes import move, scene

SOURCE = """
def first(view):
    return view.legal[0]

class First:
    def choose(self, view):
        return first(view)

class Needy(First):
    def __init__(self, depth): ...

class Mute: ...

ready_made = First()
number = 7
"""


def test_the_public_names():
    assert bots.__all__ == ["Bot", "Guarded", "load_bot"]


@pytest.mark.parametrize(
    "name",
    ["mybot:first", "mybot:First", "mybot:ready_made", "mybot.py:First", "random", " Casual", "EXPERT"],
)
def test_each_kind_of_bot_loads(bot_file, name):
    bot_file(SOURCE)
    bot = Guarded(load_bot(name)(Random(1)), pytest.fail)
    assert bot.choose(scene("red-1 blue-2 blue-3", "red-2").view(0)) == move("red-1")


def test_each_seat_gets_its_own_instance(bot_file):
    bot_file(SOURCE)
    factory = load_bot("mybot:First")
    assert factory(Random(1)) is not factory(Random(1))


@pytest.mark.parametrize(
    ("source", "name", "said"),
    [
        (SOURCE, "expret", "no bot expret. Choose random, casual or expert"),
        (SOURCE, "mybot:", "no bot mybot:"),
        (SOURCE, "", "no bot"),
        (SOURCE, "absent.bots:First", "no module absent.bots"),
        (SOURCE, "./mybot.py:First", "without a path"),
        (SOURCE, r"C:\bots\mybot.py:First", "without a path"),
        (SOURCE, "mybot:Frist", "such as First"),
        (SOURCE, "mybot:number", "not a bot"),
        (SOURCE, "mybot:Mute", "not a bot"),
        (SOURCE, "mybot:Needy", "could not start: TypeError.*depth"),
        ("import absent_library", "mybot:First", r"could not start: .*absent_library.*mybot.py:1"),
        ("\ndef (", "mybot:First", "could not start: SyntaxError.*line 2"),
        ("raise SystemExit", "mybot:First", "could not start: SystemExit"),
    ],
)
def test_a_bad_name_or_file_is_one_clear_line(bot_file, source, name, said):
    bot_file(source)
    with pytest.raises(Problem, match=said) as caught:
        load_bot(name)(Random(1))
    assert str(caught.value).isprintable()
