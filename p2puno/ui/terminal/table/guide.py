"""The table's help: its keys, its signs and its rules."""

from rich.text import Text

from p2puno.engine.cards import COLORS
from p2puno.engine.rules import Rules
from p2puno.i18n import N_, _
from p2puno.text import card_name, color_name
from p2puno.ui.terminal.cards import chip
from p2puno.ui.terminal.dialogs import Reading, sections
from p2puno.ui.terminal.explanations import rules_text
from p2puno.ui.terminal.palette import SHAPES, STRONG, filled

_KEYS = (
    ("← → ↑ ↓", N_("choose a card; those with a thick edge can be played")),
    ("Tab", N_("go to the next card that can be played")),
    ("Enter", N_("play it, or hear why not; a click does the same")),
    ("D  P", N_("draw (or click the pile), and then pass")),
    ("U", N_("call UNO, just before your last card but one or just after")),
    ("C", N_("catch somebody who forgot to call UNO")),
    ("1-4  Esc", N_("name a colour (also R, G, B, Y), or put the card back")),
    ("A  X  J", N_("accept a penalty, challenge it, jump in")),
    ("T  L  F", N_("chat and reactions, the whole log, fair play and fingerprints")),
    ("S", N_("show a guest's QR code again")),
    ("M", N_("turn the bell off or on")),
    ("Q", N_("step away, or leave for good")),
)
_SIGNS = ("red-skip", "green-reverse", "blue-draw2", "wild", "wild4")


def guide(rules: Rules) -> Reading:
    keys = [Text.assemble((f"{cap:<10}", STRONG), _(meaning)) for cap, meaning in _KEYS]
    colors = Text("  ").join(Text.assemble((f" {SHAPES[c]} {color_name(c)} ", filled(c))) for c in COLORS)
    faces = (*_SIGNS, "blank") if rules.blanks == "wild" else _SIGNS
    signs = [Text.assemble(chip(face), " " * (4 - len(chip(face))), card_name(face)) for face in faces]
    text = sections([(_("Keys"), keys), (_("Signs"), [colors, *signs])])
    return Reading(_("Help"), text + "\n\n" + rules_text(rules))
