"""When seasons end, and days begin."""

from calendar import monthrange
from datetime import UTC, datetime, timedelta

from daemon.config import SeasonConfig


def rotation_after(rules: SeasonConfig, after: float) -> float | None:
    """The first date of the owner's schedule that is later than `after`."""
    zone = rules.time_zone
    first = rules.rotate_at or (datetime(2001, 1, 1, tzinfo=zone) if rules.every_months else None)
    if first is None or first.timestamp() > after:
        return first.timestamp() if first else None
    # Steps are taken on the wall clock, so that midnight stays midnight in summer.
    first = first if zone.key == "UTC" else first.astimezone(zone)
    then = datetime.fromtimestamp(after, UTC).astimezone(first.tzinfo)
    if months := rules.every_months:
        passed = (12 * (then.year - first.year) + then.month - first.month) // months
        dates = (_months_later(first, (passed + more) * months) for more in range(3))
    elif days := rules.every_days:
        passed = int((after - first.timestamp()) // (days * 86400))
        dates = (first + timedelta((passed + more) * days) for more in range(3))
    else:
        return None
    return next(date.timestamp() for date in dates if date.timestamp() > after)


def day_start(rules: SeasonConfig, now: float) -> float:
    local = datetime.fromtimestamp(now, rules.time_zone)
    return local.replace(hour=0, minute=0, second=0, microsecond=0).timestamp()


def _months_later(date: datetime, months: int) -> datetime:
    """A day that the month lacks becomes its last."""
    year, month = divmod(12 * date.year + date.month - 1 + months, 12)
    return date.replace(year, month + 1, min(date.day, monthrange(year, month + 1)[1]))
