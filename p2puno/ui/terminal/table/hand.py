"""The hand: cards overlap as far as they must, then take more rows, and at last scroll by rows."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from math import ceil

from p2puno.engine.cards import Face
from p2puno.ui.terminal.canvas import Canvas
from p2puno.ui.terminal.cards import INDEX_WIDTH, CardSize, Edge, paint_card
from p2puno.ui.terminal.palette import SPOTLIGHT

_INDEX_HEIGHT = 2


def _row_count(cards: int, width: int, size: CardSize) -> int:
    return ceil(cards / max(1, (width - size.width) // INDEX_WIDTH + 1))


def row_length(cards: int, width: int, size: CardSize) -> int:
    """Cards in each row, with the rows as even as they can be."""
    return ceil(cards / _row_count(cards, width, size)) if cards else 1


def hand_height(cards: int, width: int, size: CardSize, most: int) -> int:
    """A single row has a line above it, into which the playable cards are raised."""
    return max(size.height + 1, min(_row_count(cards, width, size) * size.height, most))


def paint_hand(
    canvas: Canvas,
    hand: Sequence[Face],
    size: CardSize,
    *,
    cursor: int,
    playable: Collection[Face],
    on_turn: bool,
    pick: Callable[[int], object],
) -> None:
    if not hand:
        return
    length = row_length(len(hand), canvas.width, size)
    rows = ceil(len(hand) / length)
    step = min(size.width + 1, (canvas.width - size.width) // max(1, length - 1))
    left = (canvas.width - size.width - step * (length - 1)) // 2
    shown = min(rows, max(1, canvas.height // _INDEX_HEIGHT))
    first = max(0, cursor // length - shown + 1)
    drop = max(_INDEX_HEIGHT, min(size.height, (canvas.height - 4) // max(1, shown - 1)))
    places = range(first * length, min(len(hand), (first + shown) * length))
    for place in places:
        face = hand[place]
        row, column = divmod(place - places.start, length)
        x = left + column * step
        y = row * drop if rows > 1 else int(face not in playable)
        edge: Edge = "selected" if place == cursor else "playable" if face in playable else "plain"
        covered = step < size.width and column < length - 1 and place < len(hand) - 1
        faded = on_turn and face not in playable
        paint_card(
            canvas, x, y, face, size, edge=edge, faded=faded, covered=covered, press=partial(pick, place)
        )
    if places.start:
        canvas.put(canvas.width - 3, 0, f"↑{places.start:<2}", SPOTLIGHT)
    if below := len(hand) - places.stop:
        canvas.put(canvas.width - 3, canvas.height - 1, f"↓{below:<2}", SPOTLIGHT)
