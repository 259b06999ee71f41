"""Defines the records that the store keeps and returns, such as profiles, matches and seasons.

Times are Unix seconds.
"""

from typing import Literal

from msgspec import Struct


class Counts(Struct, kw_only=True, gc=False):
    """What matches add up to, beside a rating.

    Each record and row that holds counts inherits them, and the store derives its SQL from them.
    It is not frozen because the store sums in place; mypy alone objects to heirs that are.
    """

    experience: int = 0
    wins: int = 0
    losses: int = 0
    draws: int = 0
    kills: int = 0
    deaths: int = 0
    friendly_wins: int = 0
    """The wins that do not count toward `wins-for-rated`: those against the player's own address,
    and those beyond two a day against one opponent."""

    def counts(self) -> dict[str, int]:
        """Returns the counts as keyword arguments, as in `Standing(rating, **row.counts())`."""
        return {count: getattr(self, count) for count in COUNTS}


COUNTS = Counts.__struct_fields__


class Standing(Counts, frozen=True):  # type: ignore[misc]
    """A player in one kit, as the rules see them. The counts span all seasons."""

    rating: float | None = None
    """Their rating this season, or None if they have none yet."""
    rated_matches: int = 0
    """The rated matches that they have played in this queue this season, less any voided."""
    seeded: bool = False
    """An import or an admin gave them this season's rating, so they need no placement matches."""


class Notice(Struct, frozen=True):
    """A message kept for an offline player, to be rendered in their language."""

    id: str
    player: str
    at: float
    key: str
    values: dict[str, str]


class Identity(Struct, frozen=True):
    player: str
    name: str


class BanRecord(Struct, frozen=True):
    """A ban that is in force. It always closes rated and staked queues, and tournaments."""

    player: str
    """Their UUID or, between an erasure and their next login, their alias."""
    at: float
    ends_at: float | None = None
    reason: str = ""
    all_queues: bool = False
    """Whether it closes unrated queues too."""
    actor: str = ""


class Profile(Struct, gc=False):
    """All that is loaded when a player logs in."""

    standings: dict[str, Standing] = {}
    coins: int = 0
    """The coins that they can spend. A negative number is a debt."""
    snapshot: tuple[str, ...] = ()
    """The queues that /requeue joins, from whichever of their closed matches was found last."""
    snapshot_from: str = ""
    """The id of that match. A match that is found later has a greater one."""
    opponents: dict[str, float] = {}
    """When their last match against each recent opponent ended."""
    notices: tuple[Notice, ...] = ()
    blocked: tuple[Identity, ...] = ()
    rated_at: tuple[float, ...] = ()
    """When their recent rated matches ended, if the load asked for that."""
    skill: str = ""
    """A `Skill` as JSON, which takes a fifth of the memory. Empty until they have one."""
    past_ratings: dict[str, float] | None = None
    """Earlier seasons' ratings, from which a first skill is estimated. They are loaded only for a
    player who has no skill yet."""
    has_rewards: bool = False
    """Whether a reward waited for them when the profile was loaded."""
    imported_wins: int = 0
    """Wins from another plugin that belong to no kit here. They count toward `wins-for-rated`."""
    refuses_duels: bool = False
    """Whether they have switched challenges off."""
    ban: BanRecord | None = None

    @property
    def banned(self) -> bool:
        return self.ban is not None


class Terms(Struct, frozen=True, omit_defaults=True, gc=False):
    """A kit's settings as they stood when the match was found."""

    rated: bool
    model: Literal["elo", "match-length"]
    k_factor: float
    newcomer_boost: float
    newcomer_experience: int
    starting_rating: float
    rounds_to_win: int
    stake: int
    on_quit: Literal["forfeit", "suspend"]
    by_skill: bool = False
    placement_matches: int = 1
    queue_type: str | None = None
    resumable: bool = True
    """If not, an interruption voids the match, and whoever asked for it decides what follows."""


class Belief(Struct, frozen=True, array_like=True, gc=False):
    """What is known of a player's hidden skill in one kit, in rating points from a newcomer's."""

    general: float
    general_variance: float
    offset: float
    offset_variance: float
    windfall: float = 0.0
    """The rating that they have lately won from new accounts in all kits, in K-factors."""
    lacks_references: bool = False
    """Whether they have yet to play enough known players to be one."""

    @property
    def mean(self) -> float:
        return self.general + self.offset

    @property
    def variance(self) -> float:
        return self.general_variance + self.offset_variance


class Participant(Struct, frozen=True, gc=False):
    """A player as they stood when the match was found."""

    player: str
    name: str
    side: int
    rating: float
    experience: int
    party: int | None = None
    """Equal for members of one party, within this match."""
    skill: Belief | None = None
    household: int | None = None
    """Equal for players on one address, within this match. The address itself is never stored."""
    ping: int | None = None
    """Their ping to the match's server when it was found, in milliseconds, if that is known."""
    snapshot: tuple[str, ...] | None = None
    """The queues that /requeue joins after this match. Matches up to 0.2.0 have None."""


class Position(Struct, frozen=True, gc=False):
    """The latest score and fighters' state that a match's server has reported."""

    score: tuple[int, ...]
    health: dict[str, float] = {}
    chance: float | None = None
    """The first side's chance of winning, if the bridge gave one."""
    kills: dict[str, int] = {}
    deaths: dict[str, int] = {}
    out: tuple[str, ...] = ()
    """Players who are out of this attempt for good, and free to play elsewhere."""


MatchState = Literal[
    "claimed", "running", "unfinished", "finished", "resolved", "cancelled", "voided"
]
OPEN_STATES: tuple[MatchState, ...] = ("claimed", "running", "unfinished")


class MatchRecord(Struct, frozen=True, gc=False):
    """A match. `finished` was played out, `resolved` went by chance, `cancelled` never started."""

    id: str
    kit: str
    season: int
    state: MatchState
    terms: Terms
    participants: tuple[Participant, ...]
    position: Position
    claimed_at: float
    server: str = ""
    attempt: int = 0
    """The number of the latest attempt to play the match, or 0 if none has started."""
    earlier: Position | None = None
    """The kills and deaths of the earlier attempts."""
    started_at: float | None = None
    ended_at: float | None = None
    """When it closed or, while it is unfinished, when it was interrupted."""
    deadline: float | None = None
    """When an unfinished match is resolved."""
    placings: tuple[int, ...] = ()
    """Each side's place in a finished match. The winner has 1, and equal numbers are a draw."""
    chance: float | None = None
    """The first side's chance, by which the match was resolved. None for more than two sides."""
    confirmed: bool = True
    """False after the order to start, until the server shows that the order arrived."""
    origin: str = "queue"
    """The feature that asked for it: queue, challenge or tournament."""
    one_address: bool = False
    """Two of its opponents shared an address."""
    waits: tuple[float, ...] = ()
    """Seconds in the queue, for each participant."""
    rematches: tuple[tuple[int, int, float], ...] = ()
    """For each two sides that have met lately: their numbers, the lower first, and how much
    this meeting counts, between 0 and 1. Any other two count in full."""

    @property
    def is_queued(self) -> bool:
        """Whether a queue paired its players. Only then does it say anything about their skill."""
        return self.origin == "queue"

    @property
    def queue_type(self) -> str | None:
        return self.terms.queue_type if self.is_queued else None

    @property
    def loadout(self) -> str:
        return self.kit.removesuffix(f":{self.terms.queue_type}")


class Entry(Counts, frozen=True):  # type: ignore[misc]
    """What one match adds to one player's journal."""

    player: str
    delta: float | None
    """None in an unrated match, which gives nobody a rating."""
    windfall: float = 0.0
    """This and the next two are the match's `rating.windfalls.Windfall`. No journal keeps them."""
    windfall_kept: float = 1.0
    withheld: float = 0.0


class Change(Struct, frozen=True, gc=False):
    """What a write did to one player in one kit."""

    player: str
    before: float | None
    """The rating in the season written to, as is `after`. Both are None if none was touched."""
    after: float | None
    standing: Standing
    """The player's standing in this kit after the write."""


class Season(Struct, frozen=True):
    number: int
    started_at: float
    ended_at: float | None = None


class Prize(Struct, frozen=True):
    """One of the owner's rewards, on one leaderboard."""

    kit: str | None
    """None is the global board."""
    kit_name: str
    places: tuple[int, int]
    ratings: tuple[float | None, float | None]
    """The ratings that win this prize: at least the first, and below the second."""
    coins: int
    message: str | None
    commands: tuple[str, ...]
    needs_login: bool = False
    """Its commands wait until the winner is online."""


class Award(Struct, frozen=True):
    """What a prize comes to for one player."""

    player: str
    name: str
    kit: str | None
    place: int
    coins: int
    message: str | None
    commands: tuple[str, ...]


class Rotation(Struct, frozen=True):
    """A rotation under way. It locks every queue for as long as it exists."""

    began_at: float
    keep: float
    starts: dict[str, float]
    """Each kit's starting rating. A kit that is not named is reset fully."""
    prizes: tuple[Prize, ...] = ()
    carried: str | None = None
    """The last player whose ratings are in the next season, once that step has begun."""
    ends: tuple[str, ...] = ()
    """The names of the scheduled ends that this rotation carries out."""


class Occurrence(Struct, frozen=True):
    """One date of a schedule."""

    name: str
    """The date as the owner would write it. It stays the same when the time zone changes."""
    at: float


class RealmRules(Struct, frozen=True):
    """What one realm's config says about a season."""

    season: int
    """The last season in which this realm ran."""
    total_from: float | None
    unrated: tuple[str, ...]
    starts: dict[str, float]
    placement_matches: int
    inactive_days: float | None
    prizes: tuple[Prize, ...]
    end: Occurrence | None
    """The scheduled end that it awaits, kept so that one missed in an outage still happens."""


class Rework(Struct, frozen=True):
    """How far a season's leaderboards have been brought into line with a change of its rules."""

    after: str
    """The last player who is done."""
    unhides: bool
    """Whether players who were hidden as inactive go back on the boards."""


class SeasonRules(Struct, frozen=True):
    """What the store must know of all realms' configs, to follow them for every command."""

    total_from: float | None = None
    """The global rating's start, if it is a total and not a mean."""
    unrated: tuple[str, ...] = ()
    """Kits that stay out of the global rating, sorted."""
    due: float | None = None
    """The end that a store of format 2 awaited, for a realm that has saved no rules yet."""
    end_unknown: bool = False
    """True in the season in which a store of format 1 was upgraded, as it noted no awaited end."""
    starts: dict[str, float] = {}
    """The starting rating of every realm's rated queues."""
    placement_matches: int = 1
    inactive_days: float | None = None
    realms: dict[str, RealmRules] = {}
    ended: tuple[str, ...] = ()
    """The names of the latest scheduled ends that were carried out. None of them comes again."""
    rework: Rework | None = None
    """Set until the leaderboards follow these rules."""


class Shared(Struct, frozen=True):
    """The state that all realms share and every core keeps a copy of."""

    season: Season
    rotation: Rotation | None = None
    locked: bool = False
    """Whether an admin has locked all kits."""
    locked_kits: frozenset[str] = frozenset()
    """Kits' keys, types' keys, and single queues as `kit:type`."""
    rules: SeasonRules = SeasonRules()


class Cooldown(Struct, frozen=True):
    """A player's dodge count, and when their cooldown ends."""

    dodges: int
    ends_at: float
    forget_at: float
    """After this time, their next dodge counts as a first one."""


class Stored(Struct, frozen=True):
    """The stored state that a core loads when it starts."""

    shared: Shared
    matches: tuple[MatchRecord, ...] = ()
    """This realm's open matches."""
    cooldowns: dict[str, Cooldown] = {}
    drained: frozenset[str] = frozenset()
    """The names of the servers that get no new matches."""
    ladders: dict[str, str] = {}
    """For each kit with types, the type whose ratings are stored under the kit's own key."""
    last_match: str = ""
    """The greatest id of any match."""


class Placing(Counts, frozen=True):  # type: ignore[misc]
    """A player in one kit and season. Equal shown ratings share a position."""

    player: str
    name: str
    kit: str | None
    """None is the global board, whose counts are the sum over the kits."""
    rating: float | None
    position: int | None
    """Their place, or None if they are not on the leaderboard."""
    rated_matches: int = 0
    unlisted: Literal["placing", "inactive", "banned"] | None = None
    """Why a player who has a rating has no position."""


class Leaderboard(Struct, frozen=True):
    total: int
    rows: tuple[Placing, ...]


class PastMatch(Struct, frozen=True):
    """A closed match, with its net effect on one player."""

    match: MatchRecord
    delta: float | None
    coins: int


def shown(rating: float) -> int:
    """A rating as everyone sees it. Halves round up, as they do in the store."""
    return int((rating + 0.5) // 1)
