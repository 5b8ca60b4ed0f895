"""A network that splits in the middle of a real round."""

import pytest

from p2puno.audit import audit_file
from p2puno.engine.events import Left, Played, RoundEnded
from p2puno.ledger.holdup import Holdup
from tests.crypto.stand_in import stand_in_group
from tests.table.room import GRACE_SECONDS, Room


@pytest.fixture(autouse=True)
def fast_group():
    with stand_in_group():
        yield


def events(room, seat, kind):
    return [event for event in room.events[seat] if isinstance(event, kind)]


def in_mid_round(seats):
    room = Room(seats, seed=1, rounds=1, hand_size=3)
    assert room.run(lambda: events(room, 0, Played))
    room.wait(1, play=False)
    return room


def hands(room, seats):
    return [room.peers[seat].view().hand for seat in seats]


def verdicts(room, seats, folder):
    for seat in seats:
        (folder / f"{seat}.p2puno").write_bytes(room.transcript(seat))
    return {audit_file(folder / f"{seat}.p2puno").verdict for seat in seats}


def test_three_of_five_play_on_and_the_two_learn_that_they_are_out(tmp_path):
    room, three, two = in_mid_round(5), [1, 3, 4], [0, 2]
    held, tip = hands(room, three), room.peers[0].table.tip
    room.split(three, two)
    room.wait(3 * GRACE_SECONDS, play=False)
    assert [room.peers[seat].table.members for seat in three] == [(1, 3, 4)] * 3
    assert hands(room, three) == held

    room.wait(GRACE_SECONDS)
    for seat in two:
        ledger = room.peers[seat].ledger
        assert (ledger.chain.tip, ledger.ending, ledger.holdup) == (tip, None, Holdup((1, 3, 4), paused=True))
    room.finish(three)
    assert events(room, 1, Left) == [Left(0, "silent"), Left(2, "silent")]
    assert [event.round for event in events(room, 1, RoundEnded)] == [1]
    assert verdicts(room, [1], tmp_path) == {"valid"}

    room.heal()
    assert room.run(lambda: all(room.peers[seat].ledger.ending == "put_out" for seat in two), seconds=5)
    assert room.records[0] == room.records[2] == room.records[1][: len(room.records[0])]


def test_two_and_two_both_wait_and_all_finish_afterwards(tmp_path):
    room = in_mid_round(4)
    records = len(room.records[0])
    room.split([0, 1], [2, 3])
    room.wait(6 * GRACE_SECONDS)
    for seat, peer in room.peers.items():
        assert peer.ledger.holdup == Holdup((2, 3) if seat < 2 else (0, 1), paused=True)
        assert len(room.records[seat]) == records

    room.heal()
    room.finish()
    assert events(room, 0, Left) == []
    assert verdicts(room, [0], tmp_path) == {"valid"}
