"""Limits how often each client may ask, and remembers a bounded number of clients."""

import ipaddress
from collections import OrderedDict

MAX_CLIENTS = 4096


class RateLimiter:
    """Keeps a token bucket for each recent client, and past `MAX_CLIENTS` forgets the quietest."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second = per_second
        self._burst = burst
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._buckets)

    def spend(self, client: str, now: float) -> float:
        """Counts one request. Returns 0 if it is allowed, or else the seconds to wait."""
        left, seen = self._buckets.pop(client, (self._burst, now))
        left = min(self._burst, left + (now - seen) * self._per_second)
        allowed = left >= 1
        self._buckets[client] = (left - allowed, now)
        if len(self._buckets) > MAX_CLIENTS:
            self._buckets.popitem(last=False)
        return 0.0 if allowed else (1 - left) / self._per_second


def client_of(remote: str | None) -> str:
    """Names the client whom a request counts against. One IPv6 customer holds a whole /64."""
    try:
        address = ipaddress.IPv6Address(remote)
    except ValueError:
        return remote or ""
    return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))
