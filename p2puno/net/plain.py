"""Text from other people, made safe to show: one line, with no escape codes or direction overrides."""

import re

from p2puno.ledger.records import MAX_NAME_CHARACTERS
from p2puno.net.limits import MAX_CHAT_CHARACTERS

# Listed, not looked up: peers must clean a name alike, whichever version of Unicode their Python has.
_SPACE = re.compile(r"[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_HIDDEN = re.compile(
    r"[\x00-\x1f\x7f-\x9f\xad\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u180e\u200b\u200e\u200f"
    r"\u202a-\u202e\u2060-\u2064\u2066-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb\U000110bd\U000110cd"
    r"\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0001\U000e0020-\U000e007f]"
)
_EDGES = " \u200c\u200d"  # the joiners stay inside a line: emoji sequences and Persian need them


def plain(text: str, characters: int) -> str:
    words = _HIDDEN.sub("", _SPACE.sub(" ", text)).split(" ")
    return " ".join(filter(None, words)).strip(_EDGES)[:characters].rstrip(_EDGES)


def clean_name(name: str) -> str:
    """Never empty."""
    return plain(name, MAX_NAME_CHARACTERS) or "?"


def clean_chat(text: str) -> str:
    return plain(text, MAX_CHAT_CHARACTERS)
