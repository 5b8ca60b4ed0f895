"""Going on without a player, and pausing when there are too few to."""

import json
import os
import signal
from base64 import b64decode

import pytest

from p2puno.audit import audit_file
from p2puno.crypto.masking import Masked, unmask
from p2puno.engine.cards import FACES
from p2puno.ledger.transcript import read_records
from p2puno.table.duties import card_at
from p2puno.table.peer import replay


def secret_of(node):
    (ticket,) = node.home.glob("secrets/*/ticket.json")
    return int.from_bytes(b64decode(json.loads(ticket.read_bytes())["secret"]), "little")


def referees(transcript):
    found = []
    with transcript.open("rb") as file:
        replay(read_records(file.read), os.urandom, lambda table: found.append(table.referee))
    return found


def cards_in(referee, slots, secrets):
    """With the right secrets, and only those, every slot opens to a card."""
    cards = []
    for masked in map(referee.cards.get, slots):
        for secret in secrets:
            masked = Masked(masked.a, unmask(masked, secret))
        cards.append(card_at(masked.b))
    assert None not in cards
    return cards


@pytest.mark.slow
def test_three_finish_the_round_when_the_opener_is_killed_for_good(party):
    party.hand_size, party.grace_seconds = 7, 10
    party.seat(4)
    party.play(10)
    opener, *rest = party.nodes
    secrets = {node.seat: secret_of(node) for node in party}
    held = {node.seat: node.hand for node in rest}
    opener.kill()

    report = party.finish(rest)

    assert [(d.seat, d.why) for d in report.departures] == [(0, "silent")]
    assert len(rest[0].told("deal")) == len(report.rounds) == 1
    assert audit_file(opener.transcript).verdict == "unfinished"
    steps = referees(rest[0].transcript)
    before = [referee for referee in steps if 0 in referee.game.members][-1]
    after = next(referee for referee in steps if 0 not in referee.game.members and not referee.duty)
    hands = {seat: cards_in(after, after.game.hands[seat], [secrets[seat]]) for seat in held}
    assert {seat: sorted(FACES[card] for card in hand) for seat, hand in hands.items()} == held
    pile = cards_in(after, after.game.pile, [secrets[seat] for seat in held])
    in_hands = [card for hand in hands.values() for card in hand]
    assert sorted([*in_hands, *after.game.discards, *pile]) == list(range(108))
    old_pile = cards_in(before, before.game.pile, secrets.values())
    assert set(pile) == {*old_pile, *cards_in(before, before.game.hands[0], [secrets[0]])}
    assert [card for card in pile if card in old_pile] != old_pile


@pytest.mark.slow
@pytest.mark.parametrize("asleep", [False, True], ids=["killed", "asleep"])
def test_one_who_was_away_for_too_long_learns_on_coming_back_that_they_are_out(party, asleep):
    party.grace_seconds = 10
    party.seat(3)
    late = party[2]
    seat = late.seat
    late.process.send_signal(signal.SIGSTOP) if asleep else late.kill()
    party[0].expect("leave", seat=seat, why="silent")
    party.play(2, party[:2])
    late.process.send_signal(signal.SIGCONT) if asleep else late.resume()
    late.expect("leave", seat=seat, why="silent")
    assert late.exit_status() == 3 and not late.resumable
    party.finish(party[:2])


@pytest.mark.slow
def test_a_paused_match_is_given_up_and_can_still_be_resumed(party):
    party.seat(2)
    party.play(2)
    for node in party:
        node.kill()
    party[0].resume("--grace", 1, "--abandon-after", 2).expect("waiting", seats=[1], paused=True)
    assert party[0].exit_status() == 3
    assert party[0].resumable and "--resume" in party[0].log[-1]
    for node in party:
        node.resume()
    assert party.finish().departures == ()


@pytest.mark.slow
def test_a_goodbye_at_a_table_of_two_is_seen_through_by_both(party):
    party.seat(2)
    party[1].send({"move": "leave"})
    report = party.finish(party[:1])
    assert (report.winner, [(d.seat, d.why) for d in report.departures]) == (0, [(1, "goodbye")])
    assert party[1].exit_status() == 0 and party[1].told("leave", seat=1) and not party[1].resumable


@pytest.mark.slow
def test_one_who_is_there_but_never_moves_is_voted_out(party):
    party.grace_seconds = 10
    party.seat(3)
    party.play(2)
    *rest, idle = sorted(party, key=lambda node: node.turn is not None)
    rest[0].send({"move": "vote", "target": idle.seat})
    # The other program seconds it, once it has waited the grace time itself.
    assert idle.exit_status() == 3
    assert [(d.seat, d.why) for d in party.finish(rest).departures] == [(idle.seat, "voted")]
