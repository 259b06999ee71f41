import pytest


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Moscow", "Write it like Europe/Moscow."),
        ("America/New Yrok", "Write it like America/New_York."),
        ("PST", "like Europe/Berlin."),
        ("UTC+5:30", "like Europe/Berlin."),
        ("UTC+3", "write Etc/GMT-3, with the sign reversed."),
        ("gmt -05:00", "write Etc/GMT+5, with the sign reversed."),
    ],
)
def test_the_advice_for_an_unknown_zone_keeps_its_offset(problems, typed, advice):
    (problem,) = problems(f"season: {{time-zone: '{typed}'}}")
    assert problem.fix.endswith(advice)
