"""The service's bounds. docs/limits.md says what happens past each."""

from dataclasses import dataclass

from plugin_protocol.connection import HEARTBEAT_SECONDS


@dataclass(frozen=True)
class Limits:
    servers: int = 1024
    strangers: int = 256
    """Connections that have not authenticated. As many again may be saying goodbye."""
    heartbeat_seconds: float = HEARTBEAT_SECONDS
    # Time is counted in heartbeats, so that a stall of the daemon's own is blamed on nobody.
    handshake_beats: int = 5
    silent_beats: int = 10
    stalled_beats: int = 30
    goodbye_seconds: float = 2.0

    bytes_per_beat: int = 8 << 20
    unread_bytes: int = 256 << 10
    """Received from one server and not yet handled. Past it, its socket is left unread."""
    behind_bytes: int = 256 << 10
    """Waiting to go to one server. Past it, action bars are dropped."""
    outgoing_bytes: int = 16 << 20

    batch_requests: int = 2000
    uncommitted_requests: int = 250_000
    slow_commit_seconds: float = 5.0
    admin_requests: int = 1000
    admin_seconds: float = 30.0
    shutdown_seconds: float = 10.0
