"""Builds the JSON Schema of config.yml from the models' types and the shipped file's comments."""

from itertools import takewhile
from typing import Any

import yaml

from daemon.config.kits import MAX_ID_LENGTH, MAX_TYPES, OVERRIDABLE, RESERVED_IDS
from daemon.config.models import MAX_KITS, Config
from daemon.config.shipped_files import SHIPPED_CONFIG
from daemon.config.tree import Node
from daemon.config.yaml_reader import read_yaml

Schema = dict[str, Any]


def config_schema() -> Schema:
    """Describes the plain way to write each value. `kitqueue check` also takes others."""
    generated = Config.model_json_schema()
    schema = _inlined(generated, generated.pop("$defs"))
    text = SHIPPED_CONFIG.read_text(encoding="utf-8")
    _document(schema, read_yaml(SHIPPED_CONFIG, []), yaml.safe_load(text), text.splitlines())

    sections = schema["properties"]
    own_keys = sections["kit-defaults"]["properties"]
    kit_keys = {key: f"#/properties/kit-defaults/properties/{key}" for key in own_keys}
    kit_keys |= {key: f"#/properties/{key}" for key in OVERRIDABLE}
    sections["kits"] = {
        "description": sections["kits"]["description"],
        "type": "object",
        "minProperties": 1,
        "maxProperties": MAX_KITS,
        "propertyNames": {
            "pattern": rf"^\S{{1,{MAX_ID_LENGTH}}}$",
            "not": {"enum": list(RESERVED_IDS)},
        },
        "additionalProperties": {
            "type": ["object", "null"],
            "additionalProperties": False,
            "properties": {key: {"$ref": target} for key, target in kit_keys.items()},
        },
    }
    sections["queue-types"] = {
        **{key: it for key, it in sections["kits"].items() if key != "minProperties"},
        "description": sections["queue-types"]["description"],
        "type": ["object", "null"],
        "maxProperties": MAX_TYPES,
    }
    dialect = "http://json-schema.org/draft-07/schema#"
    return {"$schema": dialect, "title": "kitqueue config.yml", **schema}


def _inlined(schema: Schema, definitions: Schema) -> Schema:
    """Expands references, and drops the titles and docstrings that are meant for programmers."""
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    unwanted = ("title", "description") if "properties" in schema else ("title",)
    found = {key: value for key, value in schema.items() if key not in unwanted}
    for key in ("items", "additionalProperties"):
        if isinstance(found.get(key), dict):
            found[key] = _inlined(found[key], definitions)
    if "properties" in found:
        parts = found["properties"].items()
        found["properties"] = {key: _inlined(part, definitions) for key, part in parts}
    return found


def _document(section: Schema, node: Node, defaults: dict[str, Any], lines: list[str]) -> None:
    """Makes every key optional, and gives it its comment and its default."""
    del section["required"]
    section["type"] = ["object", "null"]
    for key, schema in section["properties"].items():
        child = node.entries[key]
        above = reversed([line.strip() for line in lines[: child.line - 1]])
        comment = list(takewhile(lambda line: line.startswith("#"), above))
        if comment:
            schema["description"] = "\n".join(line[2:] for line in reversed(comment))
        if "properties" in schema:
            _document(schema, child, defaults[key], lines)
        else:
            schema["default"] = defaults[key]
