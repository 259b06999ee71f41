"""The inputs that many routes share, with their bounds, and how a list is paged."""

from collections.abc import Sequence
from typing import TypeVar

from daemon.core.model.admin import MAX_LIMIT as MAX_LIMIT
from daemon.core.model.admin import KitField as KitField
from daemon.core.model.admin import Limit, MatchField, Offset
from daemon.core.model.admin import PlayerField as PlayerField
from daemon.core.model.admin import SeasonField as SeasonField
from daemon.core.model.admin import Text as Text
from daemon.web.routing import Args
from daemon.web.views import Page

T = TypeVar("T")


class NoArgs(Args, frozen=True):
    pass


class OfPlayer(Args, frozen=True):
    player: PlayerField


class OfMatch(Args, frozen=True):
    match: MatchField


class Paging(Args, frozen=True, kw_only=True):
    offset: Offset = 0
    limit: Limit = 50

    @property
    def window(self) -> tuple[int, int]:
        """Gives the offset and limit to read. One extra row shows whether another page follows."""
        return self.offset, self.limit + 1

    def page(self, rows: Sequence[T], total: int | None = None) -> Page[T]:
        next_offset = self.offset + self.limit if len(rows) > self.limit else None
        return Page(rows[: self.limit], self.offset, self.limit, next_offset, total)
