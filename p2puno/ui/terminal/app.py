"""The application: it shows the page for the node's latest screen, and the node's notices."""

from contextlib import suppress
from typing import Any, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.message import Message

from p2puno import i18n
from p2puno.node.screens import ConnectingScreen, HomeScreen, LobbyScreen, Screen, TableScreen
from p2puno.ui.terminal.connecting import ConnectingPage
from p2puno.ui.terminal.dialogs import Dialog
from p2puno.ui.terminal.home import HomePage
from p2puno.ui.terminal.lobby import LobbyPage
from p2puno.ui.terminal.node import Node
from p2puno.ui.terminal.page import Page
from p2puno.ui.terminal.palette import THEME
from p2puno.ui.terminal.table.page import TablePage
from p2puno.ui.terminal.untrusted import inert

_PAGES: dict[type, type[Page[Any]]] = {
    HomeScreen: HomePage,
    ConnectingScreen: ConnectingPage,
    LobbyScreen: LobbyPage,
    TableScreen: TablePage,
}
_NOTICE_SECONDS = 8


def _identity(screen: Screen) -> object:
    """A page lasts as long as this stays the same."""
    return screen.place.id if isinstance(screen.place, TableScreen) else type(screen.place)


class ScreenChanged(Message):
    pass


class TerminalApp(App[None]):
    TITLE = "p2puno"
    CSS_PATH = "terminal.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, node: Node) -> None:
        super().__init__()
        self.node = node
        self.page: Page[Any] | None = None
        self._process_language = i18n.current_language()
        self._latest: Screen | None = None
        self._node_stopped = False
        self._change_posted = False
        self._notice_id: int | None = None
        self.register_theme(THEME)
        self.theme = THEME.name

    def on_mount(self) -> None:
        self.node.subscribe(self._receive)
        self._post_change()

    def on_unmount(self) -> None:
        i18n.set_default_language(self._process_language)

    def _receive(self, screen: Screen | None) -> None:
        """Runs in the node's thread, so it only leaves word. A burst of screens is drawn once."""
        if screen is None:
            self._node_stopped = True
        else:
            self._latest = screen
        self._post_change()

    def _post_change(self) -> None:
        if not self._change_posted:
            self._change_posted = True
            with suppress(RuntimeError):  # The event loop has closed: the person quit first.
                self.post_message(ScreenChanged())

    async def on_screen_changed(self) -> None:
        self._change_posted = False
        if self._node_stopped:
            self.exit()
            return
        if not self.is_running:
            return
        screen = self._latest or self.node.screen
        i18n.set_default_language(screen.settings.language or self._process_language)
        if self.page is None or _identity(self.page.shown) != _identity(screen):
            await self._turn_page(screen)
        if self.page is None or not self.page.children:  # It was taken down meanwhile: the person has quit.
            return
        self.page.follow(screen)
        for dialog in self.screen_stack:
            if isinstance(dialog, Dialog) and dialog.is_mounted:
                dialog.follow(screen)
        if screen.notice and screen.notice.id != self._notice_id:
            self._notice_id = screen.notice.id
            message = inert(str(screen.notice.problem))
            self.notify(message, severity="error", timeout=_NOTICE_SECONDS, markup=False)

    async def _turn_page(self, screen: Screen) -> None:
        ground = self.screen_stack[0]
        with self.batch_update():
            # The page goes before its dialogs, or a key still in its queue could open another.
            if self.page is not None:
                await self.page.remove()
            while self.screen is not ground:
                await self.pop_screen()
            self.page = _PAGES[type(screen.place)](self.node, screen)
            await ground.mount(self.page)
            ground.set_focus(next(iter(ground.focus_chain), None))

    async def action_quit(self) -> None:
        """Ctrl+C asks first where there is something to ask; a second one always quits."""
        if self.page is None or isinstance(self.screen, Dialog):
            self.exit()
        else:
            self.page.ask_to_quit()


def run_terminal(node: Node) -> None:
    """Show the node's screens until the person quits or the node stops. Call it in the main thread."""
    app = TerminalApp(node)
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
