"""The pages of prose that several places open: the rules, and why the deal is fair."""

from collections.abc import Sequence

from rich.text import Text

from p2puno.engine.rules import Rules
from p2puno.i18n import _
from p2puno.text import clean, fairness_text, keeper_text, rules_in_brief
from p2puno.ui.terminal.dialogs import Reading, sections
from p2puno.ui.terminal.palette import QUIET, STRONG


def rules_text(rules: Rules) -> Text:
    return sections((heading, [paragraph]) for heading, paragraph in rules_in_brief(rules))


def how_to_play(rules: Rules) -> Reading:
    return Reading(_("How to play"), rules_text(rules))


def fairness(players: Sequence[tuple[str, str, str | None]]) -> Reading:
    """`players` are (name, fingerprint, the name of whoever runs the seat for them)."""
    prints = [Text.assemble((clean(fingerprint), STRONG), "  ", name) for name, fingerprint, _by in players]
    keepers = [Text.assemble((keeper_text(name, by), QUIET)) for name, _print, by in players if by]
    text = sections(
        [
            (_("Fingerprints"), [*prints, *keepers]),
            (_("Why the deal is fair"), ["\n\n".join(fairness_text())]),
        ]
    )
    return Reading(_("Fair play"), text)
