"""What must hold for each kind of proof alike."""

import random

import pytest

from p2puno.crypto.group import G, L, add, decode_scalar, encode_scalars
from tests.crypto.cases import KINDS, OK, elements, honest, outcome, replaced
from tests.crypto.scenes import Table, bad_points
from tests.crypto.stand_in import stand_in_group


@pytest.fixture(scope="module", params=KINDS)
def good(request):
    case = honest(request.param, Table())
    assert outcome(case) == OK
    return case


def scalars_of(case):
    return list(enumerate(elements(case.data)))[case.points :]


@pytest.mark.parametrize("moved", [{"table": bytes(32)}, {"seat": 1}, {"step": bytes(32)}])
def test_a_proof_from_elsewhere_is_false(good, moved):
    assert outcome(good._replace(ctx=good.ctx._replace(**moved))) == "false proof"


def test_any_changed_point_makes_it_false(good):
    for index in range(good.points):
        assert outcome(good.with_element(index, add(good.element(index), G))) == "false proof", index


def test_any_changed_scalar_makes_it_false(good):
    for index, scalar in scalars_of(good):
        for changed in decode_scalar(scalar) + 1, 0:
            assert outcome(good.with_element(index, encode_scalars([changed]))) == "false proof", index


def test_any_change_of_the_statement_makes_it_false(good):
    for name, value in good.statement.items():
        for index, point in enumerate(elements(value)):
            statement = good.statement | {name: replaced(value, index, add(point, G))}
            unused = (good.kind, name, index % 2) == ("shares", "cards", 1)  # a share doesn't depend on B
            assert outcome(good._replace(statement=statement)) == (OK if unused else "false proof")


def test_a_bad_point_is_refused_in_every_place(good):
    for index in range(good.points):
        for name, point in bad_points(good.element(index)).items():
            assert outcome(good.with_element(index, point)) == "bad point", (index, name)


def test_a_bad_point_is_refused_when_all_scalars_are_zero(good):
    zeroed = good._replace(data=good.data[: 32 * good.points].ljust(len(good.data), b"\0"))
    assert outcome(zeroed) == "false proof"
    for name, point in bad_points(good.element(0)).items():
        assert outcome(zeroed.with_element(0, point)) == "bad point", name


def test_an_unreduced_scalar_is_refused_in_every_place(good):
    for index, scalar in scalars_of(good):
        for value in decode_scalar(scalar) + L, L, 2**256 - 1:
            assert outcome(good.with_element(index, value.to_bytes(32, "little"))) == "bad scalar", index


def test_every_other_length_is_refused(good):
    for length in {*range(len(good.data) + 65)} - {len(good.data)}:
        assert outcome(good._replace(data=(good.data * 2)[:length])) == "wrong length", length


def test_flipped_bits_and_noise_raise_only_invalid(good):
    rng = random.Random(1)
    for _ in range(60):
        flipped = bytearray(good.data)
        flipped[rng.randrange(len(flipped))] ^= 1 << rng.randrange(8)
        assert outcome(good._replace(data=bytes(flipped))) != OK
        assert outcome(good._replace(data=rng.randbytes(len(flipped)))) != OK


@pytest.mark.parametrize("kind", KINDS)
def test_the_stand_in_group_tells_true_from_false_and_leaves_nothing_behind(kind):
    real = honest(kind, Table())
    with stand_in_group():
        case = honest(kind, Table())
        assert case != real
        assert outcome(case) == OK
        assert outcome(case.with_element(0, add(case.element(0), G))) == "false proof"
    assert honest(kind, Table()) == real
