"""Bounds the work of following a student's path, which may lead far beyond the states that the reference met."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from time import thread_time

from grader.errors import StaffOverrun
from grader.model.exercise import Case, Exercise
from grader.sandbox.inside import wire
from reference.problem import State, Step

# Seconds to follow a path that has more steps than a right solver meets states, beyond the case's own limit.
SECONDS = 10
# Beside the largest state on a best path: one that has grown is to blame for a slow step, and a huge one is not followed.
GROWN, GROWN_BYTES, HUGE_BYTES = 16, 64, 1 << 16


class Runaway(Exception):
    """A path or a search cannot be followed. The message goes after "the path" or "the search"."""


def guarded(exercise: Exercise, case: Case, steps: int = 0) -> Case:
    """Return the case with a puzzle that raises Runaway. `steps` is the length of the path that will be followed."""
    if exercise.kind.source:
        case = _with_bounded_states(case)
    if steps <= case.size:
        return case
    deadline, unguarded = thread_time() + SECONDS + case.seconds, case.puzzle.successors

    def successors(state: State) -> Sequence[Step]:
        if thread_time() > deadline:
            raise Runaway(f"has {steps:,} steps, which is too many to follow")
        return unguarded(state)

    return replace(case, puzzle=case.puzzle.with_members(successors=successors))


@lru_cache(maxsize=1024)
def _with_bounded_states(case: Case) -> Case:
    puzzle = case.puzzle
    usual = max(len(wire.dumps(state)) for state in case.solution.path or [puzzle.initial])
    too_large = "leads to a state that is too large to follow"

    def successors(state: State) -> Sequence[Step]:
        if (size := len(wire.dumps(state))) > GROWN * usual + HUGE_BYTES:
            raise Runaway(too_large)
        try:
            return puzzle.successors(state)
        except StaffOverrun:
            if size > GROWN * usual + GROWN_BYTES:
                raise Runaway(too_large) from None
            raise

    return replace(case, puzzle=puzzle.with_members(successors=successors))
