"""Who handed in what."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple


class Entry(NamedTuple):
    """A file that was handed in."""

    name: str  # relative, with forward slashes
    size: int
    read: Callable[[], bytes]
    origin: Path | None = None  # where it lies on this machine, if it is not in an archive


class Person(NamedTuple):
    """A student, as a download names them."""

    name: str
    platform: str = ""
    id: str = ""  # the platform's own
    aliases: tuple[str, ...] = ()  # the institution's: a student number, a login, an e-mail address


@dataclass(frozen=True, eq=False)
class Submission:
    student: str  # unique within the class
    entries: Callable[[], Iterable[Entry]]  # listed only when its turn comes
    chosen: str | None = None  # the file that is the solver, if the user has said which
    person: Person | None = None
    submitted: datetime | None = None
    late: bool = False
    problem: str | None = None  # why there is nothing to run
    late_by: timedelta | None = None
    attempts: tuple["Submission", ...] = ()  # those with code, the earliest first, where one has to be chosen
    team: str = ""  # the group whose work this is, where each member has a submission of their own
    handed_in_as: str = ""  # the name of a group's work in the download
    return_name: str = ""  # how the platform wants feedback on it named, up to the file's own name
    is_own: bool = False  # its author is checking it, and so nobody stands by to choose among its files

    @property
    def lateness(self) -> str:
        """Return words such as "1 d 5 min late". Part of a minute counts as one."""
        minutes = math.ceil(self.late_by.total_seconds() / 60) if self.late_by else 0
        amounts = {"d": minutes // 1440, "h": minutes // 60 % 24, "min": minutes % 60}
        return (
            " ".join([*(f"{amount} {unit}" for unit, amount in amounts.items() if amount), "late"])
            if self.late
            else ""
        )
