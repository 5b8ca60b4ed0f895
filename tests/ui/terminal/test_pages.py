"""Home, the lobby, and the application that turns from one page to the next."""

import threading

from msgspec.structs import replace
from textual import events

from p2puno.engine.rules import PRESETS
from p2puno.errors import Problem
from p2puno.i18n import current_language
from p2puno.node import commands
from p2puno.node.screens import (
    ConnectingScreen,
    HomeScreen,
    LentSeat,
    NearbyTable,
    Notice,
    PastMatch,
    Settings,
)
from tests.ui.terminal.scenes import HOSTILE, NAMES, lobby, looking_at, on_asyncio, screen

HOME = HomeScreen((), ())
SHOWN = "[red]x[/] [@click=app.quit]"


@on_asyncio
async def test_home_starts_joins_and_watches():
    async with looking_at(HOME) as person:
        await person.press("enter", "o", "j", "enter", "7", "tab", "h", "enter")
        assert person.commands() == [commands.PlayBots(), commands.OpenTable(), commands.JoinTable("7", "h")]
        await person.show(HomeScreen((NearbyTable(42, HOSTILE, 3, True, "192.0.2.7:4100"),), ()))
        await person.click(SHOWN)
        await person.press("a", "enter")
        assert person.commands() == [commands.WatchTable("42-a", "192.0.2.7:4100")]


@on_asyncio
async def test_settings_are_changed_at_home_and_the_language_follows():
    async with looking_at(HOME) as person:
        await person.press("n", "!", "enter", "l")
        await person.click("Bots")
        changed = [Settings("Ala!"), Settings("Ala", language="pl"), Settings("Ala", bots=3)]
        assert person.commands() == list(map(commands.ChangeSettings, changed))
        await person.show(HOME, settings=changed[1])
        assert "Zagraj z botami" in person.text and "Play" not in person.text
    assert current_language() == "en"


@on_asyncio
async def test_past_games_resume_and_say_when_a_transcript_is_gone():
    past = (
        PastMatch("new", 1.7e9, ("Ala", HOSTILE), 0, (0, 30), None, False, True),
        PastMatch("old", 1.6e9, NAMES[:2], 0, (20, 510), 1, True, False),
    )
    async with looking_at(HomeScreen((), past)) as person:
        await person.press("p")
        assert f"{SHOWN} 30" in person.text and "won by Bartek" in person.text
        await person.press("a")
        await person.until(lambda: "The transcript of this match is gone." in person.text)
        await person.press("escape", "g", "enter", "g", "2", "r")
        assert person.commands() == [commands.GiveUp("new"), commands.Resume("new")]


@on_asyncio
async def test_the_opener_arranges_the_lobby():
    async with looking_at(lobby(("Ala", HOSTILE))) as person:
        assert "p2puno join 7-tiger-lemon" in person.text and "--at 192.0.2.7:4100" in person.text
        await person.press("b", "3", "x")
        assert SHOWN in person.text
        await person.press("enter", "s")
        assert person.commands() == [commands.AddBot("expert"), commands.Remove(11), commands.Start()]
        await person.press("r", "right", "down", "n", "0", "enter")
        await person.until(lambda: "Give a whole number from 1" in person.prose)
        await person.press("n", "7", "enter", "end", "right", "enter")
        assert person.commands() == [commands.SetRules(replace(PRESETS["official"], target=7, teams=True))]


@on_asyncio
async def test_changed_rules_are_shown_and_agreed_to_as_shown():
    rules = replace(PRESETS["classic"], jump_in=True)
    place = lobby(rules=rules, changed=("jump_in",), must_agree=True, opener=False)
    async with looking_at(place) as person:
        assert "Changed: Play the twin" in person.text
        await person.press("r", "s", "a")
        assert person.commands() == [commands.Agree(rules)]


@on_asyncio
async def test_a_lent_seat_shows_its_whole_qr_code_until_it_is_taken():
    seat = LentSeat(5, "http://192.168.100.200:54321/#" + "x" * 43, False)
    async with looking_at(lobby()) as person:
        await person.press("p")
        assert person.commands() == [commands.LendSeat()]
        await person.show(lobby(lent=(seat,)))
        assert person.text.count("█ ███ █") == 3
        assert "plain HTTP" in person.text
        await person.press("x", "p")
        assert person.commands() == [commands.Remove(5)]
        assert "█" in person.text
        await person.show(lobby(lent=(replace(seat, taken=True),)))
        assert "█" not in person.text


@on_asyncio
async def test_screens_from_the_nodes_thread_turn_the_page_and_none_ends_the_app():
    async with looking_at(lobby()) as person:

        def from_a_thread(*screens):
            thread = threading.Thread(target=lambda: list(map(person.node.callback, screens)))
            thread.start()
            thread.join()

        await person.press("f")
        notice = Notice(1, Problem("Not {name}.", name=HOSTILE))
        from_a_thread(*[screen(HOME)] * 100, screen(ConnectingScreen("joining"), notice=notice))
        await person.until(lambda: "Joining the table…" in person.text and f"Not {SHOWN}." in person.text)
        await person.show(ConnectingScreen("searching"), notice=notice)
        assert person.text.count(SHOWN) == 1
        await person.press("escape")
        assert person.commands() == [commands.GoHome()]
        from_a_thread(None)
        await person.until(lambda: person.app.return_code == 0)


@on_asyncio
async def test_a_dialog_opened_as_the_page_turns_does_not_take_the_new_page_with_it():
    async with looking_at(lobby()) as person:
        person.node.callback(screen(HOME))
        person.app.page.post_message(events.Key("t", "t"))
        await person.settle()
        await person.press("escape", "b")
        assert person.commands() == [commands.PlayBots()]
