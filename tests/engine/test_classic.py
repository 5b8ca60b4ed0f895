"""The classic rules, sentence by sentence."""

from collections import Counter

import pytest

from p2puno.engine.cards import COLORS, FACES
from p2puno.engine.events import (
    Called,
    Caught,
    ColorNamed,
    Dealt,
    Drew,
    MatchEnded,
    Passed,
    Played,
    Reshuffled,
    RoundEnded,
)
from p2puno.engine.game import Game
from p2puno.engine.needs import Dealer
from p2puno.engine.rules import Rules
from p2puno.errors import Problem
from tests.engine.scenes import dealt, moves, scene

B, G, Y = "blue-1 blue-2 blue-3", "green-1 green-2 green-3", "yellow-1 yellow-2 yellow-3"


def deck():
    return Counter(FACES[card] for card in dealt("red-5").cards.values())


@pytest.mark.parametrize("color", COLORS)
def test_each_color_has_one_zero_and_two_of_everything_else(color):
    symbols = {face.partition("-")[2]: count for face, count in deck().items() if face.startswith(color)}
    assert symbols == {"0": 1} | dict.fromkeys([*"123456789", "skip", "reverse", "draw2"], 2)


def test_four_wilds_and_four_wild_draw_fours_make_108_cards_and_the_blanks_stay_in_the_box():
    cards = deck()
    assert (cards["wild"], cards["wild4"], cards["blank"], cards.total()) == (4, 4, 0, 108)


@pytest.mark.parametrize("players", range(2, 11))
def test_two_to_ten_players_get_seven_cards_and_one_is_turned_up(players):
    view = dealt("red-5", players, dealer=0).view(None)
    assert (view.counts, view.top, view.discards) == ((7,) * players, "red-5", 1)
    assert view.pile == 108 - 7 * players - 1


@pytest.mark.parametrize("players", [0, 1, 11])
def test_no_other_number_can_play(players):
    with pytest.raises(Problem, match="2 to 10"):
        Game(Rules(), [False] * players)


def test_the_first_dealer_is_drawn_among_all_seats():
    assert Game(Rules(), [False] * 3).need == Dealer((0, 1, 2))
    assert dealt("red-5", dealer=2).events == [Dealt(1, 2, ("red-5",))]


@pytest.mark.parametrize(("dealer", "first"), [(0, 1), (3, 0)])
def test_the_player_left_of_the_dealer_starts_and_play_goes_left(dealer, first):
    table = dealt("red-5", dealer=dealer)
    assert table.turn == first
    table.do(first, "draw")
    table.do(first, "pass")
    assert table.turn == first + 1


def test_the_deal_moves_left_each_round_whichever_way_play_went():
    table = scene("red-reverse", B, G, Y, people=False)
    dealt_again = table.do(0, "red-reverse")[-1]
    assert (dealt_again.round, dealt_again.dealer) == (2, 0)
    assert (table.view(0).direction, table.counts) == (1, (7, 7, 7, 7))


def test_the_next_deal_waits_for_every_person_but_for_no_program():
    table = scene("red-1", B, G)
    table.game.people = (True, False, True)
    table.do(0, "red-1")
    assert (table.game.awaited, table.legal(0), table.legal(1)) == ((0, 2), moves("ready"), ())
    assert table.do(2, "ready") == []
    assert table.why_not(2, "ready") == "not_now"
    assert table.do(0, "ready")[0].round == 2


def test_a_turned_up_skip_costs_the_first_player_the_turn():
    assert dealt("red-skip").turn == 1


@pytest.mark.parametrize("players", [2, 4])
def test_after_a_turned_up_reverse_play_goes_right_and_the_dealer_starts(players):
    view = dealt("red-reverse", players, dealer=1).view(None)
    assert (view.turn, view.direction) == (1, -1)


def test_a_turned_up_draw_two_is_as_if_played_on_the_first_player():
    table = dealt("red-draw2")
    assert (table.events, table.turn) == ([Dealt(1, 3, ("red-draw2",)), Drew(0, 2, "draw2")], 0)


def test_after_a_turned_up_wild_the_first_player_names_the_color_then_takes_the_turn():
    table = dealt("wild")
    assert table.legal(0) == moves("color red", "color green", "color blue", "color yellow")
    assert table.why_not(0, "draw") == table.why_not(0, "red-1") == "must_name_color"
    assert table.why_not(1, "color red") == "not_your_turn"
    assert table.do(0, "color blue") == [ColorNamed(0, "blue")]
    assert (table.turn, table.view(0).color, table.legal(0)) == (0, "blue", moves("draw"))


def test_a_turned_up_wild_draw_four_is_covered_as_often_as_needed():
    table = dealt("wild4 wild4 green-3")
    assert table.events == [Dealt(1, 3, ("wild4", "wild4", "green-3"))]
    assert (table.counts, table.view(0).discards, table.turn) == ((7,) * 4, 3, 0)


def test_the_largest_deal_outlasts_all_four_wild_draw_fours():
    view = dealt("wild4 wild4 wild4 wild4 green-3", 10, hand_size=10).view(None)
    assert (view.top, view.pile) == ("green-3", 3)


def test_a_card_matches_by_color_or_number_and_a_wild_always():
    table = scene("red-1 blue-5 blue-6 wild", G)
    assert table.legal(0) == moves("red-1", "blue-5", *(f"wild {color}" for color in COLORS), "draw")
    assert table.why_not(0, "blue-6") == "no_match"


@pytest.mark.parametrize("symbol", ["skip", "reverse", "draw2"])
def test_a_card_matches_by_symbol(symbol):
    table = scene("blue-skip blue-reverse blue-draw2", G, top=f"red-{symbol}")
    assert table.legal(0) == moves(f"blue-{symbol}", "draw")


def test_a_turn_is_one_card():
    table = scene("red-1 red-1 red-2", G)
    assert table.do(0, "red-1") == [Played(0, "red-1", None, False)]
    assert (table.hand(0), table.why_not(0, "red-1")) == ("red-1 red-2", "not_your_turn")


def test_one_may_draw_while_holding_a_playable_card():
    assert scene("red-1 red-2", G).do(0, "draw") == [Drew(0, 1, "turn")]


def test_a_drawn_card_that_matches_may_be_played_or_kept_and_no_other():
    table = scene("red-1 red-2", G, pile="red-9")
    table.do(0, "draw")
    assert (table.view(0).drawn, table.legal(0)) == ("red-9", moves("red-9", "pass"))
    assert table.why_not(0, "red-1") == "already_drew"
    table.do(0, "red-9")
    assert (table.turn, table.view(0).drawn) == (1, None)


def test_a_drawn_card_that_does_not_match_still_takes_a_pass_of_its_own():
    table = scene("red-1 red-2", G, pile="blue-9")
    table.do(0, "draw")
    assert (table.legal(0), table.why_not(0, "blue-9")) == (moves("pass"), "no_match")
    assert (table.do(0, "pass"), table.turn) == ([Passed(0)], 1)


def test_there_is_no_second_draw_and_no_pass_without_a_draw():
    table = scene(B, G)
    assert table.why_not(0, "pass") == "must_draw"
    table.do(0, "draw")
    assert table.why_not(0, "draw") == "already_drew"


@pytest.mark.parametrize(("others", "turn"), [((G, Y), 2), ((G,), 0)])
def test_skip_costs_the_next_player_the_turn(others, turn):
    table = scene(f"red-skip {B}", *others)
    table.do(0, "red-skip")
    assert table.turn == turn


def test_reverse_changes_the_direction():
    table = scene(f"red-reverse {B}", G, f"blue-reverse {Y}")
    table.do(0, "red-reverse")
    assert (table.turn, table.view(0).direction) == (2, -1)
    table.do(2, "blue-reverse")
    assert (table.turn, table.view(0).direction) == (0, 1)


def test_with_two_players_reverse_gives_another_go():
    table = scene(f"red-reverse {B}", G)
    table.do(0, "red-reverse")
    assert table.turn == 0


def test_the_victim_of_a_draw_two_draws_and_then_takes_a_whole_turn():
    table = scene(f"red-draw2 {B}", "red-1 green-1", Y, pile="red-2 blue-9")
    assert table.do(0, "red-draw2")[1:] == [Drew(1, 2, "draw2")]
    assert table.legal(1) == moves("red-1", "red-2", "draw")


@pytest.mark.parametrize("color", COLORS)
def test_a_wild_names_any_color_the_current_one_included(color):
    table = scene(f"wild {B}", G)
    assert table.why_not(0, "wild") == "bad_color"
    assert table.do(0, f"wild {color}") == [Played(0, "wild", color, False)]
    assert table.view(1).color == color


def test_a_named_color_outlasts_a_draw_and_a_pass_and_holds_until_the_next_card():
    table = scene(f"wild {B}", Y, "red-5 green-4 blue-4", pile="blue-9")
    table.do(0, "wild green")
    table.do(1, "draw")
    table.do(1, "pass")
    assert table.legal(2) == moves("green-4", "draw")
    table.do(2, "green-4")
    assert table.view(0).top == "green-4"


def test_a_wild_draw_four_may_be_played_whatever_the_hand_and_costs_four_cards_and_the_turn():
    table = scene("wild4 red-1 red-2", G, Y)
    assert table.do(0, "wild4 blue")[1:] == [Drew(1, 4, "wild4")]
    assert (table.turn, table.view(2).color, table.why_not(2, "challenge")) == (2, "blue", "not_now")


def test_two_wild_draw_fours_in_a_row_cost_each_victim_four_once():
    table = scene(f"wild4 {B}", G, f"wild4 {Y}", "red-1 red-2 red-3")
    table.do(0, "wild4 red")
    table.do(2, "wild4 green")
    assert (table.counts, table.turn, table.view(0).penalty) == ((3, 7, 3, 7), 0, 0)


def test_a_penalty_card_that_stays_on_top_does_not_strike_again():
    table = scene(f"red-draw2 {B}", G, Y)
    for seat, text in [(0, "red-draw2"), (1, "draw"), (1, "pass")]:
        table.do(seat, text)
    assert (table.counts, table.turn) == ((3, 6, 3), 2)


def forgot_uno(**options):
    table = scene("red-1 blue-1", "red-2 green-2 green-3", Y, **options)
    table.do(0, "red-1")
    return table


def test_uno_is_called_with_the_play():
    table = scene("red-1 blue-1", G)
    assert table.do(0, "red-1 uno") == [Played(0, "red-1", None, True)]
    assert table.why_not(1, "catch 0") == "nothing_to_catch"


def test_uno_is_called_after_the_play_and_that_ends_the_chance():
    table = forgot_uno()
    assert [(table.view(seat).can_call, table.view(seat).catchable) for seat in (0, 1)] == [
        (True, ()),
        (False, (0,)),
    ]
    assert table.do(0, "uno") == [Called(0)]
    assert table.why_not(1, "catch 0") == "nothing_to_catch"


def test_uno_cannot_be_called_ahead_of_time():
    table = scene("red-1 red-2 red-3", G)
    assert table.why_not(0, "uno") == "not_now"
    assert table.do(0, "red-1 uno") == [Played(0, "red-1", None, False)]


@pytest.mark.parametrize("catcher", [1, 2])
def test_any_other_player_may_catch_for_two_cards_and_only_once(catcher):
    table = forgot_uno()
    assert table.why_not(0, "catch 0") == "bad_target"
    assert table.do(catcher, "catch 0") == [Caught(catcher, 0), Drew(0, 2, "uno")]
    assert (table.turn, table.why_not(3 - catcher, "catch 0")) == (1, "nothing_to_catch")


@pytest.mark.parametrize("next_move", ["red-2", "draw"])
def test_the_next_play_or_chosen_draw_ends_the_chance(next_move):
    table = forgot_uno()
    table.do(1, next_move)
    assert (table.why_not(2, "catch 0"), table.why_not(0, "uno")) == ("nothing_to_catch", "too_late")


@pytest.mark.parametrize("card", ["red-draw2", "wild4 red"])
def test_a_forced_draw_does_not_end_the_chance(card):
    table = scene(f"{card.split()[0]} blue-1", G, Y)
    table.do(0, card)
    assert table.do(1, "catch 0")[0] == Caught(1, 0)


def test_playing_a_drawn_card_back_down_to_one_takes_a_new_call():
    table = scene("blue-1", G, pile="red-9")
    table.do(0, "draw")
    table.do(0, "red-9")
    assert table.view(1).catchable == (0,)


def test_at_the_same_moment_a_call_beats_a_catch_and_comes_before_the_next_play():
    table = forgot_uno()
    assert table.together({2: "catch 0", 1: "red-2", 0: "uno"}) == [
        Called(0),
        Played(1, "red-2", None, False),
    ]
    assert [table.game.fate(seat) for seat in range(3)] == ["made", "made", "dropped"]


def test_at_the_same_moment_the_lowest_seat_catches():
    table = forgot_uno()
    assert table.together({2: "catch 0", 1: "catch 0"}) == [Caught(1, 0), Drew(0, 2, "uno")]


def test_at_the_same_moment_a_catch_and_its_penalty_come_before_the_turns_move():
    table = forgot_uno(pile="blue-7 blue-8 blue-9")
    assert table.together({1: "draw", 2: "catch 0"}) == [Caught(2, 0), Drew(0, 2, "uno"), Drew(1, 1, "turn")]
    assert table.view(1).drawn == "blue-9"


def test_a_catch_at_the_same_moment_as_the_last_card_keeps_the_round_going():
    table = scene("red-skip red-1", G)
    table.do(0, "red-skip")
    table.together({0: "red-1", 1: "catch 0"})
    assert (table.counts, table.view(0).top, table.turn) == ((2, 3), "red-1", 1)


def test_a_catch_with_nothing_to_catch_is_refused_and_costs_nothing():
    table = scene(B, G)
    with pytest.raises(ValueError, match="nothing_to_catch"):
        table.do(1, "catch 0")
    assert (table.counts, table.events) == ((3, 3), [])


def test_the_discards_under_the_top_card_become_the_pile_when_a_card_is_needed_and_not_before():
    table = scene(B, G, pile="blue-9", under="red-1 red-2 red-3", rest=False)
    assert table.do(0, "draw") == [Drew(0, 1, "turn")]
    table.do(0, "pass")
    assert table.do(1, "draw") == [Reshuffled(3), Drew(1, 1, "turn")]
    view = table.view(1)
    assert (view.top, view.discards, view.pile, view.drawn) == ("red-5", 1, 2, "red-1")


def test_a_reshuffle_keeps_the_named_color():
    table = scene(f"wild {B}", G, rest=False)
    table.do(0, "wild yellow")
    table.do(1, "draw")
    assert (table.view(1).color, table.view(1).drawn) == ("yellow", "red-5")


def test_a_penalty_larger_than_pile_and_discards_takes_what_there_is():
    table = scene(f"wild4 {B}", G, Y, pile="blue-9", under="red-1", rest=False)
    assert table.do(0, "wild4 red")[1:] == [Reshuffled(2), Drew(1, 3, "wild4")]
    assert (table.turn, table.view(2).penalty) == (2, 0)


def test_a_draw_may_yield_nothing_and_then_only_a_pass_is_left():
    table = scene("red-1 red-2", G, rest=False)
    assert table.do(0, "draw") == [Drew(0, 0, "turn")]
    assert table.legal(0) == moves("pass")


def draw_and_pass(table, *seats):
    for seat in seats:
        table.do(seat, "draw")
        table.do(seat, "pass")


def test_when_everybody_in_succession_draws_nothing_and_passes_the_round_ends_without_points():
    table = scene("blue-1", "green-1", "yellow-1", rest=False)
    draw_and_pass(table, 0, 1, 2)
    assert table.events[-1] == RoundEnded(1, None, (("blue-1",), ("green-1",), ("yellow-1",)), 0, (0, 0, 0))


def test_a_play_or_a_drawn_card_breaks_the_succession():
    table = scene(B, G, f"red-1 {Y}", rest=False)
    draw_and_pass(table, 0, 1)
    table.do(2, "red-1")
    draw_and_pass(table, 0, 1, 2)
    assert table.view(0).phase == "turn"
    draw_and_pass(table, 0)
    assert table.view(0).phase == "ready"


def test_the_first_to_go_out_scores_all_other_hands():
    table = scene("red-1", "wild4 blue-9 green-0 wild", "red-skip red-reverse blue-draw2")
    hands = ((), ("green-0", "blue-9", "wild", "wild4"), ("red-skip", "red-reverse", "blue-draw2"))
    assert table.do(0, "red-1")[1:] == [RoundEnded(1, 0, hands, 169, (169, 0, 0))]


@pytest.mark.parametrize(("card", "points"), [("red-draw2", 1 + 17), ("wild4 red", 1 + 30)])
def test_the_victim_of_a_last_card_still_draws_and_those_cards_count(card, points):
    table = scene(card.split()[0], "green-1", pile="blue-9 blue-8 blue-7 blue-6")
    assert table.do(0, card)[-1].points == points


@pytest.mark.parametrize(("before", "over"), [(493, False), (494, True)])
def test_the_first_to_500_wins_the_match(before, over):
    table = scene("red-1", B)
    table.game.scores = (before, 499)
    last = table.do(0, "red-1")[-1]
    assert (table.game.over, last == MatchEnded(0, (500, 499))) == (over, over)
    assert table.legal(1) == (() if over else moves("ready"))
