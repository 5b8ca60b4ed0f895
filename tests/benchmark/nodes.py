"""A table of real `p2puno node` processes on loopback, each under the probe."""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path


class Node:
    def __init__(self, home, flags):
        command = [sys.executable, "-m", "tests.benchmark.probe", "node", "--json", "--bind=127.0.0.1"]
        self._log = home.with_suffix(".log")
        self._events = home.with_suffix(".events")
        self._played = "--stdio" in flags
        # A node that nobody plays writes to a file, so that it never waits for its reader.
        with self._log.open("wb") as log, self._events.open("wb") as events:
            self.process = subprocess.Popen(
                [*command, f"--home={home}", *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE if self._played else events,
                stderr=log,
            )

    def next(self, *kinds):
        """The next event of one of these kinds, from a node that is played through standard input."""
        for line in self.process.stdout:
            if (event := json.loads(line))["event"] in kinds:
                return event
        raise RuntimeError(f"a node stopped: {self._log.read_text()}")

    def write(self, move):
        self.process.stdin.write(json.dumps(move).encode() + b"\n")
        self.process.stdin.flush()

    def listening(self):
        if self._played:
            return self.next("listening")
        while not self._events.read_bytes().endswith(b"\n"):
            try:
                self.process.wait(0.05)
            except subprocess.TimeoutExpired:
                continue
            raise RuntimeError(f"a node stopped: {self._log.read_text()}")
        return json.loads(self._events.read_text().splitlines()[0])

    def events(self):
        """All of a bot's events, once its match has ended."""
        if self.process.wait():
            raise RuntimeError(f"a node failed: {self._log.read_text()}")
        return [json.loads(line) for line in self._events.read_text().splitlines()]


@contextmanager
def table(players, player="--bot=casual", **rules):
    """The homes are under the current folder: a temporary one may be in memory, where a sync is free."""
    with ExitStack() as stack:
        homes = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".benchmark-", dir=".")))

        def start(index, *flags):
            node = Node(homes / str(index), [player, *flags])
            stack.enter_context(node.process)
            stack.callback(node.process.kill)
            return node

        opener = start(0, "--host", f"--players={players}", *(f"--set={k}={v}" for k, v in rules.items()))
        door = opener.listening()
        role = f"--join={door['code']}", f"--at={door['address']}"
        yield [opener, *(start(index, *role) for index in range(1, players))]


def first(events, kind):
    return next(event for event in events if event["event"] == kind)
