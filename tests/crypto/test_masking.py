from itertools import permutations

import pytest

from p2puno.crypto.group import IDENTITY, G, Invalid, card_point, mul, total
from p2puno.crypto.masking import (
    Masked,
    check_shares,
    decode_cards,
    encode_cards,
    make_shares,
    strip,
    unmask,
)
from tests.crypto import cheats
from tests.crypto.cases import elements, outcome, replaced, shares_case
from tests.crypto.scenes import Table, bad_points, context


def published(table, cards, seat):
    data = make_shares(context(seat), table.secrets[seat], cards, table.entropy)
    return check_shares(context(seat), table.keys[seat], cards, data)


def test_layers_come_off_in_any_order_and_all_are_needed():
    table = Table()
    (card,) = table.pile([5])
    shares = [published(table, (card,), seat)[0] for seat in range(3)]
    for first, second, owner in permutations(range(3)):
        held = strip(strip(card, [shares[first]]), [shares[second]])
        assert [unmask(held, x) == card_point(5) for x in table.secrets] == [s == owner for s in range(3)]
    assert strip(card, shares).b == card_point(5)
    assert strip(card, []) == card


@pytest.mark.parametrize("errors", [[0, 0, 1], [1, -1, 0], [2, -1, -1], [*[0] * 19, 1]])
def test_false_shares_fail_even_if_they_cancel(errors):
    table = Table()
    cards = table.pile(range(len(errors)))
    assert outcome(shares_case(table, cards, cheats.false_shares(table, cards, [0] * len(cards)))) == "ok"
    data = cheats.false_shares(table, cards, errors)
    assert (total(elements(data)[:-2]) == total(published(table, cards, 0))) == (sum(errors) == 0)
    assert outcome(shares_case(table, cards, data)) == "false proof"


def test_shares_under_another_key_fail():
    table = Table()
    cards = table.pile([0])
    data = make_shares(context(), table.secrets[1], cards, table.entropy)
    assert outcome(shares_case(table, cards, data)) == "false proof"


def test_the_share_of_the_identity_is_the_identity_and_nothing_else():
    table = Table()
    cards = (Masked(IDENTITY, G), Masked(G, IDENTITY))
    assert published(table, cards, 0) == (IDENTITY, table.keys[0])
    assert outcome(shares_case(table, cards, cheats.false_shares(table, cards, [1, 0]))) == "false proof"


def test_a_card_may_open_to_the_identity():
    card = Masked(G, mul(7, G))
    assert unmask(card, 7) == strip(card, [mul(3, G), mul(4, G)]).b == IDENTITY


@pytest.mark.parametrize("size", [2, 12])
def test_a_list_with_a_bad_point_or_length_is_refused(size):
    cards = Table().pile(range(size))
    data = encode_cards(cards)
    assert decode_cards(data, size) == cards
    for index in 0, 1, -2, -1:
        for point in bad_points(elements(data)[index]).values():
            with pytest.raises(Invalid, match="bad point"):
                decode_cards(replaced(data, index, point), size)
    for wrong in b"", data[:-1], data[:-64], data + data[:64]:
        with pytest.raises(Invalid, match="wrong length"):
            decode_cards(wrong, size)
