"""Frames: a 4-byte big-endian length, then one msgpack map."""

import struct
from collections.abc import Iterator
from operator import add
from typing import Any

import msgpack

from plugin_protocol.errors import Code, ProtocolError, fatal

MAX_FRAME = 1 << 20
MAX_HANDSHAKE_FRAME = 4096
MAX_DEPTH = 16
MAX_STRING = 1 << 16
"""Bytes in a string or a binary."""
MAX_ITEMS = 1 << 14
"""Entries in an array or a map."""

_LENGTH = struct.Struct(">I")
_CONTAINER_MARKS = {*range(0x80, 0xA0), *range(0xDC, 0xE0)}
_OTHER_BYTES = bytes(byte for byte in range(256) if byte not in _CONTAINER_MARKS)


class FrameReader:
    """Cuts a stream, in chunks of any size, into payloads. `limit` may change between two."""

    def __init__(self, limit: int = MAX_FRAME) -> None:
        self.limit = limit
        self._partial = bytearray()
        self._needed = _LENGTH.size

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        """Yields each payload that the chunk completes. Refuses on the length, before the body."""
        if self._partial:
            self._partial += chunk
            if len(self._partial) < self._needed:
                return
            chunk = bytes(self._partial)
        start, size, needed = 0, len(chunk), _LENGTH.size
        while size - start >= _LENGTH.size:
            (length,) = _LENGTH.unpack_from(chunk, start)
            if length > self.limit:
                raise _too_large(length, self.limit)
            end = start + _LENGTH.size + length
            if end > size:
                needed = end - start
                break
            yield chunk[start + _LENGTH.size : end]
            start = end
        self._partial, self._needed = bytearray(chunk[start:]), needed


def frame(payload: bytes) -> bytes:
    if len(payload) > MAX_FRAME:
        raise _too_large(len(payload), MAX_FRAME)
    return _LENGTH.pack(len(payload)) + payload


def frames(payloads: list[bytes]) -> bytes:
    """Frames many payloads in one go, which is several times quicker than one by one."""
    lengths = list(map(len, payloads))
    if (longest := max(lengths, default=0)) > MAX_FRAME:
        raise _too_large(longest, MAX_FRAME)
    return b"".join(map(add, map(_LENGTH.pack, lengths), payloads))


def is_plain(payload: bytes) -> bool:
    """Whether it is too short, with too few bytes that open a container, to break a bound."""
    return len(payload) <= MAX_ITEMS and len(payload.translate(None, _OTHER_BYTES)) <= MAX_DEPTH


def unpack(payload: bytes) -> dict[str, Any]:
    try:
        if len(payload) <= MAX_ITEMS:
            fields = msgpack.unpackb(payload)  # It bounds every length by the payload's own.
        else:
            fields = msgpack.unpackb(
                payload,
                max_str_len=MAX_STRING,
                max_bin_len=MAX_STRING,
                max_array_len=MAX_ITEMS,
                max_map_len=MAX_ITEMS,
            )
    except msgpack.ExtraData:
        raise _bad("has bytes left over after its first value") from None
    except msgpack.StackError:
        raise _bad(f"nests more than {MAX_DEPTH} deep") from None
    except ValueError as error:
        raise _bad(f"is not valid msgpack: {str(error) or 'unknown marker'}") from None
    if type(fields) is not dict:
        raise _bad("must hold a map")
    if not is_plain(payload) and _too_deep(fields):
        raise _bad(f"nests more than {MAX_DEPTH} deep")
    return fields


def _too_deep(fields: dict[str, Any]) -> bool:
    level: list[Any] = [fields]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (dict, list)
        ]
        if not level:
            return False
    return True


def _bad(problem: str) -> ProtocolError:
    return ProtocolError(fatal(Code.BAD_FRAME, f"The frame {problem}."))


def _too_large(length: int, limit: int) -> ProtocolError:
    text = f"A frame of {length} bytes is over the limit of {limit}."
    if limit == MAX_HANDSHAKE_FRAME:
        text += " Do both sides speak kitqueue's protocol, and agree on TLS?"
    return ProtocolError(fatal(Code.FRAME_TOO_LARGE, text))
