"""The real command, as an outside program runs it."""

import json
import os
import subprocess
import sys
import threading

COMMAND = [sys.executable, "-m", "p2puno"]
PATIENCE_SECONDS = 240
TINY = ["--set", "rounds=1", "--set", "hand_size=2"]


class Process(subprocess.Popen):
    def __init__(self, command, home, environment):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        super().__init__(command, env=os.environ | {"P2PUNO_HOME": str(home)} | environment, **pipes)
        self.home = home
        self.events = []
        self.watchdog = threading.Timer(PATIENCE_SECONDS, self.kill)
        self.watchdog.start()

    def next(self, *names):
        for line in self.stdout:
            self.events.append(json.loads(line))
            if self.events[-1]["event"] in names:
                return self.events[-1]
        raise AssertionError(f"no {names}: {self.stderr.read()}")

    def send(self, data):
        self.stdin.write(data if isinstance(data, bytes) else json.dumps(data).encode() + b"\n")
        self.stdin.flush()

    def end(self):
        """(exit status, standard error)"""
        log = self.stderr.read().decode(errors="replace")
        assert "Traceback" not in log and "Exception" not in log, log
        return self.wait(), log


class Processes:
    def __init__(self, folder):
        self._folder = folder
        self._all = []

    def start(self, command, home=None, **environment):
        self._all.append(Process(command, home or self._folder / f"home-{len(self._all)}", environment))
        return self._all[-1]

    def node(self, *flags, **options):
        return self.start([*COMMAND, "node", *map(str, flags)], **options)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._all:
            process.watchdog.cancel()
            with process:
                process.kill()
