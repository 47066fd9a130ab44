"""Judges how a path was found, where the solver worked through a `problem`."""

from collections.abc import Sequence
from itertools import pairwise

from grader.judge.frontiers import beam_ran_dry
from grader.judge.paths import Walk
from grader.judge.strategies import NAMES, breach
from grader.model.exercise import Case, Exercise
from grader.model.judgement import FULL, Cause, Judgement
from grader.puzzle.base import Puzzle
from grader.puzzle.values import written
from grader.solving.both_ends import both_ends
from grader.solving.recorded import BACKWARDS, Visit
from grader.words import counted, listed
from reference.problem import State


def judge_search(
    exercise: Exercise, case: Case, walks: Sequence[Walk], judgement: Judgement, record: Sequence[Visit]
) -> Judgement:
    """Judge a search from its record. `judgement` is that of the answer alone, and `walks` are the paths in it."""
    width = case.given.get("width", 0)
    if (
        exercise.strategy == "beam"
        and judgement.cause == "no solution claimed"
        and beam_ran_dry(case.puzzle, record, width)
    ):
        judgement = Judgement("pass")
    puzzle, counts = case.puzzle, judgement.verdict == "pass" or judgement.credit
    walks = walks if counts else []
    on_the_way = [state for walked in walks for state in walked.states[:-1]]
    expanded = _expanded(puzzle, record, set(on_the_way) if walks else None)
    judgement = judgement._replace(expanded=_less_goals(puzzle, expanded))
    if not counts:
        return judgement

    def wrong(cause: Cause, message: str, state: State) -> Judgement:
        kept = judgement._replace(verdict="wrong", credit=None, answer=b"")
        return kept._replace(message=message, cause=cause, spot=(puzzle.place(state),))

    unexplored = [state for state in on_the_way if state not in expanded]
    if exercise.strategy == "bidirectional":  # a step may have been seen from either of its ends
        asked = set(record)
        steps = (step for walked in walks for step in pairwise(walked.states))
        unexplored = [a for a, b in steps if (a, True) not in asked and (b, BACKWARDS) not in asked]
        judgement = judgement._replace(expanded=len({state for state, how in asked if how}))
    if unexplored:
        message = f"the path goes through {written(unexplored[0])}, whose successors were never asked for"
        return wrong("not explored", message, unexplored[0])._replace(found_path=False)
    if exercise.strategy and (found := breach(exercise.strategy, puzzle, record, case.optimal_cost, width)):
        name = NAMES[exercise.strategy]
        return wrong(
            "strategy",
            f"{name} could not have made expansion {found.number}, of {written(found.state)}: {found.reason}",
            found.state,
        )._replace(rival=tuple(map(puzzle.place, found.waiting)))
    return within_budgets(judgement, case, "the search")


def unfit(strategy: str | None, case: Case) -> str | None:
    """Return why a strategy cannot be judged on a case. Raise OutOfReach if the puzzle is the reason."""
    if strategy == "bidirectional":
        both_ends(case.puzzle)
    if strategy == "beam" and not (type(width := case.given.get("width")) is int and width > 0):
        return "a beam needs a width; write `with: {width: 2}`"
    return None


def count_expanded(puzzle: Puzzle, record: Sequence[Visit]) -> int:
    return _less_goals(puzzle, _expanded(puzzle, record, None))


def _less_goals(puzzle: Puzzle, states: set[State]) -> int:
    """Count the states that are not goals, since some solvers ask for successors before they test for the goal."""
    return len(states) - sum(map(puzzle.is_goal, states))


def _expanded(puzzle: Puzzle, record: Sequence[Visit], on_the_way: set[State] | None) -> set[State]:
    """Return the states expanded until the solver had its path and had come upon a goal. It may then walk back freely."""
    expanded, to_expand, met_a_goal = set(), len(on_the_way or ()), False
    for state, expands in record:
        if met_a_goal and on_the_way is not None and not to_expand:
            break
        met_a_goal = met_a_goal or puzzle.is_goal(state)
        if expands and state not in expanded:
            expanded.add(state)
            to_expand -= state in (on_the_way or ())
    return expanded


def within_budgets(judgement: Judgement, case: Case, searcher: str) -> Judgement:
    """Scale a judgement by the budgets that it meets, each of which earns an equal share."""
    expanded = judgement.expanded or 0
    missed = [budget for budget in case.budgets if expanded > budget]
    if not missed:
        return judgement
    budgets = f"budget{'s' * (len(missed) > 1)} of {listed(sorted(missed))}"
    message = f"{searcher} expanded {counted(expanded, 'state')}, over the {budgets}"
    judgement = judgement._replace(share=judgement.share * (1 - len(missed) / len(case.budgets)))
    if judgement.verdict == "pass":
        return judgement._replace(verdict="wrong", message=message, credit=FULL, cause="budget")
    return judgement._replace(message=f"{judgement.message}; and {message}")
