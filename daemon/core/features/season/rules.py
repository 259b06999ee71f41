"""Merges the rules of several realms into those of the one season that they share.

Kits add up across realms. A setting that can have only one value, such as the number of placement
matches, is that of the realm whose config changed last.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from daemon.config import Settings
from daemon.core.features.season.prizes import prizes_of
from daemon.core.model.phrases import say_plain
from daemon.core.model.records import Occurrence, Prize, RealmRules, SeasonRules
from daemon.core.state.settings import LiveSettings

_ENDS_REMEMBERED = 8
"""A change of zone moves a date by 26 hours at most, so only the latest ends could come again."""


def realm_rules(
    settings: Settings | LiveSettings, season: int, end: Occurrence | None = None
) -> RealmRules:
    """Returns what one realm's files say about a season."""
    config, kits = settings.config, settings.config.kits.values()
    is_total = config.elo.global_formula == "total"
    global_name = say_plain(settings.lang.voice("", rgb=False), "stats.global")
    return RealmRules(
        season=season,
        total_from=float(config.elo.starting_rating) if is_total else None,
        unrated=tuple(sorted(kit.id for kit in kits if not kit.rated)),
        starts={kit.id: float(kit.elo.starting_rating) for kit in kits if kit.rated},
        placement_matches=config.season.placement_matches,
        inactive_days=config.season.inactive_days,
        prizes=tuple(prizes_of(config, global_name)),
        end=end,
    )


def with_realm(rules: SeasonRules, realm: str, own: RealmRules) -> SeasonRules:
    """Returns the season's rules once this realm has saved its own."""
    if rules.realms.get(realm) == own:
        return rules
    return replace(
        _with_kits_of(rules, rules.realms | {realm: own}),
        total_from=own.total_from,
        placement_matches=own.placement_matches,
        inactive_days=own.inactive_days,
    )


def for_next_season(rules: SeasonRules, season: int, ends: Sequence[str]) -> SeasonRules:
    """Returns the rules that the season after `season` begins with.

    A realm that did not run in the whole of `season` is taken to be retired, and is left out.
    """
    if running := {name: realm for name, realm in rules.realms.items() if realm.season == season}:
        rules = _with_kits_of(rules, running)
    ended = (*rules.ended, *ends)[-_ENDS_REMEMBERED:]
    return replace(rules, due=None, end_unknown=False, ended=ended)


def all_prizes(rules: SeasonRules, own: Sequence[Prize]) -> tuple[Prize, ...]:
    """Adds other realms' prizes, for the leaderboards on which `own` has none."""
    prizes = list(own)
    for realm in rules.realms.values():
        covered = {prize.kit for prize in prizes}
        prizes += (prize for prize in realm.prizes if prize.kit not in covered)
    return tuple(prizes)


def _with_kits_of(rules: SeasonRules, realms: Mapping[str, RealmRules]) -> SeasonRules:
    starts = {kit: start for realm in realms.values() for kit, start in realm.starts.items()}
    unrated = {kit for realm in realms.values() for kit in realm.unrated} - starts.keys()
    return replace(rules, realms=dict(realms), starts=starts, unrated=tuple(sorted(unrated)))
