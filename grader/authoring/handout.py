"""The students' copy of an assignment. It is built up from what they may see, never cut down from the spec."""

import posixpath
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from grader.authoring.files import Files
from grader.errors import GraderError
from grader.exercise import Assignment, Case, Exercise
from grader.grading.schedule import Grading
from grader.intake.entries import memory_entry
from grader.intake.submission import Submission
from grader.puzzles.base import Keys
from grader.sandbox.box import Policy
from grader.spec.write import as_yaml, case_entry

STATEMENTS = ("readme", "statement")


def handout(assignment: Assignment, keep_recipes: bool = False) -> Files:
    """With `keep_recipes`, visible generated cases stay as `generate`, for --seed to redraw."""
    files: Files = {}
    for name, group in groupby(assignment.exercises, lambda exercise: exercise.folder):
        parts, home = list(group), assignment.specs[name].parent
        own = {
            path.name: path.read_bytes() for path in sorted(home.iterdir()) if _is_statement(path, assignment)
        }
        for part in parts:
            own |= starter(part, assignment) | part.provided
        own["exercise.yaml"] = as_yaml(spec_of(parts, keep_recipes)).encode()
        folder = name if len(assignment.specs) > 1 else ""
        files |= {posixpath.join(folder, path): data for path, data in own.items()}
    if solved := solved_by_starter(assignment, Policy.from_environment(required=False)):
        raise GraderError(f"{solved[0]}; move it to samples/, or it would be handed out")
    return files


def _is_statement(path: Path, assignment: Assignment) -> bool:
    return path.is_file() and path.stem.lower() in STATEMENTS and path.resolve() not in assignment.private


def starter(exercise: Exercise, assignment: Assignment) -> Files:
    file = assignment.specs[exercise.folder].parent / exercise.submit
    return {exercise.submit: file.read_bytes()} if file.is_file() else {}


def solved_by_starter(assignment: Assignment, policy: Policy) -> list[str]:
    problems = []
    for exercise in assignment.exercises:
        entries = [memory_entry(name, data) for name, data in starter(exercise, assignment).items()]
        with Grading(replace(assignment, exercises=(exercise,)), policy, 1) as grading:
            (graded,) = grading.grade([Submission("starter", entries.copy)]).submissions
        if graded.score == graded.max_score > 0:
            problems.append(f"the starter {exercise.submit} of {exercise.name} earns full marks")
    return problems


def spec_of(parts: list[Exercise], keep_recipes: bool) -> Keys:
    each = [_keys(part, keep_recipes) for part in parts]
    if parts[0].name == parts[0].folder:
        return each[0]
    shared = _common(each)
    names = [part.name.removeprefix(f"{part.folder}/") for part in parts]
    return shared | {"parts": {name: _less(keys, shared) for name, keys in zip(names, each, strict=True)}}


def _keys(exercise: Exercise, keep_recipes: bool) -> Keys:
    visible = [case for case in exercise.cases if not case.hidden]
    if not visible:
        raise GraderError(
            f"every case of {exercise.name} is hidden; students need one to check their work on"
        )
    hidden_points = exercise.hidden_points + exercise.scale * sum(
        c.points for c in exercise.cases if c.hidden
    )
    entries = list(
        {entry["name"]: entry for entry in (_entry(case, keep_recipes) for case in visible)}.values()
    )
    defaults = {
        key: value for key, value in _common(entries).items() if key in ("legend", "moves", "cut_corners")
    }
    keys: dict[str, Any] = {
        "title": exercise.title,
        "kind": exercise.kind,
        "task": exercise.task,
        "submit": exercise.submit,
        "call": str(exercise.call),
        "answer": exercise.answer,
        "packages": list(exercise.packages),
        "provide": list(exercise.provided),
        "limits": {"memory_mb": exercise.memory_mb}
        | ({"seconds": exercise.seconds} if exercise.seconds else {}),
        "credit": exercise.credit,
        "points": None
        if exercise.points is None
        else round(exercise.scale * sum(c.points for c in visible), 9),
        "hidden_points": round(hidden_points, 9) or None,
        "defaults": defaults,
        "cases": [_less(entry, defaults) for entry in entries],
    }
    return {key: value for key, value in keys.items() if value not in (None, [], {})}


def _entry(case: Case, keep_recipes: bool) -> Keys:
    entry = (
        {"name": case.recipe.name} | case.recipe.keys
        if keep_recipes and case.recipe
        else case_entry(case, {})
    )
    return entry | ({"points": case.points} if case.points != 1 else {})


def _common(mappings: list[Keys]) -> Keys:
    return {
        key: value for key, value in mappings[0].items() if all(other.get(key) == value for other in mappings)
    }


def _less(keys: Keys, shared: Keys) -> Keys:
    return {key: value for key, value in keys.items() if key not in shared}
