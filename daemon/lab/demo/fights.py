"""Plays the demo's fights: a countdown, then random blows until a side has won enough rounds."""

from random import Random

from daemon.lab.network.server import Fight

BEATS_PER_SECOND = 4
_BLOW = (0.08, 0.2)
"""A blow takes between these two shares of a fighter's health."""


class Brawl:
    def __init__(self, fight: Fight, random: Random) -> None:
        self.fight = fight
        self._random = random
        self._beat = 0
        self._fallen: list[str] = []
        self._begin_round()

    def countdown_for(self, player: str) -> str | None:
        titles = self.fight.start.countdown.get(player, [])
        second = self._beat // BEATS_PER_SECOND
        return titles[second] if second < len(titles) else None

    def beat(self) -> None:
        self._beat += 1
        alive = self._alive()
        for _ in range(len(alive) // 2 if self._beat % 2 else 0):
            self.strike(self._random.choice(alive))
        if self.fight.is_running and self._is_under_way() and self._beat % BEATS_PER_SECOND == 0:
            self.fight.server.progress(self.fight)

    def strike(self, attacker: str) -> None:
        fight, alive = self.fight, self._alive()
        if not (self.fight.is_running and self._is_under_way() and attacker in alive):
            return
        side = fight.side_of(attacker)
        victim = self._random.choice([each for each in alive if fight.side_of(each) != side])
        fight.health[victim] = max(0.0, fight.health[victim] - self._random.uniform(*_BLOW))
        if fight.health[victim] > 0:
            return
        fight.kill(attacker, victim)
        self._fallen.append(victim)
        if all(fight.side_of(each) == side for each in self._alive()):
            self._end_round(side)

    def _end_round(self, winner: int) -> None:
        fight = self.fight
        fight.score[winner] += 1
        if fight.score[winner] < fight.order.rounds_to_win:
            self._begin_round()
            fight.server.progress(fight)
        else:
            fight.out += self._fallen
            fight.server.finish(fight, fight.placings([winner]))

    def _begin_round(self) -> None:
        self._beat, self._fallen = 0, []
        everyone = [player for side in self.fight.sides for player in side]
        self.fight.health = {player: float(player not in self.fight.out) for player in everyone}

    def _alive(self) -> list[str]:
        return [player for player, health in self.fight.health.items() if health > 0]

    def _is_under_way(self) -> bool:
        titles = max(map(len, self.fight.start.countdown.values()), default=0)
        return self._beat >= (titles - 1) * BEATS_PER_SECOND
