"""Judges what a solver returned."""

import contextlib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.canonical import fewest_states
from grader.exercise import Case, Exercise
from grader.judge.verdicts import Judgement
from grader.puzzles.base import Malformed, Place, Puzzle, collection
from grader.sandbox.inside.wire import OTHER
from grader.words import counted, figure
from reference import same_cost
from reference.problem import State

KEPT_ANSWER_BYTES = 100_000


class Walk(NamedTuple):
    """How far a path gets under the rules."""

    states: list[State]  # its legal beginning
    cost: float
    fault: str | None  # None for a legal path to a goal


def walk(puzzle: Puzzle, places: Sequence[Place], form: str) -> Walk:
    state, paid = puzzle.initial, 0.0
    place = puzzle.place
    if places[0] != place(state):
        first, start = puzzle.name(places[0], form), puzzle.name(place(state), form)
        return Walk([], 0, f"the path begins at {first}, not at the start, {start}")
    states = [state]
    for target in places[1:]:
        for child, _, cost in puzzle.successors(state):
            if place(child) == target:
                state, paid = child, paid + cost
                states.append(state)
                break
        else:
            return Walk(
                states,
                paid,
                f"{puzzle.step_noun} {len(states)} {puzzle.objection(place(state), target, form)}",
            )
    fault = None if puzzle.is_goal(state) else f"the path {puzzle.shortfall(state, form)}"
    return Walk(states, int(paid) if paid % 1 == 0 else paid, fault)


def judge_json(exercise: Exercise, case: Case, data: bytes) -> Judgement:
    try:
        answer = json.loads(data)
    except (ValueError, RecursionError):
        return malformed(exercise, case, "it is nested or sized beyond reason")
    judgement = judge_answer(exercise, case, answer)
    return (
        judgement
        if judgement.verdict in ("pass", "malformed") or len(data) > KEPT_ANSWER_BYTES
        else judgement._replace(answer=data)
    )


def judge_answer(exercise: Exercise, case: Case, answer: Any) -> Judgement:
    try:
        if says_no_solution(answer):
            return _judge_nothing(exercise, case, answer)
        return (_judge_all if exercise.task == "all" else _judge_one)(exercise, case, answer)
    except Malformed as error:
        return malformed(exercise, case, str(error))


def malformed(exercise: Exercise, case: Case, reason: str) -> Judgement:
    form = case.puzzle.answer_forms[exercise.answer]
    expected = f"a list of paths, each {form}" if exercise.task == "all" else form
    return Judgement("malformed", f"the answer cannot be read: {reason}. Return {expected}")


def says_no_solution(answer: Any) -> bool:
    return answer is None or answer is False or answer in ([], "", {}, {OTHER: "set", "items": []})


def _judge_nothing(exercise: Exercise, case: Case, answer: Any) -> Judgement:
    path = case.solution.path
    if path is None:
        return Judgement("pass")
    if exercise.task != "all" and answer in ([], "") and not case.puzzle.write(path, exercise.answer):
        return Judgement("pass", cost=0)  # no moves, where the start is the goal
    there = counted(case.solution.paths, "solution") if case.solution.paths else "one"
    verb = "are" if (case.solution.paths or 1) > 1 else "is"
    return Judgement("wrong", f'the answer says "no solution", but there {verb} {there}')


def _judge_one(exercise: Exercise, case: Case, answer: Any) -> Judgement:
    places = case.puzzle.read(answer, exercise.answer)
    walked = walk(case.puzzle, places, exercise.answer)
    if walked.fault:
        note = "; this puzzle has no solution" if case.solution.path is None else ""
        return Judgement("illegal", walked.fault + note)
    best = None if exercise.counts_steps else case.optimal_cost
    if (
        exercise.counts_steps
        and exercise.task == "optimal"
        and len(places) > (fewest := fewest_states(case.puzzle))
    ):
        message = f"the path is legal but takes {len(places) - 1} steps; the fewest is {fewest - 1}"
        return Judgement("suboptimal", message, walked.cost, True, "suboptimal")
    if (
        exercise.task == "optimal"
        and best is not None
        and walked.cost > best
        and not same_cost(walked.cost, best)
    ):
        message = f"the path is legal but costs {figure(walked.cost)}; the best costs {figure(best)}"
        return Judgement("suboptimal", message, walked.cost, True, "suboptimal")
    return Judgement("pass", cost=walked.cost, found_path=True)


def _judge_all(exercise: Exercise, case: Case, answer: Any) -> Judgement:
    puzzle = case.puzzle
    found: dict[tuple[Place, ...], int] = {}
    repeat = failure = None
    for number, path in enumerate(collection(answer, "the list of paths"), 1):
        try:
            places = tuple(puzzle.read(path, exercise.answer))
            if not places:
                raise Malformed("the path is empty")
        except Malformed as error:
            raise Malformed(f"in path {number}, {error}") from None
        if places in found:
            repeat = repeat or f"path {number} repeats path {found[places]}"
            continue
        walked = simple(puzzle, walk(puzzle, places, exercise.answer), exercise.answer)
        if walked.fault:
            failure = failure or Judgement("illegal", f"in path {number}, {walked.fault}")
        else:
            found[places] = number
    if failure:
        return failure._replace(found_path=bool(found))
    if len(found) == case.solution.paths and not repeat:
        return Judgement("pass", found_path=True)
    message = f"found {len(found)} of {counted(case.solution.paths or 0, 'solution')}"
    return Judgement(
        "wrong", f"{message}; {repeat}" if repeat else message, found_path=True, credit="incomplete"
    )


def simple(puzzle: Puzzle, walked: Walk, form: str) -> Walk:
    """One of "all paths" may neither repeat a state nor go on past a goal."""
    seen = set()
    for step, state in enumerate(walked.states):
        if state in seen:
            fault = f"{puzzle.step_noun} {step} comes back to {puzzle.name(puzzle.place(state), form)}"
            return Walk(walked.states[:step], 0, f"{fault}; a path may not repeat a state")
        if step and puzzle.is_goal(walked.states[step - 1]):
            return Walk(walked.states[:step], 0, f"{puzzle.step_noun} {step} goes on after reaching a goal")
        seen.add(state)
    return walked


def traced(exercise: Exercise, case: Case, answer: bytes) -> tuple[list[Place], Walk] | None:
    """The path in a kept answer, and how far it is legal. Of several paths, the first that is not."""
    trace = None
    with contextlib.suppress(Malformed, RecursionError):
        if says_no_solution(value := json.loads(answer or b"null")):
            return None
        for path in collection(value, "") if exercise.task == "all" else [value]:
            if places := case.puzzle.read(path, exercise.answer):
                walked = walk(case.puzzle, places, exercise.answer)
                trace = (
                    places,
                    simple(case.puzzle, walked, exercise.answer) if exercise.task == "all" else walked,
                )
                if trace[1].fault:
                    break
    return trace


def legal_part(exercise: Exercise, case: Case, judgement: Judgement) -> tuple[list[Place], Place | None]:
    """What a picture of a failure shows: the path as far as it is legal, and the place that is to blame."""
    places, walked = traced(exercise, case, judgement.answer) or ([], None)
    legal = len(walked.states) if walked else 0
    return places[:legal], places[legal] if legal < len(places) else judgement.spot
