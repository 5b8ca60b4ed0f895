"""A move on its way from a player into the ledger."""

import pytest

from p2puno.engine.moves import Move
from tests.crypto.stand_in import stand_in_group
from tests.table.room import Room


@pytest.fixture
def room():
    with stand_in_group():
        room = Room(3, seed=1, hand_size=3)
        room.wait(1, play=False)
        yield room


def on_turn(room):
    return room.peers[room.peers[0].table.referee.game.turn]


def test_a_move_with_a_field_of_the_wrong_type_is_refused_and_not_signed(room):
    offer = on_turn(room).offer(Move("draw", uno=None))
    steps = len(room.records[0])
    room.wait(2, play=False)
    assert (offer.refusal, len(room.records[0])) == ("bad_line", steps)


def test_a_move_whose_step_is_dropped_is_made_after_the_regroup(room):
    peer = on_turn(room)
    other, cards = (peer.seat + 1) % 3, len(peer.view().hand)
    room.kill(other)
    offer = peer.offer(Move("draw"))
    room.wait(2, play=False)
    assert not offer.done
    room.restart(other)
    room.wait(5, play=False)
    assert (offer.done, offer.refusal, len(peer.view().hand)) == (True, None, cards + 1)
    assert peer.table.header.epoch > 0
