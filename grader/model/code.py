"""Students' code as the reports show it, and the passages that several share."""

from typing import NamedTuple


class Source(NamedTuple):
    """A file of a student's own code."""

    path: str  # in the submission
    data: bytes

    @property
    def text(self) -> str:
        return self.data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


class Passage(NamedTuple):
    """Lines that are alike in two students' code."""

    files: tuple[str, str]
    lines: tuple[tuple[int, int], tuple[int, int]]  # the first and the last, in each file
    others: int  # how many more students have all of it


class SimilarGroup(NamedTuple):
    exercise: str
    students: tuple[str, ...]
    share: float
    passages: tuple[list[Passage], ...]  # that the first student shares with each of the next few
