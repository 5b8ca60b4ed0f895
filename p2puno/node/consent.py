"""Nobody is bound by rules that they have not been shown, and a change of rules takes an `Agree`."""

import trio

from p2puno.engine.options import rules_from_pairs
from p2puno.engine.rules import Rules
from p2puno.net.lobby_client import LobbyClient
from p2puno.net.lobby_messages import OPENER
from p2puno.node.changes import Changes
from p2puno.node.window import Window

READING_SECONDS = 2.5
"""A newcomer is shown the rules for this long before they count as seen. A guest agrees by a tap."""


class Consent:
    def __init__(self, nursery: trio.Nursery, changes: Changes) -> None:
        self._nursery = nursery
        self._changes = changes
        self._reading: LobbyClient | None = None

    def keep(self, window: Window, client: LobbyClient) -> None:
        """Tell the lobby whenever its rules are those that this person has agreed to."""
        rules = rules_from_pairs(client.state.rules)
        if client.me.id == OPENER:
            window.agreed_rules = rules
        if window.agreed_rules == rules and not client.me.agreed:
            if window.agreement != (client, client.state.revision):
                window.agreement = client, client.state.revision
                client.agree(client.state.revision)
        elif (
            window.guest_token is None
            and window.arrived
            and window.agreed_rules is None
            and self._reading is not client
        ):
            self._reading = client
            self._nursery.start_soon(self._read, window, client, rules)

    async def _read(self, window: Window, client: LobbyClient, rules: Rules) -> None:
        await trio.sleep(READING_SECONDS)
        if self._reading is client and window.agreed_rules is None:
            window.agreed_rules = rules
            self._changes.notify()
