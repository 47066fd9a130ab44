"""An exercise as the rest of the harness sees it: checked, solved, and free of YAML."""

from ast import literal_eval
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from grader.errors import GraderError
from grader.puzzle.base import Keys, Puzzle
from grader.puzzle.kind import Form, Kind
from grader.solving.canonical import Solution
from grader.staff_code import StaffCode
from grader.words import suggestion

STARTER_SUFFIXES = (".py", ".c", ".cpp", ".java")  # one for each language
STATEMENTS = ("readme", "statement")


class Asks(Flag):
    """What a task asks for, as far as code outside it needs to know."""

    ANY_PATH = auto()
    BEST_PATH = auto()
    EVERY_PATH = auto()
    ESTIMATES = auto()
    RULES = auto()
    OTHER = auto()
    ONE_PATH = ANY_PATH | BEST_PATH
    PATHS = ONE_PATH | EVERY_PATH


class Call(NamedTuple):
    module: str | None  # a provided adapter; None for the student's own file
    function: str
    arguments: tuple[str, ...]  # names, and the text of literals
    runner: StaffCode | None = None  # the file that runs a whole program, if it is not `call: stdin`

    @property
    def is_program(self) -> bool:
        """Return whether the submission is run whole."""
        return bool(self.runner) or (self.function == "stdin" and not self.arguments)

    @property
    def has_problem(self) -> bool:
        return "problem" in self.arguments

    @property
    def needs(self) -> tuple[str, ...]:
        """Return what a puzzle must be able to give, for `Puzzle.unfit`."""
        return ("stdin",) if self.is_program and not self.runner else self.arguments

    @property
    def definition(self) -> bytes:
        """Return how the function begins in a source file."""
        return b"main" if self.is_program else f"def {self.function}(".encode()

    def __str__(self) -> str:
        if self.is_program:
            return self.runner.name if self.runner else "stdin"
        return f"{self.module + '.' if self.module else ''}{self.function}({', '.join(self.arguments)})"


class Recipe(NamedTuple):
    """The spec's entry from which a case was drawn."""

    name: str
    keys: Keys


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    puzzle: Puzzle
    solution: Solution
    seconds: float
    hidden: bool = False
    points: float = 1
    recipe: Recipe | None = None
    budgets: tuple[int, ...] = ()  # of expansions
    gate: bool = False  # unless it passes, its part scores 0
    given: dict[str, Any] = field(default_factory=dict)  # the values of `with`
    expected: tuple[Any, ...] = ()  # the right answer, as its one item, if the spec or the solution gives one
    written_budgets: tuple[int | str, ...] = ()  # counts, and multiples such as "1.5x"

    def arguments(self) -> dict[str, Callable[[], object]]:
        """Return what a `call` may ask for, by name."""
        return self.puzzle.arguments() | {
            name: partial(deepcopy, value) for name, value in self.given.items()
        }

    def argument(self, text: str) -> object:
        """Return the value of one of a call's arguments: a name, or a literal."""
        return known[text]() if text in (known := self.arguments()) else literal_eval(text)

    @property
    def size(self) -> int:
        """Return the states that a right solver may meet."""
        return max(self.puzzle.size, self.solution.states)

    @property
    def optimal_cost(self) -> float | None:
        return self.solution.cost if self.solution.optimal else None


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str  # NAME, or NAME/PART
    title: str
    folder: str  # where it lies within the assignment, and so perhaps within a submission
    kind: Kind
    task: str
    submit: str
    call: Call
    answer: str
    wanted: str  # what to return, in words
    packages: tuple[str, ...]
    provided: dict[str, bytes]
    import_seconds: float
    memory_mb: int
    credit: dict[str, float]
    points: float | None
    cases: tuple[Case, ...]
    defaults: Keys = field(default_factory=dict)
    seconds: float | None = None  # if the spec sets it
    hidden_points: float = 0  # of cases that a handout left out
    strategy: str | None = None
    max_expansions: tuple[int | str, ...] = ()  # as the spec has them: counts, and multiples such as "1.5x"
    other_files: tuple[str, ...] = ()  # that the student hands in, besides `submit`
    rubric: StaffCode | None = None  # the file that `task` names, if it names one
    requires: tuple[str, ...] = ()  # the parts that must have full marks, by their own names
    python: str | None = None  # the release that grades, such as "3.12"; by default our own
    other_functions: tuple[str, ...] = ()  # that other parts call in the student's files
    languages: tuple[str, ...] = ()  # from which the student chooses, if the spec lists any
    flags: dict[str, list[str]] = field(default_factory=dict)  # for each language's compiler
    asks: Asks = Asks.BEST_PATH
    has_solution: bool = False  # whether the staff's own submission gives the answers, or the budgets

    @property
    def part(self) -> str:
        return self.name.removeprefix(f"{self.folder}/")

    @property
    def staff_code(self) -> list[StaffCode]:
        """Return its rubric and the file that runs its programs. They go with a handout, and are laid beside no solver."""
        return [each for each in (self.rubric, self.call.runner) if each]

    @property
    def student_files(self) -> tuple[str, ...]:
        return self.submit, *self.other_files

    @property
    def withholds_rules(self) -> bool:
        """Return whether its rules file answers a task, and so is not provided."""
        return bool(self.kind.source) and self.kind.name not in self.provided

    @property
    def form(self) -> Form:
        return self.kind.forms[self.answer]

    @property
    def counts_steps(self) -> bool:
        """Return whether the strategy promises the fewest steps, whatever those cost."""
        return self.strategy in ("bfs", "iddfs")

    @property
    def scale(self) -> float:
        """Return what one of a case's points is worth."""
        total = sum(case.points for case in self.cases)
        return self.points / total if self.points is not None and total else 1


@dataclass(frozen=True)
class Assignment:
    exercises: tuple[Exercise, ...]
    specs: dict[str, Path]  # the file of each exercise, by its `folder`
    private: frozenset[Path] = frozenset()  # the specs, case files and samples: never part of a submission
    sources: tuple[Path, ...] = ()  # all that was read to make it
    hidden_files: frozenset[Path] = frozenset()  # those that only hidden cases read
    notes: tuple[str, ...] = ()  # about specs that were left out
    # The staff's own submissions, by the exercise's name.
    solutions: dict[str, Path] = field(default_factory=dict)

    def cases(self) -> Iterator[tuple[Exercise, Case]]:
        return ((exercise, case) for exercise in self.exercises for case in exercise.cases)

    def parts(self, folder: str) -> list[Exercise]:
        return [exercise for exercise in self.exercises if exercise.folder == folder]

    def handed_out(self, folder: str) -> dict[str, bytes]:
        """Return the staff's files that students get with one spec, by name."""
        files = {
            path.name: path.read_bytes()
            for path in sorted(self.specs[folder].parent.iterdir())
            if path.is_file() and path.stem.lower() in STATEMENTS and path.resolve() not in self.private
        }
        for part in self.parts(folder):
            files |= (
                part.provided | self.starters(part) | {each.name: each.source for each in part.staff_code}
            )
        return files

    def only(self, wanted: Callable[[Exercise, Case], bool]) -> "Assignment":
        """Keep some of the cases, each worth what it was."""
        exercises = []
        for exercise in self.exercises:
            cases = tuple(case for case in exercise.cases if wanted(exercise, case))
            if len(cases) == len(exercise.cases):
                exercises.append(exercise)
            elif cases:
                points = exercise.scale * sum(case.points for case in cases)
                exercises.append(replace(exercise, cases=cases, points=points, hidden_points=0))
        return replace(self, exercises=tuple(exercises))

    def starters(self, exercise: Exercise) -> dict[str, bytes]:
        """Return the starter files, with one for each language if students choose."""
        folder, solver = self.specs[exercise.folder].parent, PurePosixPath(exercise.submit)
        beside = sorted((folder / solver.parent).glob("*.*")) if exercise.languages else []
        alike = [
            str(solver.with_name(file.name)) for file in beside if file.stem.lower() == solver.stem.lower()
        ]
        names = [*exercise.student_files, *(name for name in alike if name.endswith(STARTER_SUFFIXES))]
        return {name: file.read_bytes() for name in names if (file := folder / name).is_file()}

    def only_named(self, name: str) -> "Assignment":
        """Keep the cases of this name, which may be given with its part, or its whole exercise, before it."""
        chosen = self.only(lambda exercise, case: f"/{exercise.name}/{case.name}".endswith(f"/{name}"))
        if not chosen.exercises:
            names = dict.fromkeys(case.name for exercise in self.exercises for case in exercise.cases)
            raise GraderError(f"there is no case `{name}`; {suggestion(name, names)}")
        return chosen

    @property
    def max_score(self) -> float:
        return sum(exercise.scale * case.points for exercise in self.exercises for case in exercise.cases)

    @property
    def case_count(self) -> int:
        return sum(len(exercise.cases) for exercise in self.exercises)
