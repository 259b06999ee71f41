"""One pool on its own, with a small arbiter, and plain readings of the rules that modes share."""

import random
from functools import cache
from itertools import combinations, count

from daemon.config import settings_from
from daemon.core.model.player import NO_REGION, Player, Ticket
from daemon.core.model.records import Profile, Standing
from daemon.core.pairing import new_pool
from daemon.core.pairing.boosting import parse_address


@cache
def _voice():
    settings = settings_from({})
    return settings.lang.voice("en", rgb=False)


class Queue:
    def __init__(self, **kit):
        keys = {key.replace("_", "-"): value for key, value in kit.items()}
        self.kit = settings_from({"kits": {"kit": keys}}).config.kits["kit"]
        self.has_room = True
        self.pool = new_pool(self.kit, self.choose_server)
        self.guard = self.pool.guard
        self.now = 0
        self.waiting = []
        self.regions = []
        """Those from which `stir` draws, if any."""
        self._numbers = count(1)

    def choose_server(self, players):
        return min(("eu", "us"), key=lambda name: max(player.latency(name) for player in players))

    def player(self, name=None, *, rating=1000, ip=None, standing=None, **traits):
        name = name or f"p{next(self._numbers)}"
        profile = Profile({"kit": Standing(rating=rating, **standing or {})})
        address = parse_address(ip)
        return Player(name, name, "eu", _voice(), address=address, profile=profile, **traits)

    def draft(self, *members):
        rating = sum(member.rating(self.kit) for member in members) / len(members)
        return Ticket("kit", members, next(self._numbers), self.now, rating)

    def enter(self, *members):
        ticket = self.draft(*members)
        self.waiting.append(ticket)
        self.pool.add(ticket)
        return ticket

    def join(self, *names, **traits):
        """One ticket, for players who are alike."""
        return self.enter(*(self.player(name, **traits) for name in names or [None]))

    def leave(self, ticket):
        self.waiting.remove(ticket)
        self.pool.remove(ticket)

    def met(self, one, other):
        for player, opponent in ((one, other), (other, one)):
            player.profile.opponents[opponent.id] = self.now

    def offers(self):
        return [proposal for proposal in self.pool.propose(self.now) if proposal]

    def tick(self, before_claim=lambda proposal: None):
        self.now += 1
        bids, matches = self.offers(), []
        while bids:
            best = min(bids, key=_merit)
            bids.remove(best)
            if self.has_room and all(ticket in self.waiting for ticket in best.tickets):
                self.check(best)
                before_claim(best)
                matches.append(best)
                for ticket in best.tickets:
                    self.leave(ticket)
            else:
                self.pool.decline(best)
            bids += self.offers() if self.has_room else []
        assert sorted(self.pool.tickets(), key=id) == sorted(self.waiting, key=id)
        return matches

    def run(self, until):
        """Each match as its time and its sides, with names that are one letter long."""
        return [(self.now, spell(m)) for _ in range(self.now, until) for m in self.tick()]

    def why(self, ticket):
        return self.pool.explain(ticket, self.now)

    def check(self, proposal):
        """What must be true of a match in any mode."""
        kit, sides = self.kit, proposal.sides
        side_of = {player: index for index, side in enumerate(sides) for player in side}
        members = [member for ticket in proposal.tickets for member in ticket.members]
        assert sorted(p.id for side in sides for p in side) == sorted({p.id for p in members})
        assert 2 <= len(sides) <= kit.players // kit.team_size
        assert all(1 <= len(side) <= kit.team_size for side in sides)
        for ticket in proposal.tickets if kit.team_size > 1 else ():
            assert len({side_of[member] for member in ticket.members}) == 1
        for one, other in combinations(proposal.tickets, 2):
            if self.refused(one, other):
                assert side_of[one.members[0]] == side_of[other.members[0]]

    def refused(self, one, other):
        return self.guard.refused_until(one, other) > self.now

    def seatable(self, tickets):
        """Whether they can be in one match, by trying every way to seat them."""
        kit = self.kit
        if size(tickets) > kit.players:
            return False
        if kit.team_size == 1:
            return not any(self.refused(*pair) for pair in combinations(tickets, 2))
        return any(self.seatings(tickets))

    def seatings(self, tickets):
        if not tickets:
            yield []
            return
        *rest, last = tickets
        for sides in self.seatings(rest):
            for index in range(min(len(sides) + 1, self.kit.players // self.kit.team_size)):
                opponents = sides[:index] + sides[index + 1 :]
                own = [*(sides[index] if index < len(sides) else ()), last]
                refused = any(self.refused(last, other) for side in opponents for other in side)
                if size(own) <= self.kit.team_size and not refused:
                    yield [*opponents, own]

    def has_opponents(self, tickets):
        if self.kit.team_size == 1:
            return size(tickets) > 1
        return any(len(sides) > 1 for sides in self.seatings(tickets))

    def stir(self, rng: random.Random, largest_party, most_waiting=99):
        """A second of random comings and goings, thick with ties, households and rematches."""
        if self.waiting and rng.random() < 0.1:
            self.leave(rng.choice(self.waiting))
        for _ in range(rng.choice([0, 0, 0, 0, 1, 1, 3])):
            if len(self.waiting) < most_waiting:
                count = rng.choice([1, 1, rng.randint(1, largest_party)])
                members = [self._stranger(rng) for _ in range(count)]
                for ticket in self.waiting:
                    if rng.random() < 0.15:
                        self.met(rng.choice(members), rng.choice(ticket.members))
                self.enter(*members)

    def _stranger(self, rng):
        return self.player(
            rating=rng.choice([1000, rng.randrange(500, 1800, 50)]),
            ip=rng.choice([None, "10.0.0.1", "10.0.0.2", f"10.1.0.{rng.randrange(200)}"]),
            level=rng.choice([0, rng.randrange(0, 150, 2)]),
            platform=rng.choice(["pc", "pc", "pc", "mobile"]),
            ping=rng.randrange(0, 200, 10),
            pings={"us": rng.randrange(0, 400, 10)},
            region=rng.choice(self.regions) if self.regions else NO_REGION,
        )


def _merit(bid):
    return bid.crosses_regions, bid.gap, min(ticket.sequence for ticket in bid.tickets)


def size(tickets):
    return sum(len(ticket.members) for ticket in tickets)


def spell(proposal):
    sides = ("".join(sorted(player.name for player in side)) for side in proposal.sides)
    return " ".join(sorted(sides))
