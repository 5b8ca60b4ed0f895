"""Valid steps and sound evidence, as anyone checks them."""

import pytest
from msgspec.structs import replace

from p2puno.ledger.chain import RECENT_STEPS, Broken, Faults
from p2puno.ledger.records import Closing, Departure, FalseNote, Ordinary, TwoNotes, TwoSeals
from tests.ledger.scenes import Table, ordinary, regroup

TABLE = Table(5)
START = TABLE.start
NEXT = START.after(ordinary(START))
OVER = START.after(ordinary(START, {0: b"end"}))
LIE = FalseNote(TABLE.note(4, START, b"false"))


def headed(step, **fields):
    return replace(step, header=replace(step.header, **fields))


def test_a_match_from_opening_to_closing():
    chain = START.follow(TABLE.sealed(ordinary(START, {0: b"hi", 3: b"ho"})))
    chain = chain.follow(TABLE.sealed(regroup(chain, 7, 0, TABLE.goodbye(4, chain))))
    assert (chain.rank, chain.members, chain.departed) == ((7, 2), (1, 2, 3), {0: "silent", 4: "goodbye"})
    chain = chain.follow(TABLE.sealed(ordinary(chain, {1: b"end"})))
    assert not chain.closed
    chain = chain.follow(TABLE.sealed(Closing(chain.next_header)))
    assert (chain.rank, chain.closed) == ((7, 4), True)


INVALID = {
    "a height skipped": (START, headed(ordinary(START), height=2)),
    "a new epoch without a regroup": (START, headed(ordinary(START), epoch=1)),
    "a member dropped without a regroup": (START, headed(ordinary(START), members=(0, 1, 2, 3))),
    "no note": (START, Ordinary(START.next_header, ())),
    "an empty note listed": (START, ordinary(START, {0: b"hi", 1: b""})),
    "notes out of order": (START, ordinary(START, {1: b"hi", 0: b"ho"})),
    "two notes of one seat": (START, Ordinary(START.next_header, ((0, b"hi"), (0, b"ho")))),
    "a note of no member": (START, ordinary(START, {5: b"hi"})),
    "play after the end": (OVER, ordinary(OVER)),
    "closing before the end": (START, Closing(START.next_header)),
    "a regroup in the same epoch": (START, regroup(START, 0)),
    "a regroup at another height": (START, headed(regroup(START, 1), height=2)),
    "a proposer who is left out": (START, regroup(START, 6, 1)),
    "two of five": (START, regroup(START, 1, 2, 3, 4)),
    "two of the four who count": (START, regroup(START, 1, 2, 3, TABLE.goodbye(4, START))),
    "departures out of order": (START, regroup(START, 1, 4, 3)),
    "a departure twice": (START, regroup(START, 1, 4, 4)),
    "a departure of no member": (START, regroup(START, 1, 5)),
    "a member gone without a departure": (START, headed(regroup(START, 1), members=(0, 1, 2, 3))),
    "a member who departs and stays": (START, headed(regroup(START, 1, 4), members=START.members)),
    "a goodbye without grounds": (START, regroup(START, 1, Departure(4, "goodbye", None))),
    "cheating without grounds": (START, regroup(START, 1, Departure(4, "cheated", None))),
    "another's goodbye": (START, regroup(START, 1, replace(TABLE.goodbye(3, START), seat=4))),
    "a goodbye called cheating": (START, regroup(START, 1, replace(TABLE.goodbye(4, START), why="cheated"))),
    "evidence against another": (START, regroup(START, 1, Departure(3, "cheated", LIE))),
    "evidence called silence": (START, regroup(START, 1, Departure(4, "silent", LIE))),
}


@pytest.mark.parametrize("name", INVALID)
def test_an_invalid_step_is_the_fault_of_all_who_sealed_it(name):
    chain, step = INVALID[name]
    with pytest.raises(Faults) as faults:
        chain.follow(TABLE.sealed(step))
    assert faults.value.reasons == dict.fromkeys(step.header.members, "step")


def test_a_false_note_is_its_authors_fault_alone_and_so_is_a_missing_one():
    asked = START.after(ordinary(START, {0: b"ask 2"}))
    with pytest.raises(Faults) as faults:
        asked.after(ordinary(asked, {0: b"hi", 3: b"false"}))
    assert faults.value.reasons == {2: "withheld", 3: "word"}


def test_without_every_seal_a_false_step_is_nobodys_fault():
    forged = replace(TABLE.sealed(ordinary(START)), step=ordinary(START, {0: b"false"}))
    with pytest.raises(Broken, match="seal"):
        START.follow(forged)


def test_a_step_fits_only_on_its_parent():
    with pytest.raises(Broken, match="order"):
        NEXT.follow(TABLE.sealed(ordinary(START)))


def test_only_a_regroup_can_follow_the_closing_step():
    closed = OVER.after(Closing(OVER.next_header))
    assert closed.after(regroup(closed, 1)).closed
    with pytest.raises(Broken, match="order"):
        closed.after(Closing(closed.next_header))


def test_those_with_a_goodbye_or_evidence_are_not_counted():
    gone = [*(TABLE.goodbye(seat, START) for seat in (0, 2, 3)), Departure(4, "cheated", LIE)]
    assert START.after(regroup(START, 1, *gone)).members == (1,)


def test_a_goodbye_counts_only_while_its_tip_can_be_its_signers():
    goodbye = TABLE.goodbye(4, START)
    assert START.justifies(goodbye)
    assert NEXT.justifies(goodbye)  # It may have sealed that step, and left before it was final.
    assert NEXT.after(regroup(NEXT, 1)).justifies(goodbye)
    assert not NEXT.after(ordinary(NEXT)).justifies(goodbye)


def test_a_goodbye_cannot_be_replayed_on_another_branch_or_table_or_be_moved():
    other = Table(5, rules=(("another", True),))
    moved = replace(TABLE.goodbye(4, OVER).grounds, tip=NEXT.tip)
    assert not NEXT.justifies(TABLE.goodbye(4, OVER))
    assert not NEXT.justifies(other.goodbye(4, NEXT))
    assert not NEXT.justifies(Departure(4, "goodbye", moved))


def test_endless_regroups_do_not_grow_the_chains_state():
    chain = START
    for epoch in range(1, 100):
        chain = chain.after(regroup(chain, epoch))
    assert len(chain.recent) == RECENT_STEPS


HI, HO = TABLE.note(4, START, b"hi"), TABLE.note(4, START, b"ho")
SEAL = TABLE.seal(4, ordinary(START))
ASKED = START.after(ordinary(START, {0: b"ask 4"}))


def note_under(**fields):
    return TABLE.signers[4].note(replace(HI.header, **fields), b"hi")


@pytest.mark.parametrize(
    ("chain", "evidence", "reason"),
    [
        (START, LIE, "word"),
        (ASKED, FalseNote(TABLE.note(4, ASKED, b"")), "withheld"),
        (START, TwoNotes(HI, HO), "two-notes"),
        (START, TwoNotes(HI, note_under(parent=bytes(32))), "two-notes"),
        (NEXT.after(regroup(NEXT, 1, 4)), TwoNotes(HO, HI), "two-notes"),
        (START, TwoSeals(SEAL, TABLE.seal(4, ordinary(START, {0: b"ho"}))), "two-seals"),
        (START, TwoSeals(TABLE.seal(4, regroup(START, 1)), TABLE.seal(4, regroup(START, 1, 2))), "two-seals"),
    ],
    ids=["false", "withheld", "two notes", "two parents", "long ago", "two seals", "two regroups"],
)
def test_sound_evidence_says_what_it_shows(chain, evidence, reason):
    assert chain.fault_shown(evidence) == reason


FRAMES = {
    "a true note": (START, FalseNote(HI)),
    "a note that was changed": (START, FalseNote(replace(HI, payload=b"false"))),
    "a note judged on another parent": (ASKED, FalseNote(TABLE.note(4, NEXT, b""))),
    "a note judged a step later": (ASKED, FalseNote(TABLE.note(4, START, b""))),
    "one note twice": (START, TwoNotes(HI, HI)),
    "two seats' notes": (START, TwoNotes(HI, TABLE.note(3, START, b"ho"))),
    "notes of two heights": (START, TwoNotes(HO, note_under(height=2))),
    "notes of two epochs": (START, TwoNotes(HO, note_under(epoch=1))),
    "a forged second note": (START, TwoNotes(HI, replace(HI, payload=b"ho"))),
    "a forged first note": (START, TwoNotes(replace(HI, payload=b"ho"), HI)),
    "one seal twice": (START, TwoSeals(SEAL, SEAL)),
    "a forged seal": (START, TwoSeals(SEAL, replace(SEAL, step=bytes(32)))),
    "a seal on the regroup that drops a step": (START, TwoSeals(SEAL, TABLE.seal(4, regroup(START, 1)))),
}


@pytest.mark.parametrize("name", FRAMES)
def test_what_an_honest_member_signs_is_no_evidence(name):
    chain, evidence = FRAMES[name]
    assert chain.fault_shown(evidence) is None
    assert not chain.justifies(Departure(4, "cheated", evidence))
