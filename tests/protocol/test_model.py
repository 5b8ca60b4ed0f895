"""Runs spin on protocol/model/. Its README explains the bounds and each counterexample."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

MODEL = Path(__file__).parents[2] / "protocol" / "model"
ALWAYS_REACHED = {"regroup", "smaller table", "put out", "late closing", "dropped step"}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture
def search(program, tmp_path):
    """`search("SEATS=3 STEPS=2")` is the verifier's report on the model with those definitions."""
    spin, compiler = program("spin"), program("gcc")

    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def report(definitions, optimise="-O0"):
        shutil.copytree(MODEL, tmp_path, dirs_exist_ok=True)
        run(spin, *(f"-D{name}" for name in definitions.split()), "-a", "agreement.pml")
        run(compiler, optimise, "-w", "-DSAFETY", "-DNOREDUCE", "-DPRINTF", "-o", "pan", "pan.c")
        return run(str(tmp_path / "pan"), "-w22")

    return report


@pytest.mark.parametrize(
    ("bounds", "also_reached"),
    [
        slow("SEATS=3 STEPS=2 RESTARTS=3 UNREDUCED", {"goodbye", "restart"}),
        ("SEATS=3 STEPS=3 RESTARTS=1 CHEATERS=1", {"goodbye", "restart", "cheater out"}),
        slow("SEATS=4 STEPS=3", {"goodbye"}),
        slow("SEATS=4 STEPS=3 CHEATERS=1 GOODBYES=1", {"goodbye", "cheater out"}),
        slow("SEATS=5 STEPS=3 GOODBYES=0", set()),
    ],
)
def test_every_property_holds_in_a_complete_search(search, bounds, also_reached):
    report = search(bounds, optimise="-O1")
    assert re.search(r"errors: 0$", report, re.MULTILINE), report
    assert "Full statespace search" in report
    assert not re.search("not completed|too small|out of memory", report), report
    assert set(re.findall(r"^reached: (.+)$", report, re.MULTILINE)) == ALWAYS_REACHED | also_reached


@pytest.mark.parametrize(
    ("switch", "bounds", "broken"),
    [
        ("NO_RULE_1A", "SEATS=2 STEPS=2", "agreed"),
        slow("NO_RULE_1A", "SEATS=2 STEPS=2", "unframed"),
        slow("NO_RULE_1B", "SEATS=2 STEPS=2", "agreed"),
        slow("NO_RULE_2", "SEATS=2 STEPS=2", "agreed"),
        ("NO_RULE_3", "SEATS=2 STEPS=2", "agreed"),
        ("NO_RULE_4A", "SEATS=2 STEPS=2 GOODBYES=0", "one_table"),
        ("NO_RULE_4B", "SEATS=5 STEPS=3 GOODBYES=0", "one_table"),
        slow("NO_FREES", "SEATS=5 STEPS=3 GOODBYES=2", "one_table"),
        slow("NO_RESTART_RULE", "SEATS=2 STEPS=2 RESTARTS=2", "agreed"),
        slow("EVEN_WITH_A_CHEATERS_SEAL", "SEATS=3 STEPS=2 CHEATERS=1", "one_table"),
        slow("TABLE_AS_RECORDED", "SEATS=3 STEPS=3", "agreed"),
    ],
)
def test_each_rule_and_assumption_is_needed(search, switch, bounds, broken):
    report = search(f"{switch} {bounds} ONLY={broken.upper()}")
    assert f"assertion violated {broken} " in report, report
