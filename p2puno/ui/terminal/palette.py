"""The colours of the terminal table. Each colour of the deck also has a shape, for those who can't see it."""

from rich.style import Style
from textual.theme import Theme

from p2puno.engine.cards import Color

NIGHT = "#12161d"
PANEL = "#222a36"
FELT = "#123a30"
INK = "#14171c"
PAPER = "#f4f1e8"
GREY = "#98a2b3"
GOLD = "#ffd23f"
ALARM = "#c62828"

SHAPES: dict[Color, str] = {"red": "●", "green": "▲", "blue": "■", "yellow": "◆"}
FILLS: dict[Color | None, str] = {
    "red": "#d32f2f",
    "green": "#1b8538",
    "blue": "#1c64d8",
    "yellow": "#f6c515",
    None: "#2b2438",
}
FADED_FILLS: dict[Color | None, str] = {
    "red": "#5e2226",
    "green": "#17452a",
    "blue": "#1a3565",
    "yellow": "#665618",
    None: "#201d29",
}
TINTS: dict[Color, str] = {"red": "#ff7b72", "green": "#56d97b", "blue": "#79b0ff", "yellow": GOLD}
"""For text on a dark ground, where the fills would be hard to read."""

PLAIN = Style(color=PAPER)
STRONG = Style(color=PAPER, bold=True)
QUIET = Style(color=GREY)
ACCENT = Style(color=GOLD, bold=True)
CHAT = Style(color="#8fd8e8")
WARNING = Style(color=TINTS["red"], bold=True)
SPOTLIGHT = Style(color=INK, bgcolor=GOLD, bold=True)
URGENT = Style(color="#ffffff", bgcolor=ALARM, bold=True)

THEME = Theme(
    name="p2puno",
    primary=GOLD,
    accent=GOLD,
    error=ALARM,
    foreground=PAPER,
    background=NIGHT,
    surface=NIGHT,
    panel=PANEL,
    variables={"block-cursor-foreground": INK, "block-cursor-background": GOLD},
)


def filled(color: Color | None) -> Style:
    """Writing on a ground of this colour. None is the black of a wild."""
    return Style(color=INK if color == "yellow" else "#ffffff", bgcolor=FILLS[color], bold=True)
