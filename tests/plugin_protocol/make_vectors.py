"""Writes plugin_protocol/vectors.json: `python -m tests.plugin_protocol.make_vectors`.

Add to it when a message is added. An entry that exists is a promise, and must go on decoding.
"""

import json
from pathlib import Path

import msgpack
import msgspec

from plugin_protocol import (
    BridgeConnection,
    Credential,
    DaemonConnection,
    decode,
    encode,
)
from plugin_protocol import messages as m
from plugin_protocol.codec import type_name
from tests.plugin_protocol.samples import ALEX, FROM_BRIDGE, FROM_DAEMON

PATH = Path(__file__).parents[2] / "plugin_protocol" / "vectors.json"
ABOUT = [
    "Frames, nonces and proofs are hex. In a message, a binary is {'$bytes': hex}.",
    "messages: decoding `frame` must give `message`. Encoding `message` gives `frame` byte for "
    "byte if keys keep this order, nulls and defaults are written, integers and lengths take "
    "their shortest form, and floats take 64 bits. An encoder that differs in any of those is "
    "still correct: compare what its output decodes to, with defaults filled in.",
    "Compare numbers by value and exactly (1 equals 1.0), and maps without regard to key order.",
    "lenient: decode only. Other legal spellings, with the message that each one means.",
    "handshakes: `secret` is the secret file's text; `frames` is the whole exchange, in order.",
    "bad_frames: what the daemon answers to `bytes` on a connection that is `new` or `open`. A "
    "bridge's decoder should also refuse those whose code is bad-frame or frame-too-large.",
]


def framed(payload):
    return len(payload).to_bytes(4, "big") + payload


def packed(value, **options):
    return framed(msgpack.packb(value, **options))


def as_json(value):
    if isinstance(value, m.Message):
        value = msgspec.to_builtins(value, builtin_types=(bytes,))
    if isinstance(value, dict):
        return {key: as_json(each) for key, each in value.items()}
    return {"$bytes": value.hex()} if isinstance(value, bytes) else value


def entry(name, sender, message, frame):
    return {"name": name, "from": sender, "message": as_json(message), "frame": frame.hex()}


def nested(depth):
    return [nested(depth - 1)] if depth else 0


def lenient():
    ack, status = m.Ack(id=5), {"type": "server_status", "lobby_spawn": True}
    return [
        entry("unknown field", "daemon", ack, packed({"type": "ack", "id": 5, "new": {"a": [1]}})),
        entry("type last", "daemon", ack, packed({"id": 5, "type": "ack"})),
        entry("deepest", "daemon", ack, packed({"type": "ack", "id": 5, "new": nested(15)})),
        entry(
            "long integer",
            "daemon",
            ack,
            framed(b"\x82\xa4type\xa3ack\xa2id\xd3" + b"\0" * 7 + b"\5"),
        ),
        entry(
            "defaults left out",
            "daemon",
            m.Title(player=ALEX, title="Go"),
            packed({"type": "title", "player": ALEX, "title": "Go"}),
        ),
        entry(
            "integer for a float",
            "bridge",
            m.ServerStatus(lobby_spawn=True, load=1.0),
            packed({**status, "load": 1}),
        ),
        entry(
            "32-bit float",
            "bridge",
            m.ServerStatus(lobby_spawn=True, load=0.5),
            packed({**status, "load": 0.5}, use_single_float=True),
        ),
    ]


def handshake(secret, server):
    nonces = bytes(range(32)), bytes(range(255, 223, -1))
    bridge = BridgeConnection(server, secret, nonce=nonces[0])
    daemon = DaemonConnection(lambda _: Credential(secret), heartbeat_seconds=1.5, nonce=nonces[1])
    frames = []
    for sender, receiver in [(bridge, daemon), (daemon, bridge)] * 2:
        frames.append(sender.data_to_send())
        receiver.receive(frames[-1])
    return {
        "secret": secret,
        "server": server,
        "hello_nonce": nonces[0].hex(),
        "challenge_nonce": nonces[1].hex(),
        "bridge_proof": decode(frames[2][4:]).proof.hex(),
        "daemon_proof": decode(frames[3][4:]).proof.hex(),
        "frames": [frame.hex() for frame in frames],
    }


def bad(name, data, code, state="open", request=None):
    fatal = state == "new" or code in ("bad-frame", "frame-too-large")
    return {
        "name": name,
        "state": state,
        "bytes": data.hex(),
        "code": code,
        "fatal": fatal,
        "id": request,
    }


def bad_frames():
    hello = {"type": "hello", "versions": [1], "server": "lobby-1", "nonce": bytes(32)}
    complete = {"type": "complete", "id": 9, "player": ALEX, "line": "/q"}
    status = {"type": "server_status", "lobby_spawn": True}
    return [
        bad("empty", framed(b""), "bad-frame"),
        bad("reserved marker", framed(b"\xc1"), "bad-frame"),
        bad("not a map", packed(["ping"]), "bad-frame"),
        bad("cut short", framed(b"\x81\xa4type\xa4pi"), "bad-frame"),
        bad("bytes left over", framed(b"\x81\xa4type\xa4ping\x00"), "bad-frame"),
        bad("not UTF-8", framed(b"\x81\xa4type\xa2\xff\xfe"), "bad-frame"),
        bad("integer key", packed({"type": "ping", 1: 2}), "bad-frame"),
        bad("too deep", packed({"type": "ping", "new": nested(16)}), "bad-frame"),
        bad("array longer than its frame", framed(b"\x81\xa1a\xdd\x7f\xff\xff\xff"), "bad-frame"),
        bad("one byte too large", (2**20 + 1).to_bytes(4, "big"), "frame-too-large"),
        bad("length with its top bit set", b"\xff\xff\xff\xff", "frame-too-large"),
        bad("too large for a handshake", (4097).to_bytes(4, "big"), "frame-too-large", "new"),
        bad("HTTP", b"GET / HTTP/1.1\r\n\r\n", "frame-too-large", "new"),
        bad("future version", packed({**hello, "versions": [99]}), "no-common-version", "new"),
        bad("nonce as text", packed({**hello, "nonce": "A" * 43 + "="}), "invalid-field", "new"),
        bad("no hello", packed({"type": "ping"}), "unexpected-message", "new"),
        bad("second hello", packed(hello), "unexpected-message"),
        bad("wrong direction", packed({"type": "ack", "id": 9}), "unexpected-message", request=9),
        bad("unknown type", packed({"type": "dance", "id": 9}), "unknown-type", request=9),
        bad("no type", packed({"id": 9}), "invalid-field", request=9),
        bad("missing field", packed({"type": "complete", "id": 9}), "invalid-field", request=9),
        bad(
            "upper-case UUID",
            packed({**complete, "player": ALEX.upper()}),
            "invalid-field",
            request=9,
        ),
        bad("unusable id", packed({**complete, "id": -1}), "invalid-field"),
        bad("float for an integer", packed({**complete, "id": 9.0}), "invalid-field"),
        bad("not a number", packed({**status, "load": float("nan")}), "invalid-field"),
    ]


def vectors():
    return {
        "about": ABOUT,
        "version": m.VERSION,
        "messages": [
            entry(type_name(type(message)), sender, message, encode(message))
            for sender, messages in (("bridge", FROM_BRIDGE), ("daemon", FROM_DAEMON))
            for message in messages
        ],
        "lenient": lenient(),
        "handshakes": [
            handshake("correct horse battery staple", "lobby-1"),
            handshake("  sécret-⌚\r\n", "aréna-é"),
        ],
        "bad_frames": bad_frames(),
    }


def render():
    """One entry to a line, so that a diff shows which ones changed."""

    def section(value):
        if not isinstance(value, list):
            return json.dumps(value)
        lines = ",\n".join(f"    {json.dumps(each, ensure_ascii=False)}" for each in value)
        return f"[\n{lines}\n  ]"

    body = ",\n".join(f'  "{name}": {section(value)}' for name, value in vectors().items())
    return f"{{\n{body}\n}}\n"


if __name__ == "__main__":
    PATH.write_text(render(), encoding="utf-8", newline="\n")
