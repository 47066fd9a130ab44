"""Writes exercises and cases back in the spec's own format."""

import json
import math
from typing import Any, Literal

from grader.errors import GraderError
from grader.languages import languages_of
from grader.model.exercise import Case, Exercise
from grader.puzzle.base import Keys
from grader.sandbox.interpreter import OWN
from grader.spec.reader import OF_ONE_KIND
from grader.spec.validate import as_typed
from grader.worker.plain import tagged

# Which cases a written spec has. "recipes" is the visible ones, plus each `generate` entry as a visible one,
# to be drawn from some other seed than the secret one.
Contents = Literal["everything", "visible", "recipes"]


def spec_of(parts: list[Exercise], contents: Contents) -> Keys:
    each = [_keys(part, contents) for part in parts]
    if parts[0].name == parts[0].folder:
        return {"name": parts[0].folder} | each[0]
    shared = _common(each)
    if "kind" not in shared:  # then each part must have its own puzzles
        shared = {key: value for key, value in shared.items() if key not in OF_ONE_KIND}
    first = {"kind": each[0]["kind"]} if all("kind" in keys for keys in each) else {}
    names = [part.name.removeprefix(f"{part.folder}/") for part in parts]
    own = {name: _less(keys, shared) for name, keys in zip(names, each, strict=True)}
    return {"name": parts[0].folder, **first} | shared | {"parts": own}


def _keys(exercise: Exercise, contents: Contents) -> Keys:
    # A table of moves can draw nothing, and a new case would have no answer without the solution.
    if (exercise.withholds_rules or exercise.has_solution) and contents == "recipes":
        contents = "visible"
    kept = [
        c
        for c in exercise.cases
        if not c.hidden or contents == "everything" or (c.recipe and contents == "recipes")
    ]
    if not kept:
        raise GraderError(
            f"every case of {exercise.name} is hidden; students need one to check their work on"
        )
    points = exercise.scale * sum(case.points for case in kept)
    left_out = exercise.hidden_points + exercise.scale * sum(case.points for case in exercise.cases) - points
    entries = _entries(kept, contents)
    defaults = {key: value for key, value in _common(entries).items() if key in exercise.kind.shared}
    keys = {
        "title": exercise.title,
        "kind": exercise.kind.name or None,
        "task": exercise.task,
        "strategy": exercise.strategy,
        "max_expansions": [] if exercise.has_solution else list(exercise.max_expansions),
        "submit": list(exercise.student_files) if exercise.other_files else exercise.submit,
        "requires": list(exercise.requires),
        "call": str(exercise.call),
        "languages": list(exercise.languages),
        "flags": exercise.flags,
        "answer": exercise.answer,
        "packages": list(exercise.packages),
        "python": python_of(exercise),
        "provide": [name for name in exercise.provided if name != exercise.kind.name],
        "limits": {"memory_mb": exercise.memory_mb}
        | ({"seconds": exercise.seconds} if exercise.seconds else {}),
        "credit": exercise.credit,
        "points": None if exercise.points is None else round(points, 9),
        "hidden_points": round(left_out, 9) or None,
        "defaults": defaults,
        "cases": [_less(entry, defaults) for entry in entries],
    }
    return {key: value for key, value in keys.items() if value not in (None, [], {})}


def python_of(exercise: Exercise) -> str | None:
    """Return the release that a written spec asks for, so that all copies grade alike."""
    return (
        (exercise.python or OWN.release)
        if any(each.runs_in_the_worker for each in languages_of(exercise))
        else None
    )


def _entries(cases: list[Case], contents: Contents) -> list[Keys]:
    entries: dict[object, Keys] = {}
    shown = {case.recipe.name if case.recipe else case.name for case in cases if not case.hidden}
    for case in cases:
        worth: Keys = {"points": case.points} if case.points != 1 else {}
        worth |= {"gate": True} if case.gate else {}
        worth |= {"with": case.given} if case.given else {}
        if contents == "recipes" and case.recipe:
            name = f"drawn{len(entries) + 1}" if case.hidden else case.recipe.name
            while case.hidden and name in shown:
                name += "_"
            entries.setdefault(case.recipe.name, {"name": name} | case.recipe.keys | worth)
        else:
            entries[case] = (
                case_entry(case, {})
                | worth
                | ({"max_expansions": list(case.budgets)} if case.budgets else {})
                | ({"hidden": True} if case.hidden else {})
            )
    return list(entries.values())


def _common(mappings: list[Keys]) -> Keys:
    return {
        key: value for key, value in mappings[0].items() if all(other.get(key) == value for other in mappings)
    }


def _less(keys: Keys, shared: Keys) -> Keys:
    return {key: value for key, value in keys.items() if key not in shared}


def case_entry(case: Case, defaults: Keys) -> Keys:
    """Return an entry for `cases` that means this puzzle, whether or not it lies over the given defaults."""
    entry = {"name": case.name} | case.puzzle.as_case(defaults)
    if case.expected:
        (value,) = case.expected
        return entry | {
            "expect": {"value": value}
            if _is_plain(value)
            else {"encoded_value": json.dumps(tagged(value, 0))}
        }
    return entry | ({"expect": "unsolvable"} if case.solution.path is None else {})


def _is_plain(value: Any) -> bool:
    """Return whether YAML holds a value as it is."""
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_plain(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(_is_plain, value))
    return (
        value is None or isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value))
    )


def as_yaml(data: object, inline: bool = False) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

    def text(dumper: yaml.SafeDumper, value: str) -> yaml.Node:
        return dumper.represent_scalar(
            "tag:yaml.org,2002:str",
            value,
            "|" if "\n" in value else None if as_typed(value) is value else '"',
        )

    def mapping(dumper: yaml.SafeDumper, value: dict[str, Any]) -> yaml.Node:
        is_outer = not value.keys().isdisjoint({"name", "cases", "parts", "grid", "call"})
        nested = any(isinstance(item, dict) for item in value.values())
        return dumper.represent_mapping(
            "tag:yaml.org,2002:map", value.items(), inline or not (is_outer or nested)
        )

    Dumper.add_representer(str, text)
    Dumper.add_representer(dict, mapping)
    Dumper.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "", '"')
    )
    dumped = yaml.dump(
        data, Dumper=Dumper, default_flow_style=inline or None, allow_unicode=True, width=10**6
    )
    return dumped.strip() if inline else dumped
