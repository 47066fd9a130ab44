"""Finds submissions whose code is much alike. It never changes a score."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from grader.errors import GraderError
from grader.intake.staging import Staged, stage
from grader.languages import SOURCES
from grader.model.exercise import Assignment
from grader.model.results import SimilarPair
from grader.model.submission import Submission

try:
    import numpy
    from copydetect.utils import filter_code, hashed_kgrams
except ImportError:
    raise GraderError(
        '--similar needs an extra: in pathgrader\'s folder, run pip install ".[similar]"'
    ) from None

RUN = 25  # characters of code, with names and comments taken out, make one fingerprint
LEAST_SHARE = 0.6
LEAST_FINGERPRINTS = 40  # with fewer of its own, a solver is too short to tell from any other
MOST_PAIRS, MOST_BYTES = 200, 200_000
FEW_STUDENTS, COMMON_SHARE = 5, 0.1  # what more than both of these have is the course's, and nobody's own


def similar_pairs(submissions: Sequence[Submission], assignment: Assignment) -> list[SimilarPair]:
    """The most alike first. A pair's share is that of the shorter one's own code which the other has too."""
    students = list({each.entries: each for each in submissions}.values())  # a group counts once
    codes = [_own_code(each, assignment) for each in students]
    given = _fingerprints(_handed_out(assignment))
    prints = [_fingerprints(code.items()) - given for code in codes]
    holders: dict[int, list[int]] = defaultdict(list)
    for student, own in enumerate(prints):
        for fingerprint in own:
            holders[fingerprint].append(student)
    most = max(FEW_STUDENTS, COMMON_SHARE * len(students))
    # The rarer a fingerprint, the more it says. One that is unique weighs as much as one that two share.
    weights = {
        each: math.log(1 + len(students) / max(2, len(who))) / math.log(1 + len(students) / 2)
        for each, who in holders.items()
        if len(who) <= most
    }
    sizes = numpy.array(
        [max(LEAST_FINGERPRINTS, sum(weights.get(each, 0) for each in own)) for own in prints]
    )
    shared = {each: numpy.array(holders[each]) for each in weights if holders[each][1:]}

    found = []
    for student, own in enumerate(prints):
        common = numpy.zeros(len(students))
        for fingerprint in own & shared.keys():
            common[shared[fingerprint]] += weights[fingerprint]
        shares = (common / numpy.minimum(sizes, sizes[student]))[:student]
        found += [
            (round(float(shares[other]), 2), float(common[other]), int(other), student)
            for other in numpy.flatnonzero(shares >= LEAST_SHARE)
        ]
    return [
        SimilarPair((students[a].student, students[b].student), share, (codes[a], codes[b]))
        for share, _, a, b in sorted(found, reverse=True)[:MOST_PAIRS]
    ]


def _own_code(submission: Submission, assignment: Assignment) -> dict[str, str]:
    code = {}
    for exercise, staged in stage(submission, assignment):
        for name, data in staged.files.items() if isinstance(staged, Staged) else ():
            if name.endswith(SOURCES) and name not in exercise.provided and not name.startswith("../"):
                label = f"{exercise.folder}/{name}" if len(assignment.specs) > 1 else name
                code[label] = _text(data)
    return code


def _handed_out(assignment: Assignment) -> Iterable[tuple[str, str]]:
    for exercise in assignment.exercises:
        files = exercise.provided | assignment.starters(exercise)
        yield from ((name, _text(data)) for name, data in files.items() if name.endswith(SOURCES))


def _text(data: bytes) -> str:
    return data[:MOST_BYTES].decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _fingerprints(files: Iterable[tuple[str, str]]) -> set[int]:
    return {each for name, text in files for each in hashed_kgrams(filter_code(text, name)[0], RUN).tolist()}
