import os
import subprocess
import sys
from pathlib import Path

from tests.faults.simulation import run_seeds
from tests.faults.weather import CHANCES

QUICK_SEEDS = range(150)
MILESTONES = {
    *("matches finished", "matches resolved", "matches voided", "matches resumed"),
    *("matches in mmr", "matches in groups", "matches in priority-score"),
    *("bans", "bans lifted", "bans run out", "refunds", "refunds undone"),
    *("late results", "seasons begun", "reloads", "waits restored", "starts undone"),
    *(
        "challenges",
        "rewards' commands",
        "periods checked",
        "voids across seasons",
        "seasons ended again",
        "commits amid a carry-over",
    ),
}


def test_the_invariants_hold_through_every_kind_of_fault():
    tally, failures = run_seeds(QUICK_SEEDS)
    assert failures == {}, "Replay one with: python -m tests.faults --seed SEED -v"
    assert tally.keys() >= {*CHANCES, *MILESTONES}


def test_a_seed_replays_line_for_line_whatever_the_hash_seed():
    def trace(hash_seed):
        return subprocess.run(
            [sys.executable, "-m", "tests.faults", "--seeds", "6", "-v"],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            check=True,
        ).stdout.splitlines()

    first = trace("1")
    assert len(first) > 1000
    assert first == trace("2")


def test_a_seed_does_not_depend_on_those_before_it():
    alone, after_others = [], []
    run_seeds([3], alone.append)
    run_seeds([1, 2, 3], after_others.append)
    assert after_others[-len(alone) :] == alone
