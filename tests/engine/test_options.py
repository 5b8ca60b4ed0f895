import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2puno.engine.options import (
    check_players,
    rules_from_pairs,
    rules_from_preset,
    rules_from_toml,
    rules_to_pairs,
    with_settings,
)
from p2puno.engine.rules import PRESETS, Rules
from p2puno.errors import Problem
from p2puno.i18n import language

FILE = '# Zasady żółwia\npreset = "official"\nhand_size = 5\nstacking = "same"\njump_in = true\n'
MEANT = Rules(draw2_skips=True, challenge=True, hand_size=5, stacking="same", jump_in=True)


def read(text):
    return rules_from_toml(text.encode(), "house.toml")


def test_the_presets_differ_from_classic_as_documented():
    classic = set(rules_to_pairs(rules_from_preset("classic")))
    assert set(rules_to_pairs(rules_from_preset(" Official"))) - classic == {
        ("draw2_skips", True),
        ("challenge", True),
    }
    assert dict(set(rules_to_pairs(rules_from_preset("PARTY"))) - classic) == {
        "blanks": "wild",
        "draw2_skips": True,
        "turn_seconds": 30,
        "stacking": "any",
        "seven_zero": True,
        "jump_in": True,
    }


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250"]
)
def test_a_file_is_read_however_it_was_saved(encoding, newline):
    assert rules_from_toml(FILE.replace("\n", newline).encode(encoding), "house.toml") == MEANT


@pytest.mark.parametrize(
    "text",
    [
        FILE.upper(),
        FILE.replace("_", "-"),
        FILE.replace("hand_size", "HandSize").replace("jump_in", "Jump in"),
        FILE.replace('"', "").replace("true", "Yes  # at last"),
        FILE.replace('"official"', "“Official”").replace("5", '"5"').replace("true", '"on"'),
        FILE.replace(" ", "\u00a0"),
        FILE.replace("same", "ｓａｍｅ"),
        f"```toml\n{FILE}```",
        "\n".join(reversed(FILE.splitlines())),
    ],
)
def test_a_file_is_read_as_people_type_it(text):
    assert read(text) == MEANT


def test_an_empty_file_is_classic():
    assert read("") == Rules()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("hand_sise = 5", "no rule 'hand_sise'. Did you mean hand_size?"),
        ('preset = "oficial"', "no preset 'oficial'. Did you mean official?"),
        ('stacking = "sam"', "stacking can't be 'sam'. Did you mean same?"),
        ("stacking = true", "It takes: any, off, same."),
        ('preset = ""', "Did you mean classic?"),
        ("teams = ture", "Did you mean true?"),
        ("hand_size = 11", "hand_size can't be '11'. Give a whole number from 1 to 10."),
        ("hand_size = true", "from 1 to 10"),
        ("rounds = -1", "from 0 to"),
        ("target = 1.000", "whole number"),
        ("target = 1,000", "can't be '1,000'"),
        ("target = " + "9" * 5000, "whole number"),
        ("target = " + "[" * 5000, "whole number"),
        ("target =", "can't be ''"),
        ("target = 1\nTarget = 2", "target is set twice"),
        ("target = 1\ntarget = 1", "target is set twice"),
        ("teams = no\nhello", "Line 2 is not a rule: 'hello'"),
        ("[rules]\ntarget = 1", "no rule 'rules'"),
        ('"\\u001b[2J{x}" = 1', r"no rule '\x1b[2J{x}'"),
        ("PK\3\4\0\0", "not a text file"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_bad_file_is_named_with_its_fault(text, said):
    with pytest.raises(Problem) as caught:
        read(text)
    assert str(caught.value).startswith("house.toml: ") and said in str(caught.value)


def test_a_fault_is_told_in_the_readers_language():
    with pytest.raises(Problem) as caught:
        read("taget = 5")
    with language("pl"):
        assert "Nie ma zasady 'taget'" in str(caught.value)


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.binary(max_size=20) | st.text(max_size=12).map(lambda text: f"target = {text}".encode()))
def test_any_bytes_give_valid_rules_or_a_problem(data):
    try:
        rules = rules_from_toml(data, "junk")
    except Problem as problem:
        assert str(problem).isprintable()
    else:
        assert rules_from_pairs(rules_to_pairs(rules)) == rules


def test_settings_win_in_order():
    rules = with_settings(PRESETS["party"], ["Target=100", "jump-in = OFF", "stacking=no", "target=1 000"])
    assert (rules.target, rules.jump_in, rules.stacking, rules.seven_zero) == (1000, False, "off", True)


@pytest.mark.parametrize(
    ("setting", "said"),
    [("teams", "KEY=VALUE"), ("preset=party", "--rules"), ("=1", "no rule"), ("stacking=on", "mean any")],
)
def test_a_bad_setting_is_named(setting, said):
    with pytest.raises(Problem, match=said):
        with_settings(Rules(), [setting])


@pytest.mark.parametrize("rules", PRESETS.values())
def test_pairs_carry_the_rules(rules):
    assert rules_from_pairs(rules_to_pairs(rules)) == rules


def test_a_missing_pair_takes_the_classic_value():
    assert rules_from_pairs([("target", 9)]) == Rules(target=9)


@pytest.mark.parametrize(
    "pairs",
    [
        [("Target", 5)],
        [("preset", "party")],
        [("target", "5")],
        [("target", 5.0)],
        [("target", True)],
        [("target", 0)],
        [("teams", 1)],
        [("stacking", "ANY")],
        [("target", 5), ("target", 5)],
        [("teams", True), ("target", 5)],
    ],
    ids=str,
)
def test_pairs_are_read_strictly(pairs):
    with pytest.raises(Problem):
        rules_from_pairs(pairs)


@pytest.mark.parametrize("count", [2, 3, 5, 9])
def test_teams_take_an_even_number_from_four(count):
    check_players(Rules(), count)
    with pytest.raises(Problem, match="4, 6, 8 or 10"):
        check_players(Rules(teams=True), count)
