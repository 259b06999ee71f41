"""Which faults a seed has, and how often each strikes.

A seed has about half of them. With all at once, few matches would get far enough to matter.
"""

from functools import partial

from tests.faults.configs import ZONES

_HOUR, _DAY = 3600, 86_400

CHANCES = {
    # For each second.
    "daemon crash": 0.03,
    "daemon freeze": 0.02,
    "server crash": 0.04,
    "lost link": 0.1,
    "stalled link": 0.1,
    "repeated report": 0.3,
    "store outage": 0.04,
    "long outage": 0.02,
    "clock jump": 0.02,
    "change of time zone": 0.02,
    "rename": 0.15,
    "backup to restore": 0.1,
    # For each pause in the driver's work.
    "crash mid-tick": 0.02,
    "input mid-tick": 0.3,
    "slow slice": 0.05,
    # For each commit.
    "slow commit": 0.1,
    "failed commit": 0.04,
    "commit in doubt": 0.04,
    "crash before the answers": 0.015,
    "slow answers": 0.1,
    # For each request.
    "refused request": 0.08,
    # For each message, event and timer that the core makes.
    "bug in the core": 0.002,
    # For each time that a match is found, started, cancelled, interrupted or closed.
    "ambush": 0.4,
    # For each arena order.
    "failed arena": 0.15,
    "unfit arena": 0.05,
    "silent arena": 0.1,
    # For each journey through the proxy.
    "slow proxy": 0.1,
    "transfer ignored": 0.05,
    "player lost by the proxy": 0.05,
    "join before quit": 0.3,
}


class Weather:
    def __init__(self, sim):
        self._sim, self._random = sim, sim.random
        self._chances = {fault: p for fault, p in CHANCES.items() if sim.random.random() < 0.5}
        self._chances["ambush"] = CHANCES["ambush"] * sim.random.random()
        self.is_calm = False

    def strikes(self, fault, force=1):
        if self.is_calm or fault not in self._chances:
            return False
        if struck := self._random.random() < force * self._chances[fault]:
            self._sim.count(fault)
        return struck

    def link_delay(self):
        return self._random.uniform(0.001, 0.05)

    def commit_delay(self):
        return self._delay("slow commit", 3)

    def answer_delay(self):
        return self._delay("slow answers", 1.5)

    def proxy_delay(self):
        return self._delay("slow proxy", 6)

    def _delay(self, fault, longest):
        return self._random.uniform(0.001, longest if self.strikes(fault) else 0.15)

    def upset_the_calendar(self):
        """Strikes between two seconds of the storm, since days may pass in it."""
        sim, random = self._sim, self._random
        if self.strikes("clock jump"):
            sim.clock.set_wall(random.choice((-2 * _DAY, -_HOUR, _HOUR, 2 * _DAY)))
        if self.strikes("change of time zone"):
            zone = random.choice(ZONES)
            sim.first_edition = sim.first_edition._replace(zone=zone)
            sim.reload(sim.edition._replace(zone=zone))
        if self.strikes("long outage"):
            sim.daemon_down_until = sim.now + random.choice((_HOUR, 3 * _DAY, 40 * _DAY))
            sim.crash_daemon()
            sim.clock.run(sim.daemon_down_until)

    def blow(self, hard=False):
        """The faults that need no occasion."""
        sim, random = self._sim, self._random
        strikes = partial(self.strikes, force=6 if hard else 1)
        server = random.choice(list(sim.servers.values()))
        seconds = random.choice((0.3, 2, 7, 16))
        if strikes("daemon crash"):
            sim.crash_daemon()
        if strikes("daemon freeze"):
            sim.frozen_until = sim.now + seconds
        if strikes("store outage"):
            sim.store_down_until = sim.now + seconds
        if strikes("rename"):
            sim.crowd.rename()
        if strikes("backup to restore"):
            sim.store.back_up()
        if strikes("repeated report"):
            for each in sim.servers.values():
                each.resend()
        if strikes("server crash"):
            server.crash(seconds)
        if server.connection and strikes("stalled link"):
            random.choice((server.connection.up, server.connection.down)).stall(seconds)
        if server.connection and strikes("lost link"):
            server.cut_off_until = sim.now + seconds
            server.connection.cut()
