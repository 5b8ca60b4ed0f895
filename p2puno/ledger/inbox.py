"""Messages that wait their turn, with a limit for each sender so that a flood crowds out only its own."""

from collections import Counter, deque

from p2puno.ledger.messages import Message, Status
from p2puno.ledger.records import Note, Seal

MAX_WAITING_MESSAGES = 128
"""From each sender, between two calls of `advance`. What is dropped is sent again on request."""
MAX_EARLY_MESSAGES = 24
"""Notes and seals kept from each sender for a step that this peer has not reached."""
DISTRUST_SECONDS = 1.0
"""After a costly check has failed, its sender's next one waits this long."""


class Inbox:
    def __init__(self) -> None:
        self._waiting: deque[tuple[int, Message]] = deque()
        self._counts: Counter[int] = Counter()
        self._early: dict[int, deque[Note | Seal]] = {}
        self._distrusted_until: dict[int, float] = {}

    def put(self, sender: int, message: Message) -> None:
        if self._counts[sender] < MAX_WAITING_MESSAGES:
            self._counts[sender] += 1
            self._waiting.append((sender, message))

    @property
    def light(self) -> bool:
        """Nothing that waits needs more than a signature checked."""
        return all(isinstance(message, Note | Seal | Status) for _, message in self._waiting)

    def take(self) -> tuple[int, Message] | None:
        if not self._waiting:
            return None
        sender, message = self._waiting.popleft()
        self._counts[sender] -= 1
        return sender, message

    def put_by(self, sender: int, item: Note | Seal) -> None:
        self._early.setdefault(sender, deque(maxlen=MAX_EARLY_MESSAGES)).append(item)

    def bring_back(self) -> None:
        """The tip has moved: look at the early messages again, before any other."""
        early, self._early = self._early, {}
        for sender, items in early.items():
            self._counts[sender] += len(items)
            self._waiting.extendleft((sender, item) for item in reversed(items))

    def trusts(self, sender: int, now: float) -> bool:
        return now >= self._distrusted_until.get(sender, now)

    def distrust(self, sender: int, now: float) -> None:
        self._distrusted_until[sender] = now + DISTRUST_SECONDS
