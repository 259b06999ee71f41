"""Plays the demo's other players: regulars who keep the lobby busy, and rivals for the user."""

from collections import deque
from random import Random

from daemon.config import Config, Kit, owner_plain, plain
from daemon.core.model.records import Standing
from daemon.lab.demo.entries import Entries
from daemon.lab.network.player import FakePlayer
from daemon.store import SyncStore

REGULARS = (
    "AxeMoth BlazeWren CobbleCat DuskOtter EnderElk FlintFox GravelGull HuskHare IronIbis "
    "JungleJay KelpKoi LavaLynx MossMole NetherNewt OreOwl PistonPug QuartzQuail RodRaven "
    "SlimeSwan TorchToad UmberUrchin VineVole WitherWasp YewYak .Bed_Rock ZincZebra"
)
RIVALS = (
    "AnvilAnt BirchBat ClayCrab DuneDove EmberEel FernFinch GlowGoat HopperHen IceImp JadeJackal "
    "KilnKite LeadLark MagmaMink NyliumNit OakOrca PearlPike"
)
RIVAL_DELAY_SECONDS = 7
"""A rival waits so that the user can read the action bar, or join a second kit."""
STARTING_COINS = 1000
_JOIN_CHANCE = 0.06
_GIVE_UP_CHANCE = 0.02


class Crowd:
    def __init__(self, user: FakePlayer, config: Config, random: Random) -> None:
        self._user = user
        self._kits = [kit for kit in config.kits.values() if kit.enabled and kit.queue]
        self._random = random
        names = [*REGULARS.split(), *RIVALS.split()]
        names = [f"{name}2" if name.lower() == user.name.lower() else name for name in names]
        self.players = [
            FakePlayer(name, ip=f"10.1.0.{index}", level=random.randint(0, 16), ping=20 + index)
            for index, name in enumerate(names, 1)
        ]
        self._regulars = self.players[: len(REGULARS.split())]
        self._rivals = deque(self.players[len(self._regulars) :])
        self._users_wait = 0
        self._entries = Entries(random)

    def seed(self, store: SyncStore) -> None:
        """Stores everyone's ratings. Regulars are far from the start, beyond the user's reach."""
        store.seed(self._user.id, self._user.name, coins=STARTING_COINS)
        for index, player in enumerate(self.players):
            skill = 0.0
            if player in self._regulars:
                skill = (
                    self._random.uniform(330, 750) if index % 3 else -self._random.uniform(330, 480)
                )
            standings = {kit.id: self._standing(kit, skill) for kit in self._kits}
            starts = {kit.id: kit.elo.starting_rating for kit in self._kits}
            store.seed(player.id, player.name, standings, 100 * STARTING_COINS, starts)

    def _standing(self, kit: Kit, skill: float) -> Standing:
        games = self._random.randint(20, 120)
        wins = round(games * (0.5 + skill / 2500))
        rating = kit.elo.starting_rating + skill + self._random.uniform(-60, 60)
        lost, shown = games - wins, rating if kit.rated else None
        return Standing(shown, experience=games, wins=wins, kills=wins, losses=lost, deaths=lost)

    def live_a_second(self) -> None:
        for player in self._regulars:
            self._wander(player)
        kit = self._users_first_kit()
        self._users_wait = self._users_wait + 1 if kit else 0
        if not kit or self._users_wait % RIVAL_DELAY_SECONDS == 0:
            for rival in filter(_is_waiting, self._rivals):
                rival.type("/leavequeue")
            if kit:
                self._send_rivals(kit)
        for player in self.players:
            self._follow_prompts(player)
        self._entries.live_a_second()

    def _wander(self, player: FakePlayer) -> None:
        if self._entries.is_teaming_up(player):
            return
        if _is_waiting(player):
            if self._random.random() < _GIVE_UP_CHANCE:
                player.type("/leavequeue")
        elif player.fight is None and self._random.random() < _JOIN_CHANCE:
            for kit in self._random.sample(
                self._kits, min(len(self._kits), self._random.choice((1, 1, 2, 4)))
            ):
                player.type(f"/queue {kit.address}")

    def _send_rivals(self, kit: Kit) -> None:
        # Taking turns keeps the user's last opponent, whom anti-boosting refuses, at the back.
        free = [rival for rival in self._rivals if rival.fight is None]
        for rival in free[: kit.players - 1]:
            self._rivals.remove(rival)
            self._rivals.append(rival)
            rival.type(f"/queue {kit.address}")

    def _follow_prompts(self, player: FakePlayer) -> None:
        """Accepts an invitation, a challenge or a ready check, by clicking it."""
        lines, player.chat = player.chat, []
        for line in lines:
            if player in self._regulars:
                self._entries.hear(player, line)
            if line.command and " accept" in line.command:
                player.type(line.command)
                if line.command.startswith("/party") and not self._entries.is_teaming_up(player):
                    self._leave_to_the_user(player)

    def _leave_to_the_user(self, player: FakePlayer) -> None:
        """Keeps members of the user's party from joining or leaving queues by themselves."""
        self._regulars = [each for each in self._regulars if each is not player]
        self._rivals = deque(each for each in self._rivals if each is not player)

    def _users_first_kit(self) -> Kit | None:
        bar = plain(self._user.action_bar)
        named = [kit for kit in self._kits if owner_plain(kit.name) in bar]
        if not (named and _is_waiting(self._user)):
            return None
        return min(named, key=lambda kit: bar.index(owner_plain(kit.name)))


def _is_waiting(player: FakePlayer) -> bool:
    return player.fight is None and "/leavequeue" in plain(player.action_bar)
