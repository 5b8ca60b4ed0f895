"""Messages that quote other people, made safe without losing their lines."""

from p2puno.text import clean


def inert(message: str) -> str:
    """As `clean`, but each line stays a line and keeps its indent."""
    return "\n".join(" " * (len(line) - len(line.lstrip(" "))) + clean(line) for line in message.split("\n"))
