"""How often each seat may make this peer change its epoch, so that nobody stalls a table by regrouping."""

FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 16.0
"""Longer than any step takes."""
LONGEST_SECONDED_PAUSE_SECONDS = 4.0
"""Well short of that, or a liar could lead an honest member away more often than the rest would follow it."""


class Pacing:
    def __init__(self, longest_seconds: float = LONGEST_PAUSE_SECONDS) -> None:
        self._longest_seconds = longest_seconds
        self._heeded_at: dict[int, float] = {}
        self._pause_seconds: dict[int, float] = {}
        self._lately: set[int] = set()

    def rests_until(self, seat: int) -> float:
        return self._heeded_at.get(seat, float("-inf")) + self._pause_seconds.get(seat, FIRST_PAUSE_SECONDS)

    def allows(self, seat: int, now: float) -> bool:
        return now >= self.rests_until(seat)

    def heed(self, seat: int, now: float, far: bool) -> None:
        """This peer has changed its epoch on that seat's word; if `far`, by more than honest play needs."""
        self._heeded_at[seat] = now
        if far:
            self._lengthen(seat)
        else:
            self._lately.add(seat)

    def repeats(self, seat: int) -> bool:
        """That seat has been heeded before, and no regroup has come of it."""
        return seat in self._lately

    def regrouped(self) -> None:
        """A regroup is fully sealed. Until then a proposer may try again at the same pace."""
        for seat in self._lately:
            self._lengthen(seat)
        self._lately.clear()

    def played(self) -> None:
        """An ordinary step is final, or a regroup has built on one."""
        self._pause_seconds.clear()
        self._lately.clear()

    def _lengthen(self, seat: int) -> None:
        pause = self._pause_seconds.get(seat, FIRST_PAUSE_SECONDS / 2)
        self._pause_seconds[seat] = min(self._longest_seconds, 2 * pause)
