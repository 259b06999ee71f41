"""Between typed messages and frames."""

from collections.abc import Sequence
from typing import Any, get_args

import msgpack
import msgspec

from plugin_protocol import framing
from plugin_protocol import messages as m
from plugin_protocol.errors import Code, ProtocolError

_MAX_ID = 2**53 - 1
_BINARY = (bytes,)  # Left to itself, msgspec would accept base64 text.


def type_name(kind: type[m.Message]) -> str:
    return str(kind.__struct_config__.tag)


_OnTheWire = (
    m.Hello | m.Challenge | m.Auth | m.Welcome | m.Ping | m.Pong | m.FromBridge | m.FromDaemon
)
TYPES: dict[str, type[m.Message]] = {type_name(kind): kind for kind in get_args(_OnTheWire)}


_exact_text = str.__str__
"""Takes a subclass of str, and raises TypeError for all else that has no form on the wire."""
_pack = msgspec.msgpack.Encoder(enc_hook=_exact_text).encode
_unpack = msgspec.msgpack.Decoder(_OnTheWire).decode


def encode(message: m.Message) -> bytes:
    """One whole frame. Raises ProtocolError if that would be too large."""
    try:
        return framing.frame(_pack(message))
    except UnicodeEncodeError:  # Half a surrogate pair, for which msgspec has no remedy.
        fields = msgspec.to_builtins(message, builtin_types=_BINARY, enc_hook=_exact_text)
        return framing.frame(msgpack.packb(fields, unicode_errors="replace"))


def encode_all(messages: Sequence[m.Message]) -> bytes:
    """The frames that `encode` gives, one after another."""
    try:
        return framing.frames(list(map(_pack, messages)))
    except UnicodeEncodeError:
        return b"".join(map(encode, messages))


def decode(payload: bytes) -> m.Message:
    """The message in a frame's payload. Raises ProtocolError, naming the cause and the place."""
    return to_message(framing.unpack(payload))


def decode_if_plain(payload: bytes) -> m.Message | None:
    """In one pass, for a small and valid message. `decode` takes the rest, and names the fault."""
    if not framing.is_plain(payload):
        return None
    try:
        message: m.Message = _unpack(payload)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    return message


def to_message(fields: dict[str, Any]) -> m.Message:
    name = fields.get("type")
    if type(name) is not str:
        raise _refusal(Code.INVALID_FIELD, "A message needs a string at `$.type`.", fields)
    kind = TYPES.get(name)
    if kind is None:
        raise _refusal(Code.UNKNOWN_TYPE, f"There is no message type {name[:64]!r}.", fields)
    try:
        return msgspec.convert(fields, kind, builtin_types=_BINARY)
    except msgspec.ValidationError as error:
        raise _refusal(Code.INVALID_FIELD, f"In {name}: {_brief(str(error))}", fields) from None


def _brief(problem: str) -> str:
    """A problem may quote a long value. Its place comes last, so the middle is what goes."""
    return problem if len(problem) <= 300 else f"{problem[:150]}…{problem[-150:]}"


def _refusal(code: Code, text: str, fields: dict[str, Any]) -> ProtocolError:
    request = fields.get("id")
    usable = type(request) is int and 0 <= request <= _MAX_ID
    return ProtocolError(m.Error(code=code.value, message=text, id=request if usable else None))
