"""One page's WebSocket: screens go out, commands come in."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
import trio
from starlette.requests import HTTPConnection
from starlette.websockets import WebSocket, WebSocketDisconnect

from p2puno.i18n import _, current_language, language
from p2puno.node.commands import Command
from p2puno.node.screens import Screen
from p2puno.ui.web.guard import browser_language
from p2puno.ui.web.words import phrasebook, screen_message

if TYPE_CHECKING:
    from p2puno.node.window import Window

PULSE_SECONDS = 2
"""A page that hears nothing for a few of these reconnects: a phone is not told when its Wi-Fi is gone."""
SEND_SECONDS = 30
COMMAND_PAUSE_SECONDS = 0.02
"""Between two commands of one page, so that a flood can't keep the node from its table."""
SEAT_GONE = 4000

_commands: msgspec.json.Decoder[Command] = msgspec.json.Decoder(Command)


def language_of(connection: HTTPConnection, screen: Screen) -> str:
    if screen.settings.language:
        return screen.settings.language
    return current_language() if screen.guest_of is None else browser_language(connection.headers)


async def feed(socket: WebSocket) -> None:
    window: Window = socket.scope["window"]
    await socket.accept()
    window.arrive()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_take_commands, socket, window, nursery.cancel_scope)
        with suppress(WebSocketDisconnect, trio.TooSlowError):
            await _show_screens(socket, window)
        nursery.cancel_scope.cancel()


async def _show_screens(socket: WebSocket, window: "Window") -> None:
    shown: Screen | None = None
    spoken: str | None = None
    while True:
        screen = shown
        with trio.move_on_after(PULSE_SECONDS):
            screen = await window.next_screen(shown)
        if window.closed:
            await socket.close(SEAT_GONE)
            return
        if screen is None or screen is shown:
            await _send(socket, {"type": "pulse"})
            continue
        code = language_of(socket, screen)
        with language(code):
            if code != spoken:
                await _send(socket, phrasebook())
            await _send(socket, screen_message(screen))
        shown, spoken = screen, code


async def _take_commands(socket: WebSocket, window: "Window", page: trio.CancelScope) -> None:
    while (message := await socket.receive())["type"] == "websocket.receive":
        try:
            command = _commands.decode(message.get("text") or "")
        except (msgspec.DecodeError, RecursionError) as error:
            with language(language_of(socket, window.screen)):
                text = _("The game did not understand that: {reason}.").format(reason=error)
            with suppress(WebSocketDisconnect, trio.TooSlowError):
                await _send(socket, {"type": "refused", "text": text})
        else:
            window.send(command)
        await trio.sleep(COMMAND_PAUSE_SECONDS)
    page.cancel()


async def _send(socket: WebSocket, message: object) -> None:
    with trio.fail_after(SEND_SECONDS):
        await socket.send_text(msgspec.json.encode(message).decode())
