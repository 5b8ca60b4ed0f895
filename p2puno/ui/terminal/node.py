"""What the terminal needs of the node, which runs in a thread of its own."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from p2puno.node.commands import Command
from p2puno.node.screens import Screen


class Node(Protocol):
    @property
    def screen(self) -> Screen: ...

    def send(self, command: Command, /) -> None: ...

    def subscribe(self, callback: Callable[[Screen | None], None], /) -> object:
        """`callback` gets each new screen in the node's thread, and None once the node has stopped."""

    def transcript(self, id: str, /) -> Path | None: ...
