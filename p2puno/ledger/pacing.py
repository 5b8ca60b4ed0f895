"""How often each seat may make this peer change its epoch, so that nobody stalls a table by regrouping."""

FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 16.0
"""Longer than any step takes."""


class Pacing:
    def __init__(self) -> None:
        self._heeded_at: dict[int, float] = {}
        self._pause_seconds: dict[int, float] = {}
        self._lately: set[int] = set()

    def allows(self, seat: int, now: float) -> bool:
        pause = self._pause_seconds.get(seat, FIRST_PAUSE_SECONDS)
        return seat not in self._heeded_at or now >= self._heeded_at[seat] + pause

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
        """An ordinary step is final."""
        self._pause_seconds.clear()
        self._lately.clear()

    def _lengthen(self, seat: int) -> None:
        pause = self._pause_seconds.get(seat, FIRST_PAUSE_SECONDS / 2)
        self._pause_seconds[seat] = min(LONGEST_PAUSE_SECONDS, 2 * pause)
