"""Screens for the terminal to show, a node that only records, and a person at the keyboard."""

import asyncio
import functools
import random
from contextlib import asynccontextmanager

from msgspec.structs import replace

from p2puno.engine.cards import FACES
from p2puno.engine.events import MatchEnded, RoundEnded
from p2puno.engine.moves import Move
from p2puno.engine.plain import PlainMatch
from p2puno.engine.rules import Rules
from p2puno.node.commands import MakeMove
from p2puno.node.screens import Attendee, LobbyScreen, Player, Screen, Settings, TableScreen
from p2puno.ui.terminal.app import TerminalApp

NAMES = ("Ala", "Bartek", "Celina", "Darek", "Ewa", "Filip", "Gosia", "Henryk", "Iga", "Jurek")
LONG_NAMES = tuple(f"{name} Brzęczyszczykiewicz-Żółć"[:32] for name in NAMES)
HOSTILE = "[red]x[/] [@click=app.quit]\x1b[2J\u202e"
CLASSIC = Rules()


def screen(place, **fields):
    return Screen(
        place, **{"settings": Settings("Ala"), "guest_of": None, "chat": (), "notice": None} | fields
    )


def match(hand=None, top="red-5", players=3, rules=CLASSIC, turn=0):
    """A real match, arranged so that seat 0 holds `hand` and `top` lies on the discards."""
    plain = PlainMatch(rules, [True] + [False] * (players - 1), random.Random(5).shuffle)
    game = plain.game
    if hand is not None:
        free = list(game.deck)

        def take(face):
            card = next(card for card in free if FACES[card] == face)
            free.remove(card)
            return card

        own, on_top = [take(face) for face in hand], take(top)
        random.Random(1).shuffle(free)
        each = min(5, len(free) // players)
        hands = [own, *([free.pop() for _ in range(each)] for _ in range(players - 1))]
        slots = iter(range(1000, 2000))
        plain.cards = {}

        def lay(cards):
            laid = {next(slots): card for card in cards}
            plain.cards.update(laid)
            return tuple(laid)

        game.hands = type(game.hands)(map(lay, hands))
        game.pile = type(game.pile)(lay(free))
        game.discards = type(game.discards)([on_top])
        game.color, game.turn, game.phase, game.direction = top.partition("-")[0], turn, "turn", 1
        game.penalty = 0
    return plain


def many(count):
    return [FACES[card] for card in random.Random(2).sample(range(11, 108), count)]


def table(plain, seat=0, names=NAMES, **fields):
    view = plain.view(seat)
    playable = {move.card for move in view.legal}
    last = {type(event): event for event in plain.events}
    usual = TableScreen(
        id="match-1",
        code="7-tiger-lemon",
        players=tuple(
            Player(name, f"ab{at}2 cd34 ef56 0a78", True, None, None, None, ())
            for at, name in enumerate(names[: len(view.counts)])
        ),
        view=view,
        turn_id=len(plain.events) if seat in view.awaited else None,
        turn_seconds_left=None,
        blocked={f: plain.refusal(seat, Move("play", f)) for f in view.hand if f not in playable},
        moving=False,
        events=tuple(plain.events[-50:]),
        event_count=len(plain.events),
        work=None,
        shuffles=len(view.counts),
        round_result=last.get(RoundEnded) if view.phase in ("ready", "over") else None,
        match_result=last.get(MatchEnded),
        waiting_for=(),
        paused=False,
        overdue=(),
        votable=(),
        ending="finished" if view.phase == "over" else None,
        can_rematch=view.phase == "over",
    )
    return replace(usual, **fields)


def with_player(place, seat, **fields):
    players = [replace(one, **fields) if at == seat else one for at, one in enumerate(place.players)]
    return replace(place, players=tuple(players))


def lobby(names=NAMES[:2], **fields):
    usual = LobbyScreen(
        code="7-tiger-lemon",
        addresses=("192.0.2.7:4100",),
        attendees=tuple(
            Attendee(10 + at, name, f"ab{at}2 cd34 ef56 0a78", True, None, True, at == 0, at > 0)
            for at, name in enumerate(names)
        ),
        players=None,
        rules=CLASSIC,
        changed=(),
        must_agree=False,
        opener=True,
        can_add=True,
        starting=False,
        lent=(),
    )
    return replace(usual, **fields)


class FakeNode:
    def __init__(self, first):
        self.screen = first
        self.sent = []
        self.transcripts = {}

    def send(self, command):
        self.sent.append(command)

    def subscribe(self, callback):
        self.callback = callback

    def transcript(self, id):
        return self.transcripts.get(id)


class Person:
    """Sees only the characters on the screen, and uses only keys and the mouse."""

    def __init__(self, node, pilot):
        self.node, self.pilot, self.app = node, pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prose(self):
        """The screen as one line, for sentences that wrap."""
        return " ".join(self.text.replace("│", " ").split())

    def commands(self):
        """Those sent since the last call."""
        sent, self.node.sent = self.node.sent, []
        return sent

    def moves(self):
        return [command.move for command in self.commands() if isinstance(command, MakeMove)]

    async def settle(self):
        for _ in range(2):
            await self.pilot.pause(0)

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await self.pilot.pause(0.02)

    async def show(self, place, **fields):
        self.node.screen = screen(place, **fields)
        self.node.callback(self.node.screen)
        await self.settle()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
        await self.settle()

    async def click(self, words):
        """Click the last place that shows these words."""
        y, line = [(y, line) for y, line in enumerate(self.lines) if words in line][-1]
        await self.pilot.click(offset=(line.rindex(words), y))
        await self.settle()


@asynccontextmanager
async def sitting_at(node, size=(80, 24)):
    app = TerminalApp(node)
    app.animation_level = "none"
    async with app.run_test(size=size, notifications=True) as pilot:
        person = Person(node, pilot)
        await person.settle()
        yield person


def looking_at(place, size=(80, 24), **fields):
    return sitting_at(FakeNode(screen(place, **fields)), size)


def on_asyncio(test):
    """Textual needs asyncio, and pytest would give a coroutine to trio."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run
