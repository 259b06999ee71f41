"""How far each region's players are from each server.

A bridge knows only the ping of its own players. Their ping to a server of another region is taken
as that, plus the distance between the two regions.
"""

from daemon.config.models import Regions
from daemon.core.model.player import NO_REGION, Region

MAX_REGIONS = 32
"""A server that reports a further name counts as having no region."""


class Atlas:
    """Keeps `Region.distances` up to date. A server with no region is at no distance."""

    def __init__(self, rules: Regions) -> None:
        self._regions: dict[str, Region] = {}
        self._servers: dict[str, str] = {}
        """The name of each server's region."""
        self.reconfigure(rules)

    def place(self, server: str, name: str | None) -> Region:
        """Notes the region that a server reports, and returns the one for its players."""
        name = (name or "").lower()
        if self._servers.get(server) == name:
            return self._regions[name]
        self.forget(server)
        if not name or (name not in self._regions and len(self._regions) >= MAX_REGIONS):
            return NO_REGION
        self._servers[server] = name
        self._regions.setdefault(name, Region(name))
        self._measure()
        return self._regions[name]

    def forget(self, server: str) -> None:
        if self._servers.pop(server, None):
            self._measure()

    def reconfigure(self, rules: Regions) -> None:
        self._default = rules.distance_ms
        self._table = {
            frozenset((one.lower(), other.lower())): distance
            for one, row in rules.distances.items()
            for other, distance in row.items()
        }
        self._measure()

    def _measure(self) -> None:
        for name, region in self._regions.items():
            region.distances = {
                server: self._table.get(frozenset((name, other)), self._default)
                for server, other in self._servers.items()
                if other != name
            }
