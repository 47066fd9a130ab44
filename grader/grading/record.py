"""One submission's judgements, as they come in."""

from collections.abc import Callable

from grader.exercise import Assignment
from grader.grading.runner import Done, Job
from grader.intake.staging import Unusable, stage
from grader.intake.submission import Submission
from grader.judge.verdicts import Judgement
from grader.results import Graded
from grader.sandbox.probe import Proof
from grader.score import scored


class Record:
    def __init__(
        self, submission: Submission, assignment: Assignment, progress: Callable[[int], None]
    ) -> None:
        self._submission, self._assignment, self._progress = submission, assignment, progress
        self._sheet: list[dict[int, Judgement]] = [{} for _ in assignment.exercises]
        self._held: str | None = None
        self.proofs: set[Proof] = set()

    def jobs(self) -> list[Job]:
        jobs = []
        for index, (exercise, staged) in enumerate(stage(self._submission, self._assignment)):
            cases = tuple(range(len(exercise.cases)))
            if isinstance(staged, Unusable):
                self._sheet[index] = dict.fromkeys(cases, Judgement("missing", staged.reason, on_import=True))
                self._held = staged.reason if staged.held else self._held
                self._progress(len(cases))
            else:
                jobs.append(Job(index, staged, cases))
        return jobs

    def enter(self, job: Job, done: Done | Exception) -> list[Job]:
        """Note a job's outcome, and return the jobs that follow from it."""
        if isinstance(done, Exception):
            fault = Judgement("ungraded", f"the grader failed ({done!r}); it is not the student's fault")
            done = Done(dict.fromkeys(job.cases, fault))
        judgements = self._sheet[job.exercise]
        judgements |= done.judgements
        self.proofs.update(filter(None, [done.proof]))
        self._progress(len(done.judgements))
        if len(judgements) == len(self._assignment.exercises[job.exercise].cases):
            try:
                self._add_hints(job)
            except Exception:  # a fault in finding a hint must not cost the class its grades
                import traceback

                traceback.print_exc()
        return [job._replace(cases=(case,)) for case in done.handed_back]

    def _add_hints(self, job: Job) -> None:
        exercise, judgements = self._assignment.exercises[job.exercise], self._sheet[job.exercise]
        if any(judgement.verdict != "pass" for judgement in judgements.values()):
            from grader.diagnosis.hints import habits_of, hinted

            by_case = {case: judgements[index] for index, case in enumerate(exercise.cases)}
            for case, judgement in hinted(exercise, by_case, habits_of(exercise, job.files)).items():
                judgements[exercise.cases.index(case)] = judgement

    def graded(self) -> Graded:
        pairs = zip(self._assignment.exercises, self._sheet, strict=True)
        cases = [result for exercise, judgements in pairs for result in scored(exercise, judgements)]
        return Graded(self._submission, cases, self._held)
