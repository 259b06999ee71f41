"""Words a decoder's complaint about a request as a sentence about the field at fault."""

import re
from typing import Any

import msgspec

from daemon.config.problems import printable, quoted
from daemon.web.problems import RefusalError

_NAMED = re.compile(
    r"(?:(missing|unknown) (?:required )?field `(.*)`|at `\$\.(\w+).*`)\Z", re.DOTALL
)


def _fields(args: type) -> Any:
    return msgspec.json.schema(args)["$defs"][args.__name__]["properties"]


def wanted_in(args: type, field: str) -> str:
    """Says what a field takes, as in "a whole number from 1 to 200"."""
    return _wanted(_fields(args)[field])


def refusal_for(error: Exception, args: type) -> RefusalError:
    fields = _fields(args)
    found = _NAMED.search(str(error))
    if found is None:
        return RefusalError("invalid", "A field holds something that is not text.")
    fault, name = found[1], found[2] or found[3]
    if fault == "unknown":
        known = f"It takes {', '.join(fields)}." if fields else "It takes none."
        return RefusalError("invalid", f"There is no field {printable(quoted(name))}. {known}")
    verb = "is missing. Give" if fault else "must be"
    return RefusalError("invalid", f"`{name}` {verb} {_wanted(fields[name])}.", field=name)


def _wanted(schema: dict[str, Any]) -> str:
    match schema:
        case {"anyOf": [first, *_]}:
            return _wanted(first)
        case {"format": "time-span"}:
            return "a time such as 30m, 12h, 7d or 2w"
        case {"type": "boolean"}:
            return "true or false"
        case {"enum": options}:
            return f"one of {', '.join(options)}"
        case {"type": kind, "minimum": low, "maximum": high}:
            return f"a {'whole ' * (kind == 'integer')}number from {low:,} to {high:,}"
        case {"type": "array", "items": item, "maxItems": most}:
            return f"a list of {schema.get('minItems', 0)} to {most}, each {_wanted(item)}"
    return f"one line of text, of 1 to {schema['maxLength']} characters"
