"""Coins are conserved and ratings equal their journal; and `verify` notices when they do not."""

import itertools
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from daemon.core.features.coins.requests import TransferCoins
from daemon.core.model import storage
from daemon.core.model.records import COUNTS, OPEN_STATES
from daemon.store import SyncStore
from daemon.store.reads import ReadProfile, Verify
from tests.store import sample
from tests.store.records import ANN, BOB, CAT, claim, void, win

PLAYERS = [ANN, BOB, CAT]
players, kits = st.sampled_from(PLAYERS), st.sampled_from(["sumo", "archer"])
MAY_BECOME = {"resolved": ("finished", "voided"), "finished": ("voided",)}


class Books(RuleBasedStateMachine):
    """The store beside a model that recomputes everything from the results that stand."""

    def __init__(self):
        super().__init__()
        self.store = SyncStore()
        self.store.boot(0.0)
        self.ids = itertools.count()
        self.transfers = {}
        self.claims = []
        self.closed = {}
        self.adjusted = Counter()

    def teardown(self):
        self.store.close()

    def apply(self, *ops):
        batch = [storage.Request(next(self.ids), op) for op in ops]
        answers = self.store.apply(batch)
        assert self.store.apply(batch) == answers
        return [answer.value for answer in answers]

    def coins(self, player):
        total = sum(op.amount for op in self.transfers.values() if op.player == player)
        for match in self.claims:
            total -= sum(match.terms.stake for p in match.participants if p.player == player)
        return total + sum(op.payouts.get(player, 0) for op in self.closed.values())

    def rating(self, player, kit):
        entries = (e for op in self.closed.values() if op.match.kit == kit for e in op.entries)
        return (
            1000 + self.adjusted[player, kit] + sum(e.delta for e in entries if e.player == player)
        )

    @rule(key=st.sampled_from("abcdefgh"), player=players, amount=st.integers(-50, 150))
    def transfer(self, key, player, amount):
        op = TransferCoins(key, player, amount, 0.0)
        self.apply(op)
        if amount > 0 or 0 < -amount <= self.coins(player):
            self.transfers.setdefault(key, op)

    @rule(order=st.permutations(PLAYERS), kit=kits, stake=st.sampled_from([0, 1, 30]))
    def reserve(self, order, kit, stake):
        match = claim(f"m{next(self.ids)}", order[:2], kit, stake)
        short = tuple(player for player in order[:2] if stake and self.coins(player) < stake)
        assert self.apply(storage.ReserveStakes(match))[0].short == short
        if not short:
            self.claims.append(match)

    @rule(
        outcomes=st.lists(
            st.tuples(
                st.integers(0, 99),
                st.sampled_from(["finished", "resolved", "voided", "cancelled"]),
                st.integers(0, 1),
                st.floats(0, 64),
            ),
            max_size=4,
        )
    )
    def settle(self, outcomes):
        ops = []
        for pick, state, winner, delta in outcomes if self.claims else ():
            match = self.claims[pick % len(self.claims)]
            played = state in ("finished", "resolved")
            ops.append(win(match, winner, delta, state) if played else void(match, state))
            was = self.closed.get(match.id)
            if was is None or state in MAY_BECOME.get(was.match.state, ()):
                self.closed[match.id] = ops[-1]
        self.apply(*ops)

    @rule(player=players, kit=kits, rating=st.floats(-500, 3000))
    def set_rating(self, player, kit, rating):
        self.apply(storage.SaveRating(str(next(self.ids)), player, kit, rating, 1000.0, 0.0))
        self.adjusted[player, kit] += rating - self.rating(player, kit)

    @rule()
    def crash(self):
        matches = self.store.boot(0.0).matches
        assert {m.id for m in matches} == {m.id for m in self.claims} - self.closed.keys()
        assert all(match.state in OPEN_STATES for match in matches)

    @invariant()
    def agrees_with_the_model(self):
        profiles = {player: self.store.query(ReadProfile(player)) for player in PLAYERS}
        pots = sum(2 * m.terms.stake for m in self.claims if m.id not in self.closed)
        held = sum(profile.coins for profile in profiles.values())
        assert held + pots == sum(op.amount for op in self.transfers.values())
        for player, profile in profiles.items():
            assert profile.coins == self.coins(player)
            for kit in ("sumo", "archer"):
                stored = profile.standings[kit].rating if kit in profile.standings else 1000
                assert stored == pytest.approx(self.rating(player, kit), abs=1e-9)
        assert self.store.verify() == ()


TestBooks = Books.TestCase
TestBooks.settings = settings(
    max_examples=25, stateful_step_count=30, derandomize=True, deadline=None, database=None
)


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("UPDATE journal SET delta = delta + 0.01", "A rating differs"),
        *((f"UPDATE journal SET {count} = {count} + 1", "A rating differs") for count in COUNTS),
        ("UPDATE journal SET wins = losses, losses = wins", "A rating differs"),
        (
            "UPDATE ratings SET kills = kills + 1, deaths = deaths - 1 WHERE kit = ''",
            "A global rating differs",
        ),
        ("UPDATE ratings SET rating = rating + 0.01 WHERE kit = ''", "A global rating differs"),
        ("UPDATE ratings SET entries = entries + 1 WHERE kit = ''", "A global rating differs"),
        ("DELETE FROM ratings WHERE kit = ''", "A global rating differs"),
        ("UPDATE matches SET state = 'voided' WHERE id = 'staked'", "counts without a result"),
        (
            """INSERT INTO journal SELECT player, 'other', season, serial, at, cause, source,
            delta, rating, 0, 0, 0, 0, 0, 0, 0 FROM journal WHERE source = 'staked'""",
            "counts twice",
        ),
        ("UPDATE journal SET kills = 7", "A rating differs"),
        ("DELETE FROM journal WHERE cause = 'season'", "A rating differs"),
        ("UPDATE journal SET delta = NULL", "A rating differs"),
        ("DELETE FROM ratings WHERE kit = 'classic'", "A journal has no rating"),
        ("DELETE FROM matches WHERE id = 'staked'", "counts without a result"),
        ("UPDATE ratings SET wins = 9 WHERE kit = ''", "A global rating differs"),
        ("UPDATE ratings SET place = place + 256", "out of place"),
        ("UPDATE tiers SET players = players + 1", "miscounts its players"),
        ("DELETE FROM tiers WHERE kit = ''", "miscounts its players"),
        ("UPDATE tiers SET shown = shown + 5000", "miscounts its players"),
        (
            "INSERT INTO places VALUES (1, 'classic', 0, 1), (1, 'classic', 1, -1)",
            "miscounts a tie",
        ),
        ("UPDATE tiers SET split = TRUE", "miscounts a tie"),
        ("UPDATE journal SET cause = 'match' WHERE cause = 'reversal'", "counts twice"),
        ("UPDATE players SET coins = coins + 1", "A balance differs"),
        ("DELETE FROM ledger WHERE cause = 'finished'", "made or lost coins"),
        ("DELETE FROM ledger WHERE source = 'open'", "made or lost coins"),
        ("UPDATE seasons SET ended_at = NULL", "A season"),
    ],
)
async def test_verify_names_each_kind_of_damage(daemons, url, damage, problem):
    db = await daemons(url)
    for batch in sample.BATCHES:
        await db.all(*batch)
    assert await db.query(Verify()) == ()
    await db.store.database.write(lambda it: it.execute(damage))
    assert problem in " ".join(await db.query(Verify()))
