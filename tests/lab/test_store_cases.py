from daemon.lab.bench import store_cases


def test_the_baseline_is_given_every_kind_of_row_that_a_result_writes():
    [writes] = store_cases._rows_written(store_cases.duels(1, 1, 2, seed=0))
    rows = {sql.split()[2]: len(rows) for sql, rows in writes}
    assert rows == {"matches": 1, "appearances": 2, "journal": 2, "ratings": 4, "tiers": 4}


def test_both_cases_run_at_a_small_size():
    assert min(store_cases.measure_results(20, busy=True, seed=0)) > 0
    result = store_cases.measure_leaderboard(100, 3000, repeats=2)
    assert result.small.keys() == result.large.keys() >= {"deep page", "position"}
