"""Judges a healed table that has stopped: do the rules let it go on, and does it say whom it awaits?"""

from p2puno.ledger.records import FalseNote, Goodbye, Opened, Sealed, accused
from tests.simulator.violation import demand


def present(world):
    return [m for m in world.running if m.honest and m.ending in (None, "finished")]


def _proven(world, base):
    """The seats whose goodbye, or evidence against whom, some honest member still has."""
    seats = {seat for seat, why in base.departed.items() if why in ("goodbye", "cheated")}
    for machine in world.running:
        goodbye = machine.disk.promise.goodbye
        if machine.honest and isinstance(goodbye, Goodbye) and goodbye.tip in base.recent:
            seats.add(machine.seat)
    for machine in present(world):
        if machine.seat in base.members:
            seats |= {said.seat for said in world.watch.goodbyes[machine.seat] if said.tip in base.recent}
            for record in machine.disk.recover()[0]:
                if isinstance(record, Opened | Sealed):
                    continue
                if not isinstance(record, FalseNote) or base.fault_shown(record):
                    seats.add(accused(record))
    return seats


def could_go_on(world):
    """The honest members who could seal a regroup by rules 2 and 4, written out afresh."""
    for holder in present(world):
        history = holder.peer.ledger.history
        base = history.best(holder.seat)
        line, at = set(base.recent), base.tip
        while chain := history.chain_at(at) or world.watch.chains.get(at):
            line.add(at)
            at = chain.header.parent
        group = [m for m in present(world) if m.seat in base.members and m.peer.table.tip in line]
        seats, uncounted = {m.seat for m in group}, _proven(world, base)
        bonds = [
            set(members) - uncounted
            for machine in group
            for epoch, members in machine.disk.promise.regroups
            if epoch > base.header.epoch
        ]
        majority = 2 * len(seats) > len(set(base.members) - uncounted)
        unfinished = any(machine.ending is None for machine in group)
        if unfinished and majority and all(2 * len(seats & bond) >= len(bond) for bond in bonds):
            return sorted(seats)
    return None


def why_paused(world):
    """Only the loss of members may pause a healed table."""
    here = {machine.seat for machine in present(world)}
    for machine in present(world):
        base = machine.peer.ledger.history.best(machine.seat)
        counted = set(base.members) - _proven(world, base)
        if not machine.ending and 2 * len(counted & here) > len(counted):
            return "most of an unfinished regroup is gone"
    return "half of the members are gone"


def check_paused(world):
    here = present(world)
    for machine in here:
        if machine.ending:
            continue
        seat, ledger = machine.seat, machine.peer.ledger
        if not world.watch.forked:
            others = [other for other in here if other.seat in ledger.chain.members]
            tellers = [other.seat for other in others if seat not in other.peer.table.members]
            demand(not tellers, "progress", f"seat {seat} never learns from {tellers} that it is out")
        holdup = ledger.holdup
        # A peer can't see that another's seal on an unfinished regroup holds that one back.
        bound = any(m.disk.promise.regroups and m.peer.ledger.holdup.paused for m in here if m is not machine)
        named = (holdup.paused or bound) and any(
            world.machines[other] not in here for other in holdup.waiting_for
        )
        demand(named, "progress", f"seat {seat} stands still and says {holdup}")
