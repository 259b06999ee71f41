"""One end of a connection, with no I/O: bytes in, events out, and bytes to send.

The handshake, pongs and the replies to bad input happen here. Time does not: whoever owns the
socket sends the pings and notices silence.
"""

import hmac
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from plugin_protocol import codec, framing
from plugin_protocol import messages as m
from plugin_protocol.errors import Code, ProtocolError, fatal
from plugin_protocol.states import Role, State, next_state, talk_of

HEARTBEAT_SECONDS = 1.0
NONCE_BYTES = 32


@dataclass(frozen=True)
class Credential:
    secret: str = field(repr=False)
    scopes: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Opened:
    """Both sides have proved the secret."""

    server: str
    software: str
    scopes: frozenset[str]
    heartbeat_seconds: float


@dataclass(frozen=True)
class Refused:
    """The peer sent something bad. The reply, where one is due, is in `data_to_send`."""

    error: m.Error


Event = m.Message | Opened | Refused


def proof(secret: str, prover: Role, hello: m.Hello, challenge: m.Challenge) -> bytes:
    """`secret` is the text of the secret file; white space around it does not count."""
    text = prover.value.encode() + hello.nonce + challenge.nonce + hello.server.encode()
    return hmac.digest(secret.strip().encode(), text, "sha256")


class Connection(ABC):
    """What the two roles share. Once `state` is CLOSED, send what is left and hang up."""

    _hello: m.Hello
    _challenge: m.Challenge

    def __init__(self, role: Role, peer: Role) -> None:
        self.state = State.NEW
        self._role, self._peer = role, peer
        # Empty unless the connection is open. These skip the table, which is slow to look up.
        self._own_talk: Collection[type[m.Message]] = ()
        self._peer_talk: Collection[type[m.Message]] = ()
        self._reader = framing.FrameReader(framing.MAX_HANDSHAKE_FRAME)
        self._outgoing: list[bytes] = []

    def receive(self, data: bytes) -> list[Event]:
        """Takes any chunk of the stream. Bad input is an event, never an exception."""
        events: list[Event] = []
        if self.state is State.CLOSED:
            return events
        try:
            for payload in self._reader.feed(data):
                message = codec.decode_if_plain(payload)
                if message and type(message) in self._peer_talk:
                    events.append(message)
                    continue
                fields = {} if message else framing.unpack(payload)
                try:
                    message = message or codec.to_message(fields)
                    if type(message) in self._peer_talk:
                        events.append(message)
                        continue
                    events += self._step(message)
                except ProtocolError as refusal:
                    of_an_error = type(message) is m.Error or fields.get("type") == "error"
                    events.append(self._refuse(refusal.error, of_an_error))
                if self.state is State.CLOSED:  # type: ignore[comparison-overlap]
                    break
        except ProtocolError as refusal:
            events.append(self._refuse(refusal.error))
        return events

    def send(self, message: m.Message) -> None:
        """Raises ProtocolError, and changes nothing, if it is out of turn or too large."""
        frame = codec.encode(message)
        if type(message) not in self._own_talk:
            self._advance(self._role, message)
        self._outgoing.append(frame)

    def send_all(self, messages: Sequence[m.Message]) -> None:
        """Does as `send` does for each. If it raises for one, none is sent."""
        data = codec.encode_all(messages)
        for message in messages:
            if type(message) not in self._own_talk:
                self._advance(self._role, message)
        self._outgoing.append(data)

    def data_to_send(self) -> bytes:
        data = b"".join(self._outgoing)
        self._outgoing.clear()
        return data

    def _step(self, message: m.Message) -> list[Event]:
        was_open = self.state is State.OPEN
        self._advance(self._peer, message)
        if isinstance(message, m.Error):
            return [message]
        if not was_open:
            opened = self._shake_hands(message)
            return [opened] if opened else []
        if isinstance(message, m.Ping):
            self.send(m.Pong())
        return []

    def _advance(self, sender: Role, message: m.Message) -> None:
        following = next_state(self.state, sender, message)
        if following is None:
            name = codec.type_name(type(message))
            text = (
                f"A {sender.value} may not send {name} on a connection that is {self.state.value}."
            )
            request = getattr(message, "id", None)
            raise ProtocolError(
                m.Error(code=Code.UNEXPECTED_MESSAGE.value, message=text, id=request)
            )
        self.state = following
        if following is State.CLOSED:
            self._own_talk = self._peer_talk = ()

    def _refuse(self, error: m.Error, of_an_error: bool = False) -> Refused:
        if self.state is not State.OPEN:
            error = replace(error, fatal=True)
        if error.fatal or not of_an_error:  # Answering errors could go on for ever.
            self.send(error)
        return Refused(error)

    def _verify(self, secret: str, claimed: bytes) -> None:
        expected = proof(secret, self._peer, self._hello, self._challenge)
        if not hmac.compare_digest(claimed, expected):
            text = (
                f"The bridge and the daemon have different secrets for {self._hello.server!r}. "
                "Copy the daemon's secret to this server."
            )
            raise ProtocolError(fatal(Code.WRONG_SECRET, text))

    def _open(self, welcome: m.Welcome) -> Opened:
        self._reader.limit = framing.MAX_FRAME
        self._own_talk, self._peer_talk = talk_of(self._role), talk_of(self._peer)
        scopes = frozenset(welcome.scopes)
        return Opened(self._hello.server, self._hello.software, scopes, welcome.heartbeat_seconds)

    @abstractmethod
    def _shake_hands(self, message: m.Message) -> Opened | None:
        """Takes the peer's next step of the handshake, and answers it."""


class BridgeConnection(Connection):
    """A game server's end. Its `hello` is ready to send at once. Only a test gives a `nonce`."""

    def __init__(
        self, server: str, secret: str, *, software: str = "", nonce: bytes | None = None
    ) -> None:
        super().__init__(Role.BRIDGE, Role.DAEMON)
        self._secret = secret
        nonce = nonce or secrets.token_bytes(NONCE_BYTES)
        self._hello = m.Hello(versions=[m.VERSION], server=server, nonce=nonce, software=software)
        self.send(self._hello)

    def _shake_hands(self, message: m.Message) -> Opened | None:
        if isinstance(message, m.Challenge):
            _check_versions([message.version])
            self._challenge = message
            self.send(m.Auth(proof=proof(self._secret, Role.BRIDGE, self._hello, message)))
            return None
        assert isinstance(message, m.Welcome)
        self._verify(self._secret, message.proof)
        return self._open(message)


class DaemonConnection(Connection):
    """The daemon's end. `credential_for` gives None for a server that may not connect."""

    def __init__(
        self,
        credential_for: Callable[[str], Credential | None],
        *,
        heartbeat_seconds: float = HEARTBEAT_SECONDS,
        nonce: bytes | None = None,
    ) -> None:
        super().__init__(Role.DAEMON, Role.BRIDGE)
        self._credential_for = credential_for
        self._heartbeat_seconds = heartbeat_seconds
        nonce = nonce or secrets.token_bytes(NONCE_BYTES)
        self._challenge = m.Challenge(version=m.VERSION, nonce=nonce)

    def _shake_hands(self, message: m.Message) -> Opened | None:
        if isinstance(message, m.Hello):
            _check_versions(message.versions)
            self._hello = message
            self.send(self._challenge)
            return None
        assert isinstance(message, m.Auth)
        # An unknown name fails as a wrong secret does, so that names cannot be probed for.
        credential = self._credential_for(self._hello.server) or Credential(secrets.token_hex())
        self._verify(credential.secret, message.proof)
        welcome = m.Welcome(
            proof=proof(credential.secret, Role.DAEMON, self._hello, self._challenge),
            scopes=sorted(credential.scopes),
            heartbeat_seconds=self._heartbeat_seconds,
        )
        self.send(welcome)
        return self._open(welcome)


def _check_versions(offered: list[int]) -> None:
    if m.VERSION not in offered:
        text = f"Offered protocol versions {offered}, but only {m.VERSION} is spoken here."
        raise ProtocolError(fatal(Code.NO_COMMON_VERSION, f"{text} Upgrade the older side."))
