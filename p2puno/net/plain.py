"""Text from other people, made safe to show: one line, with no escape codes or direction overrides."""

import unicodedata

from p2puno.ledger.records import MAX_NAME_CHARACTERS
from p2puno.net.limits import MAX_CHAT_CHARACTERS

_HIDDEN = {"Cc", "Cf", "Cs"}
_JOINERS = "\u200c\u200d"  # emoji sequences and Persian need them


def plain(text: str, characters: int) -> str:
    kept = "".join(c for c in text if c.isspace() or c in _JOINERS or unicodedata.category(c) not in _HIDDEN)
    return " ".join(kept.split()).strip(" " + _JOINERS)[:characters].rstrip(" " + _JOINERS)


def clean_name(name: str) -> str:
    """Never empty."""
    return plain(name, MAX_NAME_CHARACTERS) or "?"


def clean_chat(text: str) -> str:
    return plain(text, MAX_CHAT_CHARACTERS)
