"""Virtual time, and the channels that delay things in it."""

from collections import deque
from heapq import heappop, heappush
from itertools import count
from math import inf

from daemon.lab.network import EPOCH


class Clock:
    def __init__(self):
        self.now = float(EPOCH)
        self._agenda = []
        self._order = count()
        self._wall_ahead = self._latest_wall = 0.0

    @property
    def wall(self):
        """What the daemon's machine takes for the time. Unlike `now`, it can be set."""
        return self.now + self._wall_ahead

    @property
    def latest_wall(self):
        return max(self._latest_wall, self.wall)

    def set_wall(self, by):
        self._latest_wall = self.latest_wall
        self._wall_ahead += by

    def after(self, seconds, action):
        heappush(self._agenda, (self.now + seconds, next(self._order), action))

    def run(self, until=inf):
        """Does all that is due by then. With no limit, runs until nothing is left to do."""
        while self._agenda and self._agenda[0][0] <= until:
            self.now, _, action = heappop(self._agenda)
            action()
        if until < inf:
            self.now = max(self.now, until)


class Channel:
    """One direction of a TCP connection: late perhaps, but in order, and lost only by a cut."""

    def __init__(self, clock, deliver, delay):
        self._clock, self._deliver, self._delay = clock, deliver, delay
        self._in_flight = deque()
        self._not_before = 0.0
        self._is_cut = False

    def send(self, messages):
        if messages and not self._is_cut:
            self._in_flight.append(list(messages))
            self._not_before = max(self._not_before, self._clock.now + self._delay())
            self._clock.after(self._not_before - self._clock.now, self._arrive)

    def stall(self, seconds):
        """Holds up what is sent from now on."""
        self._not_before = max(self._not_before, self._clock.now + seconds)

    def hurry(self):
        """Delivers all that is in flight, now."""
        messages = [message for each in self._in_flight for message in each]
        for each in self._in_flight:
            each.clear()
        if messages:
            self._deliver(messages)

    def cut(self, random=None):
        """Nothing more gets through. With `random`, the start of what is in flight still does."""
        self._is_cut = True
        spared = random.randint(0, sum(map(len, self._in_flight))) if random else 0
        for messages in self._in_flight:
            del messages[spared:]
            spared -= len(messages)

    def _arrive(self):
        if messages := self._in_flight.popleft():
            self._deliver(messages)
