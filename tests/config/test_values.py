"""Tests values that are rewritten as they are read."""

from datetime import time

import pytest

HOOK = "webhooks:\n  - url: https://example.com/hook\n    top-at: {}\n"
ORIGINS = "http:\n  public-origins: ['{}']\n"


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("HTTPS://Example.com:443/", "https://example.com"),
        ("http://bücher.example:8080", "http://xn--bcher-kva.example:8080"),
        ("http://[::1]:8080", "http://[::1]:8080"),
    ],
)
def test_a_website_is_written_as_a_browser_sends_it(load, typed, origin):
    assert load(ORIGINS.format(typed)).config.http.public_origins == (origin,)


@pytest.mark.parametrize(
    "typed",
    ["*", "example.com", "https://*.example.com", "https://example.com/top", "https://a.com; b"],
)
def test_anything_but_one_whole_website_is_refused(problems, typed):
    (problem,) = problems(ORIGINS.format(typed))
    assert "https://example.com." in str(problem)


@pytest.mark.parametrize(("typed", "read"), [("18:00", time(18)), ('"9:30"', time(9, 30))])
def test_a_time_of_day_needs_no_quotes(load, typed, read):
    assert load(HOOK.format(typed)).config.webhooks[0].top_at == read


@pytest.mark.parametrize("typed", ["18", "24:00", "6pm"])
def test_a_time_of_day_is_on_a_24_hour_clock(problems, typed):
    (problem,) = problems(HOOK.format(typed))
    assert "24-hour" in str(problem)
