import random

import pytest
import trio
import trio.testing

from tests.net.lan import open_lan


@pytest.fixture
async def lan():
    assert isinstance(trio.lowlevel.current_clock(), trio.testing.MockClock), "also ask for autojump_clock"
    random.seed(1)  # the jitter of redialling
    async with open_lan() as lan:
        yield lan
