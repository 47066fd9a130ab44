"""Each kind's JSON Schema: the keys of every exercise, with that kind's puzzle keys set in."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from grader.puzzles import KINDS

Schema = dict[str, Any]

NAME = {"type": "string", "minLength": 1, "description": "In results. By default, that of its folder."}


@cache
def puzzle_keys(kind: str) -> Schema:
    return _read(Path(__file__).parents[1] / "puzzles" / f"{kind}.json")


@cache
def schema_for(kind: str) -> Schema:
    common = _read(Path(__file__).with_name("exercise.json"))
    forms = list(KINDS[kind].answer_forms)
    case = _mapping(common["case"] | common["both"] | puzzle_keys(kind))
    part = (
        common["exercise"]
        | common["both"]
        | {
            "answer": {"enum": forms, "default": forms[0], "description": "The form of the answer."},
            "defaults": _mapping(puzzle_keys(kind)) | {"description": "Puzzle keys for every case."},
            "cases": {"type": "array", "minItems": 1, "items": case},
        }
    )
    parts = {
        "type": "object",
        "minProperties": 1,
        "additionalProperties": _mapping(part),
        "description": "Exercises that take this file's other keys and override some.",
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"A pathgrader {kind} exercise",
        "required": ["kind"],
        **_mapping({"kind": {"enum": [kind]}, "name": NAME} | part | {"parts": parts}),
    }


def _mapping(properties: Schema) -> Schema:
    return {"type": "object", "additionalProperties": False, "properties": properties}


def _read(path: Path) -> Schema:
    schema: Schema = json.loads(path.read_bytes())
    return schema
