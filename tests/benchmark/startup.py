"""How long the command takes to answer."""

import shutil
import subprocess
import sys
import sysconfig
import time

from tests.benchmark.unit import Figure

RUNS = 30


def seconds(*command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def figures():
    p2puno = shutil.which("p2puno", path=sysconfig.get_path("scripts"))
    runs = [
        (seconds(p2puno, "--help"), seconds(sys.executable, "-c", "import click")) for _ in range(RUNS + 1)
    ]
    del runs[0]  # it may have compiled the modules
    yield Figure("p2puno --help, over importing click", [ours / click for ours, click in runs], "times", 2)
    yield Figure("  wall time", [ours * 1e3 for ours, _ in runs], "ms")
