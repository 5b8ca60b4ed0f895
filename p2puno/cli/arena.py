"""`p2puno arena`: bots against each other, with win rates."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from p2puno.cli import output
from p2puno.cli.flags import language_flag, rules_flags
from p2puno.i18n import _, ngettext

if TYPE_CHECKING:
    from p2puno.bots.arena import Standings
    from p2puno.engine.rules import Rules


@click.command(short_help="Compare bots: win rates with confidence intervals.")
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@click.option(
    "--games", type=click.IntRange(1, 10**9), default=1000, metavar="N", help="Rounds to play. Default 1000."
)
@click.option("--seed", type=int, default=0, metavar="S", help="The same seed plays the same games.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@rules_flags
@language_flag
def arena(bots: tuple[str, ...], games: int, seed: int, as_json: bool, rules: Rules) -> None:
    """Play bots against each other on the bare engine, one round for each game.

    A BOT is random, casual, expert, or module:name for your own.
    """
    from msgspec.structs import asdict

    from p2puno.bots.arena import wilson_interval

    output.reserve_standard_output()
    standings = _play(bots, rules, games, seed)
    if as_json:
        intervals = [wilson_interval(wins, games) for wins in standings.wins]
        output.print_json(
            {"bots": bots, **asdict(standings), "intervals": intervals, "seed": seed, "rules": rules}
        )
    else:
        output.print_line(_table(bots, standings))


def _play(names: Sequence[str], rules: Rules, games: int, seed: int) -> Standings:
    import random

    from p2puno.bots import load_bot
    from p2puno.bots.arena import Standings, play_games
    from p2puno.engine.options import check_players
    from p2puno.text import clean

    check_players(rules, len(names))
    random.seed(seed)  # for a user's bot, which is given no generator
    bots = [load_bot(name) for name in names]
    standings = Standings.of(len(names))

    def report(place: int, fault: str) -> None:
        if not standings.faults[place]:
            new_line = "\n" if sys.stderr.isatty() else ""  # off the progress bar
            click.echo(f"{new_line}{clean(names[place])}: {fault}", err=True)
        standings.faults[place] += 1

    outcomes = play_games(bots, rules, games, seed, report)
    with click.progressbar(outcomes, games, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        for outcome in bar:
            standings.add(outcome)
    return standings


def _table(names: Sequence[str], standings: Standings) -> str:
    from p2puno.bots.arena import wilson_interval
    from p2puno.text import clean

    games = standings.games
    rows = [(_("Bot"), _("Wins"), _("Win rate"), _("95% interval"), _("Points a game"))]
    for name, wins, points in zip(names, standings.wins, standings.points, strict=True):
        low, high = wilson_interval(wins, games)
        rows.append(
            (
                clean(name),
                str(wins),
                f"{wins / games:.1%}",
                f"{low:.1%} - {high:.1%}",
                f"{points / games:.1f}",
            )
        )
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
    if count := standings.undecided:
        note = ngettext("{count} game had no winner.", "{count} games had no winner.", count)
        lines.append(note.format(count=count))
    for name, count in zip(names, standings.faults, strict=True):
        if count:
            note = ngettext(
                "{name} failed {count} time, and the seat played passively.",
                "{name} failed {count} times, and the seat played passively.",
                count,
            )
            lines.append(note.format(name=clean(name), count=count))
    return "\n".join(lines)
