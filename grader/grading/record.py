"""One submission's judgements, as they come in from the cache and the runners."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from grader.exercise import Assignment
from grader.grading.runner import Done, Job
from grader.intake.staging import Unusable, stage
from grader.intake.submission import Submission
from grader.judge.verdicts import Judgement
from grader.results import Graded
from grader.sandbox.probe import Proof
from grader.score import scored

if TYPE_CHECKING:
    from grader.grading.cache import Cache


class Record:
    def __init__(
        self,
        submission: Submission,
        assignment: Assignment,
        cache: "Cache | None",
        progress: Callable[[int], None],
    ) -> None:
        self._submission, self._assignment, self._cache, self._progress = (
            submission,
            assignment,
            cache,
            progress,
        )
        self._sheet: list[dict[int, Judgement]] = [{} for _ in assignment.exercises]
        self._held: str | None = None
        self._staged_any = False
        self._notes: dict[str, None] = {}
        self.proofs: set[Proof] = set()

    def jobs(self) -> list[Job]:
        """What is left to run, once the cache has been asked."""
        jobs = []
        for index, (exercise, staged) in enumerate(stage(self._submission, self._assignment)):
            cases = range(len(exercise.cases))
            if isinstance(staged, Unusable):
                self._sheet[index] = dict.fromkeys(cases, Judgement("missing", staged.reason, on_import=True))
                self._held = staged.reason if staged.held else self._held
                self._progress(len(cases))
                continue
            self._staged_any = True
            if self._cache:
                self._note(Job(index, staged, ()), self._cache.recall(exercise, staged))
            if unknown := tuple(case for case in cases if case not in self._sheet[index]):
                jobs.append(Job(index, staged, unknown))
        return jobs

    def enter(self, job: Job, done: Done | Exception) -> list[Job]:
        """Note a job's outcome, and return the jobs that follow from it."""
        if isinstance(done, Exception):
            fault = Judgement("ungraded", f"the grader failed ({done!r}); it is not the student's fault")
            done = Done(dict.fromkeys(job.cases, fault))
        if self._cache:
            self._cache.remember(self._assignment.exercises[job.exercise], job.files, done)
        self._note(job, done)
        return [job._replace(cases=(case,), binary=done.binary) for case in done.handed_back]

    def _note(self, job: Job, done: Done) -> None:
        judgements = self._sheet[job.exercise]
        judgements |= done.judgements
        self._notes |= dict.fromkeys(done.notes)
        self.proofs.update(filter(None, [done.proof]))
        self._progress(len(done.judgements))
        if len(judgements) == len(self._assignment.exercises[job.exercise].cases):
            try:
                self._add_hints(job)
            except Exception:  # a fault in finding a hint must not cost the class its grades
                import traceback

                traceback.print_exc()

    def _add_hints(self, job: Job) -> None:
        exercise, judgements = self._assignment.exercises[job.exercise], self._sheet[job.exercise]
        if any(judgement.verdict != "pass" for judgement in judgements.values()):
            from grader.diagnosis.hints import habits_of, hinted

            by_case = {case: judgements[index] for index, case in enumerate(exercise.cases)}
            for case, judgement in hinted(exercise, by_case, habits_of(exercise, job.files)).items():
                judgements[exercise.cases.index(case)] = judgement

    def graded(self, member: Submission) -> Graded:
        pairs = zip(self._assignment.exercises, self._sheet, strict=True)
        cases = [result for exercise, judgements in pairs for result in scored(exercise, judgements)]
        no_solver = None if self._staged_any else cases[0].judgement.message
        return Graded(member, cases, self._held, tuple(self._notes), no_solver=no_solver)
