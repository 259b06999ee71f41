"""Defines the sections of config.yml. Each key's default and meaning are in that file."""

import re
from datetime import datetime, time
from itertools import pairwise
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationInfo, field_validator

from daemon.config.problems import BadValueError
from daemon.config.validation import Section
from daemon.config.values import (
    Colour,
    CommandNames,
    Distance,
    FilePath,
    Flag,
    Host,
    Interval,
    Item,
    Moment,
    Network,
    Origin,
    Permission,
    Places,
    Port,
    Rating,
    Seconds,
    Shown,
    TimeOfDay,
    TimeZone,
    WebAddress,
    choice,
    list_of,
    map_of,
    number,
    template,
    text,
    whole,
    word,
)
from plugin_protocol.messages import MAX_MATCH_PLAYERS

MAX_KITS = 500
SCOPES = ("admin", "coins", "rewards")
WEBHOOK_EVENTS = (
    "season",
    "result",
    "winners",
    "rank",
    "tournament",
    "top",
    "waiting",
    "ban",
    "refund",
)
DEFAULT_PLAYERS = 8
"""The size of a match in any mode but `mmr`, unless the kit sets one."""

Count = Annotated[int, whole(0, 1_000_000)]
MatchSize = Annotated[int, whole(2, MAX_MATCH_PLAYERS)]
Minutes = Annotated[float, number(0, 525_600)]
Days = Annotated[float, number(0, 3650)]
Weight = Annotated[float, number(0, 1000)]
Mode = Literal["mmr", "priority-score", "groups"]
Ping = Annotated[int, whole(1, 60_000)]
KitCount = Annotated[int, whole(1, MAX_KITS)]
PartySize = Annotated[int, whole(1, MAX_MATCH_PLAYERS)]
Keys = Annotated[tuple[Annotated[str, text(64, str.lower)], ...], list_of(MAX_KITS)]

COMMANDS: dict[str, tuple[str, ...]] = {
    "queue": ("queue", "q"),
    "quickqueue": ("quickqueue", "qq"),
    "requeue": ("requeue", "rq"),
    "leavequeue": ("leavequeue", "lq"),
    "party": ("party",),
    "duel": ("duel",),
    "rematch": ("rematch",),
    "tournament": ("tournament",),
    "block": ("block",),
    "unblock": ("unblock",),
    "resume": ("resume",),
    "stats": ("stats",),
    "leaderboard": ("leaderboard", "lb"),
    "history": ("history",),
    "coins": ("coins",),
    "kitqueue": ("kitqueue", "kq"),
}
"""Each command's name and aliases, unless the owner gives others. Help keeps this order."""


def _require_rising(numbers: list[float], what: str) -> None:
    for lower, higher in pairwise(numbers):
        if higher <= lower:
            raise BadValueError(f"{higher} comes after {lower}", f"List {what} from the lowest up.")


class AntiBoost(Section):
    same_ip: Flag
    exempt_ips: Annotated[tuple[Network, ...], list_of(1000)]
    recent_opponent_seconds: Seconds


class Elo(Section):
    pair_by: Annotated[Literal["rating", "skill"], choice("rating", "skill")]
    matchmaking_base_radius: Distance
    matchmaking_expand_rate: Distance
    matchmaking_expand_interval_seconds: Interval
    matchmaking_max_radius: Distance
    matchmaking_follow_traffic: Flag
    matchmaking_ignore_elo: Flag
    matchmaking_radius_rule: Annotated[Literal["wider", "narrower"], choice("wider", "narrower")]
    matchmaking_look_past: Annotated[int, whole(0, 100)]
    matchmaking_hold_seconds: Seconds
    matchmaking_hold_gap: Distance
    matchmaking_hold_joins_per_minute: Count
    model: Annotated[Literal["elo", "match-length"], choice("elo", "match-length")]
    global_formula: Annotated[Literal["mean", "total"], choice("mean", "total")] = Field(
        alias="global"
    )
    starting_rating: Rating
    k_factor: Weight
    newcomer_boost: Annotated[float, number(1, 100)] | None
    newcomer_experience: Annotated[int, whole(1, 1_000_000)]
    anti_boost: AntiBoost

    @field_validator("matchmaking_max_radius")
    @classmethod
    def _reaches_the_base(cls, widest: float, info: ValidationInfo) -> float:
        base = info.data.get("matchmaking_base_radius", 0)
        if widest < base:
            raise BadValueError(
                f"matchmaking-max-radius ({widest}) is under matchmaking-base-radius ({base})",
                "Raise the maximum or lower the base.",
                "matchmaking-base-radius",
            )
        return widest


class PriorityScore(Section):
    level_weight: Weight
    kd_weight: Weight
    win_rate_weight: Weight
    ping_weight: Weight
    base_range: Distance
    widen_interval_seconds: Interval
    slow_widen: Distance
    slow_steps: Count
    fast_widen: Distance
    min_players: MatchSize | None
    max_wait_seconds: Seconds | None


class Groups(Section):
    skill_levels: Annotated[tuple[Rating, ...], list_of(100, 1)]
    max_wait_seconds: Seconds
    min_players: MatchSize
    party_wait_seconds: Seconds

    @field_validator("skill_levels")
    @classmethod
    def _rise(cls, levels: tuple[float, ...]) -> tuple[float, ...]:
        _require_rising(list(levels), "the levels")
        return levels


RegionName = Annotated[str, text(64)]
AddedPing = Annotated[int, whole(0, 10_000)]


class Regions(Section):
    cross_seconds: Seconds
    distance_ms: AddedPing
    distances: Annotated[
        dict[RegionName, Annotated[dict[RegionName, AddedPing], map_of(100)]], map_of(100)
    ]


class KitDefaults(Section):
    name: Shown | None
    category: Shown
    icon: Item
    enabled: Flag
    queue: Flag
    mode: Annotated[Mode, choice("mmr", "priority-score", "groups")]
    rated: Flag
    team_size: Annotated[int, whole(1, MAX_MATCH_PLAYERS // 2)]
    players: MatchSize | None
    rounds_to_win: Annotated[int, whole(1, 100)]
    stake: Annotated[int, whole(0, 1_000_000_000)]
    on_quit: Annotated[Literal["forfeit", "suspend"], choice("forfeit", "suspend")]
    permission: Permission | None
    teaser: Flag
    types: Keys
    wins_for_rated: Count | None
    max_ping: Ping | None
    max_ping_difference: Ping | None


class Kit(KitDefaults):
    """One queue: a kit in one of its types, with the defaults and global sections merged in."""

    id: str = Field(exclude=True)
    """The name under which its ratings and counts are stored, such as `sumo` or `sumo:unranked`."""
    loadout: str = Field(exclude=True)
    """The kit's key, which all its types share and game servers know it by."""
    loadout_name: str = Field(exclude=True)
    queue_type: str | None = Field(default=None, exclude=True)
    type_permission: Permission | None = Field(default=None, exclude=True)
    block_in_rated: Flag = Field(default=False, exclude=True)
    name: Shown
    players: MatchSize
    elo: Elo
    priority_score: PriorityScore
    groups: Groups
    regions: Regions

    @property
    def address(self) -> str:
        """Names this queue alone, where `id` may also be the whole kit's key."""
        return f"{self.loadout}:{self.queue_type}" if self.queue_type else self.loadout

    @field_validator("players", mode="before")
    @classmethod
    def _fill_in_players(cls, players: Any, info: ValidationInfo) -> Any:
        if players is not None:
            return players
        team = info.data.get("team_size", 1)
        return team * (2 if info.data.get("mode") == "mmr" else max(2, DEFAULT_PLAYERS // team))

    @field_validator("players")
    @classmethod
    def _make_whole_sides(cls, players: int, info: ValidationInfo) -> int:
        team = info.data.get("team_size", 1)
        if players % team or players < 2 * team:
            raise BadValueError(
                f"{players} players do not make two or more sides with a team-size of {team}",
                f"Set players to a multiple of {team}, from {2 * team} up.",
                "team-size",
            )
        return players


class Queue(Section):
    teaser_enabled: Flag
    teaser_rotation_seconds: Interval
    teaser_max_kits_shown: Annotated[int, whole(1, 20)]
    no_clone_extra_delay: Annotated[int, whole(0, 1200)]
    arena_timeout_seconds: Annotated[float, number(1, 600)]
    transfer_timeout_seconds: Annotated[float, number(1, 600)]
    countdown_seconds: Annotated[int, whole(0, 60)]
    dodge_cooldown_seconds: Annotated[tuple[Seconds, ...], list_of(100, 1)]
    dodge_forget_minutes: Minutes
    ready_check_seconds: Annotated[float, number(0, 600)]
    wins_for_rated: Count
    max_ping: Ping | None
    max_ping_difference: Ping | None
    max_kits: KitCount | None
    rated_matches_a_day: Annotated[int, whole(0, 1000)] | None
    block_in_rated: Flag
    result_buttons: Flag
    hotbar_item: Item | None
    hotbar_slot: Annotated[int, whole(0, 8)]
    leave_item: Item | None
    leave_slot: Annotated[int, whole(0, 8)]


class Perk(Section):
    max_kits: KitCount | None = None
    party_size: PartySize | None = None
    rated_matches_a_day: Annotated[int, whole(0, 1000)] | None = None


class PartyConfig(Section):
    max_size: PartySize
    invite_seconds: Interval


class ServersConfig(Section):
    load_weight_ms: Distance
    hop_seconds: Seconds
    backoff_seconds: Annotated[tuple[Seconds, ...], list_of(100, 1)]


class Rank(Section):
    name: Shown = Field(description="The name that players see.")
    lowest: Rating = Field(alias="from", description="The rating at which it begins.")
    divisions: Annotated[int, whole(1, 10)] = Field(
        default=1, description="Numbered from I up. The top rank has 1."
    )
    colour: Colour = Field(default="&f", description="The colour of its name and icon.")
    icon: Shown = Field(default="●", description="Its sign in the teaser.")


class UnfinishedConfig(Section):
    silence_seconds: Interval
    staked_minutes: Minutes
    rated_days: Days
    unrated_days: Days
    max_per_player: Annotated[int, whole(1, 100)]
    info_url: WebAddress | None


class BaseReward(Section):
    """What a winner gets. Seasons and tournaments each add who wins, and their placeholders."""

    coins: Annotated[int, whole(0, 1_000_000_000)] = Field(
        default=0, description="Coins for each winner."
    )
    message: str | None = None
    commands: tuple[str, ...] = ()
    wait_for_login: Flag = Field(
        default=False,
        description="Run the commands only while the winner is online, as `give` needs.",
    )


_COMMANDS_HELP = "Commands for a server's console. They may also use {player} and {uuid}."


class SeasonReward(BaseReward):
    places: Places | None = Field(default=None, description="A place, or a range such as 1-3.")
    rank: Shown | None = Field(
        default=None, validate_default=True, description="Or everyone who ends in this rank."
    )
    kits: Keys = Field(
        default=("global",), description="The leaderboards: global, each, or kits and types."
    )
    message: Annotated[str, template(256, "place", "kit", "season")] | None = Field(
        default=None, description="Told to each winner. It may use {place}, {kit} and {season}."
    )
    commands: Annotated[
        tuple[Annotated[str, template(256, "player", "uuid", "place", "kit", "season")], ...],
        list_of(10),
    ] = Field(default=(), description=_COMMANDS_HELP)

    @field_validator("rank")
    @classmethod
    def _says_who(cls, rank: str | None, info: ValidationInfo) -> str | None:
        if "places" in info.data and (rank is None) == (info.data["places"] is None):
            fix = "Write either `places: 1-3` or `rank: Diamond`."
            raise BadValueError("a reward goes to places or to a rank", fix)
        return rank


def _in_zone(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _as_the_only_period(months: int | None, info: ValidationInfo) -> int | None:
    if months is not None and info.data.get("every_days") is not None:
        raise BadValueError("every-days is set too", "Keep one of the two.", "every-days")
    return months


EveryDays = Annotated[float, number(1, 3650)]
EveryMonths = Annotated[int, whole(1, 120)]


class SeasonConfig(Section):
    time_zone: TimeZone
    rotate_at: Moment | None
    every_days: EveryDays | None
    every_months: EveryMonths | None
    placement_matches: Annotated[int, whole(1, 100)]
    inactive_days: Annotated[float, number(1, 3650)] | None
    rewards: Annotated[tuple[SeasonReward, ...], list_of(50)]
    keep: Annotated[float, number(0, 1)]
    notice_minutes: Annotated[tuple[Minutes, ...], list_of(100)]
    drain_seconds: Seconds

    @field_validator("rotate_at")
    @classmethod
    def _in_its_zone(cls, moment: datetime | None, info: ValidationInfo) -> datetime | None:
        return moment and _in_zone(moment, info.data.get("time_zone", ZoneInfo("UTC")))

    @field_validator("every_days")
    @classmethod
    def _has_a_first_date(cls, days: float | None, info: ValidationInfo) -> float | None:
        if days is not None and info.data.get("rotate_at", "faulty") is None:
            raise BadValueError("it counts from rotate-at, which is empty", "Set rotate-at too.")
        return days

    _one_period = field_validator("every_months")(_as_the_only_period)


class TournamentReward(BaseReward):
    places: Places = Field(description="A place, or a range such as 1-3.")
    message: Annotated[str, template(256, "place", "kit", "tournament")] | None = Field(
        default=None, description="Told to each winner. It may use {place}, {kit} and {tournament}."
    )
    commands: Annotated[
        tuple[Annotated[str, template(256, "player", "uuid", "place", "kit", "tournament")], ...],
        list_of(10),
    ] = Field(default=(), description=_COMMANDS_HELP)


TournamentRewards = Annotated[tuple[TournamentReward, ...], list_of(20)]
SignUpSeconds = Annotated[float, number(5, 86_400)]


class ScheduledTournament(Section):
    kit: Annotated[str, text(65, str.lower)] = Field(description="A kit's key, or kit:type.")
    at: Moment = Field(description="When sign-up first opens, in `season.time-zone`.")
    every_days: EveryDays | None = Field(default=None, description="Days between tournaments.")
    every_months: EveryMonths | None = Field(default=None, description="Or months between them.")
    sign_up_seconds: SignUpSeconds | None = Field(
        default=None, description="Empty: as in `tournament`."
    )
    rewards: TournamentRewards = Field(default=(), description="Empty: those in `tournament`.")

    _one_period = field_validator("every_months")(_as_the_only_period)


class TournamentConfig(Section):
    sign_up_seconds: SignUpSeconds
    break_seconds: Seconds
    no_show_seconds: Annotated[float, number(1, 86_400)]
    match_minutes: Annotated[float, number(1, 1440)]
    final_rounds_to_win: Annotated[int, whole(1, 100)] | None
    rewards: TournamentRewards
    schedule: Annotated[tuple[ScheduledTournament, ...], list_of(20)]


class BridgeServer(Section):
    secret_file: FilePath
    scopes: Annotated[tuple[Annotated[str, choice(*SCOPES)], ...], list_of(10)] = ()


class Bridge(Section):
    host: Host
    port: Port
    unix_socket: FilePath | None
    secret_file: FilePath | None
    servers: Annotated[dict[Annotated[str, text(64)], BridgeServer], map_of(1024)]
    tls_certificate: FilePath | None
    tls_key: FilePath | None

    @field_validator("servers")
    @classmethod
    def _admit_someone(cls, servers: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        if not servers and info.data.get("secret_file", "faulty") is None:
            message = "with secret-file and servers both empty, no game server can connect"
            raise BadValueError(message, "Fill in one of them.", "secret-file")
        return servers

    @field_validator("tls_key")
    @classmethod
    def _has_its_certificate(cls, key: str | None, info: ValidationInfo) -> str | None:
        if key is not None and info.data.get("tls_certificate", "faulty") is None:
            raise BadValueError("a key alone does not switch TLS on", "Set tls-certificate too.")
        return key


class Http(Section):
    host: Host
    port: Port
    admin_token_file: FilePath
    read_token_file: FilePath
    public_leaderboard: Flag
    public_origins: Annotated[tuple[Origin, ...], list_of(50)]

    @field_validator("read_token_file")
    @classmethod
    def _is_not_the_admin_token(cls, file: str, info: ValidationInfo) -> str:
        if file == info.data.get("admin_token_file"):
            message = "both tokens are in one file, so the read token could do everything"
            raise BadValueError(message, "Give each its own file.", "admin-token-file")
        return file


def _store_url(url: str) -> str:
    scheme = re.match(r"([\w:+]{2,})://", url)
    if scheme and scheme[1] not in ("postgresql", "postgres"):
        fix = "Write the path of a SQLite file, or postgresql://user@host/database."
        raise BadValueError(f"{scheme[1]} is not a database that kitqueue can use", fix)
    return url


class StoreConfig(Section):
    url: Annotated[str, text(1024, _store_url)]
    realm: Annotated[str, word(64, r"[\w.-]+", "a realm's name", "eu-west")]


class Webhook(Section):
    url: WebAddress = Field(description="Where to post.")
    format: Annotated[Literal["json", "discord"], choice("json", "discord")] = Field(
        default="json", description="The shape of each post."
    )
    events: Annotated[tuple[Annotated[str, choice(*WEBHOOK_EVENTS)], ...], list_of(10, 1)] = Field(
        default=("season", "result"), description="What to tell it of."
    )
    kits: Keys = Field(default=(), description="Only these kits or types. Empty: all.")
    top_at: TimeOfDay = Field(
        default=time(18), description="When the daily top ten is posted, in `season.time-zone`."
    )
    waiting_every_minutes: Annotated[float, number(1, 10_080)] = Field(
        default=30, description="The least time between two posts about a player who waits alone."
    )


class Log(Section):
    level: Annotated[str, choice("debug", "info", "warning", "error")]
    format: Annotated[Literal["text", "json"], choice("text", "json")]


class Config(Section):
    language: Annotated[str, word(16, r"[A-Za-z]{2,4}([_-]\w+)?", "a language code", "pt_br")]
    kits: dict[str, Kit]
    queue_types: dict[str, Kit]
    kit_defaults: KitDefaults
    category_icons: Annotated[dict[str, Item], map_of(MAX_KITS)]
    queue: Queue
    elo: Elo
    priority_score: PriorityScore
    groups: Groups
    regions: Regions
    party: PartyConfig
    perks: Annotated[dict[Permission, Perk], map_of(50)]
    commands: Annotated[dict[Annotated[str, choice(*COMMANDS)], CommandNames], map_of(50)]
    servers: ServersConfig
    ranks: Annotated[tuple[Rank, ...], list_of(100, 1)]
    unfinished: UnfinishedConfig
    season: SeasonConfig
    tournament: TournamentConfig
    bridge: Bridge
    http: Http
    store: StoreConfig
    webhooks: Annotated[tuple[Webhook, ...], list_of(20)]
    log: Log

    @property
    def all_rewards(self) -> tuple[BaseReward, ...]:
        """The rewards of seasons and of tournaments, scheduled ones included."""
        scheduled = (reward for it in self.tournament.schedule for reward in it.rewards)
        return (*self.season.rewards, *self.tournament.rewards, *scheduled)

    @property
    def has_reward_commands(self) -> bool:
        return any(reward.commands for reward in self.all_rewards)

    def names_of(self, command: str) -> tuple[str, ...]:
        """Returns what players type for a command, or nothing if it is switched off."""
        return self.commands.get(command, COMMANDS[command])

    def queues_named(self, key: str) -> list[Kit]:
        """Finds queues by a kit's key, a type's key, or both as in `sumo:ranked`."""
        return [it for it in self.kits.values() if key in (it.loadout, it.queue_type, it.address)]

    @field_validator("tournament")
    @classmethod
    def _in_the_seasons_zone(
        cls, section: TournamentConfig, info: ValidationInfo
    ) -> TournamentConfig:
        if "season" not in info.data:
            return section
        zone = info.data["season"].time_zone
        dated = (it.model_copy(update={"at": _in_zone(it.at, zone)}) for it in section.schedule)
        return section.model_copy(update={"schedule": tuple(dated)})

    @field_validator("ranks")
    @classmethod
    def _rise(cls, ranks: tuple[Rank, ...]) -> tuple[Rank, ...]:
        _require_rising([rank.lowest for rank in ranks], "the ranks")
        if ranks[-1].divisions > 1:
            message = "the top rank has no upper end, so it cannot be split into divisions"
            raise BadValueError(message, f"Give {ranks[-1].name} `divisions: 1`.")
        return ranks
