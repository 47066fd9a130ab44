"""Remembers judgements, so that a killed run resumes and a regrade runs only what changed.

A key covers all that could change a verdict, and nothing that could not: no name, and no points.
"""

import hashlib
import sys
from functools import cache
from pathlib import Path
from typing import Any

import reference
from grader.grading.jobs import Done
from grader.grading.journal import Journal
from grader.intake.staging import Staged
from grader.judge.failures import Skip
from grader.languages import languages_of
from grader.languages.compiler import installed
from grader.model.exercise import Case, Exercise
from grader.model.judgement import Frame, Judgement
from grader.puzzle.values import from_json, to_json
from grader.sandbox import interpreter
from grader.sandbox.probe import Proof

HINTS_ALONE = ("hints", "worker/tracing")
# These change no verdict, or reach the key through each case.
UNKEYED = (
    "name",
    "title",
    "folder",
    "credit",
    "points",
    "hidden_points",
    "cases",
    "defaults",
    "seconds",
    "requires",
)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:24]


@cache
def source_digest(of_hints: bool = False) -> str:
    """Return a digest of the source that grades, or of that which only explains. It changes where the version may not."""
    package = Path(__file__).parents[1]
    files = [
        file
        for each in (package, Path(reference.__file__).parent)
        for file in sorted(each.rglob("*.py"), key=Path.as_posix)
    ]
    own = (
        file for file in files if any(file.is_relative_to(package / each) for each in HINTS_ALONE) == of_hints
    )
    return hashlib.sha256(b"\0".join(file.read_bytes().replace(b"\r", b"") for file in own)).hexdigest()


class Cache(Journal):
    def __init__(self, file: Path, contained: bool) -> None:
        super().__init__(file)
        self._contained = contained
        self._case_key = cache(case_key)
        self._exercise_key = cache(self._describe)

    def recall(self, exercise: Exercise, staged: Staged) -> Done:
        try:
            return self._recalled(exercise, staged)
        except (TypeError, ValueError, LookupError, AttributeError):
            # A damaged entry; the cases are run anew.
            self._stored.pop(self.key(exercise, staged))
            return Done({})

    def _recalled(self, exercise: Exercise, staged: Staged) -> Done:
        stored = self.get(self.key(exercise, staged))
        found = (
            (index, stored.get(self._case_key(exercise, case))) for index, case in enumerate(exercise.cases)
        )
        judgements = {index: unpacked(fields) for index, fields in found if fields}
        if not judgements:
            return Done({})
        skips = tuple(
            Skip(tuple(statement), Frame(*frame), *rest) for statement, frame, *rest in stored["skips"]
        )
        layers, escapes, python = stored["proof"]
        return Done(judgements, Proof(tuple(layers), tuple(escapes), python), skips)

    def remember(self, exercise: Exercise, staged: Staged, done: Done) -> None:
        graded = {index: each for index, each in done.judgements.items() if each.verdict != "ungraded"}
        if graded:
            entries = {
                self._case_key(exercise, exercise.cases[index]): packed(each)
                for index, each in graded.items()
            }
            self.put(self.key(exercise, staged), {"proof": done.proof, "skips": done.skips, **entries})

    def key(self, exercise: Exercise, staged: Staged) -> str:
        contents = sorted((name, hashlib.sha256(data).digest()) for name, data in staged.files.items())
        return digest(self._exercise_key(exercise), contents, staged.home, staged.submit)

    def _describe(self, exercise: Exercise) -> str:
        fields = {name: value for name, value in vars(exercise).items() if name not in UNKEYED}
        fields["kind"] = exercise.kind.name, exercise.kind.source
        return digest(source_digest(), sys.version, self._contained, fields, _versions(exercise))


def case_key(exercise: Exercise, case: Case) -> str:
    name = exercise.staff_code and (exercise.part, case.name)  # only staff code can go by these
    return digest(
        case.puzzle.keys,
        case.seconds,
        case.budgets,
        case.hidden,
        case.optimal_cost,
        case.given,
        case.expected,
        name,
    )


def _versions(exercise: Exercise) -> list[object]:
    """Return Python's version, and when each package or the compiler was installed, which is quicker to learn than theirs."""
    python = interpreter.find(exercise.python, exercise.packages) or interpreter.OWN  # a cluster may have it
    origins = [*map(python.origin_of, exercise.packages), *map(installed, languages_of(exercise))]
    times = [Path(origin).stat().st_mtime_ns for origin in origins if origin and Path(origin).is_file()]
    return [python.version, *times]


def packed(judgement: Judgement) -> dict[str, Any]:
    defaults = Judgement._field_defaults
    fields = {
        name: value
        for name, value in zip(Judgement._fields, judgement, strict=True)
        if value != defaults.get(name)
    }
    fields |= {name: to_json(fields[name]) for name in ("spot", "rival", "trail") if name in fields}
    return fields | ({"answer": judgement.answer.decode("latin-1")} if judgement.answer else {})


def unpacked(fields: dict[str, Any]) -> Judgement:
    if fields["verdict"] == "pass":
        return Judgement(**fields)
    return Judgement(**fields)._replace(
        answer=fields.get("answer", "").encode("latin-1"),
        frames=tuple(Frame(*frame) for frame in fields.get("frames", ())),
        spot=from_json(fields.get("spot", [])),
        rival=from_json(fields.get("rival", [])),
        trail=from_json(fields.get("trail", [])),
    )
