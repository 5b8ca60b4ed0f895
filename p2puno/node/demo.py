"""A match among bots that are each their own process."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import trio

from p2puno.bots import load_bot
from p2puno.engine.events import Event
from p2puno.engine.options import check_players, rules_to_pairs
from p2puno.engine.rules import Rules
from p2puno.errors import Problem
from p2puno.i18n import current_language
from p2puno.node import files
from p2puno.node.tasks import together
from p2puno.node.visit import BOT_NAMES
from p2puno.text import event_text

ABANDON_AFTER_SECONDS = 60


def play_demo(
    players: int, rules: Rules, bot: str, out: str | None, tell: Callable[[str], None]
) -> list[Path]:
    """The transcripts, by seat."""
    check_players(rules, players)
    load_bot(bot)
    folder = Path(out or tempfile.mkdtemp(prefix="p2puno-demo-"))
    with files.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    with tempfile.TemporaryDirectory(prefix="p2puno-homes-") as homes:
        trio.run(_Demo(players, rules, bot, Path(homes), folder, tell).run)
    return [folder / f"seat-{seat}.p2puno" for seat in range(players)]


class _Demo:
    def __init__(
        self, players: int, rules: Rules, bot: str, homes: Path, out: Path, tell: Callable[[str], None]
    ) -> None:
        self._players = players
        self._rules = rules
        self._bot = bot
        self._homes = homes
        self._out = out
        self._tell = tell
        self._names: tuple[str, ...] = ()

    async def run(self) -> None:
        settings = [f"--set={key}={value}" for key, value in rules_to_pairs(self._rules)]
        async with together() as self._nursery:
            await self._node(0, ["--host", f"--players={self._players}", *settings])

    async def _node(self, index: int, role: list[str]) -> None:
        log = self._homes / f"{index}.log"
        flags = {
            "bind": "127.0.0.1",
            "bot": self._bot,
            "name": BOT_NAMES[index],
            "home": self._homes / str(index),
            "lang": current_language(),
            "abandon-after": ABANDON_AFTER_SECONDS,
        }
        command = [sys.executable, "-m", "p2puno", "node", "--json", *role]
        command += [f"--{flag}={value}" for flag, value in flags.items()]
        with log.open("wb") as errors:
            run = partial(
                trio.run_process,
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                check=False,
            )
            async with together() as nursery:
                process = await nursery.start(run)
                assert isinstance(process, trio.Process) and process.stdout is not None
                await self._follow(index, _events(process.stdout))
        if process.returncode:
            last = log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise Problem("The bot {name} stopped early: {cause}", name=BOT_NAMES[index], cause=last)

    async def _follow(self, index: int, events: AsyncIterator[dict[str, Any]]) -> None:
        seat = None
        async for event in events:
            match event["event"]:
                case "listening" if index == 0:
                    role = [f"--join={event['code']}", f"--at={event['address']}"]
                    for other in range(1, self._players):
                        self._nursery.start_soon(self._node, other, role)
                case "seated":
                    seat = event["seat"]
                case "start" | "leave" | "round_end" | "match_end" if index == 0:
                    self._names = event.get("players", self._names)
                    self._tell(event_text(msgspec.convert(event, Event), self._names))
                case "done":
                    with files.writing(self._out):
                        shutil.copyfile(event["transcript"], self._out / f"seat-{seat}.p2puno")


async def _events(stream: trio.abc.ReceiveStream) -> AsyncIterator[dict[str, Any]]:
    rest = b""
    async for chunk in stream:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            yield json.loads(line)
