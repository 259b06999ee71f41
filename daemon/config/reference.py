"""Writes docs/config-reference.md from the config's schema."""

import json
from collections.abc import Iterator

from daemon.config.schema import Schema, config_schema

_HEADING = """\
# Config reference

Every key of `config.yml`. [Configuration](configuration.md) explains how the file is read.
This page is the output of `kitqueue schema --markdown`."""


def reference_page() -> str:
    parts = [_HEADING]
    for key, schema in config_schema()["properties"].items():
        parts.append(f"## `{key}`")
        if "description" in schema:
            parts.append(_prose(schema["description"]))
        entry = schema.get("items") or schema
        if "properties" in entry:
            parts.append(_table(entry))
        elif key not in ("kits", "queue-types"):
            parts.append(f"Default: {_default(schema)}.")
    return "\n\n".join(parts)


def _table(section: Schema) -> str:
    return "\n".join(["| Key | Default | Takes | Meaning |", "|---|---|---|---|", *_rows(section)])


def _rows(section: Schema, prefix: str = "") -> Iterator[str]:
    for key, schema in section["properties"].items():
        meaning = _prose(schema.get("description", ""))
        if "properties" in schema:
            yield f"| `{prefix}{key}` | | a section | {meaning} |"
            yield from _rows(schema, f"{prefix}{key}.")
        else:
            yield f"| `{prefix}{key}` | {_default(schema)} | {_takes(schema)} | {meaning} |"
            if "properties" in schema.get("items", {}):
                yield from _rows(schema["items"], f"{prefix}{key}[].")


def _prose(comment: str) -> str:
    """Puts a comment of config.yml on one line. Its indented lines are examples."""
    lines = comment.splitlines()
    return " ".join(f"`{line.strip()}`" if line.startswith(" ") else line for line in lines)


def _default(schema: Schema) -> str:
    if "default" not in schema:
        return "required"
    default = schema["default"]
    if default is None:
        return "empty"
    return f"`{default if isinstance(default, str) else json.dumps(default, ensure_ascii=False)}`"


def _takes(schema: Schema) -> str:
    if "anyOf" in schema:
        return f"{_takes(schema['anyOf'][0])}, or empty"
    if "enum" in schema:
        return ", ".join(f"`{option}`" for option in schema["enum"])
    match schema["type"]:
        case "integer" | "number":
            whole = "whole, " if schema["type"] == "integer" else ""
            return f"{whole}{schema['minimum']:,} to {schema['maximum']:,}"
        case "array":
            return f"a list: {_takes(schema['items'])}"
        case "boolean":
            return "`true`, `false`"
    return "a map" if schema["type"] == "object" else "text"
