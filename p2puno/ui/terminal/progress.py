"""A bar that fits in a line of text."""


def bar(done: int, total: int, width: int) -> str:
    full = max(0, min(width, width * done // max(1, total)))
    return "━" * full + "┄" * (width - full)
