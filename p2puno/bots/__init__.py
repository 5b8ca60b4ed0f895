"""Programs that play a seat: a view in, a move out."""

from p2puno.bots.guard import Bot, Guarded
from p2puno.bots.loading import load_bot

__all__ = ["Bot", "Guarded", "load_bot"]
