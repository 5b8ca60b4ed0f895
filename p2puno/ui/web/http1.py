"""hypercorn's connection, cut down to what the page needs: HTTP/1.1, and WebSockets with no compression.

hypercorn has no settings for this, so these classes override its private methods, and its version is pinned.
"""

import dataclasses
from typing import TYPE_CHECKING

from hypercorn.events import Closed, Event
from hypercorn.protocol.h11 import H11Protocol
from hypercorn.protocol.ws_stream import WSStream
from hypercorn.trio.tcp_server import TCPServer

if TYPE_CHECKING:
    import h11


class Http1Connection(TCPServer):
    async def _read_data(self) -> None:
        made = self.protocol
        made.protocol = _Protocol(
            made.app, made.config, made.context, made.task_group, made.state,
            made.ssl, made.client, made.server, made.send,
        )  # fmt: skip
        await super()._read_data()


class _Protocol(H11Protocol):
    async def _check_protocol(self, event: "h11.Request") -> None:
        """Never switch to HTTP/2, whose many streams would get round the limits on connections."""

    async def _create_stream(self, request: "h11.Request") -> None:
        # A compressed message is inflated, a thousandfold at worst, before its length is looked at.
        headers = [header for header in request.headers if header[0] != b"sec-websocket-extensions"]
        await super()._create_stream(dataclasses.replace(request, headers=headers))  # type: ignore[arg-type]

    async def handle(self, event: Event) -> None:
        await super().handle(event)
        # hypercorn only asks the sender of an over-long message to close, and keeps all that follows.
        if isinstance(self.stream, WSStream) and self.stream.buffer.length > self.stream.buffer.max_length:
            await self.send(Closed())
