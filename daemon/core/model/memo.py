"""A memo holds a player's queues and party, so that a restart of the daemon costs no place.

The player's game server keeps it as opaque bytes, and echoes it in each resync.
"""

import msgspec


class Memo(msgspec.Struct, array_like=True):
    """A later release reads what this one left, so fields are only added, at the end.

    Earlier releases wrote a third field, which is ignored. A new one must come after it.
    """

    kits: dict[str, float]
    """When the wait in each queue began."""
    party: dict[str, str]
    """The members' names by UUID, with the leader first."""


write_memo = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Memo).decode


def read_memo(data: bytes) -> Memo | None:
    try:
        return _decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
