"""Every option, and the places where two of them meet."""

import pytest

from p2puno.engine.cards import FACES
from p2puno.engine.events import Caught, Challenged, Drew, MatchEnded, Played, Swapped
from p2puno.engine.needs import HandOver
from tests.engine.scenes import dealt, move, moves, scene

B, G, Y = "blue-1 blue-2 blue-3", "green-1 green-2 green-3", "yellow-1 yellow-2 yellow-3"


def test_target_sets_the_points_that_win():
    assert scene("red-1", B, target=6).do(0, "red-1")[-1] == MatchEnded(0, (6, 0))


@pytest.mark.parametrize(("other", "winner"), [(5, 0), (6, None), (7, 1)])
def test_rounds_stops_the_match_and_the_highest_score_wins_unless_tied(other, winner):
    table = scene("red-1", B, rounds=1)
    table.game.scores = (0, other)
    assert table.do(0, "red-1")[-1] == MatchEnded(winner, (6, other))


def test_rounds_does_not_stop_the_match_early():
    table = scene("red-1", B, rounds=2)
    table.do(0, "red-1")
    assert not table.game.over


@pytest.mark.parametrize("size", [1, 10])
def test_hand_size_sets_the_deal_and_a_dealt_single_card_cannot_be_caught(size):
    view = dealt("red-5", hand_size=size).view(0)
    assert (view.counts, view.catchable) == ((size,) * 4, ())


def test_low_scoring_counts_actions_10_and_wilds_20():
    table = scene("red-1", "blue-9 red-skip red-reverse red-draw2 wild wild4", scoring="low")
    assert table.do(0, "red-1")[-1].points == 9 + 30 + 40


def test_blanks_make_110_cards_and_are_played_turned_up_and_scored_as_wilds():
    table = dealt("blank", blanks="wild")
    assert (len(table.cards), table.view(0).phase) == (110, "color")
    table = scene("blank", "blank", blanks="wild")
    assert table.do(0, "blank green")[-1].points == 50


def test_without_symbol_match_actions_need_their_color_but_numbers_do_not():
    assert scene("red-draw2 blue-skip", G, top="red-skip", symbol_match=False).legal(0) == moves(
        "red-draw2", "draw"
    )
    assert scene("blue-5 blue-6", G, symbol_match=False).legal(0) == moves("blue-5", "draw")


def test_draw2_skips_takes_the_turn_away_also_when_turned_up():
    table = scene(f"red-draw2 {B}", G, Y, draw2_skips=True)
    table.do(0, "red-draw2")
    assert (table.counts, table.turn) == ((3, 5, 3), 2)
    assert dealt("red-draw2", draw2_skips=True).turn == 1


@pytest.mark.parametrize("cards", [0, 1, 5])
def test_uno_penalty_sets_the_cards_drawn_and_a_catch_is_made_once(cards):
    table = scene("red-1 blue-1", G, uno_penalty=cards)
    table.do(0, "red-1")
    assert table.do(1, "catch 0") == [Caught(1, 0), Drew(0, cards, "uno")]
    assert table.why_not(1, "catch 0") == "nothing_to_catch"


def wild4_played(rest_of_hand, victim=G, **options):
    table = scene(f"wild4 {rest_of_hand}", victim, Y, challenge=True, **options)
    table.do(0, "wild4 blue")
    return table


def test_the_victim_of_a_wild_draw_four_accepts_or_challenges():
    table = wild4_played("red-1 red-2")
    assert (table.legal(1), table.view(1).penalty) == (moves("accept", "challenge"), 4)
    assert (table.why_not(1, "draw"), table.why_not(2, "challenge")) == ("must_answer", "not_your_turn")
    assert (table.do(1, "accept"), table.turn) == ([Drew(1, 4, "wild4")], 2)


def test_a_bluffer_draws_four_the_victim_takes_the_turn_and_the_named_color_stands():
    table = wild4_played("red-1 green-9")
    assert table.do(1, "challenge") == [Challenged(1, 0, True), Drew(0, 4, "challenge")]
    assert (table.turn, table.view(1).color, table.view(1).penalty) == (1, "blue", 0)


@pytest.mark.parametrize("hand", ["blue-5 blue-6", "wild wild4"])
def test_a_challenge_fails_on_a_matching_number_the_named_color_or_another_wild(hand):
    table = wild4_played(hand)
    assert table.do(1, "challenge") == [Challenged(1, 0, False), Drew(1, 6, "challenge")]
    assert (table.turn, table.view(2).color) == (2, "blue")


def test_a_challenge_is_about_the_color_named_for_the_wild_underneath():
    table = scene(f"wild {B}", "wild4 green-1 green-2", Y, challenge=True)
    table.do(0, "wild green")
    table.do(1, "wild4 red")
    assert table.do(2, "challenge")[0] == Challenged(2, 1, True)


def test_cards_drawn_for_a_catch_do_not_make_a_player_guilty():
    table = wild4_played("blue-1", pile="red-1 red-2")
    table.do(2, "catch 0")
    assert table.do(1, "challenge")[0] == Challenged(1, 0, False)


def test_a_bluffer_who_has_drawn_can_no_longer_be_caught():
    table = wild4_played("red-1")
    table.do(1, "challenge")
    assert table.why_not(1, "catch 0") == "nothing_to_catch"


def test_a_challenge_asks_about_the_held_slots_and_the_unseen_cards_of_other_colors():
    table = wild4_played("blue-1 blue-2", under="green-9", stepwise=True)
    table.do(1, "challenge")
    need = table.game.need
    assert (need.seat, need.slots, len(need.allowed)) == (0, table.game.hands[0], 108 - 25 - 2)
    assert not any(FACES[card].startswith("red") for card in need.allowed)


def test_a_last_card_can_be_neither_challenged_nor_answered():
    table = scene("wild4", "wild4 green-1", challenge=True, stacking="any")
    assert table.do(0, "wild4 red")[1] == Drew(1, 4, "wild4")
    assert table.view(1).phase == "ready"


def test_stacking_same_passes_on_the_sum():
    table = scene(f"red-draw2 {B}", "blue-draw2 wild4 red-1", Y, stacking="same")
    table.do(0, "red-draw2")
    assert (table.legal(1), table.why_not(1, "red-1")) == (moves("blue-draw2", "accept"), "must_answer")
    table.do(1, "blue-draw2")
    assert (table.legal(2), table.view(2).penalty) == (moves("accept"), 4)
    assert (table.do(2, "accept"), table.turn) == ([Drew(2, 4, "draw2")], 2)


@pytest.mark.parametrize("stacking", ["same", "any"])
def test_only_another_wild_draw_four_answers_one(stacking):
    table = scene(f"wild4 {B}", "red-draw2 wild4 wild", Y, stacking=stacking)
    table.do(0, "wild4 red")
    assert {move.card for move in table.legal(1)} == {"wild4", None}
    table.do(1, "wild4 green")
    assert table.do(2, "accept") == [Drew(2, 8, "wild4")]


def test_stacking_any_lets_a_wild_draw_four_answer_a_draw_two_and_it_takes_the_turn():
    table = scene(f"red-draw2 {B}", f"wild4 {G}", Y, stacking="any")
    table.do(0, "red-draw2")
    table.do(1, "wild4 green")
    assert (table.do(2, "accept"), table.turn) == ([Drew(2, 6, "wild4")], 0)


@pytest.mark.parametrize("first", ["red-draw2", "wild4 red"])
def test_only_the_first_card_of_a_stack_can_be_challenged(first):
    table = scene(f"{first.split()[0]} {B}", "wild4 red-1 red-2", Y, stacking="any", challenge=True)
    table.do(0, first)
    assert (move("challenge") in table.legal(1)) == first.startswith("wild4")
    table.do(1, "wild4 green")
    assert table.legal(2) == moves("accept")


def test_a_last_card_on_a_stack_passes_on_the_whole_sum():
    table = scene(f"red-draw2 {B}", "blue-draw2", f"green-draw2 {Y}", stacking="same")
    table.do(0, "red-draw2")
    assert table.do(1, "blue-draw2")[1] == Drew(2, 4, "draw2")


def test_a_turned_up_draw_two_can_be_answered():
    view = dealt("red-draw2", stacking="same").view(0)
    assert (view.phase, view.penalty, view.turn) == ("penalty", 2, 0)


def test_without_symbol_match_a_stacked_draw_two_needs_its_color_too():
    table = scene(f"red-draw2 {B}", "red-draw2 blue-draw2", stacking="same", symbol_match=False)
    table.do(0, "red-draw2")
    assert table.legal(1) == moves("red-draw2", "accept")


def test_a_seven_swaps_hands_with_a_chosen_player():
    table = scene(f"red-7 {B}", G, Y, seven_zero=True)
    assert table.legal(0) == moves("red-7 1", "red-7 2", "draw")
    assert {table.why_not(0, f"red-7 {target}") for target in ("", 0, -1, 3)} == {"bad_target"}
    assert table.do(0, "red-7 2")[1:] == [Swapped(((0, 2), (2, 0)))]
    assert ([table.hand(seat) for seat in range(3)], table.turn) == ([Y, G, B], 1)


@pytest.mark.parametrize(("direction", "hands"), [(1, [Y, B, G]), (-1, [G, Y, B])])
def test_a_zero_passes_all_hands_on_in_the_direction_of_play(direction, hands):
    table = scene(f"red-0 {B}", G, Y, seven_zero=True)
    table.game.direction = direction
    table.do(0, "red-0")
    assert [table.hand(seat) for seat in range(3)] == hands


def test_hands_move_in_one_need_and_only_when_it_is_supplied():
    table = scene(f"red-7 {B}", G, seven_zero=True, stepwise=True)
    table.do(0, "red-7 1")
    first, second = table.game.hands
    assert (table.game.need, table.hand(0)) == (HandOver(((0, 1, first), (1, 0, second))), B)


@pytest.mark.parametrize("card", ["red-7", "red-0"])
def test_a_last_card_swaps_nothing(card):
    table = scene(card, G, seven_zero=True)
    assert table.legal(0) == moves(card, "draw")
    assert table.do(0, card)[1].winner == 0


@pytest.mark.parametrize("card", ["red-7 1", "red-0"])
def test_whoever_receives_a_single_card_cannot_be_caught(card):
    table = scene(f"{card.split()[0]} blue-1", "green-1", seven_zero=True)
    table.do(0, card)
    assert (table.counts, table.view(None).catchable) == ((1, 1), ())


@pytest.mark.parametrize("card", ["red-7", "red-0"])
def test_a_turned_up_seven_or_zero_swaps_nothing(card):
    assert len(dealt(card, seven_zero=True).events) == 1


def test_the_twin_of_the_top_card_jumps_in_and_play_goes_on_from_there():
    table = scene(B, G, "red-5 blue-5 red-6", Y, jump_in=True)
    assert (table.legal(2), table.why_not(2, "blue-5")) == (moves("red-5"), "not_your_turn")
    assert (table.do(2, "red-5"), table.turn) == ([Played(2, "red-5", None, False)], 3)
    assert scene(B, G, "red-5 blue-5").legal(2) == ()


def test_a_player_may_jump_in_on_their_own_card_and_it_acts_again():
    table = scene(f"red-skip red-skip {B}", G, Y, "blue-9 blue-8", jump_in=True)
    table.do(0, "red-skip")
    table.do(0, "red-skip")
    assert (table.counts[0], table.turn) == (3, 2)


def test_nobody_jumps_in_on_a_wild_a_penalty_or_a_drawn_card():
    for first, options in [("wild red", {}), ("red-draw2", {"stacking": "same"}), ("draw", {})]:
        table = scene("wild red-draw2 blue-1", G, "wild red-draw2 red-5", jump_in=True, **options)
        table.do(0, first)
        assert table.legal(2) == ()


def test_at_the_same_moment_the_turns_move_beats_a_jump_in_even_one_that_would_fit_next():
    table = scene(f"red-1 {B}", f"red-5 {G}", Y, jump_in=True)
    assert table.together({1: "red-5", 0: "red-1"}) == [Played(0, "red-1", None, False)]
    assert (table.game.fate(1), table.turn) == ("dropped", 1)


def test_the_turns_move_wins_from_a_higher_seat_too():
    table = scene(f"red-5 {B}", G, jump_in=True)
    table.game.turn = 1
    assert table.together({0: "red-5", 1: "draw"}) == [Drew(1, 1, "turn")]


def test_draw_until_playable_offers_the_drawn_card_or_another_draw():
    table = scene("red-1 red-2", G, pile="blue-9 red-9 blue-8", draw_until_playable=True)
    table.do(0, "draw")
    assert (table.legal(0), table.why_not(0, "pass")) == (moves("draw"), "must_draw")
    table.do(0, "draw")
    assert table.legal(0) == moves("red-9", "draw")
    table.do(0, "draw")
    assert table.why_not(0, "red-9") == "already_drew"


@pytest.mark.parametrize("pile", ["", "blue-9"])
def test_draw_until_playable_passes_only_when_nothing_is_left(pile):
    table = scene(B, G, pile=pile, rest=False, draw_until_playable=True)
    assert table.legal(0) == moves("draw")
    table.do(0, "draw")
    assert table.legal(0) == moves("pass")


@pytest.mark.parametrize("card", ["red-1", "wild4"])
def test_force_play_forbids_a_draw_while_holding_a_playable_card(card):
    table = scene(f"{card} blue-1", G, force_play=True)
    assert table.why_not(0, "draw") == "must_play"
    assert table.game.refusal(0, move("draw"), None) is None
    claim = table.game.claim(0, move("draw"))
    assert [table.cards[slot] in claim.allowed for slot in claim.slots] == [False, True]


@pytest.mark.parametrize(("drawn", "legal"), [("red-9", "red-9"), ("blue-9", "pass")])
def test_force_play_forbids_a_pass_on_a_playable_drawn_card(drawn, legal):
    table = scene(B, G, pile=drawn, force_play=True)
    table.do(0, "draw")
    assert table.legal(0) == moves(legal)
    assert table.game.claim(0, move("pass")).slots == table.game.hands[0][-1:]


def test_force_play_claims_nothing_for_an_empty_draw_or_an_accepted_penalty():
    table = scene(B, G, rest=False, force_play=True)
    table.do(0, "draw")
    assert table.game.claim(0, move("pass")) is None
    table = scene(f"red-draw2 {B}", f"red-draw2 {G}", force_play=True, stacking="same")
    table.do(0, "red-draw2")
    assert (table.why_not(1, "accept"), table.game.claim(1, move("accept"))) == (None, None)


def test_a_draw_is_dropped_if_a_catch_adds_cards_that_its_claim_did_not_cover():
    table = scene("red-skip blue-1", G, force_play=True)
    table.do(0, "red-skip")
    assert table.together({0: "draw", 1: "catch 0"}) == [Caught(1, 0), Drew(0, 2, "uno")]
    assert (table.game.fate(0), table.turn) == ("dropped", 0)


def test_a_last_seven_is_dropped_if_a_catch_makes_it_need_a_target():
    table = scene("red-skip red-7", G, seven_zero=True)
    table.do(0, "red-skip")
    table.together({0: "red-7", 1: "catch 0"})
    assert (table.game.fate(0), table.counts) == ("dropped", (3, 3))


def test_opposite_seats_share_a_score_and_the_partners_cards_do_not_count():
    table = scene("red-1", "blue-1", "blue-2", "wild", "blue-4", "blue-8", teams=True)
    ended = table.do(0, "red-1")[-1]
    assert (ended.scores, ended.hands[3]) == ((15, 0, 0, 15, 0, 0), ("wild",))


def test_partners_are_not_tied_with_each_other():
    table = scene(B, G, "red-1", Y, teams=True, rounds=1)
    table.game.turn = 2
    assert table.do(2, "red-1")[-1] == MatchEnded(2, (12, 0, 12, 0))
