"""A population drawn from the owner's own matches."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean, quantiles
from typing import NamedTuple

from msgspec.structs import replace

from daemon.config import Kit, Settings
from daemon.core.model.records import MatchRecord, Profile, Standing
from daemon.errors import KitqueueError
from daemon.lab.simulation.population import (
    EXTREME_SHARE,
    MEAN_PAUSE_SECONDS,
    RATING_ERROR,
    Ability,
    Person,
    cohort_of,
    level_after,
)
from daemon.store import Reader, open_reader, store_url, stored_settings
from daemon.store.reads import MAX_PAGE, ReadMatches, ReadProfile

MIN_MATCHES = 20
MAX_MATCHES = 20_000
MAX_PEOPLE = 3000
_HOUR = 3600


class _Appearance(NamedTuple):
    player: str
    kit: str
    rating: float | None
    """Their rating before that match, or None in an unrated kit."""
    experience: int
    is_new: bool


@dataclass(frozen=True)
class History:
    description: str
    fight_seconds: float
    people: tuple[Person, ...]
    """Each is a real player as they were before one of their matches, so the keenest appear most
    often. Their kits are that match's first, and then the others from the most played down."""
    busiest_hour: int
    """About how many players were queueing or fighting at once in the busiest hour."""

    def draw(self, rng: Random, kits: Sequence[Kit], kits_each: int) -> Person:
        person = rng.choice(self.people)
        abilities = {
            kit: Ability(skill + rng.gauss(0, RATING_ERROR), standing)
            for kit, (skill, standing) in list(person.kits.items())[:kits_each]
        }
        return person._replace(kits=abilities)


def as_stored(settings: Settings) -> Settings:
    """Gives the queues the ids under which the owner's store has their matches."""
    return asyncio.run(stored_settings(store_url(settings), settings))


def load_history(settings: Settings, kits: Sequence[Kit]) -> History:
    """Builds the population. It only reads the store, so the daemon may be running."""

    async def load() -> History:
        async with await open_reader(store_url(settings)) as reader:
            return await _read(reader, {kit.id: kit for kit in kits})

    return asyncio.run(load())


async def _read(reader: Reader, kits: dict[str, Kit]) -> History:
    matches = await _played_matches(reader, kits)
    appearances = _appearances(matches)
    played: dict[str, Counter[str]] = defaultdict(Counter)
    for appearance in appearances:
        played[appearance.player][appearance.kit] += 1
    sample = Random(0).sample(appearances, min(len(appearances), MAX_PEOPLE))
    players = sorted({appearance.player for appearance in sample})
    profiles = {player: await reader.query(ReadProfile(player)) for player in players}
    leads = {player: _mean_lead(profile, kits) for player, profile in profiles.items()}
    cuts = quantiles([leads[each.player] for each in sample], n=round(1 / EXTREME_SHARE))
    people = []
    for each in sample:
        profile, lead = profiles[each.player], leads[each.player]
        order = [each.kit, *(kit for kit, _ in played[each.player].most_common())]
        games = sum([past.wins + past.losses + past.draws for past in profile.standings.values()])
        person = Person(
            {kits[kit].address: _ability(each, profile, kits[kit], lead) for kit in order},
            0 if each.is_new else level_after(games),
            cohort_of(each.is_new, lead, cuts[0], cuts[-1]),
        )
        people.append(person)
    description = f"your last {len(matches):,} matches, of {len(played):,} players"
    return History(description, _fight_seconds(matches), tuple(people), _busiest_hour(matches))


async def _played_matches(reader: Reader, kits: dict[str, Kit]) -> list[MatchRecord]:
    """The finished matches of these kits, oldest first."""
    only = next(iter(kits)) if len(kits) == 1 else None
    found: dict[str, MatchRecord] = {}
    for offset in range(0, MAX_MATCHES, MAX_PAGE):
        page = await reader.query(ReadMatches(offset, MAX_PAGE, only))
        found |= {each.id: each for each in page if each.state == "finished" and each.kit in kits}
        if len(page) < MAX_PAGE:
            break
    if len(found) < MIN_MATCHES:
        raise KitqueueError(
            f"The store has {len(found)} finished matches in {', '.join(kits)}, and --history "
            f"needs {MIN_MATCHES}. Leave it out to use a made-up population."
        )
    return sorted(found.values(), key=lambda match: (match.claimed_at, match.id))


def _appearances(matches: list[MatchRecord]) -> list[_Appearance]:
    appearances, seen = [], set()
    for match in matches:
        rated = match.terms.rated
        for each in match.participants:
            is_new = rated and each.experience == 0 and each.player not in seen
            seen.add(each.player)
            rating = each.rating if rated else None
            appearances.append(_Appearance(each.player, match.kit, rating, each.experience, is_new))
    return appearances


def _mean_lead(profile: Profile, kits: dict[str, Kit]) -> float:
    """How far above the start their ratings now are."""
    leads = [
        standing.rating - kits[kit].elo.starting_rating
        for kit, standing in profile.standings.items()
        if standing.rating is not None and kit in kits
    ]
    return fmean(leads or [0])


def _ability(appearance: _Appearance, profile: Profile, kit: Kit, lead: float) -> Ability:
    """With hindsight, the best guess at a skill is the rating that it has led to."""
    today = profile.standings.get(kit.id, Standing())
    then = today
    if appearance.is_new:
        then = Standing()
    elif kit.id == appearance.kit and appearance.rating is not None:
        then = replace(today, rating=appearance.rating, experience=appearance.experience)
    guesses = (today.rating, then.rating, kit.elo.starting_rating + lead)
    return Ability(next(guess for guess in guesses if guess is not None), then)


def _fight_seconds(matches: list[MatchRecord]) -> float:
    """The mean length of a fight. A resumed match is left out, as its times span the break."""
    lengths = [
        match.ended_at - match.started_at
        for match in matches
        if match.ended_at is not None and match.started_at is not None and match.attempt <= 1
    ]
    return min(_HOUR, max(1.0, fmean(lengths or [0])))


def _busiest_hour(matches: list[MatchRecord]) -> int:
    """Estimates the players online by Little's law: matches a second times the time for one."""
    seats = Counter(match.claimed_at // _HOUR for match in matches for _ in match.participants)
    online = max(seats.values()) / _HOUR * (_fight_seconds(matches) + MEAN_PAUSE_SECONDS)
    return max(round(online), *(len(match.participants) for match in matches))
