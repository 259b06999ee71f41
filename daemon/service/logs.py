"""Writes the log, as coloured lines through rich or as one JSON object a line.

A call's `extra` holds the facts for JSON. Its `event` names the kind of line.
"""

import contextlib
import json
import logging
import queue
import re
import threading
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import filterfalse
from logging.handlers import QueueHandler, QueueListener

from rich.console import Console
from rich.text import Text

from daemon.config.models import Log

MAX_LINE = 2000
MAX_WAITING_LINES = 10_000
LINES_PER_SECOND = {"text": 20, "json": 1000}
"""At most this many lines of each kind of event are written in a second."""

_LAST_LINES_SECONDS = 2.0
_GATHER_SECONDS = 0.05
"""Lines are gathered for this long, since waking the writing thread for each slows the loop."""
_STYLES = {"DEBUG": "dim", "INFO": "green", "WARNING": "yellow"}
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}
# Controls, line separators and direction overrides: a name or a reason must not forge a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_encode_json = json.JSONEncoder(default=str).encode


class LogWriter(QueueHandler):
    """Writes on a thread of its own, so that a stalled terminal or pipe stalls nothing else."""

    def __init__(self) -> None:
        self._printer = _Printer()
        super().__init__(self._printer.waiting)
        self._second = 0
        self._this_second: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()

    def configure(self, options: Log) -> None:
        self._printer.format = options.format
        logging.getLogger("daemon").setLevel(options.level.upper())

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        self._printer.start()
        logging.root.addHandler(self)
        try:
            yield
        finally:
            logging.root.removeHandler(self)
            # stop() waits for the last line, which a stalled pipe never takes.
            stopping = threading.Thread(target=self._printer.stop, daemon=True)
            stopping.start()
            stopping.join(_LAST_LINES_SECONDS)

    def emit(self, record: logging.LogRecord) -> None:
        if (second := int(record.created)) != self._second:
            self._second = second
            self._this_second.clear()
        kind = getattr(record, "event", record.name)
        self._this_second[kind] += 1
        is_full = self._printer.waiting.qsize() >= MAX_WAITING_LINES
        if is_full or self._this_second[kind] > LINES_PER_SECOND[self._printer.format]:
            self._left_out[kind] += 1
            return
        if left_out := self._left_out.pop(kind, 0):
            record.left_out = left_out
        self.enqueue(record)


class _Printer(QueueListener):
    def __init__(self) -> None:
        self.format = "text"
        self.waiting: queue.SimpleQueue[logging.LogRecord] = queue.SimpleQueue()
        self._console = Console(soft_wrap=True, highlight=False)
        super().__init__(self.waiting)

    def handle(self, record: logging.LogRecord) -> None:
        try:
            if self.format == "json":
                print(f"{_as_json(record)}\n", end="", flush=self.waiting.empty())
            else:
                self._console.print(_as_text(record))
        except Exception:
            logging.NullHandler().handleError(record)
        if self.waiting.empty():
            time.sleep(_GATHER_SECONDS)


def _as_text(record: logging.LogRecord) -> Text:
    message = _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], record.getMessage()[:MAX_LINE])
    line = Text.assemble(
        (f"{datetime.fromtimestamp(record.created):%Y-%m-%d %H:%M:%S} ", "dim"),
        (f"{record.levelname:<7} ", _STYLES.get(record.levelname, "bold red")),
        message,
    )
    if left_out := getattr(record, "left_out", 0):
        line.append(f" (and {left_out} earlier lines like it)", "dim")
    if record.exc_info:
        line.append(f"\n{logging.Formatter().formatException(record.exc_info)}", "dim")
    return line


def _as_json(record: logging.LogRecord) -> str:
    line = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "message": record.getMessage()[:MAX_LINE],
    }
    fields = vars(record)
    for key in filterfalse(_STANDARD_FIELDS.__contains__, fields):
        line[key] = fields[key]
    if record.exc_info:
        line["traceback"] = logging.Formatter().formatException(record.exc_info)
    return _encode_json(line)
