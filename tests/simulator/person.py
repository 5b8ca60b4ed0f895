"""Whoever sits at a seat: moves, forgets UNO, catches, jumps in, and answers the go-on question."""

from p2puno.engine.moves import Move

NEVER = float("inf")


class Person:
    def __init__(self, world, seat):
        self._world = world
        self._seat = seat
        self.answer_seconds = world.plan.answer_seconds[seat]
        self.idle_until = 0.0
        self.votes_against = None
        self.leaving = False
        self.forget()

    def forget(self):
        self.offer = None
        self._looked_at = None
        self._answer_at = NEVER

    @property
    def wake_at(self):
        return min(self._answer_at, self.idle_until if self.idle_until > self._world.now else NEVER)

    def act(self, peer):
        """Whether it gave the peer something to do."""
        if self.offer and self.offer.done:
            self._world.watch.moves.settled(self._seat, self.offer, peer)
            self.offer = self._looked_at = None
        if peer.ledger.ending:
            self._answer_at = NEVER
            return False
        if self.leaving:
            peer.ledger.leave()
        if self.votes_against is not None:
            target, self.votes_against = self.votes_against, None
            return peer.vote(target) is None
        return self._answer(peer.ledger) or self._move(peer)

    def _answer(self, ledger):
        world, undecided = self._world, ledger.holdup.undecided
        if not undecided:
            self._answer_at = NEVER
        elif self._answer_at == NEVER:
            self._answer_at = world.now + self.answer_seconds
            world.reached["never answers" if self._answer_at == NEVER else "asked"] += 1
        elif world.now >= self._answer_at:
            self._answer_at = NEVER
            world.reach("answered late" if self.answer_seconds > 1 else "answered", self._seat)
            ledger.patience.give_up(undecided)
            return True
        return False

    def _move(self, peer):
        world, table = self._world, peer.table
        if self.offer or table.tip == self._looked_at or world.now < self.idle_until:
            return False
        self._looked_at = table.tip
        game, rng = table.referee.game, world.rng
        if game.need and game.catchable is None:
            return False
        view = peer.view()
        plays = [move for move in view.legal if move.move == "play"]
        if view.can_call and rng.random() < 0.6:
            move = Move("uno")
        elif view.catchable and rng.random() < 0.2:
            move = Move("catch", target=view.catchable[0])
        elif self._seat in view.awaited or (plays and rng.random() < 0.7):
            move = rng.choice(plays if plays and rng.random() < 0.95 else view.legal)
            move = Move(move.move, move.card, move.color, rng.random() < 0.7, move.target)
        else:
            return False
        world.say(f"seat {self._seat} offers {move.move} {move.card or ''}")
        self.offer = peer.offer(move)
        world.watch.moves.offered(self._seat, self.offer)
        return True
