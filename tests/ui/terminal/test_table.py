"""The table as a person meets it: by its characters, its keys and the mouse."""

import pytest
from msgspec.structs import replace

from p2puno.engine.moves import Move
from p2puno.engine.rules import PRESETS, Rules
from p2puno.node.commands import GoHome, GoOn, MakeMove, Rematch, Say
from p2puno.node.screens import ChatLine, Settings, Work
from p2puno.ui.terminal.cards import index
from tests.ui.terminal.scenes import (
    HOSTILE,
    LONG_NAMES,
    NAMES,
    looking_at,
    many,
    match,
    on_asyncio,
    table,
    with_player,
)


@pytest.mark.parametrize(("size", "language"), [((80, 24), "en"), ((80, 24), "pl"), ((150, 45), "en")])
@on_asyncio
async def test_ten_players_and_thirty_cards_fit(size, language):
    place = table(match(many(30), players=10), names=LONG_NAMES)
    async with looking_at(place, size, settings=Settings(language=language)) as person:
        for words in (*NAMES, *map(index, place.view.hand), "►Ala", "→", "UNO!", "7-tiger-lemon"):
            assert words in person.text
        english = ("Your turn", "● red", "D Draw a card", "? help", "and checked")
        polish = ("Twoja kolej", "● czerwony", "D Dobierz kartę", "? pomoc", "sprawdzone")
        assert all(words in person.text for words in (english if language == "en" else polish))


@on_asyncio
async def test_cards_are_played_by_key_or_click_or_say_why_not():
    place = table(match(["red-1", "green-2", "blue-5"]))
    async with looking_at(place) as person:
        await person.press("right", "enter")
        assert "No match: play red, any 5 or a wild." in person.text
        assert person.commands() == []
        await person.press("tab", "enter")
        assert person.commands() == [MakeMove(Move("play", "blue-5"), place.turn_id)]
        for words, move in (("●1", Move("play", "red-1")), ("p2p", Move("draw")), ("Draw a", Move("draw"))):
            await person.show(place)
            await person.click(words)
            assert person.moves() == [move]


@on_asyncio
async def test_the_colour_picker_can_be_cancelled_and_leaves_uno_within_reach():
    async with looking_at(table(match(["blue-2", "wild4"]))) as person:
        await person.press("enter")
        assert "▲ green" in person.text
        await person.press("escape")
        assert "▲ green" not in person.text
        await person.press("enter")
        await person.click("UNO!")
        assert person.commands() == []
        await person.press("G")
        assert person.moves() == [Move("play", "wild4", "green", uno=True)]


@on_asyncio
async def test_a_forgotten_uno_can_be_called_or_caught():
    plain = match(["red-1", "red-2"])
    plain.move(0, Move("play", "red-1"))
    async with looking_at(table(plain)) as person:
        assert "press U" in person.text
        await person.press("u")
        assert person.moves() == [Move("uno")]
        await person.show(table(plain, seat=2, id="another"))
        assert person.text.count("C Catch!") == 2
        await person.press("c")
        await person.click("Ala  ")
        assert person.moves() == [Move("catch", target=0)] * 2


@on_asyncio
async def test_a_penalty_can_be_accepted_challenged_or_stacked():
    plain = match(["wild4", "red-2"], rules=replace(PRESETS["official"], stacking="same"))
    plain.move(0, Move("play", "wild4", "blue"))
    plain.cards[plain.game.hands[1][0]] = 107
    async with looking_at(table(plain, 1)) as person:
        assert "+4 owed" in person.text
        for keys, move in (
            (["a"], Move("accept")),
            (["x"], Move("challenge")),
            (["enter", "4"], Move("play", "wild4", "yellow")),
        ):
            await person.show(table(plain, 1))
            await person.press(*keys)
            assert person.moves() == [move]


@on_asyncio
async def test_swapping_jumping_in_and_teams():
    rules = replace(PRESETS["party"], teams=True)
    async with looking_at(table(match(["red-7", "blue-1"], players=4, rules=rules))) as person:
        assert "Ala [A]" in person.text and "Celina [A]" in person.text and "Bartek [B]" in person.text
        await person.press("enter")
        await person.click("Darek [B]")
        assert person.moves() == [Move("play", "red-7", target=3)]
        await person.show(table(match(["red-1", "red-5", "blue-1"], players=4, rules=rules, turn=2)))
        await person.press("j")
        assert person.moves() == [Move("play", "red-5")]


@on_asyncio
async def test_results_lead_to_the_next_round_or_a_rematch():
    plain = match(["red-7"])
    plain.move(0, Move("play", "red-7"))
    async with looking_at(table(plain)) as person:
        ended = plain.events[-1]
        row = next(line for line in person.lines if line.startswith(" Bartek"))
        assert all(index(face) in row for face in ended.hands[1])
        assert f"+{ended.points}" in person.text
        await person.press("n")
        assert person.moves() == [Move("ready")]
        await person.show(table(plain, work=Work("shuffle", 1, 3)))
        assert "Everybody shuffles in turn…" in person.text and "1/3" in person.text
        plain = match(["red-7"], rules=Rules(target=1))
        plain.move(0, Move("play", "red-7"))
        await person.show(table(plain, id="another"))
        assert "You win the match!" in person.text
        await person.press("r", "h")
        assert person.commands() == [Rematch(), GoHome()]


@on_asyncio
async def test_partners_win_together_and_a_rematch_is_announced():
    plain = match(["red-7"], players=4, rules=Rules(target=1, teams=True))
    plain.move(0, Move("play", "red-7"))
    async with looking_at(table(plain, 2, rematch_by=1)) as person:
        assert f"{NAMES[0]} and {NAMES[2]} win the match!" in person.text
        assert person.text.count(f"★ +{plain.events[-2].points}") == 2
        assert "Bartek wants a rematch" in person.text


@on_asyncio
async def test_missing_and_idle_players():
    place = table(match(many(60), players=10))
    away = with_player(place, 1, absent_seconds=12)
    async with looking_at(away) as person:
        assert "Reconnecting for 12 s: Bartek" in person.text
        await person.show(replace(away, overdue=(1,)))
        assert all(name in person.text for name in NAMES)
        await person.press("w")
        await person.click("go on without them")
        assert person.commands() == [GoOn(without_them=False), GoOn(without_them=True)]
        await person.show(replace(away, given_up=(1,)))
        assert "agree to go on without: Bartek" in person.text
        await person.show(with_player(place, 0, votes=(1,)))
        assert "Make your move to stay." in person.text
        await person.show(replace(away, paused=True, waiting_for=(1,)))
        assert "Your turn" not in person.text
        assert "Paused: too few are here to go on. Waiting for: Bartek." in person.prose
        await person.show(table(match(players=10, turn=2), votable=(2,)))
        await person.press("v", "1")
        assert person.moves() == [Move("vote", target=2)]
        await person.show(replace(with_player(place, 0, left="voted"), ending="put_out"))
        assert "You are voted out." in person.text


@on_asyncio
async def test_quitting_asks_whether_to_step_away_or_leave_for_good():
    async with looking_at(table(match())) as person:
        await person.press("q", "escape")
        assert person.commands() == []
        await person.press("ctrl+c", "2", "q", "3")
        assert person.commands() == [GoHome(), MakeMove(Move("leave"))]
        await person.press("q", "enter")
        assert person.app.return_code == 0
        assert person.commands() == []


@on_asyncio
async def test_chat_is_never_a_move_and_names_are_only_text():
    place = with_player(table(match(), names=("Ala", HOSTILE, "Celina")), 2, keeper=1)
    async with looking_at(place, chat=(ChatLine(1, HOSTILE, 1, HOSTILE),)) as person:
        shown = "[red]x[/] [@click=app.quit]"
        assert f"» {shown}: {shown}" in person.text
        await person.press("t", "d", "u", "enter", "t", "down", "enter")
        assert person.commands() == [Say("du"), Say("👍")]
        await person.click("Shuffled by everyone")
        assert f"ab12 cd34 ef56 0a78  {shown}" in person.text
        assert f"{shown} runs the seat of Celina" in person.prose
        assert "\x1b" not in person.text and "\u202e" not in person.text


@on_asyncio
async def test_a_spectator_has_no_hand_and_no_moves():
    async with looking_at(table(match(), seat=None)) as person:
        assert "watching" in person.text and "UNO" not in person.text
        await person.press("enter", "d", "u")
        await person.click("p2p")
        assert person.commands() == []
