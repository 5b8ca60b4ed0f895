import pytest
import trio

from p2puno.node.app import open_app
from p2puno.node.home import Home
from p2puno.node.running import NodeOptions
from tests.ui.node.people import Machine


@pytest.fixture(autouse=True)
def no_dawdling(monkeypatch):
    for pause in ("THINK_SECONDS", "FOLLOW_UP_SECONDS", "NOTICE_SECONDS"):
        monkeypatch.setattr(f"p2puno.node.botplay.{pause}", (0, 0))
    monkeypatch.setattr("p2puno.node.consent.READING_SECONDS", 0)
    for module in ("visit", "aftermath"):
        monkeypatch.setattr(f"p2puno.node.{module}.PROBE_SECONDS", 0.05)


@pytest.fixture
def machine(nursery, tmp_path):
    """`await machine("Ola")` starts that person's node in this process, on a home that outlasts it."""

    async def run(name, grace, task_status):
        stopped = trio.Event()
        try:
            with Home.locked(tmp_path / name) as home, trio.CancelScope() as power:
                async with open_app(home, NodeOptions(name, None, "127.0.0.1", None, grace)) as app:
                    task_status.started(Machine(app, home, power, stopped))
                    await app.quitting.wait()
        finally:
            stopped.set()

    return lambda name, grace=600: nursery.start(run, name, grace)
