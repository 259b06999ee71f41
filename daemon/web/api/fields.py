"""The inputs that many routes share, with their bounds, and how a list is paged."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from msgspec import Meta

from daemon.web.routing import Args
from daemon.web.views import Page

T = TypeVar("T")

MAX_LIMIT = 200

# A lookahead, as `$` would let a final line break through and `\Z` is not in JSON Schema.
Text = Annotated[
    str, Meta(min_length=1, max_length=64, pattern=r"^(?![\s\S]*[\x00-\x1f\x7f-\x9f])")
]
PlayerField = Annotated[
    Text, Meta(description="A UUID or a name. If several fit, it is a conflict.")
]
KitField = Annotated[Text, Meta(description="A kit's key, or `kit:type` for one of its types.")]
SeasonField = Annotated[int, Meta(ge=1, le=1_000_000)]


class NoArgs(Args, frozen=True):
    pass


class OfPlayer(Args, frozen=True):
    player: PlayerField


class OfMatch(Args, frozen=True):
    match: Text


class Paging(Args, frozen=True, kw_only=True):
    offset: Annotated[int, Meta(ge=0, le=100_000_000)] = 0
    limit: Annotated[int, Meta(ge=1, le=MAX_LIMIT)] = 50

    @property
    def window(self) -> tuple[int, int]:
        """The offset and limit to read: one row more, which shows whether another page follows."""
        return self.offset, self.limit + 1

    def page(self, rows: Sequence[T], total: int | None = None) -> Page[T]:
        next_offset = self.offset + self.limit if len(rows) > self.limit else None
        return Page(rows[: self.limit], self.offset, self.limit, next_offset, total)
