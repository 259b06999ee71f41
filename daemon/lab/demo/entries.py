"""Enters the demo's regulars in a tournament, whoever hosts it. They go by their chat alone."""

import re
from collections.abc import Iterator
from random import Random

from daemon.config import plain
from daemon.lab.network.player import FakePlayer
from plugin_protocol import messages as wire

_JOIN = "/tournament join"
_NEEDS_PARTY = re.compile(r"parties of (\d+)")
_MOST_HESITATION_SECONDS = 4

Plan = Iterator[None]
"""A plan is a generator that does one second's part of something at each step."""


class Entries:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._plans: list[Plan] = []
        self._without_team: list[FakePlayer] = []
        self._teaming_up: set[FakePlayer] = set()

    def is_teaming_up(self, player: FakePlayer) -> bool:
        return player in self._teaming_up

    def hear(self, player: FakePlayer, line: wire.Chat) -> None:
        if line.command == _JOIN:
            self._without_team.clear()
            self._plans.append(self._enter(player))
        elif (needed := _NEEDS_PARTY.search(plain(line.text))) and not self.is_teaming_up(player):
            self._without_team.append(player)
            if len(self._without_team) == int(needed[1]):
                self._plans.append(self._enter_together(*self._without_team))
                self._without_team.clear()

    def live_a_second(self) -> None:
        self._plans = [plan for plan in self._plans if next(plan, "done") is None]

    def _enter(self, player: FakePlayer) -> Plan:
        for _ in range(self._random.randrange(_MOST_HESITATION_SECONDS)):
            yield
        player.type(_JOIN)

    def _enter_together(self, leader: FakePlayer, *others: FakePlayer) -> Plan:
        """Forms a party, enters it and breaks it up again. The entry stands without the party."""
        team = {leader, *others}
        self._teaming_up |= team
        for member in team:
            member.type("/leavequeue")
        while any(member.fight for member in team):
            yield
        for member in others:
            leader.type(f"/party invite {member.name}")
        # The others accept in the first second, and the daemon has heard that by the next.
        yield
        yield
        leader.type(_JOIN)
        for member in others:
            member.type("/party leave")
        yield
        self._teaming_up -= team
