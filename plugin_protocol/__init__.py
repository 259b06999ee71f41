"""The wire between kitqueue and a game server. docs/protocol.md describes it.

The names below, and all of `plugin_protocol.messages`, keep working in every later release.
"""

import importlib
from typing import TYPE_CHECKING

from plugin_protocol import messages
from plugin_protocol.codec import decode, encode
from plugin_protocol.connection import (
    BridgeConnection,
    Credential,
    DaemonConnection,
    Event,
    Opened,
    Refused,
)
from plugin_protocol.errors import Code, ProtocolError
from plugin_protocol.framing import FrameReader
from plugin_protocol.states import State

if TYPE_CHECKING:
    from plugin_protocol.address import Address
    from plugin_protocol.client import Client
else:

    def __getattr__(name: str) -> type:
        """Imports the two classes that need asyncio on first use, as it is slow to load."""
        if name not in ("Address", "Client"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{name.lower()}"), name)


__all__ = [
    "Address",
    "BridgeConnection",
    "Client",
    "Code",
    "Credential",
    "DaemonConnection",
    "Event",
    "FrameReader",
    "Opened",
    "ProtocolError",
    "Refused",
    "State",
    "decode",
    "encode",
    "messages",
]
