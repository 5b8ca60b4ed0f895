"""The deck. A card is one physical card, twins apart; its face is what is printed on it."""

from typing import Literal

Card = int
Face = str
Slot = int
"""A place for one face-down card. Never reused within a match."""
Color = Literal["red", "green", "blue", "yellow"]

COLORS: tuple[Color, ...] = ("red", "green", "blue", "yellow")
SYMBOLS = ("1", "2", "3", "4", "5", "6", "7", "8", "9", "skip", "reverse", "draw2")

FACES: tuple[Face, ...] = (
    *(f"{color}-{symbol}" for color in COLORS for symbol in ("0", *(s for s in SYMBOLS for _ in "ab"))),
    *["wild"] * 4,
    *["wild4"] * 4,
    *["blank"] * 2,
)
"""The face of each card, in the order in which a hand is sorted. The blanks come last."""

COLOR_OF: dict[Face, Color | None] = {
    face: next((color for color in COLORS if face.startswith(color)), None) for face in FACES
}
SYMBOL_OF: dict[Face, str] = {face: face.rpartition("-")[2] for face in FACES}
