"""gettext, with the language chosen for each task: a guest's phone may differ from its lender."""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

LANGUAGES = ("en", "pl")

_default = "en"
_chosen: ContextVar[str | None] = ContextVar("language", default=None)


def set_default_language(code: str) -> None:
    """Set the language of every thread and task that has not chosen its own."""
    global _default
    _default = code


def current_language() -> str:
    return _chosen.get() or _default


@contextmanager
def language(code: str) -> Iterator[None]:
    token = _chosen.set(code)
    try:
        yield
    finally:
        _chosen.reset(token)


@cache
def catalog(code: str) -> gettext.NullTranslations:
    """All of `locale/<code>/*.po`, compiled in memory so that no built file can go stale."""
    merged = gettext.NullTranslations()
    if code == "en":
        return merged
    from importlib.resources import files

    import polib

    for file in sorted((files("p2puno") / "locale" / code).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".po"):
            compiled = polib.pofile(file.read_text("utf-8")).to_binary()
            merged.add_fallback(gettext.GNUTranslations(io.BytesIO(compiled)))
    return merged


def _(message: str) -> str:
    return catalog(current_language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return catalog(current_language()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message that is translated later, when its reader's language is known."""
    return message
