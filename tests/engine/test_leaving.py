import pytest

from p2puno.engine.events import Dealt, Drew, Left, MatchEnded, Played, RoundEnded, Swapped
from p2puno.engine.needs import Deal, Dealer, Rebuild, Show, Shuffle
from tests.engine.scenes import dealt, moves, scene

B, G, Y = "blue-1 blue-2 blue-3", "green-1 green-2 green-3", "yellow-1 yellow-2 yellow-3"
R = "red-8 red-9"


def test_the_leavers_hand_goes_unseen_into_a_new_pile():
    table = scene(B, G, Y, stepwise=True)
    game, old = table.game, set(table.cards)
    assert table.leave(1, why="silent") == [Left(1, "silent")]
    need = game.need
    assert isinstance(need, Rebuild)
    assert (len(need.cards), need.held, len(need.slots)) == (107, game.held(), 101)
    assert old.isdisjoint(need.slots)
    assert (table.finish(), table.counts, table.hand(0), table.turn) == ([], (3, 0, 3), B, 0)


@pytest.mark.parametrize(("direction", "turn"), [(1, 1), (-1, 3)])
def test_the_leavers_turn_passes_on_in_the_current_direction_as_a_fresh_turn(direction, turn):
    table = scene(B, G, Y, R)
    table.game.direction = direction
    table.do(0, "draw")
    table.leave(0)
    assert (table.turn, table.why_not(turn, "draw"), table.view(turn).drawn) == (turn, None, None)


def test_the_duty_to_name_a_color_passes_on():
    table = dealt("wild")
    table.leave(0)
    assert (table.turn, table.view(1).phase) == (1, "color")


def test_three_players_become_two_and_then_reverse_gives_another_go():
    table = scene(f"red-reverse {B}", G, Y)
    table.leave(1)
    table.do(0, "red-reverse")
    assert table.turn == 0


def test_an_empty_seat_does_not_absorb_a_skip_and_is_no_target():
    table = scene(f"red-skip red-7 {B}", G, Y, R, seven_zero=True)
    table.leave(1)
    assert table.why_not(0, "red-7 1") == table.why_not(0, "catch 1") == "bad_target"
    assert table.why_not(1, "draw") == "not_now"
    table.do(0, "red-skip")
    assert table.turn == 3


def test_a_draw_that_the_leaver_owed_is_dropped_and_the_turn_passes_once():
    table = scene(f"wild4 {B}", G, Y, R, stepwise=True)
    table.do(0, "wild4 red")
    table.leave(1)
    assert (table.finish(), table.counts, table.turn) == ([], (3, 0, 3, 2), 2)


def test_a_stack_leaves_with_its_victim():
    table = scene(f"red-draw2 {B}", f"blue-draw2 {G}", Y, R, stacking="same")
    table.do(0, "red-draw2")
    table.do(1, "blue-draw2")
    table.leave(2)
    assert (table.view(3).penalty, table.legal(3)) == (0, moves("draw"))


@pytest.mark.parametrize("challenged", [False, True])
def test_a_player_who_has_left_cannot_be_challenged_but_the_penalty_stands(challenged):
    table = scene("wild4 red-1 red-2", G, Y, challenge=True, stepwise=True)
    table.do(0, "wild4 blue")
    if challenged:
        table.do(1, "challenge")
    turns = table.game.turns
    table.leave(0)
    assert (table.finish(), table.legal(1), table.game.turns > turns) == ([], moves("accept"), True)
    table.do(1, "accept")
    assert table.finish() == [Drew(1, 4, "wild4")]


def test_a_challenge_leaves_with_the_challenger():
    table = scene("wild4 red-1 red-2", G, Y, challenge=True, stepwise=True)
    table.do(0, "wild4 blue")
    table.do(1, "challenge")
    table.leave(1)
    assert (table.finish(), table.counts, table.legal(2)) == ([], (2, 0, 3), moves("draw"))


def test_a_draw_under_way_goes_on_from_the_new_pile_as_one_event():
    table = scene(f"wild4 {B}", G, Y, pile="blue-9", under="red-1 red-2", rest=False, stepwise=True)
    table.do(0, "wild4 red")
    table.step()
    assert isinstance(table.game.need, Shuffle)
    table.leave(2)
    assert (table.finish(), table.view(0).discards) == ([Drew(1, 4, "wild4")], 4)


def test_a_queued_move_outlives_somebody_elses_leaving_but_not_its_players():
    for leaver, fate in [(0, "made"), (1, "dropped")]:
        table = scene("red-1 blue-1", f"red-2 {G}", Y, stepwise=True)
        table.do(0, "red-1")
        table.together({1: "red-2", 2: "catch 0"})
        assert table.game.fate(1) == "pending"
        table.leave(leaver)
        played = Played(1, "red-2", None, False) in table.finish()
        assert (table.game.fate(1), played) == (fate, fate == "made")


def test_a_swap_with_a_leaver_is_off_and_a_forgotten_uno_can_then_be_caught():
    table = scene("red-7 blue-1", G, Y, seven_zero=True, stepwise=True)
    table.do(0, "red-7 2")
    table.leave(2)
    assert (table.finish(), table.hand(0), table.view(1).catchable) == ([], "blue-1", (0,))


def test_hands_passed_on_for_a_zero_go_round_those_who_remain():
    table = scene(f"red-0 {B}", G, Y, R, seven_zero=True, stepwise=True)
    table.do(0, "red-0")
    table.leave(1)
    assert table.finish() == [Swapped(((0, 2), (2, 3), (3, 0)))]


def test_the_first_dealer_is_picked_among_those_who_remain():
    table = dealt("red-5", stepwise=True)
    table.leave(2)
    assert table.game.need == Dealer((0, 1, 3))


def test_a_deal_that_nobody_has_received_starts_again_with_a_plain_shuffle():
    table = dealt("red-5", stepwise=True)
    table.step()
    table.step()
    assert isinstance(table.game.need, Deal)
    table.leave(0)
    assert table.game.need == Shuffle(tuple(range(108)), tuple(range(108, 216)))
    table.finish()
    assert table.counts == (0, 7, 7, 7)


def test_a_turned_up_reverse_passes_over_a_dealer_who_has_left():
    table = dealt("red-5", stepwise=True)
    for _ in range(3):
        table.step()
    table.leave(3)
    table.shuffle = lambda cards: cards.sort(key=lambda card: card != 46)
    assert (table.finish(), table.turn) == ([Dealt(1, 3, ("green-reverse",))], 2)


def test_cards_not_yet_shown_count_nothing_and_no_pile_is_built_for_scoring():
    table = scene("red-1", "wild", "blue-2", stepwise=True)
    table.do(0, "red-1")
    table.leave(1)
    assert isinstance(table.game.need, Show)
    assert table.finish() == [RoundEnded(1, 0, ((), (), ("blue-2",)), 2, (2, 0, 0))]


@pytest.mark.parametrize(("leaver", "need"), [(1, Show), (2, Rebuild)])
def test_a_last_cards_penalty_takes_a_new_pile_unless_it_left_with_its_victim(leaver, need):
    table = scene("red-draw2", G, Y, stepwise=True)
    table.do(0, "red-draw2")
    table.leave(leaver)
    assert isinstance(table.game.need, need)
    assert table.finish()[-1].winner == 0


def test_a_leaver_cannot_win_the_match():
    table = scene("red-1", G, Y, target=5, stepwise=True)
    table.do(0, "red-1")
    table.leave(0)
    assert (table.finish()[-1].scores, table.game.awaited) == ((12, 0, 0), (1, 2))


def test_a_leavers_score_does_not_count_after_the_last_round():
    table = scene("red-1", G, Y, rounds=1)
    table.game.scores = (0, 0, 400)
    table.leave(2)
    assert table.do(0, "red-1")[-1] == MatchEnded(0, (6, 0, 400))


def test_the_next_round_does_not_wait_for_a_leaver_and_the_deal_passes_over_them():
    table = scene("red-1", G, Y)
    table.do(0, "red-1")
    table.together({1: "ready", 2: "ready"})
    events = table.leave(0)
    assert (events[1].round, events[1].dealer, table.counts) == (2, 1, (0, 7, 7))


def test_the_last_player_wins_by_forfeit_with_no_further_points():
    table = scene("red-1", G, Y, stepwise=True)
    table.do(0, "red-1")
    assert table.leave(2, 0) == [Left(0, "goodbye"), Left(2, "goodbye"), MatchEnded(1, (0, 0, 0))]
    assert (table.game.over, table.game.need, table.game.awaited) == (True, None, ())


def test_nobody_wins_if_all_leave_at_once():
    assert scene(B, G).leave(0, 1)[-1] == MatchEnded(None, (0, 0))


def test_after_the_match_leaving_only_shrinks_the_members():
    table = scene("red-1", G, target=1)
    table.do(0, "red-1")
    assert (table.leave(0), table.game.members, table.counts) == ([], (1,), (0, 3))


def test_leaving_twice_changes_nothing():
    table = scene(B, G, Y, stepwise=True)
    table.leave(1)
    need = table.game.need
    assert (table.leave(1, 7), table.game.need) == ([], need)


def test_a_lone_partner_plays_on_and_wins_for_the_team():
    table = scene("red-1", G, Y, R, teams=True, target=5, stepwise=True)
    table.do(0, "red-1")
    table.leave(0)
    assert table.finish()[-1] == MatchEnded(2, (23, 0, 23, 0))


def test_the_last_team_wins_by_forfeit():
    assert scene(B, G, Y, R, teams=True).leave(0, 2)[-1] == MatchEnded(1, (0, 0, 0, 0))
