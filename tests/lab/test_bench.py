"""The benchmark at a small size. Its cases check their own work; no time is asserted here."""

import json
import subprocess

import pytest

from daemon.config import plain
from daemon.lab.bench.cases import CASES
from daemon.lab.bench.daemon_run import KITQUEUE
from daemon.lab.bench.figures import Sample, summarise
from daemon.lab.bench.literal import plain_bars
from daemon.lab.bench.workload import Bench
from plugin_protocol.messages import ActionBars


def bench(*arguments):
    return subprocess.run([*KITQUEUE, "bench", *arguments], capture_output=True, encoding="utf-8")


def test_every_case_runs_and_has_a_value():
    done = bench("--json", "--scale", "0.002", "--repeats", "1")
    assert done.returncode == 0, done.stderr
    figures = json.loads(done.stdout)
    assert list(figures) == list(CASES)
    assert all(figure["value"] > 0 and figure["met"] is None for figure in figures.values())


def test_the_whole_system_plays_matches_through_to_their_results():
    done = bench("--system", "--json", "--scale", "0.02", "--joins", "50", "--seconds", "3")
    assert done.returncode == 0, done.stderr
    (outcome,) = json.loads(done.stdout)
    assert min(outcome["joins"], outcome["results"], outcome["bars"], outcome["reply_p99"]) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["stedy"], "no case stedy"),
        (["--joins", "5"], "--system"),
        (["steady", "--store", "postgresql://localhost/empty"], "rotation"),
        (["rotation", "--store", "my.db"], "postgresql://"),
        (["--system", "--scale", "0.001", "--store", "my.db"], "postgresql://"),
    ],
)
def test_a_mistake_gets_a_sentence(arguments, cause):
    done = bench(*arguments)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_a_figure_is_the_median_ratio_and_a_missed_target_says_so():
    figure = summarise([Sample(2, 1), Sample(9, 1), Sample(10, 2)], "ratio", 4)
    assert (figure.value, figure.low, figure.high, figure.met) == (5, 2, 9, False)


def test_the_baseline_words_the_bars_as_the_core_does():
    network = Bench()
    network.stand(40, over_seconds=20)
    list(network.core.draw(network.now))
    sent = [each for batch in network.core.take_effects().messages.values() for each in batch]
    ours = {
        p: plain(text)
        for each in sent
        if isinstance(each, ActionBars)
        for p, text in each.bars.items()
    }
    theirs = zip(network.core.queues.waiting, plain_bars(network.core, network.now), strict=True)
    english = [(ours[player.id], text) for player, text in theirs if player.locale == "en_us"]
    assert len(english) == 32
    assert all(one == other for one, other in english)
