"""The real store, and an audit of its rows that shares no code with it."""

import json
import sqlite3
from contextlib import suppress

from daemon.core.features.coins.requests import TransferCoins
from daemon.core.features.season.requests import BeginRotation, FinishRotation
from daemon.core.features.staff.requests import AdvanceRefund, SaveBan, SaveReset
from daemon.core.model import storage
from daemon.store import SyncStore
from tests.faults.violation import require

_COINS = """SELECT (SELECT total(coins) FROM players) + (
    SELECT total(json_extract(record, '$.terms.stake')
        * json_array_length(record, '$.participants'))
    FROM matches WHERE closed_at IS NULL)"""
_UNLIKE_THEIR_JOURNAL = """SELECT player, kit, season FROM ratings WHERE kit <> '' AND
    1e-6 < abs(rating - start - (SELECT total(delta) FROM journal j
        WHERE (j.player, j.kit, j.season) = (ratings.player, ratings.kit, ratings.season)))"""
_COUNTED = """SELECT source, player, sum(CASE cause WHEN 'match' THEN 1 ELSE -1 END),
    sum(wins), sum(losses), total(delta) FROM journal
    WHERE cause IN ('match', 'reversal') GROUP BY source, player"""
_PRIZES = "SELECT total(amount) FROM ledger WHERE source LIKE 'season:%'"
_NOTICES_WITHOUT_A_RESULT = """SELECT id FROM notices WHERE message LIKE 'result.%'
    AND id NOT LIKE '%:refund%' AND NOT EXISTS (
    SELECT 1 FROM matches m WHERE closed_at IS NOT NULL AND notices.id LIKE m.id || ':%')"""
_MOVE_COINS = {
    *(storage.ReserveStakes, storage.Settle, TransferCoins),
    *(storage.ErasePlayer, FinishRotation, AdvanceRefund),
}
_MOVE_RATINGS = {storage.Settle, storage.SaveRating, FinishRotation, AdvanceRefund, SaveReset}
_MISCARRIED = """SELECT n.player, n.kit, n.season FROM ratings n
    JOIN ratings o ON (o.player, o.kit, o.season) = (n.player, n.kit, n.season - 1)
    JOIN seasons ON number = o.season
    JOIN journal f ON (f.player, f.kit, f.season, f.serial) = (n.player, n.kit, n.season, 1)
    WHERE f.cause = 'season' AND (n.player, n.season) NOT IN (SELECT player, season FROM resets)
        AND 1e-6 < abs(kept * (o.rating - n.start) - (SELECT total(delta) FROM journal j
            WHERE (j.player, j.kit, j.season, j.cause) = (n.player, n.kit, n.season, 'season')))"""
_UNFINISHED_REFUNDS = """SELECT refunds.id FROM refunds JOIN refund_matches ON refund = refunds.id
    JOIN matches m ON m.id = match_id WHERE refunds.state IN ('refunding', 'undoing')
        OR (refunds.state = 'refunded' AND m.state <> 'voided')"""


class _RolledBackError(Exception):
    pass


class RefusedError(Exception):
    """As any statement's error."""


class Store(SyncStore):
    def __init__(self):
        super().__init__()
        self._refused = []
        self.backup = None

    def back_up(self):
        self.backup = self.backup or sqlite3.connect(":memory:")
        self._connection.backup(self.backup)

    def restore(self):
        self.backup.backup(self._connection)

    def close(self):
        super().close()
        if self.backup:
            self.backup.close()

    def refuse(self, op):
        """Fails every batch with this op in it, until `allow`."""
        self._refused.append(op)

    def allow(self, ops):
        self._refused = [it for it in self._refused if not any(it is op for op in ops)]

    def apply(self, requests):
        ops = [op for request in requests for op in (request.op, *request.also)]
        if any(op is refused for op in ops for refused in self._refused):
            self.roll_back(requests)
            raise RefusedError
        return super().apply(requests)

    def rows(self, sql, *parameters):
        return self._connection.execute(sql, parameters).fetchall()

    def roll_back(self, requests):
        """Does all the work of a batch, and fails at its commit."""

        async def work(db):
            await self._fence.apply(db, requests)
            raise _RolledBackError

        with suppress(_RolledBackError):
            self.write(work)


class Books:
    def __init__(self, sim):
        self._sim, self._store = sim, sim.store
        self._deposits = {}
        self._rotated = set()
        self.erased = {}
        self._banned = set()
        self._under_a_ban = set()

    def open_account(self, player, standings, coins):
        self._store.seed(player.id, player.name, standings, coins)
        self._deposits[player.id] = coins

    def match(self, match_id):
        rows = self._store.rows("SELECT record FROM matches WHERE id = ?", match_id)
        return json.loads(rows[0][0]) if rows else None

    def was_refunded(self, match_id):
        return bool(self._store.rows("SELECT 1 FROM refund_matches WHERE match_id = ?", match_id))

    def was_under_a_ban(self, match_id):
        return match_id in self._under_a_ban

    def check_commit(self, requests, answers):
        values = {answer.id: answer.value for answer in answers}
        kinds = {type(op) for request in requests for op in (request.op, *request.also)}
        for request in requests:
            op = request.op
            if type(op) is TransferCoins and values[request.id].outcome == "moved":
                self._deposits.setdefault(op.key, op.amount)
            elif type(op) is BeginRotation:
                self._rotated.add(op.season)
            elif type(op) is storage.ErasePlayer and values[request.id]:
                self.erased[op.player] = op.at, set(self._sim.promises.found)
        ops = [op for request in requests for op in (request.op, *request.also)]
        self._banned |= {op.ban.player for op in ops if type(op) is SaveBan}
        for match in (op.match for op in ops if type(op) is storage.Settle):
            if not match.placings and self._banned & {it.player for it in match.participants}:
                self._under_a_ban.add(match.id)
        if kinds & _MOVE_COINS:
            [(coins,)] = self._store.rows(_COINS)
            deposited = sum(self._deposits.values()) + self.prize_coins
            require(coins == deposited, "coins are conserved", coins, deposited)
        if kinds & _MOVE_RATINGS:
            unlike = self._store.rows(_UNLIKE_THEIR_JOURNAL)
            require(not unlike, "ratings equal their journal", unlike)
            miscarried = self._store.rows(_MISCARRIED)
            require(not miscarried, "what is carried over follows the season before", miscarried)
        if storage.SaveNotice in kinds:
            untrue = self._store.rows(_NOTICES_WITHOUT_A_RESULT)
            require(not untrue, "a player is told only of a stored result", untrue)
        if storage.SaveMatch in kinds:
            self._check_running_matches()
        if FinishRotation in kinds:
            self._check_seasons()

    @property
    def prize_coins(self):
        return self._store.rows(_PRIZES)[0][0]

    def check_at_rest(self):
        self._check_seasons()
        unfinished = self._store.rows("SELECT number FROM seasons WHERE ended_at IS NULL")
        require(unfinished == [(len(self._rotated) + 1,)], "a rotation finishes", unfinished)
        stuck = self._store.rows(_UNFINISHED_REFUNDS)
        require(not stuck, "a refund finishes", stuck)
        resets = dict(self._store.rows("SELECT player, max(at) FROM resets GROUP BY player"))
        counted = {(row[0], row[1]): row[2:] for row in self._store.rows(_COUNTED)}
        for (text,) in self._store.rows("SELECT record FROM matches"):
            record = json.loads(text)
            _check_counted_once(record, counted, resets)
            for player, (at, found) in self.erased.items():
                # The time alone would not tell, since the clock may have been set back.
                is_earlier = record["id"] in found and record["claimed_at"] <= at
                require(not (is_earlier and player in text), "the erased stay erased")
        problems = self._store.verify()
        require(not problems, "the store verifies", problems)

    def _check_running_matches(self):
        fighters = [
            each["player"]
            for (text,) in self._store.rows("SELECT record FROM matches WHERE state = 'running'")
            for record in [json.loads(text)]
            for each in record["participants"]
            if each["player"] not in record["position"]["out"]
        ]
        require(len(fighters) == len(set(fighters)), "nobody is stored in two matches", fighters)

    def _check_seasons(self):
        seasons = self._store.rows("SELECT number FROM seasons WHERE ended_at IS NOT NULL")
        ended = {number for (number,) in seasons}
        require(ended <= self._rotated, "a rotation ends one season", ended, self._rotated)
        for (text,) in self._store.rows("SELECT record FROM matches WHERE closed_at IS NULL"):
            record = json.loads(text)
            is_cut_short = record["terms"]["rated"] and record["season"] in ended
            require(not is_cut_short, "a season ends after its rated matches", record)


def _check_counted_once(record, counted, resets):
    everyone, placings = record["participants"], record["placings"]
    require(record["state"] not in ("claimed", "running", "unfinished"), "every match closes")
    has_result = record["state"] == "finished" or (
        record["state"] == "resolved" and record["chance"] is not None
    )
    parties = {each["party"] for each in everyone}
    among_friends = len(parties) == 1 and parties != {None}
    for each in everyone:
        if each["player"].startswith("erased-"):
            continue
        times, wins, losses, delta = counted.get((record["id"], each["player"]), (0, 0, 0, 0))
        counts = has_result and not (among_friends or record["origin"] != "queue")
        require(times == counts, "a result counts once", record, each["name"], times)
        if record["state"] == "finished" and counts:
            own, best = placings[each["side"]], min(placings)
            verdict = (own == best and placings.count(best) == 1, own != best)
        else:
            verdict = (0, 0)
        require((wins, losses) == verdict, "the last word on a match is the one counted", record)
        if resets.get(each["player"], 0) >= record["claimed_at"]:
            continue  # A correction after a reset leaves the rating alone.
        if not counts:
            require(abs(delta) < 1e-6, "a match without a result moves no rating", record)
        elif len(everyone) == 2 and not record["kit"].startswith("race"):
            require(abs(delta - _elo(record, each)) < 1e-6, "a duel moves ratings by Elo", record)


def _elo(record, own):
    [other] = [each for each in record["participants"] if each is not own]
    if record["state"] == "resolved":
        score = 1 - record["chance"] if own["side"] else record["chance"]
    else:
        mine, theirs = record["placings"][own["side"]], record["placings"][other["side"]]
        score = 0.5 if mine == theirs else mine < theirs
    expected = 1 / (1 + 10 ** ((other["rating"] - own["rating"]) / 400))
    return record["terms"]["rated"] * 32 * (score - expected)
