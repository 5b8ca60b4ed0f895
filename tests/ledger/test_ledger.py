"""Real ledgers together: catching up, evidence, goodbyes, restarts and closing."""

import pytest

from p2puno.ledger.inbox import MAX_EARLY_MESSAGES, MAX_WAITING_MESSAGES, Inbox
from p2puno.ledger.messages import Status
from p2puno.ledger.records import (
    Closing,
    Departure,
    FalseNote,
    Malformed,
    Note,
    Seal,
    Sealed,
    TwoNotes,
    TwoSeals,
    accused,
    encode,
)
from p2puno.ledger.regrouping import MAX_EPOCH_JUMP
from tests.ledger.scenes import GRACE_SECONDS, Circle, ordinary, regroup


def evidence(circle, seat):
    return [(type(r), accused(r)) for r in circle.records[seat] if not isinstance(r, Sealed)]


def test_words_said_at_once_share_a_step_in_seat_order():
    circle = Circle(3)
    circle.words = {2: b"ho", 0: b"hi"}
    circle.settle()
    step = circle.sealed(ordinary(circle.start, {0: b"hi", 2: b"ho"}))
    assert circle.records == {0: [step], 1: [step], 2: [step]}


def test_what_is_lost_is_sent_again():
    circle = Circle(3)
    circle.split()
    circle.say(0, b"hi")
    circle.heal()
    circle.wait(2)
    assert [ledger.chain.rank for ledger in circle.ledgers.values()] == [(0, 1)] * 3


def test_a_note_and_a_seal_kept_from_one_member_reach_it_through_another():
    circle = Circle(3)
    circle.passes = lambda sender, receiver, message: (sender, receiver) != (2, 0) or type(message) is Status
    circle.say(2, b"hi")
    circle.wait(3)
    assert circle[0].chain.rank == (0, 1)


def test_a_busy_table_sends_nothing_twice():
    circle = Circle(3)
    circle.wait(0.5)
    for _ in range(12):
        circle.say(0, b"hi")
        circle.wait(0.25)
    sent = [(receiver, message) for _, receiver, message in circle.sent if not isinstance(message, Status)]
    assert len(sent) == len(set(sent)) == 12 * 2 * 3 * 2


def expect_cheat(circle, kind):
    for seat in (0, 1):
        circle.tell(seat, 2, circle.status())
    circle.wait(3)
    for seat in (0, 1):
        assert evidence(circle, seat) == [(kind, 2)]
        assert circle.departures(seat) == [(2, "cheated")]


def test_a_false_note_shown_to_one_member_is_evidence_for_all():
    circle = Circle(3, live=[0, 1])
    circle.tell(0, 2, circle.note(2, circle.start, b"false"))
    circle.say(1, b"hi")
    expect_cheat(circle, FalseNote)
    assert not circle.sent_by(0, Seal)


@pytest.mark.parametrize("other", [b"ho", b""])
def test_different_notes_for_different_members_are_found_out(other):
    circle = Circle(3, live=[0, 1])
    circle.tell(0, 2, circle.note(2, circle.start, b"hi"))
    circle.tell(1, 2, circle.note(2, circle.start, other))
    expect_cheat(circle, TwoNotes)


def test_different_seals_for_different_members_are_found_out():
    circle = Circle(3, live=[0, 1])
    for seat, word in enumerate([b"ho", b"hu"]):
        circle.tell(seat, 2, circle.seal(2, ordinary(circle.start, {2: word})))
    for seat in (0, 1):
        circle.tell(seat, 2, circle.note(2, circle.start, b"hi"))
    expect_cheat(circle, TwoSeals)


def test_evidence_outlasts_a_restart_of_all_who_hold_it():
    circle = Circle(3, live=[0, 1])
    circle.tell(0, 2, circle.note(2, circle.start, b"hi"), circle.note(2, circle.start, b"ho"))
    assert circle.departures(0) == []
    circle.restart(0, 1)
    expect_cheat(circle, TwoNotes)


def test_false_evidence_and_rubbish_change_nothing():
    circle = Circle(3)
    circle.say(1, b"hi")
    (note,) = circle.sent_by(1, Note)
    circle[0].receive(2, b"\xc1", circle.now)
    circle.tell(0, 2, TwoNotes(note, note))
    circle.tell(0, 1, FalseNote(circle.note(2, circle[0].chain, b"hi")))
    circle.wait(2)
    circle.say(1, b"ho")
    assert (circle[0].chain.rank, evidence(circle, 0)) == ((0, 2), [])


def test_a_goodbye_needs_no_grace_time_and_no_majority_of_the_old_table():
    circle = Circle(2)
    circle[1].leave()
    circle.wait(2)
    assert circle.departures(0) == circle.departures(1) == [(1, "goodbye")]
    assert (circle[1].ending, circle[1].acknowledged) == ("left", True)


def test_the_leaver_is_sent_the_regroup_without_asking():
    """The last member may have closed the match and gone before the leaver's next status."""
    circle = Circle(2)
    circle.say(0, b"hi")
    circle[1].leave()
    circle.passes = lambda sender, _, message: sender == 0 or not isinstance(message, Status)
    circle.wait(1)
    assert circle.departures(1) == [(1, "goodbye")]


def test_a_goodbye_from_long_ago_is_ignored():
    circle = Circle(3)
    circle.say(0, b"hi")
    circle.say(0, b"ho")
    circle.tell(0, 1, circle.goodbye(2, circle.start).grounds)
    circle.wait(3)
    assert circle[0].chain.rank == (0, 2)


def test_goodbyes_outlast_a_restart_of_all_who_heard_them():
    """Two of four leave while a third is away, and the fourth stops for the night."""
    circle = Circle(4, live=[0, 2, 3])
    circle[2].leave()
    circle[3].leave()
    circle.wait(5)
    assert circle[0].holdup.paused
    circle.kill(2, 3)
    circle.restart(0, 1)
    circle.wait(5)
    assert circle.departures(0) == circle.departures(1) == [(2, "goodbye"), (3, "goodbye")]


@pytest.mark.parametrize("name", ["promise", "goodbyes"])
def test_a_ledger_does_not_start_from_a_damaged_value(name):
    circle = Circle(2)
    circle.kept[0][name] = b"\x00"
    with pytest.raises(Malformed):
        circle.restart(0)


def test_a_whole_table_comes_back_to_the_highest_step_that_anyone_holds():
    circle = Circle(3)
    circle.passes = lambda sender, receiver, message: receiver == 1 or not isinstance(message, Seal)
    circle.say(0, b"hi")
    assert [len(circle.records[seat]) for seat in range(3)] == [0, 1, 0]
    circle.restart(0, 1, 2)
    circle.heal()
    circle.wait(GRACE_SECONDS)
    assert circle.records[0] == circle.records[1] == circle.records[2]
    assert circle.records[0][0].step == ordinary(circle.start)
    circle.say(2, b"end")
    assert circle[0].ending == "finished"


def test_a_member_on_a_branch_that_was_dropped_learns_that_it_is_out():
    circle = Circle(5, live=[0, 3])
    circle.split()
    step = ordinary(circle.start)
    out = regroup(circle.start.after(step), 6, 3, 4)
    circle.tell(3, 1, circle.sealed(regroup(circle.start, 1, 2)))
    circle.tell(0, 1, circle.sealed(step), circle.sealed(out))
    circle.heal()
    circle.wait(2)
    assert (circle[3].ending, circle[3].chain.rank) == ("put_out", (1, 1))


def test_so_does_one_whom_a_liar_has_led_into_a_later_regroup():
    circle = Circle(3, live=[0, 2])
    circle.split()
    out = regroup(circle.start, 2, 0)
    circle[0].patience.votes.add(2)
    circle.tell(0, 1, circle.status(votes=(2,)))
    circle.wait(1)
    assert circle.has_sealed(0, regroup(circle.start, 3, Departure(2, "voted", None)))
    circle.tell(2, 1, circle.sealed(out))
    circle.heal()
    circle.wait(2)
    assert circle[0].ending is None
    circle.tell(2, 1, circle.sealed(ordinary(circle.start.after(out), {1: b"hi"})))
    circle.wait(2)
    assert circle[0].ending == "put_out"


@pytest.mark.parametrize("whole", [False, True])
def test_a_regroup_reaches_a_member_at_once_though_a_liar_withholds_its_seal(whole):
    circle = Circle(3, live=[0, 1])
    step = regroup(circle.start, 1)
    circle.tell(0, 2, circle.proposal(step))
    assert circle.has_sealed(0, step) and not circle.records[0]
    circle.tell(1, 2, circle.sealed(step) if whole else circle.proposal(step, 1, 2))
    assert circle.records[0] == circle.records[1] == [circle.sealed(step)]


def test_a_peer_that_has_sealed_knows_when_a_message_calls_for_a_costly_check():
    circle = Circle(3, live=[0])
    circle.tell(0, 1, circle.proposal(regroup(circle.start, 1)))
    circle[0].receive(1, encode(circle.status()), circle.now)
    assert circle[0].awaits_seals
    circle[0].receive(2, encode(FalseNote(circle.note(1, circle.start, b"false"))), circle.now)
    assert not circle[0].awaits_seals


def test_those_who_have_finished_climb_to_a_member_whom_a_liar_has_led_far_ahead():
    circle = Circle(3, live=[0, 1])
    circle.split()
    end = ordinary(circle.start, {0: b"end"})
    over = circle.start.after(end)
    circle.tell(0, 2, circle.sealed(end), circle.sealed(Closing(over.next_header)))
    circle.tell(1, 2, circle.sealed(end))
    for epoch in (MAX_EPOCH_JUMP - 2, 2 * MAX_EPOCH_JUMP - 3):
        circle.tell(1, 2, circle.proposal(regroup(over, epoch)))
        assert circle.has_sealed(1, regroup(over, epoch))
        circle.wait(1)
    circle.heal()
    circle.wait(2 * GRACE_SECONDS)
    assert circle[1].ending == "finished" and circle.records[0] == circle.records[1]


def test_a_peer_stays_until_the_others_have_the_closing_step():
    circle = Circle(3)
    circle.passes = lambda sender, receiver, message: (
        receiver != 2 or not (isinstance(message, Seal | Sealed) and circle[2].chain.referee.over)
    )
    circle.say(0, b"end")
    circle.wait(2)
    assert (circle[0].ending, circle[0].acknowledged, circle[2].ending) == ("finished", False, None)
    circle.heal()
    circle.wait(2)
    assert all(ledger.ending == "finished" and ledger.acknowledged for ledger in circle.ledgers.values())


def test_a_member_who_regrouped_before_it_had_the_closing_step_ends_with_the_same_transcript():
    circle = Circle(3)
    circle.passes = lambda sender, receiver, message: (
        receiver != 2 or not (isinstance(message, Seal | Sealed) and circle[2].chain.referee.over)
    )
    circle.say(0, b"end")
    circle.restart(2)
    circle.wait(3)
    assert circle[2].status().epoch > 0
    circle.heal()
    circle.wait(2 * GRACE_SECONDS)
    assert circle[2].ending == "finished"
    assert circle.records[2] == circle.records[0]


def test_a_flood_crowds_out_only_its_senders_messages():
    circle, inbox = Circle(2), Inbox()
    note = circle.note(1, circle.start, b"hi")
    for _ in range(1000):
        inbox.put(1, circle.status())
        inbox.put_by(1, note)
    inbox.put(0, note)
    inbox.bring_back()
    senders = [sender for sender, _ in iter(inbox.take, None)]
    assert senders == [1] * (MAX_EARLY_MESSAGES + MAX_WAITING_MESSAGES) + [0]
