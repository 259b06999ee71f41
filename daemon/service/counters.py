"""Keeps the running totals that the metrics report."""

from dataclasses import dataclass


@dataclass(slots=True)
class Counters:
    late_ticks: int = 0
    skipped_draws: int = 0
    dropped_bars: int = 0
    bytes_sent: int = 0
    bytes_received: int = 0
    messages_received: int = 0
    refused_messages: int = 0
    cut_off: int = 0
    core_errors: int = 0
    commit_failures: int = 0
