"""An exercise as the rest of the harness sees it: checked, solved, and free of YAML."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from grader.puzzles.base import Place, Puzzle


class Call(NamedTuple):
    module: str | None  # a provided adapter; None for the student's own file
    function: str
    arguments: tuple[str, ...]


class Solution(NamedTuple):
    """What the reference found."""

    path: list[Place] | None  # None where there is no solution
    cost: float | None
    optimal: bool = True  # False where `task: any` settled for some path
    paths: int | None = None  # how many there are, for `task: all`
    listing_work: int = 0  # the steps it took to list them


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    puzzle: Puzzle
    solution: Solution
    seconds: float
    hidden: bool = False
    points: float = 1

    @property
    def optimal_cost(self) -> float | None:
        return self.solution.cost if self.solution.optimal else None


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str  # NAME, or NAME/PART
    title: str
    folder: str  # where it lies within the assignment, and so perhaps within a submission
    task: str
    submit: str
    call: Call
    answer: str
    packages: tuple[str, ...]
    provided: dict[str, bytes]
    import_seconds: float
    memory_mb: int
    credit: dict[str, float]
    points: float | None
    cases: tuple[Case, ...]


@dataclass(frozen=True)
class Assignment:
    exercises: tuple[Exercise, ...]
    private: frozenset[Path] = frozenset()  # the specs, case files and samples: never part of a submission

    @property
    def case_count(self) -> int:
        return sum(len(exercise.cases) for exercise in self.exercises)
