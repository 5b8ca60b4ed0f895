"""What clicks and keys send, and what survives a new screen, in Chromium against staged screens."""

import re
from functools import cache
from queue import Queue

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from p2puno.engine.moves import Move
from p2puno.engine.rules import PRESETS
from p2puno.errors import Problem
from p2puno.node import commands
from p2puno.node.commands import MakeMove
from p2puno.node.screens import ChatLine, ConnectingScreen, Notice
from tests.engine.scenes import move, scene
from tests.ui.web.screens import (
    HAND,
    after_a_cheat,
    dealt,
    gallery,
    held_up,
    home,
    lobby,
    played,
    player,
    table,
)
from tests.ui.web.stage import screen, staged


@pytest.fixture(scope="module")
def stage():
    with staged() as running:
        yield running


@pytest.fixture(scope="module")
def kept_page(stage, new_page):
    """Opening a page costs more than most of these tests, so they share a desktop and a phone."""
    return cache(lambda phone: new_page(stage.url, phone=phone))


@pytest.fixture
def show(stage, kept_page, visit):
    def open_on(place, phone=False, **more):
        page = kept_page(phone)
        stage.show(screen(ConnectingScreen("starting")))
        page.locator(".at-connecting").wait_for()
        stage.show(screen(place, **more))
        page.locator(".frame:not(.at-connecting)").wait_for()
        return page

    yield open_on
    unexpected, stage.app.owner.commands = stage.app.owner.commands, Queue()
    assert unexpected.empty()


def card(page, face):
    return page.locator(f".held[data-face={face}]").last


def press(locator):
    """By its corner, which is all that shows in a full hand. Playwright would not click a blocked card."""
    locator.click(position={"x": 14, "y": 20}, force=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_blocked_card_says_why_and_a_wild_can_be_put_back(stage, show):
    page = show(table(dealt(HAND, 5), turn_id=7))
    press(card(page, "green-8"))
    expect(page.get_by_role("alert")).to_have_text("No match: play red, any 5 or a wild.")
    press(card(page, "wild"))
    button(page, "Cancel").click()
    expect(page.locator("#picker")).to_have_count(0)
    press(card(page, "wild"))
    button(page, "blue").click()
    assert stage.sent() == MakeMove(move("wild blue"), 7)


def test_uno_before_the_play_only_arms_it_even_with_the_picker_open(stage, show):
    match = dealt("red-7 blue-1", *[3] * 9, seven_zero=True)
    page = show(table(match), phone=True)
    card(page, "red-7").tap()
    page.locator("#uno").tap()
    expect(page.locator("#uno")).to_have_attribute("aria-pressed", "true")
    page.locator("#picker").get_by_text("Franek").tap()
    assert stage.sent() == MakeMove(move("red-7 9 uno"), 0)

    stage.show(screen(table(played(dealt("red-7 blue-1", 3), (0, "red-7")))))
    page.locator("#uno.urgent").tap()
    assert stage.sent() == MakeMove(Move("uno"))


def test_the_catch_button_is_on_the_player_who_forgot(stage, show):
    page = show(table(played(dealt("red-1 blue-2", 6, 4), (0, "red-1")), 2))
    expect(page.locator(".catch")).to_have_count(1)
    page.locator("#seat-0 .catch").click()
    assert stage.sent() == MakeMove(move("catch 0"))


def test_a_penalty_is_accepted_challenged_or_stacked_and_a_twin_jumps_in(stage, show):

    page = show(gallery()["penalty"].place)
    button(page, "Challenge").click()
    button(page, "Accept 4 cards").click()
    press(card(page, "wild4"))
    button(page, "red").click()
    assert [stage.sent().move for _ in range(3)] == [move("challenge"), move("accept"), move("wild4 red")]

    stage.show(screen(table(scene("red-1 red-2", "blue-1 blue-2", "red-5 green-1", jump_in=True), 2)))
    page.locator(".playable[data-face=red-5]").click()
    assert stage.sent() == MakeMove(move("red-5"))


def test_a_double_click_on_draw_does_not_pass(stage, show):
    match = dealt("blue-1 blue-2", 5)
    page = show(table(match))
    button(page, "Draw a card").click()
    match.move(0, stage.sent().move)
    stage.show(screen(table(match)))
    button(page, "Pass").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    button(page, "👍").click()
    assert stage.sent() == commands.Say("👍")


def test_a_turn_is_played_by_keyboard(stage, show):
    match = dealt(HAND, 5)
    page = show(table(match))
    for key in ("ArrowRight", "ArrowUp", "Enter", "Escape"):
        page.keyboard.press(key)
    expect(card(page, "wild")).to_be_focused()
    for key in ("Enter", "4"):
        page.keyboard.press(key)
    assert stage.sent().move == move("wild yellow")
    match.do(0, "wild yellow")
    stage.show(screen(table(played(match, (1, "draw"), (1, "pass")))))
    expect(page.locator(".held:focus")).to_have_count(1)
    expect(page.get_by_role("log")).to_contain_text("Marek passes.")
    page.keyboard.press("d")
    assert stage.sent().move == move("draw")


def test_every_card_of_forty_can_be_touched_on_a_phone(stage, show):
    page = show(gallery()["ten-and-forty"].place, phone=True)
    covered = page.locator(".held").evaluate_all("""cards => cards.filter((card) => {
        const { x, y } = card.getBoundingClientRect();
        return [[3, 4], [24, 4], [3, 26], [24, 26]].some(
            ([dx, dy]) => !card.contains(document.elementFromPoint(x + dx, y + dy + 2)));
    }).map((card) => card.dataset.key)""")
    assert (page.locator(".held").count(), covered) == (40, [])
    for face in ("blue-2", "blue-3", "blue-3"):
        card(page, face).tap(position={"x": 8, "y": 16})
    assert stage.sent().move == move("blue-3")


def test_the_tab_tells_of_your_turn(stage, show):
    match = dealt(HAND, 5)
    page = show(table(match))
    expect(page).to_have_title(re.compile("Your turn"))
    lit = page.locator("link[rel=icon]").get_attribute("href")
    stage.show(screen(table(played(match, (0, "red-3")))))
    expect(page).to_have_title("p2puno")
    assert page.locator("link[rel=icon]").get_attribute("href") != lit


def test_cards_fly_and_sound_unless_asked_not_to(stage, show):
    page = show(home())
    page.evaluate("""() => {
        const { animate } = Element.prototype;
        Element.prototype.animate = function (frames, timing) {
            if (frames[0]?.translate) flown.push(this.dataset.face ?? this.parentNode.id);
            return animate.call(this, frames, timing);
        };
        AudioBufferSourceNode.prototype.start = () => sounds++;
    }""")
    for lively in (True, False):
        match = scene("red-7 red-1", "blue-1 blue-2 blue-3", "green-1 green-2", seven_zero=True)
        page.emulate_media(reduced_motion="no-preference" if lively else "reduce")
        show(table(match, 1), sound=lively).locator("h1").click()
        page.evaluate("[window.flown, window.sounds] = [[], 0]")
        stage.show(screen(table(played(match, (0, "red-7 1")), 1), sound=lively))
        expect(page.locator(".held")).to_have_count(1)
        stage.show(screen(table(played(match, (1, "draw")), 1), sound=lively))
        expect(page.locator(".held")).to_have_count(2)
        assert set(page.evaluate("flown")) == (
            {"discards", "effects", *match.view(1).hand} if lively else set()
        )
        assert bool(page.evaluate("sounds")) == lively


def test_typing_and_scrolling_survive_a_new_screen(stage, show):
    match = dealt(HAND, 5)
    chat = tuple(ChatLine(id, "Marek", 1, f"line {id}") for id in range(60))
    page = show(table(match), chat=chat)
    lines = page.locator(".talk .scroller")
    lines.evaluate("lines => lines.scrollTop = -200")
    page.locator("#say").press_sequentially("good lu")
    stage.show(screen(table(played(match, (0, "red-3"))), chat=chat))
    expect(page.locator("#prompt")).to_have_text("Marek's turn")
    page.keyboard.type("ck\n")
    assert stage.sent() == commands.Say("good luck")
    assert lines.evaluate("lines => lines.scrollTop") == -200


def test_names_and_chat_stay_text(show):
    markup = "<img src=x onerror=alert(1)>"
    hostile = f"\x1b[31m\u202e{markup}"
    place = table(dealt(HAND, 5), players=(player("Ola"), player(hostile)), votable=(1,))
    notice = Notice(1, Problem("No: {name}", name=hostile))
    page = show(place, chat=(ChatLine(1, hostile, 1, hostile),), notice=notice, guest_of=hostile)
    expect(page.locator("#seat-1 .name")).to_have_text(markup)
    expect(page.locator(".lines li")).to_have_text(f"{markup} {markup}")
    page.locator("#fairness").click()
    expect(page.locator("dialog .caution")).to_contain_text(markup)
    assert not {"\x1b", "\u202e"} & set(page.content())
    assert page.locator("img[src=x]").count() == 0


def test_hold_ups_are_answered(stage, show):
    page = show(held_up())
    expect(page.locator("#seat-1")).to_contain_text("64 s")
    button(page, "Wait").click()
    button(page, "Go on without them").click()
    assert (stage.sent(), stage.sent()) == (commands.GoOn(False), commands.GoOn(True))
    stage.show(screen(after_a_cheat()))
    expect(page.locator(".banners")).to_contain_text("Babcia Zosia is put out for cheating.")
    button(page, "Vote out").click()
    assert stage.sent() == MakeMove(move("vote 1"))
    button(page, "Leave the table").click()
    page.get_by_role("button", name="Leave for good").click()
    assert stage.sent() == MakeMove(move("leave"))


def test_the_table_says_who_is_away_and_what_it_has_decided(stage, show):
    away = replace(held_up(), overdue=())
    page = show(away)
    expect(page.locator(".detail")).to_have_text("Reconnecting for 64 s: Marek")
    stage.show(screen(replace(away, given_up=(1,))))
    expect(page.locator(".banners")).to_contain_text("agree to go on without: Marek")
    stage.show(screen(replace(away, paused=True)))
    expect(page.locator("#prompt")).to_have_text("Paused")
    expect(page).to_have_title("p2puno")
    stage.show(screen(gallery()["blamed"].place))
    expect(page.locator(".banners")).to_contain_text("Make your move to stay.")


def test_a_draw_is_no_deal_and_a_forced_play_is_explained(stage, show):
    mine = table(dealt(HAND, 5, force_play=True))
    page = show(mine)
    page.locator("#pile").click(force=True)
    expect(page.get_by_role("alert")).to_contain_text("you must play it")
    stage.show(screen(replace(mine, turn_id=None, view=replace(mine.view, awaited=(), legal=()))))
    expect(page.locator("#prompt")).to_have_text("One moment…")


def test_a_rematch_is_announced_and_a_spectator_has_nowhere_to_write(stage, show):
    page = show(gallery()["match-result"].place)
    expect(page.locator("#results")).to_contain_text("Marek wants a rematch")
    expect(page).to_have_title(re.compile("Rematch"))
    assert page.locator(".standings").evaluate("list => list.scrollHeight <= list.clientHeight")
    assert show(gallery()["watching"].place).locator("#say, .reactions").count() == 0


def test_an_address_from_the_list_is_not_used_for_the_next_code(stage, show):
    page = show(home())
    page.get_by_role("button", name="Marek 3 players").click()
    page.keyboard.type("tiger melon\n")
    stage.sent()
    page = show(home())
    page.get_by_label("Table code").fill("12-tiger-lemon")
    button(page, "Join").click()
    assert stage.sent() == commands.JoinTable("12-tiger-lemon", None)


def test_the_rule_picker_sends_one_change_and_the_others_agree_to_what_they_see(stage, show):
    page = show(lobby())
    button(page, "Change the rules").click()
    page.get_by_role("button", name="Party").click()
    page.get_by_label("Teams").check()
    page.get_by_label("Stacking").select_option(label="Same card only")
    page.get_by_label("Points to win").select_option(label="200 points")
    button(page, "Save").click()
    rules = replace(PRESETS["party"], teams=True, stacking="same", target=200)
    assert stage.sent() == commands.SetRules(rules)
    stage.show(screen(lobby(rules=rules, opener=False, must_agree=True, changed=("teams",))))
    expect(page.locator(".lobby-footer")).to_contain_text("opposite seats share a score")
    button(page, "I agree").click()
    assert stage.sent() == commands.Agree(rules)


def test_home_joins_resumes_and_changes_language(stage, show):
    page = show(home())
    page.get_by_role("button", name="Marek 3 players").click()
    page.keyboard.type("tiger lemon\n")
    assert stage.sent() == commands.JoinTable("7-tiger-lemon", "127.0.0.1:1")
    page.keyboard.press("Escape")
    button(page, "Resume").first.click()
    assert stage.sent() == commands.Resume("b")
    button(page, "Give up").first.click()
    button(page, "Give it up").click()
    assert stage.sent() == commands.GiveUp("b")
    page.get_by_label("Polski").click()
    assert stage.sent().settings.language == "pl"
    for bots, polish in {1: "1 bot", 2: "2 boty", 5: "5 botów"}.items():
        stage.show(screen(home(), language="pl", bots=bots))
        expect(page.locator("output")).to_have_text(polish)


@pytest.mark.slow
def test_a_guest_reads_their_browsers_language_and_the_page_reconnects(stage, visit):
    match = dealt(HAND, 5)
    window, url = stage.lend("guest", screen(table(match), guest_of="Marek"))
    page = visit(url, phone=True, locale="pl-PL")
    expect(page.locator("#prompt")).to_have_text("Twoja kolej")
    page.evaluate("() => { WebSocket.prototype.send = function () { this.close(); }; }")
    with page.expect_websocket():
        page.locator("#draw").tap()
    stage.show(screen(table(played(match, (0, "red-3"))), guest_of="Marek"), window)
    expect(page.locator(".held")).to_have_count(6)
    expect(page.locator("#lost")).to_have_count(0)
    window.closed = True
    expect(page.locator("h1")).to_have_text("To miejsce jest już zamknięte")
