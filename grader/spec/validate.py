"""Gives a document's scalars their types, and words each breach of the schema as advice."""

import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, cast

from grader import marks
from grader.spec.document import Document, Node, Where
from grader.spec.misreadings import misreadings
from grader.spec.schema import Schema
from grader.words import clipped, counted, figure, listed, nearest, suggestion

if TYPE_CHECKING:
    from jsonschema import ValidationError

BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
SPECIAL = {"null": None, "~": None, ".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf}
NUMBER = re.compile(r"[-+]?(\d[\d_]{0,400}\.?\d*|\.\d+)([eE][-+]?\d+)?")
TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping of keys to values",
}
BOUNDS = {"minimum": "at least", "maximum": "at most", "exclusiveMinimum": "more than"}


def validated(document: Document, schema: Schema) -> tuple[Any, set[Where]]:
    """Return the document's data, and the paths in it that are not to be trusted."""
    data = _typed(document.root, schema)
    spoilt: set[Where] = set()
    for error in _breaches(data, schema):
        where = tuple(error.absolute_path)
        if error.validator == "additionalProperties":
            known = cast(Schema, error.schema)["properties"]
            for key in map(str, cast(Schema, error.instance).keys() - known.keys()):
                document.complain((*where, key), _unknown_key(key, known, schema))
                # What it was meant to be is missing, and saying so as well would be noise.
                spoilt |= {(*where, key), (*where, nearest(key, known) or key)}
        else:
            document.complain(where, _advice(error, where, schema))
            spoilt.add(where)
    for where, problem in misreadings(document):
        document.complain(where, problem)
        spoilt.add(where)
    return data, spoilt


def _breaches(data: Any, schema: Schema) -> list["ValidationError"]:
    """Validate data, unless it has passed before: importing jsonschema takes as long as a self-check."""
    if marks.is_marked("valid", both := ascii((data, schema)).encode()):
        return []
    from jsonschema import Draft7Validator

    if not (errors := list(Draft7Validator(schema).iter_errors(data))):
        marks.mark("valid", both)
    return errors


def _typed(node: Node, schema: Schema, is_data: bool = False) -> Any:
    is_data = is_data or schema.get("$comment") == "any data"  # in which `null` is None, and not a name
    if isinstance(node.value, list):
        return [_typed(item, schema.get("items", {}), is_data) for item in node.value]
    if isinstance(node.value, dict):
        known, other = schema.get("properties", {}), schema.get("additionalProperties") or {}
        has_any_keys = not schema or "propertyNames" in schema or (is_data and "type" not in schema)
        return {
            as_typed(key) if has_any_keys and not child.key_style else key: _typed(
                child, known.get(key, other), is_data
            )
            for key, child in node.value.items()
        }
    text, wanted = node.value, _types(schema)
    if not node.style and (not text or (is_data and text.lower() in SPECIAL)):
        return SPECIAL.get(text.lower())
    if not wanted and "enum" not in schema:
        return text if node.style else as_typed(text)
    if "boolean" in wanted:
        return BOOLEANS.get(text.lower(), text)
    if {"integer", "number"} & set(wanted) and NUMBER.fullmatch(text):
        digits = text.replace("_", "")
        if math.isfinite(number := float(digits)):
            return int(digits) if digits.isdigit() else int(number) if number.is_integer() else number
    if text.lower() in schema.get("enum", ()):
        return text.lower()
    return text


def as_typed(text: str) -> Any:
    """Type a scalar that no schema describes. `007` stays text, since a number would lose its zeros."""
    if NUMBER.fullmatch(text) and "_" not in text and not re.match(r"[-+]?0\d", text):
        number = int(text) if text.lstrip("+-").isdigit() else float(text)
        return text if abs(number) == math.inf else number
    return {"true": True, "false": False}.get(text.lower(), text)


def _types(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else types


def _unknown_key(key: str, known: Schema, root: Schema) -> str:
    if key.endswith(")") or not key:
        return f"unknown key `{key}`; between braces a comma ends a value, so put the whole value in quotes"
    if ":" in key:
        return f"unknown key `{key}`; put a space after the colon"
    if homes := list(dict.fromkeys(_homes(key, root, "the top level"))):
        return f"`{key}` does not belong here; move it to {listed(homes, 'or')}"
    return f"unknown key `{clipped(key)}`; {suggestion(key, known)}"


def _homes(key: str, schema: Schema, name: str) -> Iterator[str]:
    properties = schema.get("items", schema).get("properties", {})
    if key in properties:
        yield name
    else:
        for child, child_schema in properties.items():
            yield from _homes(key, child_schema, "a case" if child == "cases" else f"`{child}`")


def _advice(error: "ValidationError", where: Where, root: Schema) -> str:
    schema: Any = error.schema
    value: Any = error.instance
    rule = str(error.validator)
    bound = schema[rule]
    key = next((key for key in reversed(where) if isinstance(key, str)), "the spec")
    subject = f"`{key}`" if where and where[-1] == key else f"an item of `{key}`"
    if rule == "enum":
        return f"{subject} cannot be {_shown(value)}; {suggestion(str(value), schema['enum'])}"
    if value is None:
        problem = "has no value (an unquoted # begins a comment)"
    elif rule == "type":
        problem = (
            f"must be {listed((TYPE_NAMES[name] for name in _types(schema)), 'or')}, not {_shown(value)}"
        )
    elif rule in BOUNDS:
        return f"{subject} is {figure(value)}; write a number {BOUNDS[rule]} {figure(bound)}"
    elif rule in ("minItems", "minProperties", "minLength"):
        problem = "is empty" if not value else f"needs {counted(bound, 'item')}"
    elif rule in ("maxItems", "maxProperties"):
        problem = f"may have at most {counted(bound, 'item')}"
    elif rule == "uniqueItems":
        return f"{subject} names someone twice; list each once"
    else:
        problem = f"cannot be {_shown(value)}"
    examples = _examples(root, where)
    return f"{subject} {problem}" + (f"; write {listed(examples, 'or')}" if examples else "")


def _examples(schema: Schema, where: Where) -> list[str]:
    """Return the examples of the innermost schema along a path that has any."""
    examples: list[str] = []
    for key in where:
        if "items" in schema:
            schema = schema["items"]
        else:
            schema = schema.get("properties", {}).get(key) or schema.get("additionalProperties") or {}
        examples = schema.get("examples", examples)
    return [f"`{example}`" for example in examples]


def _shown(value: object) -> str:
    kinds = {list: "a list", dict: "a mapping", type(None): "empty"}
    return kinds.get(type(value)) or f"`{clipped(str(value).strip(), 30)}`"
