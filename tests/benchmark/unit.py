"""M, the unit of the benchmark, and how a figure is reported."""

import os
import statistics
import threading
import time
from typing import NamedTuple

from nacl import bindings

from p2puno.crypto.group import encode_scalars
from p2puno.crypto.keys import new_secret, public_key


def unit_seconds(calls=300):
    """The CPU time of M: one variable-base multiplication and one addition through PyNaCl."""
    scalar = encode_scalars([new_secret(os.urandom)])
    point = running = public_key(new_secret(os.urandom))
    start = time.thread_time()
    for _ in range(calls):
        product = bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
        running = bindings.crypto_core_ed25519_add(running, product)
    return (time.thread_time() - start) / calls


def with_unit(work):
    """What `work()` gives, and M as timed just before and after it, since a machine's speed drifts."""
    before = unit_seconds()
    result = work()
    return result, (before + unit_seconds()) / 2


class Meter:
    """Times M ten times a second while other processes work, so under the same load as theirs."""

    def __enter__(self):
        self._samples, self._done = [], threading.Event()
        self._thread = threading.Thread(target=self._sample)
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._done.set()
        self._thread.join()

    def _sample(self):
        while not self._done.wait(0.1):
            unit_seconds(10)  # warms the processor's caches
            self._samples.append((time.monotonic(), unit_seconds(30)))

    def between(self, start, end):
        return statistics.mean(unit for at, unit in self._samples if start - 0.5 <= at <= end + 0.5)


class Figure(NamedTuple):
    name: str
    samples: list
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def median(self):
        return statistics.median(self.samples)

    @property
    def missed(self):
        too_high = self.at_most is not None and self.median > self.at_most
        return too_high or (self.at_least is not None and self.median < self.at_least)

    def __str__(self):
        text = f"{_number(self.median)} {self.unit}".rstrip()
        if len(self.samples) > 1:
            text += f" ({_number(min(self.samples))} to {_number(max(self.samples))})"
        target = ""
        if self.at_most is not None or self.at_least is not None:
            bound = f"<= {self.at_most:,}" if self.at_least is None else f">= {self.at_least:,}"
            target = f"{bound:9} {'MISSED' if self.missed else 'met'}"
        return f"{self.name:58}{text:32}{target}".rstrip()


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"
