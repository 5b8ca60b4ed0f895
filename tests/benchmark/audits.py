"""An audit beside the libsodium calls that it needs."""

import time
from contextlib import ExitStack
from unittest.mock import patch

from nacl import bindings

from p2puno import audit_file
from p2puno.ledger import signing
from tests.benchmark.nodes import first, table
from tests.benchmark.unit import Figure, with_unit

RUNS = 5
GROUP_CALLS = (
    "crypto_core_ed25519_add",
    "crypto_core_ed25519_sub",
    "crypto_core_ed25519_is_valid_point",
    "crypto_scalarmult_ed25519_noclamp",
    "crypto_scalarmult_ed25519_base_noclamp",
)


def sodium_calls(work):
    """Each call that `work` makes to libsodium, with its arguments."""
    calls = []

    def recording(function):
        def call(*arguments):
            result = function(*arguments)
            calls.append((function, arguments))
            return result

        return call

    with ExitStack() as stack:
        for module, name in (*((bindings, name) for name in GROUP_CALLS), (signing, "crypto_sign_open")):
            stack.enter_context(patch.object(module, name, recording(getattr(module, name))))
        work()
    return calls


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def figures():
    with table(4) as nodes:
        path, *_ = (first(node.events(), "done")["transcript"] for node in nodes)

        def audit():
            if audit_file(path).verdict != "valid":
                raise RuntimeError("an honest match is not valid")

        def alone():
            for function, arguments in calls:
                function(*arguments)

        audit()  # fills the caches
        calls = sodium_calls(audit)
        runs = [with_unit(lambda: (cpu_seconds(audit), cpu_seconds(alone))) for _ in range(RUNS)]
    ratios = [whole / sodium for (whole, sodium), _ in runs]
    yield Figure("Audit of a 4-player match, over its libsodium calls", ratios, "times", 1.4)
    yield Figure("  CPU", [whole / unit for (whole, _), unit in runs], "M")
    yield Figure("  libsodium calls", [len(calls)])
