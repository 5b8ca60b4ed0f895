from unittest.mock import patch

import pytest

from p2puno.crypto import handover
from p2puno.crypto.group import IDENTITY, G, card_point, mul
from p2puno.crypto.handover import check_handover, make_handover
from p2puno.crypto.masking import Masked, encode_cards, mask_known, unmask
from p2puno.crypto.relations import prove_relation
from tests.crypto import cheats
from tests.crypto.cases import handover_case, outcome, shares_case, within_case
from tests.crypto.scenes import Table, context, points


def passed(table, hand, giver, receiver):
    data = make_handover(context(giver), table.secrets[giver], hand, table.keys[receiver], table.entropy)
    return check_handover(context(giver), table.keys[giver], hand, table.keys[receiver], data)


@pytest.mark.parametrize("size", [0, 1, 14])
def test_only_the_new_owners_key_opens_the_cards(size):
    table = Table()
    moved = passed(table, passed(table, table.hand(range(size)), 0, 1), 1, 2)
    assert [unmask(card, table.secrets[2]) for card in moved] == points(range(size))
    assert not {unmask(card, x) for card in moved for x in table.secrets[:2]} & set(points(range(size)))
    assert len({card.a for card in moved}) == size


def test_a_changed_card_fails():
    table = Table()
    hand = table.hand([0, 1])
    data = cheats.changed_handover(table, hand)
    assert unmask(Masked(data[:32], data[32:64]), table.secrets[1]) == card_point(99)
    assert outcome(handover_case(table, hand, data)) == "false proof"


def test_cards_under_a_third_key_fail():
    table = Table()
    hand = table.hand([0])
    data = make_handover(context(), table.secrets[0], hand, table.keys[2], table.entropy)
    assert outcome(handover_case(table, hand, data)) == "false proof"


def test_the_a_of_another_card_cannot_be_passed_off():
    table = Table()
    hand = table.hand([0])
    honest = mask_known(card_point(0), table.keys[1])
    for a, expected in (honest.a, "ok"), (table.hand([1], seat=1)[0].a, "false proof"):
        moved = (Masked(a, honest.b),)
        challenger, equations = handover._relation(context(), table.keys[0], hand, table.keys[1], moved)
        data = encode_cards(moved) + prove_relation(
            challenger, equations, [table.secrets[0], 1], table.entropy
        )
        assert outcome(handover_case(table, hand, data)) == expected


def test_a_giver_cannot_leave_a_card_in_the_clear():
    table = Table()
    with patch.object(handover, "random_scalar", lambda entropy: 0):
        assert outcome(handover_case(table, table.hand([0]))) == "bad point"


@pytest.mark.parametrize("r", [1, -1, 2])
def test_a_givers_choice_of_r_cannot_make_the_receiver_fail(r):
    table = Table()
    with patch.object(handover, "random_scalar", lambda entropy: r):
        hand = passed(table, table.hand([3, 4], seat=1), 1, 0)
    assert [card.a for card in hand] == [mul(r, G)] * 2
    assert outcome(shares_case(table, hand)) == "ok"
    assert outcome(handover_case(table, hand)) == "ok"
    assert outcome(within_case(table, hand, points([4, 3]))) == "ok"
    assert outcome(within_case(table, hand[:1], points([3]))) == "ok"


def test_a_card_whose_a_is_the_identity_can_be_handed_over():
    table = Table()
    (moved,) = passed(table, (Masked(IDENTITY, card_point(3)),), 0, 1)
    assert unmask(moved, table.secrets[1]) == card_point(3)
