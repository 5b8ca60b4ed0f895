"""Past games: the list, and the audit or the replay of one of them."""

import os
import sys
import webbrowser
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.message import Message
from textual.widgets import Static

from p2puno.errors import Problem
from p2puno.i18n import _
from p2puno.node.commands import GiveUp, Resume
from p2puno.node.screens import HomeScreen, PastMatch, Screen
from p2puno.text import display_names
from p2puno.ui.terminal.canvas import Press
from p2puno.ui.terminal.dialogs import Choice, Dialog, Reading, sections
from p2puno.ui.terminal.keys import Key
from p2puno.ui.terminal.menu import Menu, Row
from p2puno.ui.terminal.node import Node
from p2puno.ui.terminal.palette import WARNING
from p2puno.ui.terminal.progress import bar
from p2puno.ui.terminal.untrusted import inert


class _Closed(Exception):
    """Stops an audit that nobody waits for any more."""


class Written(Message):
    def __init__(self, text: Text) -> None:
        super().__init__()
        self.text = text


class _TranscriptJob(Reading):
    """Reads a transcript in a thread, and shows what comes of it."""

    def __init__(self, heading: str, path: Path | None) -> None:
        super().__init__(heading, Text(_("Reading the transcript…")))
        self._path = path
        self._percent = -1
        self.abandoned = False

    def work(self, path: Path) -> Text:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.run_worker(self._work_and_tell, thread=True)

    def on_unmount(self) -> None:
        self.abandoned = True

    def on_written(self, message: Written) -> None:
        self.text.update(message.text)

    def show_progress(self, done_bytes: int, total_bytes: int) -> None:
        if self.abandoned:
            raise _Closed
        percent = 100 * done_bytes // max(1, total_bytes)
        if percent != self._percent:
            self._percent = percent
            doing = _("Checking every signature, proof and move…")
            self.post_message(Written(Text(f"{doing}\n\n{bar(percent, 100, 40)} {percent}%")))

    def _work_and_tell(self) -> None:
        try:
            if self._path is None:
                raise Problem("The transcript of this match is gone. Ask another player for theirs.")
            text = self.work(self._path)
        except _Closed:
            return
        except Problem as problem:
            text = Text.assemble((inert(str(problem)), WARNING))
        except OSError as error:
            said = _("Can't use {path}: {reason}. Check the folder and the free space.")
            path, reason = error.filename or self._path, error.strerror or error
            text = Text.assemble((inert(said.format(path=path, reason=reason)), WARNING))
        if not self.abandoned:
            self.post_message(Written(text))


class Audit(_TranscriptJob):
    def __init__(self, path: Path | None) -> None:
        super().__init__(_("Audit"), path)

    def work(self, path: Path) -> Text:
        from p2puno.audit import audit_file
        from p2puno.audit.report import report_sections

        report = audit_file(path, progress=self.show_progress)
        return sections((inert(heading), map(inert, lines)) for heading, lines in report_sections(report))


class Replay(_TranscriptJob):
    def __init__(self, path: Path | None) -> None:
        super().__init__(_("Replay"), path)

    def work(self, path: Path) -> Text:
        from p2puno.audit.replay import replay_page

        page = path.resolve().with_suffix(".html")
        page.write_text(replay_page(path, self.show_progress), encoding="utf-8")
        if not self.abandoned and _has_desktop() and webbrowser.open(page.as_uri()):
            said = _("The replay is open in your browser. It is this file:")
        else:
            said = _("The replay is ready. Open this file in a browser:")
        return Text(f"{said}\n\n{inert(str(page))}")


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser on top of this table."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _summary(match: PastMatch) -> Text:
    names = display_names(match.names)
    if not match.finished:
        outcome = _("can be resumed") if match.resumable else _("unfinished")
    elif match.winner is None:
        outcome = _("no winner")
    else:
        outcome = _("won by {name}").format(name=names[match.winner])
    scores = match.scores or (0,) * len(names)
    players = " · ".join(f"{name} {score}" for name, score in zip(names, scores, strict=False))
    when = f"{datetime.fromtimestamp(match.when):%Y-%m-%d %H:%M}"
    return Text.assemble((f" {when}  {outcome}", "bold"), f"\n   {players}")


class PastGames(Dialog):
    def __init__(self, node: Node, matches: Sequence[PastMatch]) -> None:
        super().__init__(_("Past games"))
        self._node = node
        self._matches = matches
        self._menu = Menu()

    def body(self) -> ComposeResult:
        if not self._matches:
            yield Static(Text(_("No games yet. Each match that you play is kept here.")))
        yield self._menu

    def on_mount(self) -> None:
        self._list()

    def follow(self, shown: Screen) -> None:
        if isinstance(shown.place, HomeScreen):
            self._matches = shown.place.past
            self._list()
            self.buttons.redraw()

    def _list(self) -> None:
        self._menu.show([Row(m.id, _summary(m), partial(self._open, Audit, m.id)) for m in self._matches])

    def _open(self, job: type[Audit | Replay], id: str) -> None:
        self.app.push_screen(job(self._node.transcript(id)))

    def _ask_to_give_up(self, id: str) -> None:
        question = _("You won't be able to resume it. Its transcript stays in Past games.")
        answers: list[tuple[str, Press]] = [
            (_("Keep it"), lambda: None),
            (_("Give it up"), partial(self._node.send, GiveUp(id))),
        ]
        self.app.push_screen(Choice(_("Give up this match?"), question, answers))

    def on_option_list_option_highlighted(self) -> None:
        self.buttons.redraw()

    def keys(self) -> list[Key]:
        keys = []
        if row := self._menu.current:
            keys.append(Key("a", _("audit"), partial(self._open, Audit, row.id)))
            keys.append(Key("v", _("view replay"), partial(self._open, Replay, row.id)))
            if any(match.resumable for match in self._matches if match.id == row.id):
                resume = partial(self._node.send, Resume(row.id))
                keys.append(Key("r", _("resume"), partial(self.close_and, resume)))
                keys.append(Key("g", _("give up"), partial(self._ask_to_give_up, row.id)))
        return [*keys, *super().keys()]
