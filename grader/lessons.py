"""Runs any of the reference searches, and notes what it did at each step."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import islice
from typing import Any, NamedTuple

import reference
from grader import canonical
from grader.puzzles.base import Puzzle
from grader.words import clipped, figure
from reference.problem import State, Step

MOST_TRACED = 10_000


class Run(NamedTuple):
    algorithm: str
    path: reference.Path | None
    order: list[State]  # the expansions, with repeats
    trace: list[str]
    finished: bool


class _Recorded(canonical.Budgeted):
    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle, canonical.MAX_MOVES_TRIED, "gave up")
        self.order: list[State] = []

    def successors(self, state: State) -> Sequence[Step]:
        self.order.append(state)
        return super().successors(state)


def run(puzzle: Puzzle, algorithm: str, tracing: bool = False) -> Run:
    problem = _Recorded(puzzle)
    order = problem.order
    trace: list[str] = []

    def watch(frontier: Iterable[tuple[Any, ...]]) -> None:
        if tracing and len(trace) < MOST_TRACED:
            first, *rest = islice(_in_turn(frontier, algorithm), 12)
            trace.append(clipped(f"{len(trace) + 1:>4}  take {first}   waiting: {' '.join(rest) or '-'}", 80))

    try:
        return Run(algorithm, reference.ALGORITHMS[algorithm](problem, watch), order, trace, True)
    except canonical.OutOfReach:
        return Run(algorithm, None, order, trace, False)


def _in_turn(frontier: Iterable[tuple[Any, ...]], algorithm: str) -> Iterator[str]:
    ranked = algorithm in ("greedy", "ucs", "astar")
    for entry in nsmallest(12, frontier) if ranked else frontier:
        yield str(entry[-1]).replace(" ", "") + (f"={figure(round(entry[0], 2))}" if ranked else "")
