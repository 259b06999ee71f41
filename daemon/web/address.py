"""Works out the URL at which a daemon is reached from its own machine."""

from pathlib import Path

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def local_url(host: str, port: int) -> str:
    host = _LOOPBACK_FOR.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def url_file(admin_token_file: Path) -> Path:
    """Under `http.port: 0` the config cannot say where the daemon is, so this file does."""
    return admin_token_file.with_name("http.url")
