"""What the season feature asks of the store."""

from daemon.core.model.records import Award, Prize, Season, SeasonRules, Shared
from daemon.core.model.storage import Op


class SaveLock(Op[Shared], frozen=True):
    """No kit means all of them; unlocking all also lifts the locks on single kits."""

    kit: str | None
    locked: bool


class SaveRules(Op[Shared], frozen=True):
    """For the current season, whose global ratings then follow them."""

    rules: SeasonRules


class BeginRotation(Op[Shared], frozen=True):
    """Does nothing unless `season` is the current one and no rotation is under way."""

    season: int
    at: float
    keep: float
    starts: dict[str, float]
    prizes: tuple[Prize, ...] = ()


class FinishRotation(Op[Shared], frozen=True):
    """Archives `season`, gives its prizes, opens the next with its ratings reset, and ends the
    rotation. With many ratings to keep it does only a share of them, and must be asked again.

    Does nothing unless that season is rotating nor, without `force`, while any realm has an open
    match. A rating becomes start + keep × (rating − start); with a keep of 0 nobody has one.
    """

    season: int
    at: float
    force: bool


class FinishCommand(Op[None], frozen=True):
    key: str


class TakeCommands(Op[dict[str, str]], frozen=True):
    """Rewards' console commands that this server is to run, by key. No other ever gets them."""

    server: str


class ReadSeasons(Op[tuple[Season, ...]], frozen=True):
    """Newest first."""


class ReadAwards(Op[tuple[Award, ...]], frozen=True):
    """Who would get what, if that season ended now."""

    season: int
    prizes: tuple[Prize, ...]
