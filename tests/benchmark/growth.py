"""How cost grows with the players, and with the length of a match."""

import json
import os
import subprocess
import sys

from tests.benchmark.nodes import first, table
from tests.benchmark.unit import Figure, Meter, with_unit
from tests.e2e.standing import memory_over_matches

ROUNDS = {2: 10, 4: 10, 10: 3}
USUAL_ROUNDS = 10
"""Four players take about so many to reach 500."""
STANDING_MATCHES = 20
NO_TARGET = 100_000


def audit(path):
    command = [sys.executable, "-m", "tests.benchmark.probe", "audit", "--json", path]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def match(players, rounds):
    """What each node used from the opening step to the end, the transcript's size, and its audit."""
    with table(players, rounds=rounds, target=NO_TARGET) as nodes:
        with Meter() as meter:
            seats = [node.events() for node in nodes]
        ends = [(first(events, "seated"), first(events, "done")) for events in seats]
        unit = meter.between(*(event["at"] for event in ends[0]))
        path = ends[0][1]["transcript"]
        size, (report, audit_unit) = os.path.getsize(path), with_unit(lambda: audit(path))

    def spent(what):
        return [end[what] - start[what] for start, end in ends]

    steps = report["steps"]
    yield Figure(f"{players} players, {rounds} rounds: steps a round", [steps / rounds])
    yield Figure("  a peer's CPU a round", [cpu / unit / rounds for cpu in spent("cpu_seconds")], "M")
    yield Figure("  a peer's CPU a step", [cpu / unit / steps for cpu in spent("cpu_seconds")], "M")
    yield Figure("  a peer sends a round", [sent / 1e3 / rounds for sent in spent("sent_bytes")], "kB")
    yield Figure("  transcript a round", [size / 1e3 / rounds], "kB")
    yield Figure("  a node's peak memory", [end["peak_bytes"] / 1e6 for _, end in ends], "MB")
    yield Figure(
        "  the audit's CPU a step, start-up included", [report["cpu_seconds"] / audit_unit / steps], "M"
    )
    yield Figure("  the audit's peak memory", [report["peak_bytes"] / 1e6], "MB")


def figures():
    for players, rounds in ROUNDS.items():
        yield from match(players, rounds)
    yield from match(4, 10 * USUAL_ROUNDS)
    if sys.platform == "linux":
        for role, sizes in memory_over_matches(STANDING_MATCHES).items():
            for number in (2, STANDING_MATCHES):
                yield Figure(
                    f"A --forever {role}'s memory after match {number}", [sizes[number - 1] / 1e6], "MB"
                )
