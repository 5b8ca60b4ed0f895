import pytest

from p2puno.crypto.group import Invalid, total
from p2puno.crypto.keys import check_key, commit_key, reveal_key
from p2puno.crypto.masking import make_shares
from tests.crypto import cheats
from tests.crypto.scenes import Table, context


def test_a_revealed_key_is_the_public_key():
    table = Table()
    assert check_key(context(), reveal_key(context(), table.secrets[0], table.entropy)) == table.keys[0]


def test_a_commitment_binds_the_key_and_the_player():
    commitments = {commit_key(identity, key) for identity in (b"a" * 32, b"b" * 32) for key in Table().keys}
    assert [len(commitment) for commitment in commitments] == [32] * 6


def test_a_key_that_cancels_the_others_cannot_be_proved():
    table = Table()
    data = cheats.cancelling_key(table)
    assert total([data[:32], *table.keys[1:]]) == table.keys[0]
    with pytest.raises(Invalid, match="false proof"):
        check_key(context(), data)


def test_another_kind_of_proof_of_the_same_equation_is_no_proof_of_a_key():
    table = Table()
    with pytest.raises(Invalid, match="false proof"):
        check_key(context(), table.keys[0] + make_shares(context(), table.secrets[0], (), table.entropy))
