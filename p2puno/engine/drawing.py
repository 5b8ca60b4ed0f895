"""Tasks that move face-down cards: making a pile, drawing from it, and swapping hands."""

from msgspec import Struct
from msgspec.structs import replace

from p2puno.engine.events import Drew, Reshuffled, Swapped, WhyDrawn
from p2puno.engine.needs import Deal, HandOver, Rebuild, Shuffle
from p2puno.engine.state import State


class NewPile(Struct, frozen=True):
    """Make a pile of every card that is neither held nor among the discards."""

    def ask(self, state: State) -> Shuffle | Rebuild | None:
        cards, held = tuple(state.unseen()), state.held()
        slots = state.new_slots(len(cards) - len(held))
        if not slots:
            return None
        return Rebuild(cards, held, slots) if held else Shuffle(cards, slots)

    def finish(self, state: State, need: Shuffle | Rebuild | None, answer: None) -> None:
        state.pile = list(need.slots) if need else []


class Draw(Struct, frozen=True):
    """One whole draw. It returns to the head of the agenda until it has its cards or there are no more."""

    seat: int
    count: int
    why: WhyDrawn
    ends_turn: bool = False
    taken: int = 0

    def ask(self, state: State) -> Deal | Shuffle | None:
        if self.taken == self.count or not state.can_draw:
            return None
        if state.pile:
            return Deal(tuple([(self.seat, slot) for slot in state.pile[: self.count - self.taken]]))
        cards = tuple(sorted(state.discards[:-1]))
        return Shuffle(cards, state.new_slots(len(cards)))

    def finish(self, state: State, need: Deal | Shuffle | None, answer: None) -> None:
        taken = self.taken
        if isinstance(need, Deal):
            taken += len(need.to)
            self._take(state, len(need.to))
        elif need is not None:
            state.pile = list(need.slots)
            del state.discards[:-1]
            state.outbox.append(Reshuffled(len(need.cards)))
        if taken < self.count and state.can_draw:
            state.agenda.insert(0, replace(self, taken=taken))
            return
        state.outbox.append(Drew(self.seat, taken, self.why))
        if self.ends_turn:
            state.pass_turn()

    def _take(self, state: State, count: int) -> None:
        state.hands[self.seat] += tuple(state.pile[:count])
        del state.pile[:count]
        state.empty_passes = 0
        if self.why == "turn":
            state.drawn = state.hands[self.seat][-1]
        if state.catchable == self.seat:
            state.catchable = None


class Swap(Struct, frozen=True):
    """`seven_zero`: a pair of seats swap hands or, with no pair, all hands move on."""

    pair: tuple[int, int] | None

    def ask(self, state: State) -> HandOver | None:
        if self.pair is None:
            routes = [(seat, state.after(seat, state.direction)) for seat in state.members]
        elif all(seat in state.members for seat in self.pair):
            routes = sorted([self.pair, self.pair[::-1]])
        else:
            return None
        return HandOver(tuple((giver, receiver, state.hands[giver]) for giver, receiver in routes))

    def finish(self, state: State, need: HandOver | None, answer: None) -> None:
        if need is None:
            return
        for _, receiver, slots in need.hands:
            state.hands[receiver] = slots
        state.catchable = None
        state.outbox.append(Swapped(tuple((giver, receiver) for giver, receiver, _ in need.hands)))
