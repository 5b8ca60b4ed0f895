"""A player goes in the middle of each kind of step. With every secret, the cards are still the deck."""

import pytest

from p2puno.crypto.group import L
from p2puno.crypto.masking import unmask
from p2puno.engine.events import Dealt, Left, RoundEnded
from p2puno.table import duties
from tests.crypto.stand_in import stand_in_group
from tests.table.room import Room


def whole_deck(room, referee):
    game, secrets = referee.game, [seating.secret for seating in room.seatings]
    joint = sum(secrets[seat] for seat in game.members) % L
    held = [duties.card_at(unmask(referee.cards[slot], secrets[seat])) for seat, slot in game.held()]
    pile = [duties.card_at(unmask(referee.cards[slot], joint)) for slot in game.pile]
    return sorted([*held, *pile, *game.discards])


def under_way(room, kind, phase):
    def check():
        referee = room.peers[0].table.referee
        return type(referee.duty) is kind and referee.game.phase == phase

    return check


def go(room, seat, how):
    room.kill(seat) if how == "silent" else room.peers[seat].ledger.leave()


@pytest.fixture(autouse=True)
def quick_group():
    with stand_in_group():
        yield


@pytest.mark.parametrize("how", ["silent", "goodbye"])
@pytest.mark.parametrize(
    ("kind", "phase"),
    [
        (duties.RevealKeys, "dealing"),
        (duties.Shuffle, "dealing"),
        (duties.ProveShuffles, "dealing"),
        (duties.Deal, "dealing"),
        (duties.Open, "dealing"),
        (duties.Deal, "turn"),
        (duties.HandOver, "turn"),
    ],
)
def test_the_rest_finish_the_same_round_with_a_whole_deck(kind, phase, how):
    room = Room(4, seed=5, rounds=1, seven_zero=kind is duties.HandOver)
    assert room.run(under_way(room, kind, phase))
    go(room, 3, how)
    assert room.run(lambda: 3 not in room.peers[0].table.members, play=False)
    room.wait(3, play=False)

    referee = room.peers[0].table.referee
    assert referee.duty is None and whole_deck(room, referee) == list(range(108))
    room.finish((0, 1, 2))
    told = room.events[0]
    assert [event for event in told if isinstance(event, Left)] == [Left(3, how)]
    assert [event.round for event in told if isinstance(event, Dealt | RoundEnded)] == [1, 1]


@pytest.mark.parametrize("kind", [duties.Shuffle, duties.ProveShuffles, duties.Blind, duties.StrikeOut])
def test_a_second_player_goes_in_the_middle_of_the_rebuild_and_hands_are_kept(kind):
    room = Room(5, seed=6, rounds=1)
    room.wait(3, play=False)
    hands = [room.peers[seat].view().hand for seat in range(3)]
    go(room, 4, "goodbye")
    assert room.run(under_way(room, kind, room.peers[0].view().phase), play=False)
    go(room, 3, "silent")
    assert room.run(lambda: room.peers[0].table.members == (0, 1, 2), play=False)
    room.wait(3, play=False)

    assert [room.peers[seat].view().hand for seat in range(3)] == hands
    assert whole_deck(room, room.peers[0].table.referee) == list(range(108))
    room.finish((0, 1, 2))


def test_a_hand_that_is_not_shown_for_scoring_counts_nothing():
    room = Room(4, seed=5, rounds=1)
    assert room.run(under_way(room, duties.Open, "scoring"))
    leaver = next(seat for seat in (3, 2) if room.peers[0].table.referee.game.hands[seat])
    room.passes = lambda sender, receiver, data: sender != leaver
    room.kill(leaver)
    room.finish()
    (result,) = (event for event in room.events[0] if isinstance(event, RoundEnded))
    assert result.hands[leaver] == ()
    assert sum(map(bool, result.hands)) == 2 and result.points > 0
