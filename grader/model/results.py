"""The outcome of a run: all that the reports have to go on."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from grader.model.code import SimilarGroup, Source
from grader.model.exercise import Case, Exercise
from grader.model.hint import Hint
from grader.model.judgement import Judgement
from grader.model.submission import Submission
from grader.sandbox.probe import Proof
from grader.words import counted, figure, listed

DIGITS = 6
BY_HAND = "add a row to an --adjust file"


class CaseResult(NamedTuple):
    exercise: Exercise
    name: str
    hidden: bool
    case: Case | None  # None once it is concealed from a student
    judgement: Judgement
    points: float | None  # None for an ungraded case, which is not a zero
    max_points: float
    withheld: str | None = None  # why it did not earn the points that it would have earned alone
    hint: Hint | None = None

    @property
    def full_marks(self) -> bool:
        return self.judgement.verdict == "pass" and self.points == self.max_points

    def concealed(self) -> "CaseResult":
        return self._replace(case=None, judgement=Judgement(self.judgement.verdict)) if self.hidden else self


class Subtotal(NamedTuple):
    exercise: str
    score: float | None
    max_score: float
    withheld: str | None


class Adjustment(NamedTuple):
    points: float
    reason: str
    replaces: bool = False  # it sets the score, and does not add to it

    def __str__(self) -> str:
        change = (
            f"Score set to {figure(self.points)}" if self.replaces else f"Score adjusted by {self.points:+g}"
        )
        return f"{change}: {self.reason}" if self.reason else change


@dataclass(frozen=True)
class Graded:
    submission: Submission
    cases: list[CaseResult]
    held: str | None = None  # why the instructor must decide this student's score
    notes: tuple[str, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    no_solver: str | None = None  # what there was instead, if no exercise had a file to run
    repeat: str | None = None  # the command that draws the same generated cases
    passed_over: tuple[str, ...] = ()  # about later attempts that do not count
    about_files: tuple[str, ...] = ()  # those of the notes that say a file is absent, or was replaced
    # Each of these goes by the exercise's folder.
    code: dict[str, dict[str, Source]] = field(default_factory=dict)  # by the names that the files ran under
    # Small puzzles of our own on which it fails.
    examples: dict[str, CaseResult] = field(default_factory=dict)
    replays: dict[str, dict[str, Any]] = field(default_factory=dict)  # of traced runs, for a page to play

    @property
    def student(self) -> str:
        return self.submission.student

    @cached_property
    def score(self) -> float | None:
        points = [case.points for case in self.cases if case.points is not None]
        score = None if self.held or len(points) < len(self.cases) else math.fsum(points)
        for adjustment in sorted(self.adjustments, key=lambda each: not each.replaces):
            score = (
                adjustment.points
                if adjustment.replaces
                else None
                if score is None
                else score + adjustment.points
            )
        return None if score is None else round(max(0.0, score), DIGITS)

    @property
    def share(self) -> float:
        """Return the share of the points that the cases earned. In a run with no points, return that of the cases that pass."""
        if self.max_score:
            return math.fsum(case.points or 0 for case in self.cases) / math.fsum(
                case.max_points for case in self.cases
            )
        return sum(case.judgement.verdict == "pass" for case in self.cases) / len(self.cases)

    @property
    def doubt(self) -> str | None:
        """Return why the instructor should look before any score goes in the gradebook, until they have set one."""
        if any(adjustment.replaces for adjustment in self.adjustments):
            return None
        return self.held or self.no_solver

    @cached_property
    def stopped(self) -> dict[str, Judgement]:
        """Return the exercises and parts in which every case failed alike, with no answer to judge."""
        found = {}
        for name, group in groupby(self.cases, lambda result: result.exercise.name):
            first, *rest = (result.judgement for result in group)
            if first.verdict in ("missing", "crash", "malformed") and all(
                each.manner == first.manner for each in rest
            ):
                found[name] = first
        return found

    @property
    def to_look_at(self) -> list[str]:
        """Return what the instructor should know of this student."""
        decided = self.held or self.no_solver or any(each.replaces for each in self.adjustments)
        gaps = [] if decided else [gap for own in self.exercises.values() for gap in own._gaps()]
        given = "There is no score" if self.score is None else f"The score is {figure(self.score)}"
        doubts = [f"{self.doubt}. {given}; to set one, {BY_HAND}"] if self.doubt else []
        over = ["the adjusted score is above the maximum"] * ((self.score or 0) > self.max_score)
        return [*doubts, *gaps, *self.about_files, *self.passed_over, *over]

    def _gaps(self) -> Iterator[str]:
        """Yield a note for each reason why a part never ran."""
        parts: dict[str | None, list[Subtotal]] = defaultdict(list)
        for part in self.parts:
            if (judgement := self.stopped.get(part.exercise)) and judgement.never_ran:
                parts[judgement.message].append(part)
        for reason, alike in parts.items():
            name = (
                self.cases[0].exercise.folder
                if len(alike) == len(self.parts)
                else listed(part.exercise for part in alike)
            )
            most = figure(round(math.fsum(part.max_score for part in alike), 2))
            yield f"{name}: {reason}. It scores 0/{most}; to give points, {BY_HAND}"

    @property
    def remarks(self) -> list[str]:
        """Return what both student and instructor should know, beyond the cases."""
        if not self.submission.late:
            return self.other_remarks
        time = self.submission.submitted
        at = f", at {time:%Y-%m-%d %H:%M %z}".rstrip() if time else ""
        return [f"Handed in {self.submission.lateness}{at}", *self.other_remarks]

    @property
    def other_remarks(self) -> list[str]:
        """Return the remarks but for lateness, which a sheet has a column for."""
        return [*self.passed_over, *self.notes, *map(str, self.adjustments)]

    @cached_property
    def max_score(self) -> float:
        return round(math.fsum(case.max_points for case in self.cases), DIGITS)

    @cached_property
    def parts(self) -> list[Subtotal]:
        """Return a subtotal for each exercise or part, before any adjustment."""
        subtotals = []
        for name, group in groupby(self.cases, lambda result: result.exercise.name):
            own = Graded(self.submission, list(group), self.held)
            withheld = next((result.withheld for result in own.cases if result.withheld), None)
            subtotals.append(Subtotal(name, own.score, own.max_score, withheld))
        return subtotals

    @property
    def lost(self) -> float:
        return round(
            math.fsum(each.max_points - each.points for each in self.cases if each.points is not None), DIGITS
        )

    @cached_property
    def exercises(self) -> dict[str, "Graded"]:
        """Return the cases of each exercise by its folder, the one that loses most first."""
        found = {
            folder: Graded(
                self.submission,
                list(cases),
                self.held,
                code=_only(self.code, folder),
                examples=_only(self.examples, folder),
                replays=_only(self.replays, folder),
            )
            for folder, cases in groupby(self.cases, lambda result: result.exercise.folder)
        }
        return dict(sorted(found.items(), key=lambda pair: -pair[1].lost))

    @property
    def counterexample(self) -> CaseResult | None:
        """Return that of the costliest exercise which has one."""
        if len(self.examples) < 2:
            return next(iter(self.examples.values()), None)
        return next(self.examples[folder] for folder in self.exercises if folder in self.examples)

    @property
    def has_failures(self) -> bool:
        return any(result.judgement.failed_the_case for result in self.cases)

    @property
    def hints(self) -> list[Hint]:
        found = (result.hint for result in (*self.cases, *self.examples.values()))
        return list(dict.fromkeys(filter(None, found)))

    @property
    def bugs(self) -> list[str]:
        """Return the names of the bugs, each with its exercise if there are several."""
        several = len(self.exercises) > 1
        found = (
            (f"{folder}: " * several + hint.bug)
            for folder, own in self.exercises.items()
            for hint in own.hints
        )
        return list(dict.fromkeys(found))

    def for_student(self) -> "Graded":
        """Return a copy with nothing left of a hidden case but its name, verdict and points."""
        # What went wrong before any case was seen gives none away, and may be all that the student can act on.
        early = [case for case in self.cases if case.judgement.on_import]
        shown = {case.judgement.message for case in early if not case.hidden}
        notes = dict.fromkeys(str(c.judgement.message) for c in early if c.judgement.message not in shown)
        return replace(self, cases=[case.concealed() for case in self.cases], notes=(*self.notes, *notes))


def _only(by_folder: dict[str, Any], folder: str) -> dict[str, Any]:
    return {folder: by_folder[folder]} if folder in by_folder else {}


@dataclass(frozen=True)
class Results:
    exercises: tuple[Exercise, ...]
    submissions: list[Graded]
    proofs: tuple[Proof, ...] = ()  # one for each kind of machine that ran code
    notes: tuple[str, ...] = ()  # what the instructor must look at: nobody is dropped in silence
    seconds: float = 0
    similar: tuple[SimilarGroup, ...] = ()

    @property
    def all_notes(self) -> list[str]:
        about_students = (f"{each.student}: {note}" for each in self.submissions for note in each.to_look_at)
        return [*self.class_notes, *about_students]

    @property
    def class_notes(self) -> list[str]:
        """Return the notes on the class, and any error that most students share, such as a failed import."""
        alike: dict[object, list[tuple[str, Judgement]]] = defaultdict(list)
        for graded in self.submissions:
            for name, judgement in graded.stopped.items():
                alike[name, judgement.manner].append((name, judgement))
        shared = {
            str(Counter(judgement.message for _, judgement in group).most_common(1)[0][0]): (
                group[0][0],
                len(group),
            )
            for group in alike.values()
            if len(group) > max(2, len(self.submissions) / 2)
        }
        warnings = (
            f"{count} of {len(self.submissions)} students fail every case of {name} in the same way, so check the spec and the statement: {message}"
            for message, (name, count) in shared.items()
        )
        return [*warnings, *self.notes, *self.faults]

    @property
    def faults(self) -> list[str]:
        reasons = Counter(case.judgement.message for case in self.ungraded)
        return [
            f"{counted(count, 'case')} could not be graded: {why}" for why, count in reasons.items() if why
        ]

    @property
    def ungraded(self) -> list[CaseResult]:
        return [case for graded in self.submissions for case in graded.cases if case.points is None]

    @property
    def commonest_bugs(self) -> list[tuple[str, int]]:
        return Counter(bug for graded in self.submissions for bug in graded.bugs).most_common()

    def for_student(self) -> "Results":
        return replace(
            self, submissions=[graded.for_student() for graded in self.submissions], notes=(), similar=()
        )
