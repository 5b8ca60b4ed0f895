"""The five rules. Seat 0 is a real ledger, and the test tempts it as the other seats."""

import pytest
from msgspec.structs import replace

from p2puno.ledger.messages import Proposal
from p2puno.ledger.promise import decode_promise
from p2puno.ledger.records import Departure, FalseNote, Goodbye, Note, Seal, encode, step_hash
from p2puno.ledger.regrouping import MAX_EPOCH_JUMP
from tests.ledger.scenes import Circle, ordinary, regroup


@pytest.fixture
def five():
    return Circle(5, live=[0])


def seals(circle, step):
    """Does seat 0 seal this regroup when its proposer asks?"""
    circle.tell(0, circle.start.proposer(step.header.epoch), circle.proposal(step))
    return circle.has_sealed(0, step)


def send_notes(circle, chain, word=b"hi"):
    """Seat 1 says a word, and the rest nothing. Gives the step that they make."""
    for seat in chain.members[1:]:
        circle.tell(0, seat, circle.note(seat, chain, word if seat == 1 else b""))
    return ordinary(chain, {1: word})


def test_a_step_is_sealed_with_every_note_and_final_with_every_seal(five):
    five.wait(2)
    assert not five.sent_by(0, Note)  # An idle table makes no steps.
    for seat in (1, 2, 3):
        five.tell(0, seat, five.note(seat, five.start, b"hi" if seat == 1 else b""))
    assert five.sent_by(0, Note | Seal) == [five.note(0, five.start, b"")]
    step = send_notes(five, five.start)
    assert five.has_sealed(0, step)
    five.tell(0, 1, *(five.seal(seat, step) for seat in (1, 2, 3)))
    assert five.records[0] == []
    five.tell(0, 1, five.seal(4, step))
    assert five.records[0] == [five.sealed(step)]


def test_rule_1_one_seal_for_a_height(five):
    step = send_notes(five, five.start)
    send_notes(five, five.start, b"ho")
    assert five.sent_by(0, Seal) == [five.seal(0, step)]


def test_rule_1_a_regroup_only_in_a_higher_epoch(five):
    five[0].patience.votes.add(4)
    assert seals(five, regroup(five.start, 6))
    five.wait(1)
    assert not seals(five, regroup(five.start, 2))
    assert seals(five, regroup(five.start, 8))
    five.wait(1)
    assert not seals(five, regroup(five.start, 8, 4))


def test_rule_1_holds_across_a_restart(five):
    assert seals(five, regroup(five.start, 6))
    five.restart(0)
    assert not seals(five, regroup(five.start, 2))
    assert seals(five, regroup(five.start, 8))


def test_rule_2_a_note_for_a_later_step_waits_until_its_parent_is_final(five):
    first = ordinary(five.start)
    second = send_notes(five, five.start.after(first))
    assert not five.sent_by(0, Note | Seal)
    five.tell(0, 1, five.sealed(first))
    assert five.has_sealed(0, second)


def test_rule_2_no_regroup_that_drops_a_final_step(five):
    step = send_notes(five, five.start)
    five.tell(0, 1, five.sealed(step))
    assert not seals(five, regroup(five.start, 1))
    assert seals(five, regroup(five.start.after(step), 2))


def test_rule_2_no_regroup_on_a_step_that_is_not_fully_sealed(five):
    step = send_notes(five, five.start)
    on_it = regroup(five.start.after(step), 1)
    assert not seals(five, on_it)
    five.tell(0, 1, five.sealed(step))
    assert five.has_sealed(0, on_it)


@pytest.mark.parametrize("restarts", [False, True])
def test_rule_3_an_older_step_becomes_final_only_as_an_ancestor(five, restarts):
    old = send_notes(five, five.start)
    assert seals(five, regroup(five.start, 1))
    if restarts:
        five.restart(0)
    five.tell(0, 2, five.sealed(old))
    assert five.records[0] == []
    assert five[0].status().ahead == (step_hash(old),)

    new = regroup(five.start.after(old), 2)
    assert seals(five, new)
    five.tell(0, 2, five.sealed(new))
    assert five.records[0] == [five.sealed(old), five.sealed(new)]


def test_rule_3_so_the_regroup_that_drops_it_can_be_final_instead(five):
    old, new = send_notes(five, five.start), regroup(five.start, 1)
    assert seals(five, new)
    five.tell(0, 2, five.sealed(old), five.sealed(new))
    assert five.records[0] == [five.sealed(new)]


def test_no_regroup_on_a_step_that_the_same_members_have_fully_sealed_more_on(five):
    old = send_notes(five, five.start)
    assert seals(five, regroup(five.start, 1))
    five.tell(0, 2, five.sealed(old))
    assert not seals(five, regroup(five.start, 3))


def test_but_a_smaller_table_that_was_fully_sealed_can_be_dropped(five):
    smaller = regroup(five.start, 1, five.goodbye(4, five.start))
    assert seals(five, smaller) and seals(five, regroup(five.start, 2))
    five.tell(0, 2, five.sealed(smaller))
    assert seals(five, regroup(five.start, 3))


def test_rule_4_a_strict_majority_of_the_parent():
    four = Circle(4, live=[0])
    four[0].patience.votes |= {2, 3}
    assert not seals(four, regroup(four.start, 1, 2, 3))
    assert seals(four, regroup(four.start, 1, 2, four.goodbye(3, four.start)))


@pytest.mark.parametrize("restarts", [False, True])
def test_rule_4_half_of_every_regroup_that_was_sealed(five, restarts):
    five[0].patience.votes |= {3, 4}
    assert seals(five, regroup(five.start, 1, 3, 4))
    if restarts:
        five.restart(0)
    five[0].patience.votes |= {1, 2}
    # Seats 1 and 2 may hold that one as final, and they are a majority of it.
    assert not seals(five, regroup(five.start, 3, 1, 2))
    assert seals(five, regroup(five.start, 4, 2))


def test_rule_5_not_on_one_members_word(five):
    five.tell(0, 1, five.status(overdue=(4,), votes=(4,)))
    assert not seals(five, regroup(five.start, 1, 4))


def test_rule_5_for_ones_own_vote(five):
    five[0].patience.votes.add(4)
    assert not seals(five, regroup(five.start, 1, 3))
    assert seals(five, regroup(five.start, 2, Departure(4, "voted", None)))


def test_rule_5_because_a_strict_majority_would(five):
    step = regroup(five.start, 1, 4)
    for seat in (1, 2, 4):  # A seat's wish against itself doesn't count.
        five.tell(0, seat, five.status(overdue=(4,)))
    assert not seals(five, step)
    five.tell(0, 3, five.status(votes=(4,)))
    assert five.has_sealed(0, step)


def test_rule_5_because_a_strict_majority_has_sealed_it(five):
    step = regroup(five.start, 1, 4)
    two = five.proposal(step, 1, 2)
    five.tell(0, 1, two)
    five.tell(0, 2, replace(two, seals=(*two.seals, (3, bytes(64)))))
    five.tell(0, 4, five.proposal(step, 1, 2, 2, 4))
    assert not five.has_sealed(0, step)
    five.tell(0, 3, five.proposal(step, 1, 2, 3))
    assert five.has_sealed(0, step)


def test_rule_5_for_a_goodbye_or_evidence_that_holds(five):
    framed = Departure(4, "cheated", FalseNote(five.note(4, five.start, b"hi")))
    caught = Departure(4, "cheated", FalseNote(five.note(4, five.start, b"false")))
    assert not seals(five, regroup(five.start, 1, framed))
    assert seals(five, regroup(five.start, 2, five.goodbye(3, five.start), caught))


def test_no_regroup_that_keeps_a_cheat(five):
    five.tell(0, 2, FalseNote(five.note(4, five.start, b"false")))
    assert not seals(five, regroup(five.start, 1))


def test_only_its_own_seat_may_propose_an_epoch(five):
    step = regroup(five.start, 1)
    five.tell(0, 2, five.proposal(step, 2))
    five.tell(0, 3, Proposal(step, ((1, five.seal(3, step).signature),)))
    assert not five.has_sealed(0, step)
    five.tell(0, 4, five.proposal(step, 1))
    assert five.has_sealed(0, step)


def test_a_jump_in_epoch_is_bounded(five):
    assert not seals(five, regroup(five.start, MAX_EPOCH_JUMP + 1))
    assert seals(five, regroup(five.start, MAX_EPOCH_JUMP))


def test_a_seal_on_a_regroup_leaves_in_the_same_output_as_the_promise_to_store(five):
    step = regroup(five.start, 1)
    five[0].receive(1, encode(five.proposal(step)), five.now)
    output = five[0].advance(five.now)
    assert (1, encode(five.proposal(step, 0, 1))) in output.sends
    assert decode_promise(output.keep["promise"]).regroups == ((1, step.header.members),)


def test_after_a_restart_nothing_is_signed_until_a_new_epoch_is_final(five):
    send_notes(five, five.start)
    five.restart(0)
    five.sent.clear()
    send_notes(five, five.start, b"ho")
    assert not five.sent_by(0, Note | Seal)

    step = regroup(five.start, 1)
    assert seals(five, step)
    five.tell(0, 1, five.sealed(step))
    assert five.has_sealed(0, send_notes(five, five.start.after(step), b"ho"))


def test_no_goodbye_while_a_smaller_table_that_was_sealed_may_be_playing(five):
    step = regroup(five.start, 1, five.goodbye(4, five.start))
    assert seals(five, step)
    five[0].leave()
    five.wait(2)
    assert five[0].ending is None
    five.tell(0, 1, five.sealed(step))
    assert five.sent_by(0, Goodbye) == [five.goodbye(0, five.start.after(step)).grounds]


@pytest.mark.parametrize("restarts", [False, True])
def test_nothing_is_signed_after_a_goodbye(five, restarts):
    five[0].leave()
    five.settle()
    if restarts:
        five.restart(0)
    send_notes(five, five.start)
    assert not seals(five, regroup(five.start, 1))
    assert not five.sent_by(0, Note | Seal)
    assert five[0].ending == "left"


def test_only_a_fully_sealed_regroup_says_that_one_is_out(five):
    step = regroup(five.start, 1, 0)
    sealed = five.sealed(step)
    five.tell(0, 1, five.proposal(step, 1, 2, 3), replace(sealed, seals=(*sealed.seals[:3], bytes(64))))
    assert five[0].ending is None
    five.tell(0, 2, sealed)
    assert (five[0].ending, five[0].departure, five.records[0]) == ("put_out", step.departures[0], [sealed])


def test_and_not_while_a_later_table_may_count_on_one(five):
    out = five.sealed(regroup(five.start, 1, 0))
    assert seals(five, regroup(five.start, 2, five.goodbye(4, five.start)))
    five.tell(0, 4, out)
    assert five[0].ending is None
    five.tell(0, 3, out)  # It is final for a member of the later one, which therefore can't be.
    assert five[0].ending == "put_out"


def test_or_until_the_others_have_played_on(five):
    out = regroup(five.start, 1, 0)
    played = five.sealed(ordinary(five.start.after(out), {1: b"hi"}))
    elsewhere = replace(played.step, header=replace(played.step.header, members=(4,)))
    assert seals(five, regroup(five.start, 2, five.goodbye(4, five.start)))
    five.tell(0, 4, five.sealed(out), five.sealed(elsewhere), replace(played, seals=played.seals[::-1]))
    assert five[0].ending is None
    five.wait(2)
    five.tell(0, 4, played)
    assert (five[0].ending, five.records[0]) == ("put_out", [five.sealed(out)])


@pytest.mark.parametrize("written", [0, 1, 2])
def test_a_crash_does_not_part_steps_that_became_final_together(five, written):
    old = send_notes(five, five.start)
    after_old = five.start.after(old)
    new = regroup(after_old, 2)
    assert seals(five, regroup(five.start, 1))
    five.tell(0, 2, five.sealed(old))
    assert seals(five, new)
    five.tell(0, 2, five.sealed(new))
    del five.records[0][written:]
    five.restart(0)
    five.settle()
    assert five.records[0] == [five.sealed(old), five.sealed(new)]
    assert five[0].chain.rank == (2, 2)


def test_nor_does_it_bring_back_a_member_whom_the_last_of_them_put_out(five):
    old = send_notes(five, five.start)
    out = regroup(five.start.after(old), 2, 0)
    assert seals(five, regroup(five.start, 1))
    five.tell(0, 2, five.sealed(old), five.sealed(out))
    five.records[0].pop()
    five.restart(0)
    five.settle()
    assert (five.records[0], five[0].ending) == ([five.sealed(old), five.sealed(out)], "put_out")
