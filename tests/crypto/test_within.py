from itertools import combinations, permutations
from unittest.mock import patch

import pytest

from p2puno.crypto.group import G, card_point
from p2puno.crypto.masking import mask_known, points_of
from p2puno.crypto.within import prove_within
from tests.crypto import cheats
from tests.crypto.cases import elements, outcome, within_case
from tests.crypto.scenes import Table, context, points
from tests.crypto.stand_in import stand_in_group

SUBSETS = [subset for size in range(4) for subset in combinations(range(3), size)]


@pytest.mark.parametrize("allowed", SUBSETS, ids=str)
def test_exactly_the_hands_within_can_be_proved(allowed):
    table = Table()
    for held in SUBSETS:
        hand = table.hand(reversed(held))
        if set(held) <= set(allowed):
            assert outcome(within_case(table, hand, points(allowed))) == "ok"
            continue
        with pytest.raises(ValueError, match="not within"):
            prove_within(context(), table.secrets[0], hand, points(allowed), table.entropy)
        if len(held) > len(allowed):
            assert outcome(within_case(table, hand, points(allowed), bytes(64))) == "false proof"
            continue
        for order in permutations(range(len(allowed))):
            data = cheats.guilty_within(table, hand, points(allowed), order)
            assert outcome(within_case(table, hand, points(allowed), data)) == "false proof"


def test_a_guilty_player_cannot_smuggle_the_hand_into_the_shuffle():
    table = Table()
    hand, allowed = table.hand([0, 9]), points(range(3))
    case = within_case(table, hand, allowed, cheats.smuggled_within(table, hand, allowed))
    assert outcome(case) == "false proof"
    with patch("p2puno.crypto.bayer_groth.all_hold", return_value=True):
        assert outcome(case) == "ok"  # so it is the shuffle's equations that stop this cheat


def test_a_proof_for_part_of_the_hand_is_not_one_for_all_of_it():
    table = Table()
    hand, allowed = table.hand([0, 9]), points(range(3))
    assert (
        outcome(within_case(table, hand, allowed, within_case(table, hand[:1], allowed).data))
        == "false proof"
    )


def test_a_difference_whose_a_is_the_identity_proves_only_the_same_card():
    table = Table()
    hand = (mask_known(card_point(0), table.keys[0]),)
    assert outcome(within_case(table, hand, points([0]))) == "ok"
    data = cheats.guilty_within(table, hand, points([1]), [0])
    assert outcome(within_case(table, hand, points([1]), data)) == "false proof"


def test_an_empty_hand_takes_an_empty_proof():
    table = Table()
    assert within_case(table, (), points([0, 1])).data == b""
    assert outcome(within_case(table, (), points([0, 1]), bytes(32))) == "wrong length"


def test_a_proof_repeats_no_point_of_the_hand_the_set_or_another_proof():
    table = Table()
    hand, allowed = table.hand([1, 2]), points(range(4))
    first, second = (elements(within_case(table, hand, allowed).data) for _ in range(2))
    known = {G, *allowed, *points_of(hand), *(mask_known(point, table.keys[0]).b for point in allowed)}
    assert len({*first, *second} - known) == 2 * (len(first) - 1)  # p′₁ = d′₁


def test_the_largest_proof_fits_a_payload():
    with stand_in_group():
        table = Table()
        case = within_case(table, table.hand(range(110)), points(range(110)))
        assert outcome(case) == "ok"
    assert len(case.data) == 18_048
