"""The memory of `--forever` nodes on Linux, match after match: `python -m tests.e2e.standing [MATCHES]`."""

import os
import sys
import tempfile
from pathlib import Path

from tests.e2e.harness import Party


def memory_over_matches(matches=20):
    """The resident bytes of a standing host and of its joiner, as each match of one round ends."""
    os.environ["P2PUNO_BIND"] = "127.0.0.1"
    sizes = {"host": [], "joiner": []}
    with tempfile.TemporaryDirectory() as folder, Party(Path(folder)) as party:
        party.hand_size = 7
        party.let_end()
        party.add().start(*party.hosting(2), "--forever")
        party.add().start(*party.joining(), "--forever")
        for played in range(1, matches + 1):
            for node, found in zip(party, sizes.values(), strict=True):
                node.expect("done", played, ending="finished")
                found.append(node.memory_bytes())
    return sizes


if __name__ == "__main__":
    for role, found in memory_over_matches(*map(int, sys.argv[1:])).items():
        print(f"{role}, MB:", *(f"{size / 1e6:.1f}" for size in found))
