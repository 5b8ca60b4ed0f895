from p2puno.crypto.blinding import check_blinding, combine, make_blinding
from p2puno.crypto.group import IDENTITY, G, mul
from p2puno.crypto.masking import Masked, points_of, unmask
from tests.crypto import cheats
from tests.crypto.cases import blinding_case, case, outcome, shares_case
from tests.crypto.scenes import Table, context, points


def blinded_by(z, cards, table):
    bases = points_of(cards)
    return cheats.claim_multiples(b"blinding", z, bases, [mul(z, base) for base in bases], table.entropy)


def test_tags_match_held_cards_and_name_none():
    table = Table()
    cards = table.pile(range(6)) + table.hand([4], seat=0) + table.hand([1], seat=2)
    notes = [make_blinding(context(seat), cards, table.entropy) for seat in range(3)]
    blinded = combine([check_blinding(context(seat), cards, data) for seat, data in enumerate(notes)])
    tags = [unmask(card, sum(table.secrets)) for card in blinded[:6]]
    assert tags.index(unmask(blinded[6], table.secrets[0])) == 4
    assert tags.index(unmask(blinded[7], table.secrets[2])) == 1
    assert len(set(tags) - set(points(range(6)))) == 6


def test_one_number_must_serve_every_point():
    table = Table()
    cards = table.pile([0, 1])
    bases = points_of(cards)
    for odd in range(4):
        images = [mul(6 if index == odd else 5, base) for index, base in enumerate(bases)]
        data = cheats.claim_multiples(b"blinding", 5, bases, images, table.entropy)
        assert outcome(case("blinding", data, cards=cards)) == "false proof"


def test_blinding_by_zero_is_refused():
    table = Table()
    cards = table.pile([0])
    assert outcome(case("blinding", blinded_by(0, cards, table), cards=cards)) == "bad point"


def test_blindings_that_cancel_give_the_identity_and_shares_of_it_still_hold():
    table = Table()
    cards = table.pile([0, 1])
    blinded = combine([check_blinding(context(), cards, blinded_by(z, cards, table)) for z in (5, -5)])
    assert blinded == (Masked(IDENTITY, IDENTITY),) * 2
    assert outcome(shares_case(table, blinded)) == "ok"


def test_a_card_with_the_identity_in_it_can_be_blinded():
    assert outcome(blinding_case(Table(), (Masked(G, IDENTITY), Masked(IDENTITY, G)))) == "ok"
