"""All that a person's table shows, as immutable values. Names and chat in them are untrusted text."""

from typing import Literal

from msgspec import Struct

from p2puno.engine.cards import Face
from p2puno.engine.events import Event, MatchEnded, RoundEnded, WhyLeft
from p2puno.engine.moves import Refusal
from p2puno.engine.rules import Rules
from p2puno.engine.views import View
from p2puno.errors import Problem

BotLevel = Literal["random", "casual", "expert"]
Doing = Literal["searching", "joining", "starting", "resuming", "rematch", "watching"]


class Settings(Struct, frozen=True):
    """What is remembered between runs. A guest's last only as long as the seat."""

    name: str = ""
    language: Literal["en", "pl"] | None = None
    """None follows the locale, or a guest's browser."""
    sound: bool = True
    bots: int = 2
    bot_level: BotLevel = "casual"
    rules: Rules = Rules()


class NearbyTable(Struct, frozen=True):
    """A table on the LAN. Its code starts with `number`; the words must come from its players."""

    number: int
    opener: str
    seated: int
    started: bool
    address: str


class PastMatch(Struct, frozen=True):
    id: str
    """For `App.transcript` and `Resume`."""
    when: float
    """Seconds since 1970."""
    names: tuple[str, ...]
    seat: int | None
    scores: tuple[int, ...]
    winner: int | None
    finished: bool
    resumable: bool


class HomeScreen(Struct, frozen=True, tag="home"):
    nearby: tuple[NearbyTable, ...]
    past: tuple[PastMatch, ...]
    """Newest first."""


class ConnectingScreen(Struct, frozen=True, tag="connecting"):
    """`GoHome` cancels."""

    doing: Doing


class Attendee(Struct, frozen=True):
    id: int
    name: str
    fingerprint: str
    person: bool
    keeper: int | None
    """For a bot or a guest, the id of the attendee whose machine runs it and so sees its hand."""
    agreed: bool
    """Has seen the rules as they now stand. The match starts only once everybody has."""
    you: bool
    removable: bool


class LentSeat(Struct, frozen=True):
    """A seat for a phone, which opens `url`. Shown to its lender only."""

    id: int
    url: str
    taken: bool


class LobbyScreen(Struct, frozen=True, tag="lobby"):
    code: str
    """Empty for a guest."""
    addresses: tuple[str, ...]
    """What to give `--at` where the table is not found by itself."""
    attendees: tuple[Attendee, ...]
    players: int | None
    """The match starts by itself with this many."""
    rules: Rules
    changed: tuple[str, ...]
    """The options that changed since this person last agreed."""
    must_agree: bool
    """This person has to send `Agree`: the rules changed, or they are a guest who has just arrived."""
    opener: bool
    """This person may change the rules and remove others."""
    can_add: bool
    """There is room, and this person may add a bot or lend a seat."""
    starting: bool
    """Somebody asked to start, and the table waits for those who have not agreed."""
    lent: tuple[LentSeat, ...]


class Player(Struct, frozen=True):
    name: str
    fingerprint: str
    person: bool
    keeper: int | None
    """For a bot or a guest, the seat whose machine runs it and so sees its hand."""
    left: WhyLeft | None
    absent_seconds: int | None
    """How long they have been reconnecting."""
    votes: tuple[int, ...]
    """The seats that have voted to go on without them."""


class Work(Struct, frozen=True):
    """Card handling that takes long enough to show."""

    doing: Literal["keys", "shuffle", "check", "rebuild"]
    done: int
    total: int


class TableScreen(Struct, frozen=True, tag="table"):
    id: str
    """Differs for each match. Once there is an `ending`, it is a `PastMatch.id`."""
    code: str
    """For spectators. Empty for a guest."""
    players: tuple[Player, ...]
    view: View
    turn_id: int | None
    """Set while the table waits for this seat's move."""
    turn_seconds_left: int | None
    blocked: dict[Face, Refusal]
    """Why each card of the hand that can't be played now can't."""
    moving: bool
    """A move of this seat is on its way to being final."""
    events: tuple[Event, ...]
    """The latest public events, oldest first."""
    event_count: int
    """How many there have been in all, to tell which are new."""
    work: Work | None
    shuffles: int
    """How many shuffle proofs this machine has checked."""
    round_result: RoundEnded | None
    """From the end of a round until the next deal."""
    match_result: MatchEnded | None
    waiting_for: tuple[int, ...]
    """The seats that hold the table up, other than by thinking."""
    paused: bool
    """Too few are here to go on without `waiting_for`."""
    overdue: tuple[int, ...]
    """Their grace time is over. Ask this person: wait, or go on without them? Answer with `GoOn`."""
    votable: tuple[int, ...]
    """Idle seats that this person may vote out, with a `vote` move."""
    ending: Literal["finished", "left", "put_out"] | None
    can_rematch: bool
    lent: tuple[LentSeat, ...] = ()
    """So that a guest whose page is gone, as after a resume, can scan the link again."""
    given_up: tuple[int, ...] = ()
    """This person would go on without them, and too few of the others have said so yet."""
    rematch_by: int | None = None
    """The seat that has asked for a rematch."""


Place = HomeScreen | ConnectingScreen | LobbyScreen | TableScreen


class ChatLine(Struct, frozen=True):
    id: int
    name: str
    seat: int | None
    text: str
    """A quick reaction is a line that is one of `REACTIONS`."""


REACTIONS = ("👍", "😂", "😮", "😭", "😈", "🎉")
MAX_CHAT_CHARACTERS = 200


class Notice(Struct, frozen=True):
    """Something that went wrong or was refused. Show `str(problem)` once for each `id`."""

    id: int
    problem: Problem


class Screen(Struct, frozen=True):
    place: Place
    settings: Settings
    guest_of: str | None
    """The lender's name, on a guest's screen. A guest never sees home."""
    chat: tuple[ChatLine, ...]
    notice: Notice | None
