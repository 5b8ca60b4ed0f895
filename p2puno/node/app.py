"""A person's node: home, and one visit to a table at a time. Both tables are windows on it."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import trio
from msgspec import structs

from p2puno.engine.moves import Refusal
from p2puno.engine.options import check_players, rules_from_pairs, rules_to_pairs
from p2puno.engine.rules import Rules
from p2puno.errors import Problem
from p2puno.i18n import _
from p2puno.ledger.records import MAX_SEATS
from p2puno.net.codes import Code, new_access, parse_code
from p2puno.net.lobby_client import LobbyClient
from p2puno.net.lobby_messages import OPENER
from p2puno.net.plain import clean_name
from p2puno.node import commands as c
from p2puno.node import drawing
from p2puno.node.chair import Chair
from p2puno.node.changes import Changes
from p2puno.node.home import Home, default_name
from p2puno.node.running import NodeOptions
from p2puno.node.screens import (
    ConnectingScreen,
    HomeScreen,
    LentSeat,
    LobbyScreen,
    NearbyTable,
    PastMatch,
    Screen,
    Settings,
    TableScreen,
)
from p2puno.node.seat import Patient, Seat
from p2puno.node.site import Site, open_site
from p2puno.node.sitting import stored_chairs
from p2puno.node.tasks import background
from p2puno.node.visit import Visit
from p2puno.node.window import Window
from p2puno.text import refusal_text

__all__ = ["App", "Window", "open_app"]

READING_SECONDS = 2.5
"""A newcomer is shown the rules for this long before they count as seen."""
PARTING_SECONDS = 3.0
"""On quitting, for a goodbye or a closing seal to get out."""

_TRIPS = (c.PlayBots, c.OpenTable, c.JoinTable, c.WatchTable, c.Resume)
_FOR_GUESTS = (c.ChangeSettings, c.Agree, c.Start, c.MakeMove, c.Say)


class _Refused(Problem):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self._refusal = refusal

    def __str__(self) -> str:
        return refusal_text(self._refusal)


class App:
    def __init__(self, site: Site, settings: Settings, nursery: trio.Nursery) -> None:
        self.quitting = trio.Event()
        self.guest_door: Callable[[str], Awaitable[str]] | None = None
        """Makes the URL for a guest's token."""
        self._site = site
        self._nursery = nursery
        self._changes = Changes()
        self._guests: dict[str, Window] = {}
        self._visit: Visit | None = None
        self._under_way: set[Visit] = set()
        self._past: tuple[PastMatch, ...] | None = None
        self._reading: object = None
        self.owner = Window(settings, self._draw, self._obey, self._changes)
        self._changes.listeners.append(self._changed)
        site.nearby.listeners.append(self._changes.notify)

    @property
    def bind(self) -> str | None:
        return None if self._site.door.bind == "0.0.0.0" else self._site.door.bind

    @property
    def address(self) -> str:
        return str(self._site.door.addresses()[0])

    @property
    def code(self) -> Code | None:
        """Of the table that this machine is at."""
        visit = self._visit
        access = visit and (
            visit.sitting.owner.access if visit.sitting else visit.gathering and visit.gathering.access
        )
        return access.code if access else None

    def addresses(self) -> list[str]:
        return [address.host for address in self._site.door.addresses()]

    def guest(self, token: str) -> Window | None:
        given = token.encode(errors="replace")
        return next(
            (w for known, w in self._guests.items() if secrets.compare_digest(known.encode(), given)), None
        )

    def transcript(self, id: str) -> Path | None:
        return next(
            (path for path in self._site.home.path.glob("transcripts/*.p2puno") if path.stem == id), None
        )

    async def begin(self, command: c.Command, rules: Rules, code: Code | None = None) -> None:
        """A first command from the command line. Until the table has let us in, a fault is raised."""
        assert isinstance(command, _TRIPS)
        visit = self._set_out(command, rules, code)
        await self._changes.until(lambda: visit.arrived or self._visit is not visit)
        if not visit.arrived and self.owner.notice:
            raise self.owner.notice.problem

    async def part(self) -> None:
        self._go_home()
        with trio.move_on_after(PARTING_SECONDS):
            await self._changes.until(lambda: not self._under_way)

    # Visits.

    def _set_out(self, command: c.Command, rules: Rules, code: Code | None = None) -> Visit:
        home, settings = self._site.home, self.owner.settings
        visit = Visit(self._site, [Chair(home, settings.name, person=True)], self._tell)
        trip: Callable[[], Awaitable[None]]
        match command:
            case c.PlayBots():
                visit.private = True
                trip = self._opening(visit, rules, settings.bots + 1, settings.bots, None)
            case c.OpenTable():
                trip = self._opening(visit, rules, command.players, command.bots, code)
            case c.JoinTable():
                trip = partial(visit.join, parse_code(command.code), command.at or None)
            case c.WatchTable():
                trip = partial(visit.watch, parse_code(command.code), command.at or None)
            case c.Resume():
                stores = (store for store in home.unfinished() if command.id in (None, store.id))
                store = next(stores, home.store("none"))
                store.ticket()
                if any(
                    other.chairs[0].store and other.chairs[0].store.id == store.id
                    for other in self._under_way
                ):
                    raise Problem("That match is still being put away. Try again in a moment.")
                visit.chairs[:] = stored_chairs(home, store, settings.name, person=True)
                trip = visit.resume
        self.owner.agreed_rules = None
        self._start(visit, trip)
        return visit

    def _opening(
        self, visit: Visit, rules: Rules, players: int | None, bots: int, code: Code | None
    ) -> Callable[[], Awaitable[None]]:
        if players is not None:
            check_players(rules, players)
        if not 0 <= bots < (players or MAX_SEATS):
            raise Problem(
                "There is no room for {count} bots. Ask for fewer, or for more players.", count=bots
            )
        for _bot in range(bots):
            visit.chairs.append(visit.new_bot(self.owner.settings.bot_level))
        return partial(visit.open, new_access(code), rules, players)

    def _start(self, visit: Visit, trip: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                with visit.scope:
                    await trip()
            except Problem as problem:
                if self._visit is visit:
                    self._visit = None
                    self.owner.tell(problem)
            finally:
                self._under_way.discard(visit)
                self._past = None
                self._changes.notify()

        self._visit = visit
        self._under_way.add(visit)
        visit.changes.listeners.append(self._changes.notify)
        self._nursery.start_soon(run)
        for chair in visit.chairs:
            if chair.guest_token and chair.guest_token not in self._guests:
                self._nursery.start_soon(self._let_in, chair.guest_token)

    def _go_home(self) -> None:
        visit, self._visit, self._past = self._visit, None, None
        # One that has ended stays a moment longer, for those who lack its goodbye or its last seal.
        if visit and not (visit.ended or visit.leaving):
            visit.scope.cancel()

    async def _let_in(self, token: str) -> None:
        window = self._guests[token] = Window(Settings(), self._draw, self._obey, self._changes, token)
        try:
            if self.guest_door is None:
                raise Problem("Seats can't be lent from here.")
            window.guest_url = await self.guest_door(token)
        except Problem as problem:
            self.owner.tell(problem)
            chair = self._chair(window)
            if chair and chair.client and self._visit and (owner := self._visit.chairs[0].client):
                owner.remove(chair.client.me.id)
        self._changes.notify()

    def _chair(self, window: Window) -> Chair | None:
        chairs = self._visit.chairs if self._visit else []
        return next((chair for chair in chairs if chair.guest_token == window.guest_token), None)

    def _tell(self, chair: Chair, problem: Problem) -> None:
        self._guests.get(chair.guest_token or "", self.owner).tell(problem)

    def _changed(self) -> None:
        for token, window in list(self._guests.items()):
            if self._chair(window) is None:
                window.closed = True
                del self._guests[token]
        for window in (self.owner, *self._guests.values()):
            window.outdate()
            if (chair := self._chair(window)) and chair.client:
                self._keep_agreed(window, chair.client)

    def _keep_agreed(self, window: Window, client: LobbyClient) -> None:
        """Nobody is bound by rules that they have not been shown, and a change takes an `Agree`."""
        rules = rules_from_pairs(client.state.rules)
        if client.me.id == OPENER:
            window.agreed_rules = rules
        if window.agreed_rules == rules and not client.me.agreed:
            if window.agreement != (client, client.state.revision):
                window.agreement = client, client.state.revision
                client.agree(client.state.revision)
        elif (
            window is self.owner
            and window.arrived
            and window.agreed_rules is None
            and self._reading is not client
        ):
            self._reading = client
            self._nursery.start_soon(self._read_rules, client, rules)

    async def _read_rules(self, client: LobbyClient, rules: Rules) -> None:
        await trio.sleep(READING_SECONDS)
        if self._reading is client and self.owner.agreed_rules is None:
            self.owner.agreed_rules = rules
            self._changes.notify()

    # Commands.

    def _obey(self, window: Window, command: c.Command) -> None:
        visit, chair = self._visit, self._chair(window)
        if window is not self.owner and not isinstance(command, _FOR_GUESTS):
            raise Problem("Only the player who lent you this seat can do that.")
        if isinstance(command, c.ChangeSettings):
            self._change_settings(window, chair, command.settings)
        elif isinstance(command, c.GoHome):
            self._go_home()
        elif isinstance(command, c.Quit):
            self.quitting.set()
        elif isinstance(command, _TRIPS) and visit is None:
            self._set_out(command, self.owner.settings.rules)
        elif visit and chair and chair.client:
            self._obey_in_lobby(window, visit, chair.client, command)
        elif visit and visit.sitting and chair and chair.seat:
            self._obey_at_table(window, visit, chair.seat, command)
        else:
            raise _Refused("not_now")

    def _change_settings(self, window: Window, chair: Chair | None, settings: Settings) -> None:
        name = clean_name(settings.name) if settings.name.strip() else window.settings.name
        bots = min(max(settings.bots, 1), MAX_SEATS - 1)
        window.settings = structs.replace(settings, name=name, bots=bots)
        if chair and chair.client and name and name != chair.name:
            chair.name = name
            chair.client.rename(name)
        if window is self.owner:
            self._site.home.save_settings(window.settings)

    def _obey_in_lobby(self, window: Window, visit: Visit, client: LobbyClient, command: c.Command) -> None:
        assert visit.gathering is not None
        state = client.state
        if isinstance(command, c.AddBot | c.LendSeat) and len(state.attendees) >= (
            state.players or MAX_SEATS
        ):
            raise Problem("The table is full. Remove somebody first.")
        match command:
            case c.AddBot():
                visit.gathering.add(visit.new_bot(command.level))
            case c.LendSeat():
                token = secrets.token_urlsafe(18)
                visit.gathering.add(visit.new_guest(_("Guest"), token))
                self._nursery.start_soon(self._let_in, token)
            case c.Remove():
                client.remove(command.id)
            case c.SetRules() if visit.gathering.host:
                visit.gathering.host.set_rules(rules_to_pairs(command.rules))
                self._change_settings(window, None, structs.replace(window.settings, rules=command.rules))
            case c.Agree():
                window.agreed_rules = command.rules
            case c.Start():
                client.ask_to_start()
            case c.Say():
                client.say(command.text)
            case _:
                raise _Refused("not_now")

    def _obey_at_table(self, window: Window, visit: Visit, seat: Seat, command: c.Command) -> None:
        sitting = visit.sitting
        assert sitting is not None
        match command:
            case c.MakeMove(move) if move.move == "leave":
                visit.leave(seat)
            case c.MakeMove():
                self._nursery.start_soon(self._move, window, visit, seat, command)
            case c.GoOn(without_them=True):
                for kept in sitting.seats:
                    kept.go_on_without(seat.moment.holdup.undecided)
            case c.GoOn():
                window.ask_again_at = trio.current_time() + self._site.patient.grace_seconds
            case c.Say():
                sitting.say(seat, command.text)
            case c.Rematch() if seat.moment.ending == "finished":
                self._go_home()
                staying = [
                    ch for ch in visit.chairs if ch.seat and ch.seat.number in seat.story.table.members
                ]
                rematch = Visit(self._site, [chair.again() for chair in staying], self._tell)
                rematch.private = visit.private
                for each in (self.owner, *self._guests.values()):
                    each.agreed_rules = seat.moment.view.rules
                self._start(rematch, partial(rematch.rematch, seat))
            case _:
                raise _Refused("not_now")

    async def _move(self, window: Window, visit: Visit, seat: Seat, command: c.MakeMove) -> None:
        async with background() as nursery:
            nursery.start_soon(self._cancel_after, visit, nursery.cancel_scope)
            if command.move.move == "vote" and window is self.owner:
                for chair in visit.chairs:
                    if chair.bot and chair.seat:
                        await chair.seat.move(command.move)
            if refusal := await seat.move(command.move, command.turn_id):
                window.tell(_Refused(refusal))

    async def _cancel_after(self, visit: Visit, scope: trio.CancelScope) -> None:
        await self._changes.until(lambda: visit not in self._under_way)
        scope.cancel()

    # Screens.

    def _draw(self, window: Window) -> Screen:
        visit, guest = self._visit, window is not self.owner
        return Screen(
            place=self._place(window, visit)
            if visit
            else ConnectingScreen("starting")
            if guest
            else self._home(),
            settings=window.settings,
            guest_of=self.owner.settings.name if guest else None,
            chat=tuple(visit.chat.lines) if visit else (),
            notice=window.notice,
        )

    def _home(self) -> HomeScreen:
        if self._past is None:
            self._past = self._site.home.past()
        nearby = (
            NearbyTable(
                t.advert.number, t.advert.opener, t.advert.seated, t.advert.started, str(t.addresses[0])
            )
            for t in self._site.discover().tables
        )
        return HomeScreen(tuple(nearby), self._past)

    def _place(self, window: Window, visit: Visit) -> ConnectingScreen | LobbyScreen | TableScreen:
        chair = self._chair(window)
        lent = self._lent(visit) if window is self.owner else ()
        if visit.spectator and visit.spectator.story:
            return drawing.spectator_screen(visit.spectator, visit.spectator.story)
        if visit.sitting and chair and chair.seat:
            return drawing.seat_screen(window, chair.seat, lent)
        if visit.gathering and chair and chair.client and not visit.private:
            addresses = self._site.door.addresses() if visit.gathering.host else visit.gathering.addresses
            return drawing.lobby_screen(window, chair.client, addresses, lent)
        return ConnectingScreen("starting" if visit.arrived else visit.doing)

    def _lent(self, visit: Visit) -> tuple[LentSeat, ...]:
        """In a lobby by attendee, and at the table by seat."""
        lent = []
        for chair in visit.chairs:
            window = self._guests.get(chair.guest_token or "")
            number = chair.client.me.id if chair.client else chair.seat.number if chair.seat else None
            if window and window.guest_url and number is not None:
                lent.append(LentSeat(number, window.guest_url, window.arrived))
        return tuple(lent)


@asynccontextmanager
async def open_app(home: Home, options: NodeOptions, language: str | None = None) -> AsyncIterator[App]:
    settings = home.settings()
    if options.name:
        settings = structs.replace(settings, name=clean_name(options.name))
        home.save_settings(settings)
    settings = structs.replace(
        settings, name=settings.name or clean_name(default_name()), language=language or settings.language
    )
    patient = Patient(options.grace_seconds, asks=True)
    async with open_site(home, options.bind, options.port, patient) as site, background() as nursery:
        app = App(site, settings, nursery)
        yield app
        await app.part()
