"""Works out a season's prizes from the config, and who wins them on a leaderboard."""

from collections import Counter
from collections.abc import Iterator, Sequence

from daemon.config import Config, owner_plain
from daemon.config.references import EACH_KIT, GLOBAL
from daemon.core.features.rewards.requests import Grant
from daemon.core.model.records import Placing, Prize, shown

_ANY_PLACE = 1, 2**31


def prizes_of(config: Config, global_name: str) -> Iterator[Prize]:
    """Yields a prize for each of the owner's rewards on each leaderboard that it names."""
    ranks = [owner_plain(rank.name).casefold() for rank in config.ranks]
    edges = [None, *(float(rank.lowest) for rank in config.ranks[1:]), None]
    for reward in config.season.rewards:
        ratings: tuple[float | None, float | None] = None, None
        if reward.rank:
            index = ranks.index(owner_plain(reward.rank).casefold())
            ratings = edges[index], edges[index + 1]
        boards: dict[str | None, str] = {None: global_name} if GLOBAL in reward.kits else {}
        for key in reward.kits:
            kits = config.kits.values() if key == EACH_KIT else config.queues_named(key)
            boards |= {kit.id: owner_plain(kit.name) for kit in kits if kit.rated}
        gift = reward.coins, reward.message, reward.commands, reward.wait_for_login
        for kit, name in boards.items():
            yield Prize(kit, name, reward.places or _ANY_PLACE, ratings, *gift)


def named(prizes: Sequence[Prize]) -> Iterator[tuple[str, Prize]]:
    """Names each prize by who wins it, so that adding or moving other prizes changes no name."""
    seen: Counter[str] = Counter()
    for prize in prizes:
        name = f"{prize.kit or ''} {prize.places} {prize.ratings}"
        seen[name] += 1
        yield f"{name} {seen[name]}", prize


class Judge:
    """Goes down one leaderboard and picks the winners of one prize.

    Places are counted among those who have played the placement matches, so someone who was only
    imported pushes nobody down. Players who tie share a place, and all of them win.
    """

    def __init__(self, season: int, name: str, prize: Prize, placement_matches: int) -> None:
        self._season, self._name, self._prize = season, name, prize
        # Whoever is listed with too few matches was imported or set, and that counts as one.
        self._fewest_matches = placement_matches - 1
        self._qualified = self._place = 0
        self._last_rating: int | None = None
        self.is_done = False
        """True once nobody further down can win."""

    def judge(self, row: Placing) -> Grant | None:
        """Returns what the next row of the leaderboard wins, if anything."""
        prize, rating = self._prize, shown(row.rating or 0)
        if row.rated_matches < self._fewest_matches:
            return None
        self._qualified += 1
        if rating != self._last_rating:
            self._place, self._last_rating = self._qualified, rating
        (first, last), (lowest, above) = prize.places, prize.ratings
        self.is_done = self._place > last or (lowest is not None and rating < lowest)
        if self.is_done or self._place < first or (above is not None and rating >= above):
            return None
        return Grant(
            source="season",
            occasion=str(self._season),
            prize=self._name,
            player=row.player,
            board=prize.kit or GLOBAL,
            title=prize.kit_name,
            place=self._place,
            coins=prize.coins,
            message=prize.message,
            commands=prize.commands,
            needs_login=prize.needs_login,
        )
