"""The stage itself: results go in, and the same results come out with hints, counterexamples and replays."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import groupby

from grader.grading.schedule import Item
from grader.grading.solver import program_for
from grader.grading.submissions import Grading
from grader.hints.cache import HintCache
from grader.hints.from_answer import bugs_shown
from grader.hints.job import Explanation, HintJob, noting
from grader.intake.staging import Unusable, stage
from grader.model.exercise import Exercise
from grader.model.hint import Depth, Hint
from grader.model.results import CaseResult, Graded, Results
from grader.tasks import task_of


def explain(results: Results, run: Grading, depth: Depth) -> tuple[Results, list[str]]:
    """Return the results with hints, and our own faults that lost any."""
    faults: list[str] = []
    # The members of a group have the same files, which are explained once.
    sheets = {
        each.submission.entries: _Sheet(each, run, faults)
        for each in results.submissions
        if each.has_failures
    }
    with HintCache(run.cache) if run.cache else nullcontext() as cache:
        jobs = (job for sheet in sheets.values() for job in sheet.jobs(cache, depth))
        run.scheduler.run(jobs, len(sheets) > 1 or len(run.assignment.specs) > 2)
    explained = [
        sheet.onto(each) if (sheet := sheets.get(each.submission.entries)) else each
        for each in results.submissions
    ]
    return replace(results, submissions=explained), faults


def _function_of(exercise: Exercise) -> object:
    return exercise.folder, exercise.submit, exercise.call


class _Sheet:
    """One submission's hints, as they come in."""

    def __init__(self, graded: Graded, run: Grading, faults: list[str]) -> None:
        self._submission, self._run, self._faults = graded.submission, run, faults
        self._results = {exercise: list(own) for exercise, own in groupby(graded.cases, lambda r: r.exercise)}
        self._hints: dict[tuple[Exercise, int], Hint] = {}
        self._examples: dict[str, CaseResult] = {}
        self._replays: dict[str, dict[str, object]] = {}
        for exercise, results in self._results.items():
            with noting(faults):
                shown = bugs_shown(
                    exercise, {r.case: r.judgement for r in results if r.case and not r.hidden}
                )
                for bug, case in {bug: case for case, bug in reversed(shown.items())}.items():
                    self._hints[exercise, exercise.cases.index(case)] = bug.hint

    def jobs(self, cache: HintCache | None, depth: Depth) -> Iterator[Item]:
        """Yield one job for each failing function, in the part where it loses most.

        Only the costliest function of each exercise gets more than a hint.
        """
        losses = {exercise: lost for exercise in self._results if (lost := self._lost(exercise))[1]}
        order = sorted(losses, key=losses.__getitem__, reverse=True)
        staging = dict(stage(self._submission, self._run.assignment)) if order else {}
        costliest = {each.folder: each for each in reversed(order)}
        for exercise in {_function_of(each): each for each in reversed(order)}.values():
            staged, own = staging[exercise], depth if exercise is costliest[exercise.folder] else Depth.HINTS
            if isinstance(staged, Unusable) or not (own > Depth.HINTS or losses[exercise][0]):
                continue
            key = cache.key(exercise, staged, own) if cache else ""
            if cache and (known := cache.recall(key, exercise)):
                self._add(exercise, known)
                continue
            index = self._run.assignment.exercises.index(exercise)
            visible = {at: r.judgement for at, r in enumerate(self._results[exercise]) if not r.hidden}
            skips = self._run.skips[self._submission.entries][index]
            job = HintJob(index, program_for(exercise, staged), skips, visible, self._run.deadline, own)
            yield job, partial(self._enter, exercise, cache, key)

    def _lost(self, exercise: Exercise) -> tuple[float, float]:
        """Return the points at stake in an exercise's visible failures, and in all of them."""
        results = self._results[exercise] if task_of(exercise).has_counterexamples else []
        failed = [(r.hidden, r.max_points + 1e-6) for r in results if r.judgement.failed_the_case]
        return sum(points for hidden, points in failed if not hidden), sum(points for _, points in failed)

    def _enter(
        self,
        exercise: Exercise,
        cache: HintCache | None,
        key: str,
        _: HintJob,
        found: Explanation | Exception,
    ) -> tuple[()]:
        if isinstance(found, Exception):
            found = Explanation(faults=(type(found).__name__,))
        if cache and not found.faults:
            cache.remember(key, found)
        self._faults += found.faults
        self._add(exercise, found)
        return ()

    def _add(self, exercise: Exercise, found: Explanation) -> None:
        if found.replay:
            self._replays[exercise.folder] = found.replay
        about = None
        if found.example:
            case, about = found.example
            hint = found.hint if found.case is None else None
            self._examples[exercise.folder] = CaseResult(
                exercise, case.name, False, case, about, 0, 0, hint=hint
            )
        if not found.hint:
            return
        about = about if found.case is None else self._results[exercise][found.case].judgement
        # What was seen takes the place of what the answers suggest about such failures.
        for (part, index), hint in list(self._hints.items()):
            is_alike = about and self._results[part][index].judgement.manner == about.manner
            if _function_of(part) == _function_of(exercise) and (is_alike or hint.bug == found.hint.bug):
                del self._hints[part, index]
        if found.case is not None:
            self._hints[exercise, found.case] = found.hint

    def onto(self, graded: Graded) -> Graded:
        numbered = (each for _, own in groupby(graded.cases, lambda r: r.exercise) for each in enumerate(own))
        cases = [result._replace(hint=self._hints.get((result.exercise, at))) for at, result in numbered]
        return replace(graded, cases=cases, examples=self._examples, replays=self._replays)
