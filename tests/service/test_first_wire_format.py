"""A bridge of the first release must be served by every later one. Never edit the recording.

It is replayed with msgpack and hmac alone, so that a change in plugin_protocol cannot hide a
break. Texts may change and fields may be added; each recorded field must keep its type.
"""

import asyncio
import contextlib
import hmac
import json
from pathlib import Path

import msgpack

from daemon.store.reads import ReadProfile
from plugin_protocol import Address
from tests.service.books import query
from tests.support.daemon_process import PATIENCE, DaemonProcess

RECORDING = Path(__file__).parents[1] / "fixtures" / "v1" / "conversation.jsonl"
IDENTIFYING = ("type", "id", "player")
EXACT = ("version", "scopes", "code", "fatal", "coins", "kit", "score", "rounds_to_win", "on_quit")
CHOSEN_BY_THE_DAEMON = ("match", "menu")


def has_shape(recorded, live):
    if isinstance(recorded, dict) and isinstance(live, dict):
        return all(key in live and has_shape(value, live[key]) for key, value in recorded.items())
    if isinstance(recorded, list) and isinstance(live, list):
        return not recorded or any(has_shape(recorded[0], each) for each in live)
    return recorded is None or type(recorded) is type(live)


def is_counterpart(recorded, live):
    same = all(recorded[key] == live.get(key) for key in IDENTIFYING + EXACT if key in recorded)
    return same and has_shape(recorded, live)


class Replay:
    def __init__(self, reader, writer, secret):
        self.reader, self.writer, self.secret = reader, writer, secret
        self.unmatched, self.renamed, self.last = [], {}, {}

    def say(self, frame):
        fields = msgpack.unpackb(frame[4:])
        self.last[fields["type"]] = fields
        changes = {
            key: self.renamed[key, fields[key]] for key in CHOSEN_BY_THE_DAEMON if key in fields
        }
        if fields["type"] == "auth":
            changes["proof"] = self.proof(b"bridge")
        payload = msgpack.packb(fields | changes) if changes else frame[4:]
        self.writer.write(len(payload).to_bytes(4, "big") + payload)

    async def await_counterpart(self, frame):
        recorded = msgpack.unpackb(frame[4:])
        while not (found := [each for each in self.unmatched if is_counterpart(recorded, each)]):
            length = int.from_bytes(await self.reader.readexactly(4), "big")
            self.unmatched.append(msgpack.unpackb(await self.reader.readexactly(length)))
        live = self.last[recorded["type"]] = found[0]
        self.unmatched.remove(live)
        self.renamed |= {
            (key, recorded[key]): live[key] for key in CHOSEN_BY_THE_DAEMON if key in recorded
        }

    def proof(self, role):
        hello = self.last["hello"]
        text = role + hello["nonce"] + self.last["challenge"]["nonce"] + hello["server"].encode()
        return hmac.digest(self.secret.encode(), text, "sha256")


async def test_a_recorded_bridge_is_still_served(tmp_path):
    lines = [json.loads(line) for line in RECORDING.read_text(encoding="utf-8").splitlines()]
    async with DaemonProcess(tmp_path) as daemon, asyncio.timeout(PATIENCE):
        replay = Replay(*await Address.parse(daemon.address).connect(), daemon.secret)
        with contextlib.closing(replay.writer):
            for line in lines:
                if line["from"] == "bridge":
                    replay.say(bytes.fromhex(line["frame"]))
                else:
                    await replay.await_counterpart(bytes.fromhex(line["frame"]))
        assert replay.last["welcome"]["proof"] == replay.proof(b"daemon")
        assert [each for each in replay.unmatched if each["type"] == "error"] == []
        ann = await query(daemon, ReadProfile(replay.last["move_coins"]["player"]))
        assert ann.standings["sumo"].rating == 1016
