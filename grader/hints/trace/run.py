"""Runs a failing solver once more, traced."""

import json
import time
from functools import partial
from typing import Any

from grader.grading.solver import TRACE_SECONDS, Solver
from grader.hints.failure import Failure
from grader.hints.from_answer import bugs_shown
from grader.hints.trace.findings import finding_in
from grader.hints.trace.replay import replay_of
from grader.hints.trace.search import search_in
from grader.judge.failures import frame_at
from grader.languages import language_of
from grader.model.exercise import Asks, Case, Exercise
from grader.model.hint import Hint
from grader.model.judgement import Judgement
from grader.sandbox.box import Sandboxes
from grader.sandbox.interface import Program

MOST_STEPS = 4000  # more would hold up a self-check
RUNAWAY_STEPS = 2000, 6000  # most repeat themselves soon
STEPS_TO_BEGIN = 1000  # as many as take the time that a new process does
SMALL_CASE = 45  # states. A search of more may outlast the trace


def can_be_traced(exercise: Exercise, program: Program, deadline: float) -> bool:
    is_a_search = language_of(program.submit).runs_in_the_worker and exercise.asks in Asks.PATHS
    return is_a_search and time.monotonic() + TRACE_SECONDS < deadline


def trace_first(
    exercise: Exercise,
    solver: Solver,
    sandboxes: Sandboxes,
    cases: list[Case],
    judgements: dict[Case, Judgement],
    with_replay: bool,
) -> tuple[Case | None, Hint | None, dict[str, Any] | None]:
    """Trace the cases in turn, and return the first that gives a hint, with that hint and a replay."""
    # The counterexample may be one of the cases, where none smaller was found.
    distinct = {case.puzzle: case for case in reversed(cases)}.values()
    failures = [Failure(exercise, case, judgements[case]) for case in cases if case in distinct]
    attempts = [(each, MOST_STEPS) for each in failures]
    if failures and failures[0].is_a_runaway:
        attempts = [(failures[0], steps) for steps in RUNAWAY_STEPS]
    files, bugs, first = solver.program.files, bugs_shown(exercise, judgements), None
    spent, steps_a_state = -STEPS_TO_BEGIN, 0.0
    for failure, most_steps in attempts:
        if spent + steps_a_state * failure.case.size > MOST_STEPS:
            continue
        sent = json.loads(solver.traced(sandboxes, failure.case, most_steps) or "{}")
        if not (isinstance(sent, dict) and sent.get("steps")):  # the solver may have written in its place
            break
        search = search_in(failure, sent)
        replayed = partial(
            replay_of, search, files, watch=partial(solver.traced, sandboxes, failure.case, most_steps)
        )
        if finding := finding_in(search, bugs.get(failure.case)):
            frame = frame_at(files, search.steps[finding.step].file, finding.line)
            hint = Hint(finding.bug[:80], finding.message[:600], frame.file, frame.line, frame.code)
            return failure.case, hint, replayed(finding) if with_replay else None
        first = first or replayed
        spent += STEPS_TO_BEGIN + len(search.steps)
        steps_a_state = len(search.steps) / failure.case.size if search.trace.is_whole else 0
    return None, None, first(None) if first and with_replay else None
