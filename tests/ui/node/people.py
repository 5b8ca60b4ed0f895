"""People at real nodes, who see only their screens and give only commands."""

import trio

from p2puno.engine.moves import Move
from p2puno.engine.rules import Rules
from p2puno.node import commands as c
from p2puno.node.screens import HomeScreen, LobbyScreen, Settings, TableScreen

PATIENCE_SECONDS = 120
SHORT = Rules(hand_size=1, rounds=1)
LONG = Rules(hand_size=10)
"""Nobody wins by accident while a test is about something else."""


class Person:
    def __init__(self, window):
        self.window = window
        self.send = window.send
        window.arrive()

    @property
    def place(self):
        return self.window.screen.place

    @property
    def chat(self):
        return [(line.name, line.text) for line in self.window.screen.chat]

    async def until(self, condition):
        with trio.move_on_after(PATIENCE_SECONDS):
            while not condition():
                assert not self.window.closed
                await self.window.next_screen(self.window.screen)
            return
        raise AssertionError(f"waited in vain at {self.window.screen}")

    async def at(self, kind, condition=lambda place: True):
        await self.until(lambda: isinstance(self.place, kind) and condition(self.place))
        return self.place

    async def dealt(self):
        return await self.at(TableScreen, lambda table: table.view.awaited and not table.ending)

    async def told(self, command):
        """The notice with which this command is answered."""
        before = self.window.notice
        self.send(command)
        await self.until(lambda: self.window.notice is not before)
        return str(self.window.notice.problem)

    async def play(self):
        """To the end of the match."""
        while True:
            table = await self.at(TableScreen, lambda t: t.ending or (t.turn_id is not None and not t.moving))
            if table.ending:
                return
            self.send(c.MakeMove(max(table.view.legal, key=lambda move: move.move == "play"), table.turn_id))
            await self.at(TableScreen, lambda t: t.turn_id != table.turn_id)  # noqa: B023

    def vote(self, seat):
        self.send(c.MakeMove(Move("vote", target=seat)))


class Machine(Person):
    def __init__(self, app, home, power, stopped):
        super().__init__(app.owner)
        self.app, self.home, self._power, self._stopped = app, home, power, stopped

        async def make_link(token):
            return f"http://phone.test/{token}"

        app.guests.make_link = make_link

    async def crash(self):
        self._power.cancel()
        await self._stopped.wait()

    async def open(self, rules=SHORT, **table):
        await self.app.begin(c.OpenTable(**table), rules)

    async def join(self, opener):
        self.send(c.JoinTable(str(opener.app.code), opener.app.address))
        return await self.at(LobbyScreen | TableScreen)

    async def put_away(self):
        """Until its seats have left their mesh and closed their files, which no screen shows."""
        with trio.fail_after(PATIENCE_SECONDS):
            await self.app._changes.until(lambda: not self.app._under_way)

    async def go_home(self):
        self.send(c.GoHome())
        await self.put_away()
        return await self.at(HomeScreen)

    def guest(self, lent):
        return Person(self.app.guests.find(lent.url.rpartition("/")[2]))

    async def lend(self, name):
        self.send(c.LendSeat())
        lobby = await self.at(LobbyScreen, lambda lobby: any(not seat.taken for seat in lobby.lent))
        guest = self.guest(next(seat for seat in lobby.lent if not seat.taken))
        await guest.at(LobbyScreen)
        guest.send(c.ChangeSettings(Settings(name)))
        guest.send(c.Agree(lobby.rules))
        await self.at(LobbyScreen, lambda lobby: name in names(lobby))
        return guest


def names(lobby):
    return [attendee.name for attendee in lobby.attendees]


async def seated(machine, *people, rules=SHORT, bots=0, grace=600):
    """These people, by seat, once the cards are dealt. Bots sit after the first."""
    first, *others = [await machine(name, grace) for name in people]
    await first.open(rules, players=len(people) + bots, bots=bots)
    for other in others:
        await other.join(first)
    for each in (first, *others):
        await each.at(TableScreen, lambda table: table.view.top)
    return first, *others


async def play_out(*people):
    async with trio.open_nursery() as nursery:
        for person in people:
            nursery.start_soon(person.play)
