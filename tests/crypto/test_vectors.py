import json

import pytest

from p2puno.crypto.challenges import Challenger, Context
from p2puno.crypto.group import Invalid, decode_point, encode_scalars, hash_to_point
from p2puno.crypto.keys import commit_key
from p2puno.crypto.shuffle import false_shuffles
from tests.crypto.cases import KINDS, Case, as_claim, outcome, verify
from tests.crypto.make_vectors import PATH
from tests.crypto.scenes import seeded

VECTORS = json.loads(PATH.read_bytes())
unhex = bytes.fromhex


def context_of(vector):
    return Context(unhex(vector["table"]), vector["seat"], unhex(vector["step"]))


def case_of(vector):
    statement = {name: unhex(value) for name, value in vector["statement"].items()}
    return Case(vector["kind"], context_of(vector), statement, unhex(vector["data"]))


def test_the_file_has_every_outcome_of_every_proof_and_no_section_that_is_not_run():
    sections = {"hashed_points", "received_points", "challenges", "key_commitments", "proofs"}
    assert VECTORS["version"] == 1
    assert {name for name, rows in VECTORS.items() if rows} == {"version", *sections}
    outcomes = ["ok", "wrong length", "bad point", "bad scalar", "false proof"]
    assert {(v["kind"], v["expect"]) for v in VECTORS["proofs"]} == {(k, o) for k in KINDS for o in outcomes}


@pytest.mark.parametrize("vector", VECTORS["proofs"], ids=lambda v: f"{v['kind']}: {v['name']}")
def test_proof(vector):
    assert outcome(case_of(vector)) == vector["expect"]
    if vector["expect"] == "ok":
        assert verify(case_of(vector)).hex() == vector["result"]


def test_all_shuffles_in_one_batch():
    vectors = [vector for vector in VECTORS["proofs"] if vector["kind"] == "shuffle"]
    failed = false_shuffles([as_claim(case_of(vector)) for vector in vectors], seeded(0))
    assert failed == [index for index, vector in enumerate(vectors) if vector["expect"] != "ok"]


def test_hashed_points():
    for vector in VECTORS["hashed_points"]:
        assert hash_to_point(vector["label"].encode(), vector["index"]).hex() == vector["point"]


@pytest.mark.parametrize("vector", VECTORS["received_points"], ids=lambda v: v["name"])
def test_received_point(vector):
    point = unhex(vector["point"])
    if vector["expect"] == "ok":
        assert decode_point(point) == point
    else:
        with pytest.raises(Invalid, match=vector["expect"]):
            decode_point(point)


def test_challenges():
    for vector in VECTORS["challenges"]:
        challenger = Challenger(b"example", context_of(vector), b"ab", b"")
        assert encode_scalars([challenger.challenge(b"x")]).hex() == vector["x"]
        challenger.absorb(b"c")
        assert encode_scalars([challenger.challenge(b"y")]).hex() == vector["y"]


def test_key_commitments():
    for vector in VECTORS["key_commitments"]:
        assert commit_key(unhex(vector["identity"]), unhex(vector["key"])).hex() == vector["commitment"]
