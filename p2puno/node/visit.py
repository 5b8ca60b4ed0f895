"""One trip from the home screen to a table: through its lobby, or back to a seat, or as a spectator."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Literal

import trio

from p2puno.engine.rules import Rules
from p2puno.errors import Problem
from p2puno.ledger.signing import Identity
from p2puno.net.addresses import Address
from p2puno.net.codes import Access, Code
from p2puno.net.dialling import Want
from p2puno.node.chair import Chair
from p2puno.node.changes import Changes
from p2puno.node.chat import Chat
from p2puno.node.gathering import Gathering
from p2puno.node.seat import Seat
from p2puno.node.site import Site
from p2puno.node.sitting import Sitting
from p2puno.node.tasks import background
from p2puno.node.watching import Spectator

BOT_NAMES = ("Ada", "Bolt", "Chip", "Dot", "Echo", "Fizz", "Gizmo", "Hex", "Iris", "Jet")
PROBE_SECONDS = 1.0

Doing = Literal["searching", "joining", "starting", "resuming", "rematch"]


class Visit:
    """At most one of `gathering`, `sitting` and `spectator` is set. With none, it is `doing` something."""

    def __init__(self, site: Site, chairs: list[Chair], on_notice: Callable[[Chair, Problem], None]) -> None:
        self.chairs = chairs
        self.chat = Chat()
        self.changes = Changes()
        self.scope = trio.CancelScope()
        self.doing: Doing = "starting"
        self.gathering: Gathering | None = None
        self.sitting: Sitting | None = None
        self.spectator: Spectator | None = None
        self.private = False
        """A match against bots, which shows no lobby and is not advertised."""
        self.leaving = False
        self._site = site
        self._on_notice = on_notice
        self.chat.changes.listeners.append(self.changes.notify)

    @property
    def arrived(self) -> bool:
        """The table has let this machine in."""
        return bool(
            self.sitting
            or (self.gathering and self.gathering.access)
            or (self.spectator and self.spectator.access)
        )

    @property
    def ended(self) -> bool:
        return bool(self.sitting and all(seat.moment.ending for seat in self.sitting.seats))

    def leave(self, seat: Seat) -> None:
        """The owner takes this machine's bots and guests along."""
        assert self.sitting is not None
        self.leaving = self.leaving or seat is self.sitting.owner
        for each in self.sitting.seats if seat is self.sitting.owner else [seat]:
            each.leave()

    def new_bot(self, level: str) -> Chair:
        taken = {chair.name for chair in self.chairs}
        if client := self.chairs[0].client:
            taken |= {attendee.name for attendee in client.state.attendees}
        name = next((name for name in BOT_NAMES if name not in taken), BOT_NAMES[0])
        return self._new_chair("bot", name, bot=level)

    def new_guest(self, name: str, token: str) -> Chair:
        return self._new_chair("guest", name, token=token)

    def _new_chair(self, kind: str, name: str, bot: str | None = None, token: str | None = None) -> Chair:
        used = {chair.home.path for chair in self.chairs}
        homes = (self._site.home.kept(f"{kind}-{number}") for number in count(1))
        return Chair(next(home for home in homes if home.path not in used), name, bot is None, bot, token)

    async def open(self, access: Access, rules: Rules, players: int | None) -> None:
        await self._gather().open(access, rules, players, advertise=not self.private)
        await self._play(advertise=not self.private)

    async def join(self, code: Code, at: str | None) -> None:
        gathering = self._gather()
        self.doing = "joining" if at else "searching"
        await self._site.reach(code, at, lambda addresses: gathering.enter(code, addresses))
        await gathering.wait()
        await self._play(advertise=True)

    async def resume(self) -> None:
        self.doing = "resuming"
        await self._play(advertise=True)

    async def watch(self, code: Code, at: str | None) -> None:
        self.doing = "joining" if at else "searching"
        self.spectator = Spectator(self._site, self.chat)
        self.spectator.changes.listeners.append(self.changes.notify)
        await self.spectator.run(code, at)

    async def rematch(self, last: Seat) -> None:
        """Whoever asks first opens the lobby. If two do, the higher seat moves over to the lower one's."""
        self.doing = "rematch"
        table = last.story.table
        roster, rules = table.referee.opening.roster, table.referee.game.rules
        machines = {
            roster[seat].identity: last.mesh.addresses[seat]
            for seat in table.members
            if seat != last.number and roster[seat].keeper is None
        }
        found = await self._open_lobby(last.access, machines)
        if not found:
            players = len(table.members)
            fits = players >= 2 and not (rules.teams and players < len(roster))
            lower = {
                e.identity: machines[e.identity] for e in roster[: last.number] if e.identity in machines
            }

            async def give_way(scope: trio.CancelScope) -> None:
                nonlocal found
                while lower and not found:
                    await trio.sleep(PROBE_SECONDS)
                    found = await self._open_lobby(last.access, lower)
                if found:
                    scope.cancel()

            async with background() as nursery:
                nursery.start_soon(give_way, nursery.cancel_scope)
                await self._gather().open(last.access, rules, players if fits else None, not self.private)
        if found and self.chairs[0].opened is None:
            self.chairs[:] = [chair.again() for chair in self.chairs]
            gathering = self._gather()
            await gathering.enter(last.access, found)
            await gathering.wait()
        await self._play(advertise=not self.private)

    async def _open_lobby(
        self, access: Access, machines: Mapping[bytes, Sequence[Address]]
    ) -> Sequence[Address]:
        """The addresses of a machine among these where a lobby is open, if there is one."""
        found: Sequence[Address] = ()
        visitor = Identity(os.urandom(32))  # so that asking is not taken for joining twice

        async def probe(opener: bytes, addresses: Sequence[Address]) -> None:
            nonlocal found
            with suppress(Problem):
                link, _ = await self._site.door.dial(addresses, access, visitor, Want("lobby", None, opener))
                link.close()
                found = found or addresses

        with trio.move_on_after(PROBE_SECONDS):
            async with trio.open_nursery() as nursery:
                for opener, addresses in machines.items():
                    nursery.start_soon(probe, opener, addresses)
        return found

    def _gather(self) -> Gathering:
        self.gathering = Gathering(self._site, self.chairs, self.chat, self._on_notice)
        self.gathering.changes.listeners.append(self.changes.notify)
        return self.gathering

    async def _play(self, advertise: bool) -> None:
        if self.gathering:
            self.gathering, self.doing = None, "starting"
        self.changes.notify()
        sitting = Sitting(self._site, self.chairs, self.chat)
        await sitting.sit()
        for chair, seat in zip(self.chairs, sitting.seats, strict=True):
            if chair.person:
                seat.changes.listeners.append(self.changes.notify)
        self.sitting = sitting
        self.changes.notify()
        await sitting.run(advertise)
