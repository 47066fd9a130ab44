"""Each kind's JSON Schema: the keys of every exercise, with that kind's puzzle keys set in."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from grader.languages import LANGUAGES
from grader.puzzle.kind import Kind
from grader.tasks import TASKS

Schema = dict[str, Any]

WORDS = {"type": "array", "items": {"type": "string"}}
NAME = {"type": "string", "minLength": 1, "description": "In results. By default, that of its folder."}


def schema_for(kind: Kind, part_kinds: dict[str, Kind] | None = None) -> Schema:
    """Return a kind's schema. Parts that have their own kind go unchecked, unless `part_kinds` gives those."""
    part = _mapping(_exercise_keys(kind))
    parts = {
        "type": "object",
        "minProperties": 1,
        "additionalProperties": {"if": {"required": ["kind"]}, "else": part} if part_kinds is None else part,
        "description": "Exercises that take this file's other keys and override some.",
    }
    if part_kinds:
        parts["properties"] = {
            name: _mapping({"kind": {"type": "string"}} | _exercise_keys(own))
            for name, own in part_kinds.items()
        }
    own_kind = {"enum": [kind.name]} if part_kinds is None else {"type": "string"}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"A pathgrader {kind.name} exercise",
        "required": ["kind"] if kind.name else [],
        **_mapping({"kind": own_kind, "name": NAME} | _exercise_keys(kind) | {"parts": parts}),
    }


def case_keys() -> Schema:
    """Return the keys that every case may have, whatever its kind."""
    keys: Schema = _common()["case"] | _common()["both"]
    return keys


def _exercise_keys(kind: Kind) -> Schema:
    forms = list(kind.forms)
    keys: Schema = _common()["exercise"] | _common()["both"]
    return keys | {
        "task": {"type": "string", "examples": [*TASKS, "rubric.py"]} | keys["task"],
        "languages": keys["languages"] | {"items": {"enum": list(LANGUAGES)}},
        "flags": keys["flags"]
        | {"properties": {name: WORDS for name, each in LANGUAGES.items() if each.compilers}},
        "answer": {"enum": forms, "default": forms[0], "description": "The form of the answer."},
        "defaults": _mapping(kind.schema) | {"description": "Puzzle keys for every case."},
        "cases": {"type": "array", "minItems": 1, "items": _mapping(case_keys() | kind.schema)},
    }


def _mapping(properties: Schema) -> Schema:
    return {"type": "object", "additionalProperties": False, "properties": properties}


@cache
def _common() -> Schema:
    schema: Schema = json.loads(Path(__file__).with_name("exercise.json").read_bytes())
    return schema
