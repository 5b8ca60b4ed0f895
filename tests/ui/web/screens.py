"""A screen of every kind. The tables are views of the real engine."""

from hashlib import sha256

from msgspec.structs import replace

from p2puno.engine.cards import FACES
from p2puno.engine.events import MatchEnded, RoundEnded
from p2puno.engine.moves import Move
from p2puno.engine.rules import PRESETS
from p2puno.node.screens import (
    Attendee,
    ChatLine,
    ConnectingScreen,
    HomeScreen,
    LentSeat,
    LobbyScreen,
    NearbyTable,
    PastMatch,
    Player,
    TableScreen,
    Work,
)
from tests.engine.scenes import scene
from tests.ui.web.stage import screen

NAMES = ("Ola", "Marek", "Babcia Zosia", "Ada", "Tomek", "Kuba", "Małgorzata", "Bit", "Iza", "Franek")
BOTS = ("Ada", "Bit")
HAND = "red-3 red-skip green-5 green-8 blue-draw2 yellow-1 wild"
CHAT = (ChatLine(1, "Marek", 1, "Who has all the reds?"), ChatLine(2, "Ola", 0, "😈"))


def fingerprint(name):
    return sha256(name.encode()).digest()[:16].hex("-", 2)


def player(name, **changes):
    bot = name in BOTS
    return replace(Player(name, fingerprint(name), not bot, 0 if bot else None, None, None, ()), **changes)


def table(match, seat=0, **changes):
    view = match.view(seat)
    playable = {move.card for move in view.legal}
    blocked = {
        face: match.refusal(seat, Move("play", face, None if "-" in face else "red"))
        for face in view.hand
        if face not in playable
    }
    ended = {type(event): event for event in match.events[-2:]}
    shown = TableScreen(
        id="match-1",
        code="7-tiger-lemon",
        players=tuple(map(player, NAMES[: len(view.counts)])),
        view=view,
        turn_id=len(match.events) if seat in view.awaited else None,
        turn_seconds_left=None,
        blocked=blocked,
        moving=False,
        events=tuple(match.events),
        event_count=len(match.events),
        work=None,
        shuffles=len(view.counts),
        round_result=ended.get(RoundEnded),
        match_result=ended.get(MatchEnded),
        waiting_for=(),
        paused=False,
        overdue=(),
        votable=(),
        ending="finished" if MatchEnded in ended else None,
        can_rematch=MatchEnded in ended,
    )
    return replace(shown, **changes)


def dealt(hand, *counts, top="red-5", **options):
    """Seat 0 holds `hand` and is on turn. The others hold so many of the remaining cards."""
    rest = list(FACES[:108])
    for face in [*hand.split(), top]:
        rest.remove(face)
    rest = rest[::5] + rest[2::5] + rest[4::5]
    hands = [" ".join(rest.pop() for _ in range(count)) for count in counts]
    return scene(hand, *hands, top=top, **options)


def played(match, *moves):
    for seat, text in moves:
        match.do(seat, text)
    return match


def lobby(**changes):
    attendees = tuple(
        Attendee(
            id, name, fingerprint(name), name not in BOTS, 0 if id > 1 else None, id != 2, not id, id > 0
        )
        for id, name in enumerate(NAMES[:4])
    )
    shown = LobbyScreen(
        "7-tiger-lemon",
        ("192.168.1.20:40123",),
        attendees,
        None,
        PRESETS["official"],
        (),
        False,
        True,
        True,
        False,
        (),
    )
    return replace(shown, **changes)


def home():
    nearby = (
        NearbyTable(7, "Marek", 3, False, "127.0.0.1:1"),
        NearbyTable(12, "Iza", 5, True, "127.0.0.1:2"),
    )
    past = (
        PastMatch("b", 1_790_000_000, NAMES[:3], 0, (120, 45, 0), None, False, True),
        PastMatch("a", 1_789_000_000, NAMES[:4], 0, (512, 230, 97, 310), 0, True, False),
    )
    return HomeScreen(nearby, past)


def held_up():
    players = (player("Ola"), player("Marek", absent_seconds=64), player("Babcia Zosia"), player("Ada"))
    return table(dealt(HAND, 4, 6, 2), players=players, waiting_for=(1,), overdue=(1,))


def after_a_cheat():
    match = played(dealt(HAND, 4, 6, 2, 5), (0, "red-3"))
    match.leave(2, why="cheated")
    players = list(map(player, NAMES[:5]))
    players[1:3] = player("Marek", votes=(4,)), player("Babcia Zosia", left="cheated")
    return table(match, players=tuple(players), votable=(1,))


def shuffling():
    shown = table(dealt(HAND, 7, 7), work=Work("shuffle", 1, 3), shuffles=0, turn_id=None, blocked={})
    nothing = {"hand": (), "top": None, "color": None, "turn": None, "legal": (), "awaited": ()}
    return replace(shown, view=replace(shown.view, phase="dealing", counts=(0, 0, 0), **nothing))


def gallery():
    """Each kind of screen, by name."""
    ten = (4, 1, 12, 7, 3, 9, 2, 6, 5)
    forty = " ".join(FACES[:108][::3] + FACES[1:100:27])
    challenged = played(
        scene(
            "wild4 red-1 red-2",
            "wild4 blue-2 blue-7 green-skip",
            "yellow-2 yellow-4",
            challenge=True,
            stacking="any",
        ),
        (0, "wild4 green"),
    )
    lent = (LentSeat(9, "http://192.168.1.20:40124/Zm9yIGEgcGhvbmUsIG9uZSBzZWF0IG9ubHk/", False),)
    guest = lobby(code="", addresses=(), opener=False, can_add=False, must_agree=True, changed=("challenge",))
    out = (player("Ola", left="voted"), player("Marek"), player("Babcia Zosia"))
    places = {
        "first-home": HomeScreen((), ()),
        "home": home(),
        "connecting": ConnectingScreen("searching"),
        "lobby": lobby(),
        "lending": lobby(lent=lent, rules=PRESETS["party"]),
        "shuffling": shuffling(),
        "two": table(dealt(HAND, 5)),
        "four": table(played(dealt(HAND, 4, 6, 2), (0, "wild blue"))),
        "six": table(dealt("red-7 blue-1", 4, 6, 2, 9, 3, seven_zero=True, teams=True), turn_seconds_left=24),
        "ten": table(dealt(HAND, *ten)),
        "forty": table(dealt(forty, 5, 3, 8, top="blue-4")),
        "ten-and-forty": table(dealt(forty, *[3] * 9, top="blue-4")),
        "catch": table(played(dealt("red-1 blue-2", 6, 4), (0, "red-1")), 1),
        "penalty": table(challenged, 1),
        "watching": table(dealt(HAND, 4, 6, 2, 8), None),
        "overdue": held_up(),
        "given-up": replace(held_up(), overdue=(), given_up=(1,)),
        "blamed": table(dealt(HAND, 4, 6), players=(player("Ola", votes=(1,)), *map(player, NAMES[1:3]))),
        "paused": table(dealt(HAND, 5), players=held_up().players[:2], waiting_for=(1,), paused=True),
        "resumed": table(dealt(HAND, 4, 6), lent=(replace(lent[0], id=2),)),
        "cheated": after_a_cheat(),
        "round-result": table(played(dealt("red-1", 4, 11, 2), (0, "red-1")), 1),
        "match-result": table(played(dealt("red-1", *ten, target=100), (0, "red-1")), rematch_by=1),
        "put-out": table(dealt(HAND, 4, 6), players=out, ending="put_out"),
    }
    talking = (LobbyScreen, TableScreen)
    screens = {
        name: screen(place, chat=CHAT if isinstance(place, talking) else ()) for name, place in places.items()
    }
    return screens | {"guest-lobby": screen(guest, guest_of="Marek")}
