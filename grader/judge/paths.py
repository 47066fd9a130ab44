"""Follows the path in an answer, to see how far it keeps to the rules."""

import contextlib
import json
from itertools import islice
from typing import Any, NamedTuple

from grader.model.exercise import Asks, Case, Exercise
from grader.model.judgement import Cause, Judgement
from grader.puzzle.base import Place, Puzzle, Route
from grader.puzzle.pictures import Drawing
from grader.puzzle.values import Malformed, collection, written
from grader.sandbox.inside.wire import OTHER
from grader.solving.canonical import every_route
from grader.words import clipped, counted, listed
from reference.problem import State

MOST_ROUTES = 200  # among which a missing one is looked for


class Fault(NamedTuple):
    cause: Cause
    words: str
    rule: str = ""

    def judgement(self, before: str = "", after: str = "") -> Judgement:
        return Judgement("illegal", before + self.words + after, cause=self.cause, detail=self.rule)


class Walk(NamedTuple):
    places: list[Place]  # all that the answer claims
    states: list[State]  # its legal beginning
    cost: float
    fault: Fault | None  # None for a legal path to a goal


def read_path(puzzle: Puzzle, path: Any, form: str) -> Route:
    """Read a path that may not be empty. Raise Malformed."""
    if not (route := puzzle.read(path, form)).places:
        raise Malformed("the path is empty")
    return route


def walk(puzzle: Puzzle, route: Route, form: str) -> Walk:
    """Follow a route while it is legal. Between two states the cheapest step counts, unless the route names its action."""
    (places, actions), place = route, puzzle.place
    state, paid = puzzle.initial, 0.0
    if places[0] != place(state):
        first, start = puzzle.name(places[0], form), puzzle.name(place(state), form)
        return Walk(
            places, [], 0, Fault("wrong start", f"the path begins at {first}, not at the start, {start}")
        )
    states = [state]
    for target in places[1:]:
        least = None
        for child, action, cost in puzzle.steps_to(state, target):
            if (least is None or cost < least) and (not actions or action == actions[len(states) - 1]):
                state, least = child, cost
        if least is None:
            rule, words = puzzle.why_not(state, target, form)
            return Walk(
                places, states, paid, Fault("bad step", f"{puzzle.step_noun} {len(states)} {words}", rule)
            )
        paid += least
        states.append(state)
    fault = None
    if actions and len(actions) >= len(states):
        offered = clipped(
            listed(dict.fromkeys(written(step[1]) for step in puzzle.successors(state)), "or"), 200
        )
        words = f"is {clipped(written(actions[len(states) - 1]))}, but from {puzzle.name(place(state), form)}"
        words += f" one can only take {offered}" if puzzle.successors(state) else " there is no move"
        fault = Fault("bad step", f"{puzzle.step_noun} {len(states)} {words}", "no such action")
    elif not puzzle.is_goal(state):
        fault = Fault("stops short", f"the path {puzzle.shortfall(state, form)}")
    return Walk(places, states, int(paid) if paid % 1 == 0 else paid, fault)


def simple(puzzle: Puzzle, walked: Walk, form: str) -> Walk:
    """Cut a walk short where it repeats a state or goes on past a goal, which `task: all` does not allow."""
    seen = set()
    for step, state in enumerate(walked.states):
        if state in seen:
            words = f"comes back to {puzzle.name(puzzle.place(state), form)}; a path may not repeat a state"
        elif step and puzzle.is_goal(walked.states[step - 1]):
            words = "goes on after reaching a goal"
        else:
            seen.add(state)
            continue
        return Walk(
            walked.places, walked.states[:step], 0, Fault("not simple", f"{puzzle.step_noun} {step} {words}")
        )
    return walked


def says_no_solution(answer: Any) -> bool:
    return answer is None or answer is False or answer in ([], "", {}, {OTHER: "set", "items": []})


def judge_no_solution(case: Case) -> Judgement:
    if case.solution.path is None:
        return Judgement("pass")
    there = counted(case.solution.paths, "solution") if case.solution.paths else "one"
    verb = "are" if (case.solution.paths or 1) > 1 else "is"
    return Judgement(
        "wrong", f'the answer says "no solution", but there {verb} {there}', cause="no solution claimed"
    )


def malformed(exercise: Exercise, reason: str) -> Judgement:
    return Judgement("malformed", f"the answer cannot be read: {reason}. Return {exercise.wanted}")


def walks_in(exercise: Exercise, case: Case, answer: bytes) -> list[Walk]:
    """Return each path in an answer's JSON, as far as it can be read."""
    walks = []
    with contextlib.suppress(Malformed, RecursionError):
        value = json.loads(answer or b"null")
        paths = (
            []
            if says_no_solution(value)
            else collection(value, "")
            if exercise.asks is Asks.EVERY_PATH
            else [value]
        )
        for path in paths:
            if (route := case.puzzle.read(path, exercise.answer)).places:
                walked = walk(case.puzzle, route, exercise.answer)
                walks.append(
                    simple(case.puzzle, walked, exercise.answer)
                    if exercise.asks is Asks.EVERY_PATH
                    else walked
                )
    return walks


def telling_walk(exercise: Exercise, case: Case, judgement: Judgement) -> Walk | None:
    """Return the path in a failure. Of several, the first that is not legal."""
    walks = walks_in(exercise, case, judgement.answer)
    return next((each for each in walks if each.fault), walks[-1] if walks else None)


def drawing_of(exercise: Exercise, case: Case, judgement: Judgement) -> Drawing:
    """Return what a picture of a failure shows: the path as far as it is legal, and the place that is to blame."""
    walked = telling_walk(exercise, case, judgement) or Walk([], [], 0, None)
    legal = walked.places[: len(walked.states)] or list(judgement.trail)
    bad = walked.places[len(legal) : len(legal) + 1] or judgement.spot
    parting = [ours for ours, best in zip(legal, case.solution.path or (), strict=False) if ours != best][:1]
    return Drawing(legal, bad, bad or (legal[-1:] if walked.fault or judgement.trail else parting))


def missing_path(exercise: Exercise, case: Case, judgement: Judgement) -> list[Place] | None:
    """Return a path that an answer to `task: all` lacks."""
    given = {tuple(each.places) for each in walks_in(exercise, case, judgement.answer)}
    routes = islice(every_route(case.puzzle, exercise.answer), MOST_ROUTES if given else 0)
    return next((route.places for route, _ in routes if tuple(route.places) not in given), None)
