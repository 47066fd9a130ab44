"""A hint, and how much work goes into finding one."""

from enum import IntEnum
from typing import NamedTuple


class Hint(NamedTuple):
    """What was seen of the bug behind a failure."""

    bug: str  # a short name, which all who have it share
    message: str
    file: str | None = None
    line: int | None = None
    code: str = ""  # of that line


class Depth(IntEnum):
    """How much is found out about a failure. Each includes those before it."""

    HINTS = 0
    EXAMPLES = 1
    REPLAYS = 2
