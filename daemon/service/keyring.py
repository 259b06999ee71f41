"""Holds what a game server needs to connect: the secrets, their scopes and the TLS certificate."""

import ssl
from dataclasses import dataclass
from typing import Self

from daemon.config import Settings
from daemon.errors import KitqueueError
from daemon.secret_files import ensure_secret
from plugin_protocol import Credential

_SHARED_SCOPES = frozenset({"admin", "coins"})


@dataclass(frozen=True)
class Keyring:
    shared: Credential | None
    by_server: dict[str, Credential]
    tls: ssl.SSLContext | None = None

    @classmethod
    def load(cls, settings: Settings) -> Self:
        """Reads files, and generates the secrets that are missing."""
        bridge = settings.config.bridge
        shared = None
        if bridge.secret_file is not None:
            has_commands = settings.config.has_reward_commands
            scopes = _SHARED_SCOPES | {"rewards"} if has_commands else _SHARED_SCOPES
            shared = Credential(ensure_secret(settings.resolve(bridge.secret_file)), scopes)
        by_server = {
            name: Credential(
                ensure_secret(settings.resolve(own.secret_file)), frozenset(own.scopes)
            )
            for name, own in bridge.servers.items()
        }
        return cls(shared, by_server, tls_context(settings))

    def credential_for(self, server: str) -> Credential | None:
        """A server with a secret of its own cannot be impersonated with the shared one."""
        return self.by_server.get(server, self.shared)


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    bridge = settings.config.bridge
    if bridge.tls_certificate is None:
        return None
    certificate = settings.resolve(bridge.tls_certificate)
    key = settings.resolve(bridge.tls_key or bridge.tls_certificate)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    try:
        # Without a password, OpenSSL would stop to ask for one on the terminal.
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        unusable = "they are not a PEM certificate and its unencrypted key"
        cause = unusable if isinstance(error, ssl.SSLError) else error.strerror
        files = f"bridge.tls-certificate ({certificate}) and bridge.tls-key ({key})"
        raise KitqueueError(f"Cannot use {files}: {cause}.") from None
    return context
