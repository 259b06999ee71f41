"""Defines the kinds of value that a key can hold. Each reads the text that an owner typed."""

import ipaddress
import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, time
from functools import cache
from typing import Annotated, Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BeforeValidator, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema
from yarl import URL

from daemon.config.colours import owner_plain
from daemon.config.markup_check import markup_faults
from daemon.config.problems import BadValueError, near_miss, quoted, suggest

_NUMBER = re.compile(r"[-+]?(\d+(_\d{3})*(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+", re.ASCII)
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3}|\.\d\d0)", re.ASCII)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_ORIGIN = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:.]+\])(:[1-9]\d*)?")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
MAX_SHOWN_CHARACTERS = 48
MAX_WINNERS = 10_000
"""This is the last place that a reward can name."""


class Kind:
    """This annotation reads a single value with `read`, and gives it a JSON Schema."""

    def __init__(self, read: Callable[[Any], object], **schema: object) -> None:
        self._read = read
        self._schema = schema

    def __call__(self, value: object) -> Any:
        if value is None:
            raise BadValueError("it has no value", "Give it one, or remove it to use the default.")
        if isinstance(value, dict | list):
            found = "a list" if isinstance(value, list) else "a section"
            fix = "If it is text, put it in quotes; otherwise check the indentation below it."
            raise BadValueError(f"it takes a single value, but this is {found}", fix)
        return self._read(value)

    def __get_pydantic_core_schema__(self, _type: object, _: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(self.__call__)

    def __get_pydantic_json_schema__(self, _core: object, _: GetJsonSchemaHandler) -> object:
        return dict(self._schema)


def _read_number(value: object) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    typed = str(value).strip().replace("−", "-")
    if _THOUSANDS_OR_DECIMAL.fullmatch(typed):
        thousands, decimal = re.sub("[,.]", "", typed), float(typed.replace(",", "."))
        raise BadValueError(f"{typed} can be read two ways", f"Write {thousands} or {decimal:g}.")
    if _DECIMAL_COMMA.fullmatch(typed):
        typed = typed.replace(",", ".")
    if not _NUMBER.fullmatch(typed):
        fix = "Write digits alone, in the key's own unit, such as 90 or 0.5."
        raise BadValueError(f"{quoted(value)} is not a number", fix)
    return float(typed)


def number(low: float, high: float, *, whole: bool = False) -> Kind:
    def read(value: object) -> float:
        found = _read_number(value)
        if not low <= found <= high:
            fix = f"Use a number from {low:.15g} to {high:.15g}."
            raise BadValueError(f"{quoted(value)} is out of range", fix)
        if found == int(found):
            return int(found)  # so that a message says 30 seconds, not 30.0
        if whole:
            fix = f"Use {math.floor(found)} or {math.ceil(found)}."
            raise BadValueError(f"{quoted(value)} is not a whole number", fix)
        return found

    return Kind(read, type="integer" if whole else "number", minimum=low, maximum=high)


def whole(low: int, high: int) -> Kind:
    return number(low, high, whole=True)


def choice(*options: str) -> Kind:
    def read(value: object) -> str:
        typed = re.sub("[_ ]", "-", str(value).strip().lower())
        if typed not in options:
            raise BadValueError(f"{quoted(value)} is not a choice", suggest(typed, options))
        return typed

    return Kind(read, enum=list(options))


def text(longest: int, check: Callable[[str], object] = str) -> Kind:
    def read(value: object) -> object:
        typed = str(value)
        if not typed.strip():
            raise BadValueError("it is blank", "Fill it in, or remove the quotes.")
        if len(typed) > longest:
            raise BadValueError(f"it is longer than {longest} characters", "Shorten it.")
        if _CONTROL.search(typed):
            fix = "Keep it to one line, and put a path that has \\ in single quotes."
            raise BadValueError("it has a line break or a control character", fix)
        return check(typed)

    return Kind(read, type="string", minLength=1, maxLength=longest)


def word(longest: int, pattern: str, what: str, example: str) -> Kind:
    def check(typed: str) -> str:
        if not re.fullmatch(pattern, typed, re.ASCII):
            raise BadValueError(f"{quoted(typed)} is not {what}", f"Write it like {example}.")
        return typed

    return text(longest, check)


def template(longest: int, *slots: str) -> Kind:
    def check(typed: str) -> str:
        for name in re.findall(r"\{([A-Za-z_-]+)\}", typed):
            if name not in slots:
                raise BadValueError(f"{{{name}}} is not a placeholder", suggest(name, slots))
        return typed

    return text(longest, check)


def list_of(most: int, fewest: int = 0) -> BeforeValidator:
    """Reads a tuple. An empty value is an empty list, and a lone value a list of one."""

    def read(value: object) -> object:
        items = [] if value is None else value if isinstance(value, list | tuple) else [value]
        if not fewest <= len(items) <= most:
            raise BadValueError(f"it has {len(items)} entries", f"Give from {fewest} to {most}.")
        return items

    return BeforeValidator(read)


def map_of(most: int) -> BeforeValidator:
    def read(value: object) -> object:
        if isinstance(value, dict) and len(value) > most:
            raise BadValueError(f"it has {len(value)} entries", f"Give at most {most}.")
        return {} if value is None else value

    return BeforeValidator(read)


def is_off(value: object) -> bool:
    return _FLAGS.get(str(value).strip().lower()) is False


def _flag(value: object) -> bool:
    found = _FLAGS.get(str(value).strip().lower())
    if found is None:
        raise BadValueError(f"{quoted(value)} is not true or false", "Write true or false.")
    return found


def _shown(typed: str) -> str:
    if fault := next(markup_faults(typed), None):
        raise fault
    visible = owner_plain(typed).strip()
    if not visible:
        raise BadValueError(f"{quoted(typed)} is only colour codes", "Add the text to show.")
    if len(visible) > MAX_SHOWN_CHARACTERS or "\n" in visible:
        fix = f"Keep it to one line of {MAX_SHOWN_CHARACTERS} characters, not counting colours."
        raise BadValueError("it is too long to show", fix)
    return typed


def _colour(typed: str) -> str:
    if re.fullmatch("#[0-9a-fA-F]{6}", typed):
        return f"&{typed}"
    for written in (typed, f"<{typed}>"):
        if not owner_plain(written):
            return written
    raise BadValueError(f"{quoted(typed)} is not a colour", 'Write "&6", "&#ff8800" or "<gold>".')


def _item(typed: str) -> str:
    item = typed.strip().lower().removeprefix("minecraft:").replace(" ", "_")
    if not re.fullmatch("[a-z0-9_]+", item):
        raise BadValueError(f"{quoted(typed)} is not an item id", "Write it like diamond_sword.")
    return item


def _permission(typed: str) -> str:
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", typed, re.ASCII):
        raise BadValueError(f"{quoted(typed)} is not a permission", "Write it like kits.vip.")
    return typed.lower()


def _network(typed: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    try:
        network = ipaddress.ip_network(typed.strip(), strict=False)
    except ValueError:
        fix = "Write a list such as [203.0.113.7, 192.168.0.0/16]."
        raise BadValueError(f"{quoted(typed)} is not an address or a CIDR range", fix) from None
    mapped = getattr(network.network_address, "ipv4_mapped", None)
    return ipaddress.IPv4Network((mapped, network.prefixlen - 96)) if mapped else network


def _moment(typed: str) -> datetime:
    fix = 'Write it like "2027-03-01 18:00+01:00", with the year first.'
    try:
        moment = datetime.fromisoformat(re.sub(r" *(UTC|GMT)$", "Z", typed.strip()))
    except ValueError:
        raise BadValueError(f"{quoted(typed)} is not a date and time", fix) from None
    if not 1970 <= moment.year <= 2999:
        raise BadValueError(f"the year {moment.year} is out of range", fix)
    return moment


def _time_of_day(typed: str) -> time:
    found = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::00)?", typed.strip(), re.ASCII)
    if not found:
        fix = "Write it like 18:00, on a 24-hour clock."
        raise BadValueError(f"{quoted(typed)} is not a time of day", fix)
    return time(int(found[1]), int(found[2]))


@cache
def _zone(typed: str) -> ZoneInfo:
    known = {} if typed == "UTC" else {name.lower(): name for name in available_timezones()}
    name = known.get(typed.strip().lower().replace(" ", "_")) if known else typed
    if name is None:
        raise BadValueError(f"{quoted(typed)} is not a time zone", _zone_advice(typed, known))
    return ZoneInfo(name)


def _zone_advice(typed: str, known: dict[str, str]) -> str:
    """Guesses only from a city's name. Zones that look like `PST` or `UTC+3` are hours apart."""
    by_city = {name.rpartition("/")[2]: known[name] for name in sorted(known) if "/" in name}
    city = typed.strip().lower().replace(" ", "_").rpartition("/")[2]
    if re.fullmatch(r"[a-z_-]{5,}", city) and (meant := near_miss(city, by_city, cutoff=0.8)):
        return f"Write it like {by_city[meant]}."
    advice = "Name your continent and a city in your zone, like Europe/Berlin."
    if offset := re.fullmatch(r"(?:utc|gmt)?_*([+-])_*0?(\d+)(?::00)?", city):
        fixed = f"Etc/GMT{'-' if offset[1] == '+' else '+'}{offset[2]}"
        if fixed.lower() in known:
            return f"{advice} For that offset all year, write {fixed}, with the sign reversed."
    return advice


def _places(typed: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,5})(?: *(?:-|–|to) *(\d{1,5}))?", typed.strip(), re.ASCII)
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 1 <= first <= last <= MAX_WINNERS:
        fix = f"Write it like 1 or 2-10, up to {MAX_WINNERS}."
        raise BadValueError(f"{quoted(typed)} is not a place or a range of places", fix)
    return first, last


def _command_names(value: object) -> object:
    names = value if isinstance(value, list) else [value]
    return [] if len(names) == 1 and is_off(names[0]) else names


def _command_name(typed: str) -> str:
    name = typed.strip().lower().removeprefix("/")
    if not re.fullmatch(r"[\w-]+", name) or name in _FLAGS:
        raise BadValueError(f"{quoted(typed)} is not a command", "Write one word, or off.")
    return name


def _web_address(typed: str) -> str:
    # The address is not repeated in the message: a webhook's is a secret.
    try:
        parts = urlsplit(typed)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return typed.strip().replace(" ", "%20")
    except ValueError:
        pass
    raise BadValueError("it is not a web address", "Write it like https://example.com/page.")


def _origin(typed: str) -> str:
    """Writes a website as a browser does in `Origin`. The result is safe to put in a header."""
    with suppress(ValueError):
        url = URL(typed.strip())
        origin = str(url.origin())
        if _ORIGIN.fullmatch(origin) and url.path_qs in ("", "/") and not url.fragment:
            return origin
    message = f"{quoted(typed)} is not the address of a whole website"
    raise BadValueError(message, "Write it like https://example.com.")


Flag = Annotated[bool, Kind(_flag, type="boolean")]
Seconds = Annotated[float, number(0, 86_400)]
Interval = Annotated[float, number(1, 86_400)]
Rating = Annotated[float, number(-1_000_000, 1_000_000)]
Distance = Annotated[float, number(0, 1_000_000)]
Port = Annotated[int, whole(0, 65_535)]
Shown = Annotated[str, text(256, _shown)]
Colour = Annotated[str, text(128, _colour)]
Item = Annotated[str, text(64, _item)]
Permission = Annotated[str, text(128, _permission)]
FilePath = Annotated[str, text(1024)]
Host = Annotated[str, word(253, r"[\w.-]+|[\w.%]*(:[\w.%]*){2,7}", "a host", "127.0.0.1")]
Network = Annotated[ipaddress.IPv4Network | ipaddress.IPv6Network, text(64, _network)]
Moment = Annotated[datetime, text(64, _moment)]
TimeOfDay = Annotated[time, text(16, _time_of_day)]
TimeZone = Annotated[ZoneInfo, text(64, _zone)]
Places = Annotated[tuple[int, int], text(16, _places)]
CommandNames = Annotated[
    tuple[Annotated[str, text(32, _command_name)], ...], list_of(5), BeforeValidator(_command_names)
]
Origin = Annotated[str, text(300, _origin)]
WebAddress = Annotated[str, text(1024, _web_address)]
