import os

import pytest

from tests.e2e.harness import Party
from tests.net.namespaces import open_network


@pytest.fixture
def party(require, tmp_path):
    """P2PUNO_TEST_SEED varies the moves and the faults. The cards always come from the system."""
    require(os.name == "posix", "these tests send POSIX signals")
    with Party(tmp_path, int(os.environ.get("P2PUNO_TEST_SEED", "0"))) as party:
        yield party


@pytest.fixture
def network(require, program):
    program("nft")
    with open_network(require, program) as network:
        yield network
