"""How often each seat may make this peer change its epoch, so that nobody stalls a table by regrouping."""

from collections.abc import Collection

from msgspec import Struct

FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 16.0
"""Longer than any step takes."""
LONGEST_SECONDED_PAUSE_SECONDS = 4.0
"""Well short of that, or a liar could lead an honest member away more often than the rest would follow it."""


class _Rests(Struct):
    """What has come of the heeding since one ordinary step."""

    pause_seconds: dict[int, float] = {}
    lately: set[int] = set()


class Pacing:
    """Rests begin anew with an ordinary step. Until it is final, those from before it are kept up as well:
    a liar can show a step to one member, who would be quicker than the others once it is dropped."""

    def __init__(self, played: bytes, longest_seconds: float = LONGEST_PAUSE_SECONDS) -> None:
        self._longest_seconds = longest_seconds
        self._heeded_at: dict[int, float] = {}
        self._rests = _Rests()
        self._since = {played: self._rests}

    def rests_until(self, seat: int) -> float:
        pause = self._rests.pause_seconds.get(seat, FIRST_PAUSE_SECONDS)
        return self._heeded_at.get(seat, float("-inf")) + pause

    def allows(self, seat: int, now: float) -> bool:
        return now >= self.rests_until(seat)

    def heed(self, seat: int, now: float, far: bool) -> None:
        """This peer has changed its epoch on that seat's word; if `far`, by more than honest play needs."""
        self._heeded_at[seat] = now
        for rests in self._since.values():
            if far:
                self._lengthen(rests, seat)
            else:
                rests.lately.add(seat)

    def restart(self, seat: int, now: float) -> None:
        self._heeded_at[seat] = now

    def repeats(self, seat: int) -> bool:
        """That seat has been heeded before, and no regroup has come of it."""
        return seat in self._rests.lately

    def regrouped(self) -> None:
        """A regroup is fully sealed. Until then a proposer may try again at the same pace."""
        for rests in self._since.values():
            while rests.lately:
                self._lengthen(rests, rests.lately.pop())

    def count_from(self, played: bytes, others: Collection[bytes]) -> None:
        """That is the base's last ordinary step. One of the others may yet take its place."""
        self._since = {step: rests for step, rests in self._since.items() if step in others}
        self._rests = self._since.setdefault(played, _Rests())

    def _lengthen(self, rests: _Rests, seat: int) -> None:
        pause = rests.pause_seconds.get(seat, FIRST_PAUSE_SECONDS / 2)
        rests.pause_seconds[seat] = min(self._longest_seconds, 2 * pause)
