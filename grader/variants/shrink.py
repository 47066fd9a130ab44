"""Looks for the smallest puzzle on which something still goes wrong."""

import time
from collections.abc import Callable, Iterable
from itertools import takewhile

from grader.model.exercise import Case
from grader.variants.similar import SimilarCases


def first(cases: Iterable[Case], fails: Callable[[Case], bool], deadline: float) -> Case | None:
    return next(filter(fails, takewhile(lambda _: time.monotonic() < deadline, cases)), None)


def shrinking(
    similar: SimilarCases, case: Case, fails: Callable[[Case], bool], deadline: float
) -> list[Case]:
    """Return the case, and ever smaller ones that fail too."""
    cases = [case]
    while smaller := first(similar.smaller(cases[-1]), fails, deadline):
        cases.append(smaller)
    return cases
