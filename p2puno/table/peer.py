"""One seat at a table, without I/O: the ledger, the player, and the move that is on its way."""

from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct, ValidationError, convert, structs

from p2puno.crypto.group import Entropy
from p2puno.crypto.stock import Stock
from p2puno.engine.moves import Move, Refusal
from p2puno.engine.views import View
from p2puno.ledger.chain import Broken
from p2puno.ledger.history import History, Link
from p2puno.ledger.ledger import Ledger, Output
from p2puno.ledger.patience import Patience
from p2puno.ledger.records import Evidence, Opened, Ordinary, Record, Sealed
from p2puno.ledger.signing import Identity, Signer
from p2puno.table import duties
from p2puno.table.memo import Memo
from p2puno.table.player import Player
from p2puno.table.referee import Referee, Table, open_table

ASIDES = ("uno", "catch", "ready")
"""The moves that belong to no turn."""
LIGHT_SHARES = 24
KEPT_NAMES = ("promise", "goodbyes", "shuffle", "batch")
"""Every name that `Output.keep` can hold."""


class Seating(Struct, frozen=True):
    """Who this peer is, and how long it waits."""

    identity: Identity
    seat: int
    secret: int
    grace_seconds: float
    asks: bool
    """A person decides whether to go on when the grace time is over."""
    stock: Stock | None = None


class Offer:
    """A move, from when its player makes it until it is final or refused."""

    def __init__(self, move: Move) -> None:
        self.move = move
        self.done = False
        self.refusal: Refusal | None = None
        self.turns: int | None = None
        """The engine's count of turns when the move was first found legal."""
        self.notes: set[bytes] = set()
        self.submitted = False

    def settle(self, refusal: Refusal | None) -> None:
        self.done, self.refusal = True, refusal


class Peer:
    def __init__(
        self,
        seating: Seating,
        history: History[Referee],
        entropy: Entropy,
        now: float,
        kept: Mapping[str, bytes] | None = None,
        evidence: Iterable[Evidence] = (),
    ) -> None:
        """`kept` holds the stored values of `Output.keep` after a restart, and is None on a first start."""
        self.seat = seating.seat
        table = history.tip
        self.player = Player(self.seat, seating.secret, entropy, (kept or {}).get("shuffle"), seating.stock)
        self.ledger = Ledger(
            Signer(seating.identity, table.roster.table, self.seat),
            history,
            Patience(self.seat, len(table.roster.identities), seating.grace_seconds, seating.asks, now),
            self._speak,
            entropy,
            kept,
            evidence,
        )
        self._offer: Offer | None = None

    @property
    def table(self) -> Table:
        return self.ledger.chain

    @property
    def slow(self) -> bool:
        """The next `advance` may take long enough to be worth a thread."""
        referee = self.table.referee
        if self.ledger.awaits_seals:
            return False
        if referee.duty is None:
            return referee.game.rules.force_play
        return not isinstance(referee.duty, duties.Shares) or referee.duty.share_count > LIGHT_SHARES

    def view(self, referee: Referee | None = None) -> View:
        referee = referee or self.table.referee
        return referee.game.view(self.seat, self.player.hand(referee))

    def refusal(self, move: Move) -> Refusal | None:
        referee = self.table.referee
        return referee.game.refusal(self.seat, move, self.player.hand(referee))

    def offer(self, move: Move) -> Offer:
        """Make a move of the game. One at a time: wait until the offer is `done`."""
        offer = Offer(move)
        game = self.table.referee.game
        if not _well_typed(move):  # Signed, it would be proof of cheating.
            offer.settle("bad_line")
        elif self._offer or self.ledger.ending or game.phase in ("dealing", "scoring", "over"):
            offer.settle("not_now")
        elif game.need is not None and move.move not in ASIDES and game.turn != self.seat:
            offer.settle("not_your_turn")
        else:
            self._offer = offer
            self._judge(offer)
        return offer

    def vote(self, target: int | None) -> Refusal | None:
        members = self.table.members
        if self.ledger.ending or len(members) < 3:  # one of two is no majority
            return "not_now"
        if target is None or target == self.seat or target not in members:
            return "bad_target"
        self.ledger.patience.votes.add(target)
        return None

    def advance(self, now: float) -> Output[Referee]:
        output = self.ledger.advance(now)
        output.keep |= self.player.to_keep
        self.player.to_keep = {}
        if offer := self._offer:
            for link in output.final:
                self._follow(offer, link)
            # A move that went out before a goodbye may yet be made, until the others have let this seat go.
            open_ended = offer.notes and self.ledger.ending == "left" and not self.ledger.departure
            if not offer.done and self.ledger.ending and not open_ended:
                offer.settle("too_late")
            self._judge(offer)
        return output

    def _speak(self, table: Table) -> bytes:
        offer = self._offer
        if table.referee.duty or offer is None or offer.submitted:
            return self.player.owed_note(table)
        note = self.player.move_note(table, offer.move)
        offer.notes.add(note)
        return note

    def _follow(self, offer: Offer, link: Link[Referee]) -> None:
        step = link.sealed.step
        if isinstance(step, Ordinary) and dict(step.notes).get(self.seat) in offer.notes:
            offer.submitted = True
        if offer.submitted and not offer.done:
            fate = link.chain.referee.game.fate(self.seat)
            if fate != "pending":
                offer.settle(None if fate == "made" else "too_late")

    def _judge(self, offer: Offer) -> None:
        """Keep an offer only while it can still be made. While cards are being handled, it waits."""
        game = self.table.referee.game
        if not offer.done and not offer.submitted and game.need is None:
            refusal = self.refusal(offer.move)
            if offer.turns is None:
                offer.turns = game.turns
            elif refusal or (offer.turns != game.turns and offer.move.move not in ASIDES):
                refusal = "too_late"
            if refusal:
                offer.settle(refusal)
        if offer.done:
            self._offer = None


def _well_typed(move: Move) -> bool:
    try:
        convert(structs.asdict(move), Move)
    except ValidationError:
        return False
    return True


def replay(
    records: Iterable[Record],
    entropy: Entropy,
    seen: Callable[[Table], None] = lambda table: None,
    memo: Memo | None = None,
) -> tuple[History[Referee], list[Evidence]]:
    """Check one's own transcript again, to go on from its end. Raises `Broken` or `Faults`."""
    rest = iter(records)
    opened = next(rest, None)
    if not isinstance(opened, Opened):
        raise Broken("opening")
    history, evidence = History(open_table(opened, entropy, memo)), []
    seen(history.tip)
    for record in rest:
        if isinstance(record, Sealed):
            history.make_final(Link(record, history.tip.follow(record)))
            seen(history.tip)
        elif not isinstance(record, Opened) and history.tip.fault_shown(record):
            evidence.append(record)
        else:
            raise Broken("evidence")
    return history, evidence
