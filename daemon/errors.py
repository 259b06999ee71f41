"""The one exception that reaches an owner."""


class KitqueueError(Exception):
    """A failure that the owner can fix. Its text names the cause; no traceback is shown."""


class PendingError(KitqueueError):
    """A change was asked for, and whether it takes effect is not known yet."""
