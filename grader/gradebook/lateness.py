"""Which of a student's attempts counts, and what its lateness costs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.model.results import DIGITS, Adjustment, Graded
from grader.model.submission import Submission
from grader.words import figure


class Penalty(NamedTuple):
    amount: float
    is_share: bool  # a percentage of the maximum, or else points
    period: timedelta


def candidates(submission: Submission, due: datetime | None) -> list[Submission]:
    """Return the latest attempt on time, if there is one, and all that came after it."""
    attempts = [_timed(attempt, due) for attempt in submission.attempts or [submission]]
    on_time = [attempt for attempt in attempts if not attempt.late_by]
    named = [*on_time[-1:], *(attempt for attempt in attempts if attempt.late_by)]
    return [
        replace(
            attempt,
            student=submission.student,
            person=submission.person,
            team=submission.team,
            handed_in_as=submission.handed_in_as,
        )
        for attempt in named
    ]


def counted_attempt(attempts: Sequence[Graded], penalty: Penalty | None) -> Graded:
    """Return the attempt that scores best after the penalty. With no penalty, return the one on time, or else the latest."""
    attempts = [_penalised(each, penalty) for each in attempts] if penalty else attempts
    if penalty:
        # One that has no score might have been the best.
        chosen = max(attempts, key=lambda each: (each.score is None, each.score or 0))
    else:
        chosen = attempts[-1 if attempts[0].submission.late_by else 0]
    later = attempts[[each is chosen for each in attempts].index(True) + 1 :]
    passed_over = (
        f"An attempt {each.submission.lateness} was not counted. "
        + (
            f"It has no score: {each.held or 'a case could not be graded'}"
            if each.score is None
            else f"It scores {figure(round(each.score, 2))}/{figure(each.max_score)}"
        )
        + " after its penalty" * bool(penalty)
        for each in later
    )
    return replace(chosen, passed_over=tuple(passed_over))


def _timed(attempt: Submission, due: datetime | None) -> Submission:
    """Mark an attempt as late if it is. A time without a zone is on the course's own clock, as the deadline is."""
    if not (due and (time := attempt.submitted)):
        return attempt
    late_by = time - (due.astimezone() if time.tzinfo else due.replace(tzinfo=None))
    return replace(attempt, late=True, late_by=late_by) if late_by > timedelta() else attempt


def _penalised(graded: Graded, penalty: Penalty) -> Graded:
    if not (late_by := graded.submission.late_by):
        return graded
    each = penalty.amount * (graded.max_score / 100 if penalty.is_share else 1)
    points = round(min(graded.max_score, each * math.ceil(late_by / penalty.period)), DIGITS)
    return replace(graded, adjustments=(Adjustment(-points, graded.submission.lateness),))
