"""Sets the service's bounds. docs/limits.md says what happens past each."""

from dataclasses import dataclass

from plugin_protocol.connection import HEARTBEAT_SECONDS


@dataclass(frozen=True)
class Limits:
    servers: int = 1024
    strangers: int = 256
    """This many connections may be awaiting authentication, and as many again may be closing."""
    heartbeat_seconds: float = HEARTBEAT_SECONDS
    # Time is counted in heartbeats, so that a stall of the daemon's own is blamed on nobody.
    handshake_beats: int = 5
    silent_beats: int = 10
    stalled_beats: int = 30
    goodbye_seconds: float = 2.0

    bytes_per_beat: int = 8 << 20
    unread_bytes: int = 256 << 10
    """A server's socket is left unread while more than this much of its input is unhandled."""
    behind_bytes: int = 256 << 10
    """A server's action bars are dropped while more than this much is waiting to be sent to it."""
    outgoing_bytes: int = 16 << 20

    batch_requests: int = 4000
    uncommitted_requests: int = 250_000
    slow_commit_seconds: float = 5.0
    admin_requests: int = 1000
    admin_seconds: float = 30.0
    shutdown_seconds: float = 10.0
