"""The promises about cards, checked with every seat's secret."""

from contextlib import suppress

from p2puno.crypto.group import G, mul, split
from p2puno.crypto.masking import unmask
from p2puno.engine import needs
from p2puno.engine.events import Played
from p2puno.ledger.records import Decoder, Malformed, Regroup
from p2puno.table import duties
from p2puno.table.moves import MoveNote
from tests.simulator.violation import demand

decode_move = Decoder(MoveNote)


class Cards:
    def __init__(self, world):
        self._secrets = [seating.secret for seating in world.seatings]
        self._shares = [{} for _ in self._secrets]
        """For each seat, its share of every masked card so far, and that card's A."""
        self._indexed = {G}
        self._opened = {}

    def _open(self, masked, seats):
        if (masked, seats) not in self._opened:
            secret = sum(self._secrets[seat] for seat in seats)
            self._opened[masked, seats] = duties.card_at(unmask(masked, secret))
        return self._opened[masked, seats]

    def hands(self, referee):
        return [
            {slot: self._open(referee.cards[slot], (seat,)) for slot in hand}
            for seat, hand in enumerate(referee.game.hands)
        ]

    def step(self, parent, link):
        before, after = parent.referee, link.chain.referee
        self._index(after)
        self._check_deck(after)
        for need, _ in after.met:
            if isinstance(need, needs.Shuffle | needs.Rebuild) and len(need.cards) > 1:
                pile = getattr(before.duty, "pile", None)
                shuffled = pile and len(set(pile.lists)) == len(link.chain.members) + 1
                lying = isinstance(before.duty, duties.Shuffle)
                demand(shuffled and not lying, "fair", "a pile that not every member has shuffled and proved")
        step = link.sealed.step
        if isinstance(step, Regroup) and step.departures and not after.over:
            old = before.game.pile and set(before.game.pile) & set(after.game.pile)
            in_use = after.game.phase not in ("scoring", "ready")
            demand(not (old and in_use), "hidden", "the old pile is still in use after a departure")
        rebuilding = isinstance(step, Regroup) or isinstance(before.game.need, needs.Rebuild)
        if rebuilding and before.game.round == after.game.round:
            old, new = self.hands(before), self.hands(after)
            # A play that was queued behind a penalty is made as soon as the pile is back.
            played = {event.seat for event in after.events if isinstance(event, Played)}
            kept = all(len(old[s].items() - new[s].items()) == (s in played) for s in link.chain.members)
            demand(kept, "durable", "a hand changed in a regroup or a rebuild")

    def _check_deck(self, referee):
        game = referee.game
        cards = [card for hand in self.hands(referee) for card in hand.values()] + game.discards
        demand(None not in cards and len(set(cards)) == len(cards), "fair", "a held card is false or doubled")
        if game.pile and game.phase not in ("scoring", "ready", "over"):
            cards += [self._open(referee.cards[slot], game.members) for slot in game.pile]
        elif game.need or game.phase in ("scoring", "ready", "over"):
            return
        whole = len(cards) == len(game.deck) and set(cards) == set(game.deck)
        demand(whole, "fair", "hands, discards and pile are not the deck")

    def _index(self, referee):
        unproved = referee.duty.pile.lists[-1] if isinstance(referee.duty, duties.ProveShuffles) else ()
        for a, _ in (*referee.cards.values(), *unproved):
            if a not in self._indexed:
                self._indexed.add(a)
                for secret, shares in zip(self._secrets, self._shares, strict=True):
                    shares[mul(secret, a)] = a

    def note(self, seat, payload, referee):
        """Look for shares in an honest note. `referee` is as of its author's final tip."""
        game, need = referee.game, referee.game.need
        slots = []
        if need is None:
            with suppress(Malformed):
                move = decode_move(payload)
                payload, slots = move.proof, [slot for slot in game.hands[seat] if slot == move.slot]
        elif isinstance(need, needs.Deal):
            slots = [slot for owner, slot in need.to if owner != seat]
        elif isinstance(need, needs.TurnUp):
            slots = [need.slot]
        elif isinstance(need, needs.Show):
            slots = game.hands[seat]
        shares, elements = self._shares[seat], len(payload) // 32
        found = {shares[part] for part in split(payload[: 32 * elements], elements) if part in shares}
        called_for = {referee.cards[slot].a for slot in slots} - {G}
        demand(found <= called_for, "hidden", f"seat {seat} gave a share that no final step calls for")
        # Otherwise a search that finds nothing would pass for ever.
        demand(found == called_for, "progress", f"seat {seat} left out a share")
