"""python -m tests.simulator --seed N [--messages], or --seeds A:B."""

import argparse
import sys
import time
from collections import Counter

from tests.simulator.world import simulate


def seed_range(text):
    first, end = text.split(":")
    return range(int(first), int(end))


def run_range(seeds, show_reached):
    reached, failed = Counter(), 0
    for done, seed in enumerate(seeds, 1):
        try:
            reached += Counter(dict.fromkeys(+simulate(seed), 1))
        except Exception as error:
            failed += 1
            print(f"seed {seed}: {type(error).__name__}: {error}", flush=True)
        if done % 500 == 0 or done == len(seeds):
            print(f"{done} seeds, {failed} failed, {time.process_time():.0f} s of CPU", flush=True)
    if show_reached:
        for what, count in sorted(reached.items()):
            print(f"{count:7}  {what}")
    return failed


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulator", description="Simulate matches.")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--seed", type=int, help="replay one seed, with a trace")
    which.add_argument("--seeds", type=seed_range, metavar="A:B", help="run the seeds from A to B - 1")
    parser.add_argument("--messages", action="store_true", help="trace every message too")
    parser.add_argument("--reached", action="store_true", help="count the seeds that reach each situation")
    arguments = parser.parse_args()
    if arguments.seeds is not None:
        sys.exit(1 if run_range(arguments.seeds, arguments.reached) else 0)
    simulate(arguments.seed, print, arguments.messages)
    print("All promises were kept.")


if __name__ == "__main__":
    main()
