"""Finds groups of students whose code for an exercise is much alike. It never changes a score."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from grader.errors import GraderError
from grader.languages import SOURCES, language_of
from grader.model.code import Passage, SimilarGroup, Source
from grader.model.exercise import Assignment
from grader.model.results import Graded

try:
    import numpy
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Name, String, is_token_subtype
except ImportError:
    raise GraderError(
        '--similar needs an extra: in pathgrader\'s folder, run pip install ".[similar]"'
    ) from None

RUN = 14  # tokens make one fingerprint
LEAST_RARE_SHARE = 0.6  # of the shorter one's code, leaving out what many students have
LEAST_WHOLE_SHARE = 0.9  # of all of the longer one's code
LEAST_FINGERPRINTS = 30  # with fewer of its own, a solver is too short to tell from any other
FEW_STUDENTS, COMMON_SHARE = 5, 0.1  # what more than both of these have is not rare
MOST_GROUPS, MOST_COMPARED, MOST_PASSAGES = 200, 5, 20


class _Spot(NamedTuple):
    mark: int  # the fingerprint of the tokens from here on
    file: str
    first_line: int
    last_line: int


class _Code:
    """One student's files for one exercise."""

    def __init__(self, student: str, files: Iterable[tuple[str, Source]], given: set[int]) -> None:
        self.student = student
        self.spots = [
            spot for name, source in files if name.lower().endswith(SOURCES) for spot in _spots(name, source)
        ]
        self.marks = {spot.mark for spot in self.spots} - given


def similar_groups(submissions: Sequence[Graded], assignment: Assignment) -> list[SimilarGroup]:
    """Return the groups of each exercise. Those that share the rarest code come first."""
    students = list({each.submission.entries: each for each in submissions}.values())  # a team counts once
    found: list[tuple[tuple[float, float], SimilarGroup]] = []
    for folder in assignment.specs:
        handed_out = [(name, Source(name, data)) for name, data in assignment.handed_out(folder).items()]
        given = _Code("", handed_out, set()).marks
        codes = [_Code(each.student, each.code.get(folder, {}).items(), given) for each in students]
        found += _groups(folder, codes)
    return [group for _, group in sorted(found, key=lambda each: each[0])[:MOST_GROUPS]]


def _groups(folder: str, codes: list[_Code]) -> Iterator[tuple[tuple[float, float], SimilarGroup]]:
    holders: dict[int, list[int]] = defaultdict(list)
    for student, code in enumerate(codes):
        for mark in code.marks:
            holders[mark].append(student)
    shares = _shares(codes, holders)
    left = set(numpy.flatnonzero(shares.any(axis=0)).tolist())
    while left:
        members = [min(left)]
        for member in members:  # which grows
            members += sorted(left.intersection(numpy.flatnonzero(shares[member]).tolist()) - {*members})
        left -= {*members}
        first, *others = (codes[member] for member in members)
        share = round(float(shares[members].max(axis=1).mean()), 2)
        commonness = min(len(holders[mark]) for mark in first.marks & others[0].marks)
        passages = tuple(_passages(first, other, holders) for other in others[:MOST_COMPARED])
        yield (
            (commonness, -share),
            SimilarGroup(folder, tuple(codes[member].student for member in members), share, passages),
        )


def _shares(codes: list[_Code], holders: dict[int, list[int]]) -> Any:
    """Return how alike each two students are, or 0 where that is too little to list."""
    size, most = len(codes), max(FEW_STUDENTS, COMMON_SHARE * len(codes))
    # The rarer a fingerprint, the more it says. One that is unique weighs as much as one that two share.
    weights = {
        mark: math.log(1 + size / max(2, len(who))) / math.log(1 + size / 2) if len(who) <= most else 0
        for mark, who in holders.items()
    }
    rare_sizes = numpy.array(
        [max(LEAST_FINGERPRINTS, sum(map(weights.__getitem__, each.marks))) for each in codes]
    )
    sizes = numpy.array([max(LEAST_FINGERPRINTS, len(each.marks)) for each in codes])
    indices = {mark: numpy.array(who) for mark, who in holders.items()}
    shares = numpy.zeros((size, size), numpy.float32)
    for student, code in enumerate(codes):
        if marks := list(code.marks):
            who = numpy.concatenate([indices[mark] for mark in marks])
            weight = numpy.repeat([weights[mark] for mark in marks], [len(holders[mark]) for mark in marks])
            rare = numpy.bincount(who, weight, size) / numpy.minimum(rare_sizes, rare_sizes[student])
            whole = numpy.bincount(who, None, size) / numpy.maximum(sizes, sizes[student])
            shares[student] = numpy.maximum(
                rare * (rare >= LEAST_RARE_SHARE), whole * (whole >= LEAST_WHOLE_SHARE)
            )
    numpy.fill_diagonal(shares, 0)
    return numpy.maximum(shares, shares.T)


def _passages(one: _Code, other: _Code, holders: dict[int, list[int]]) -> list[Passage]:
    """Return the longest runs of tokens that two students share, the rarest first."""
    positions: dict[int, list[int]] = defaultdict(list)
    for position, spot in enumerate(other.spots):
        positions[spot.mark].append(position)

    def run_from(here: int, there: int) -> list[tuple[_Spot, _Spot]]:
        files = one.spots[here].file, other.spots[there].file
        pairs = (
            (one.spots[a], other.spots[b])
            for a, b in zip(range(here, len(one.spots)), range(there, len(other.spots)), strict=False)
        )
        return list(
            takewhile(
                lambda pair: (
                    pair[0].mark == pair[1].mark in one.marks and (pair[0].file, pair[1].file) == files
                ),
                pairs,
            )
        )

    found, here = [], 0
    while here < len(one.spots):
        run = max(
            (run_from(here, there) for there in positions[one.spots[here].mark][:10]), key=len, default=[]
        )
        if len(run) >= RUN // 2:
            (a, b), (a_end, b_end) = run[0], run[-1]
            who = set.intersection(*(set(holders[spot.mark]) for spot, _ in run))
            lines = (a.first_line, a_end.last_line), (b.first_line, b_end.last_line)
            found.append(Passage((a.file, b.file), lines, len(who) - 2))
        here += max(1, len(run))
    return sorted(found, key=lambda passage: passage.others)[:MOST_PASSAGES]


def _spots(name: str, source: Source) -> list[_Spot]:
    tokens, lines = _tokens(language_of(name).name, source.text)
    starts = range(len(tokens) - RUN + 1)
    return [_Spot(hash(tokens[at : at + RUN]), source.path, lines[at], lines[at + RUN - 1]) for at in starts]


@lru_cache(maxsize=1024)
def _tokens(language: str, text: str) -> tuple[tuple[str, ...], list[int]]:
    """Return the tokens, and the line of each. Names, strings and comments make no difference."""
    tokens, lines, line = list[str](), [], 1
    for _, kind, word in get_lexer_by_name(language).get_tokens_unprocessed(text + "\n"):
        token = (
            "name"
            if is_token_subtype(kind, Name)
            else "text"
            if is_token_subtype(kind, String)
            else word.strip()
        )
        is_a_comment = is_token_subtype(kind, Comment) or kind is String.Doc
        if token and not is_a_comment and [*tokens[-1:], token] != ["text", "text"]:
            tokens.append(token)
            lines.append(line)
        line += word.count("\n")
    return tuple(tokens), lines
