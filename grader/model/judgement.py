"""What became of one case."""

from typing import Literal, NamedTuple

from grader.puzzle.base import Place

Verdict = Literal[
    "pass", "suboptimal", "illegal", "wrong", "malformed", "crash", "timeout", "memory", "missing", "ungraded"
]

# What happened, for code to act on. The message says the same to people.
Cause = Literal[
    "",
    "wrong start",
    "bad step",
    "stops short",
    "not simple",
    "no solution claimed",
    "not the best",
    "paths missed",
    "path repeated",
    "not explored",
    "strategy",
    "budget",
    "inadmissible",
    "inconsistent",
    "model differs",
    "endless model",
    "rubric",
    "wrong value",
    "exception",
    "died",
    "cpu",
    "asleep",
    "printing",
    "memory",
    "other limit",
]

FULL = "full"  # a credit that no spec sets: all of the points, before budgets


class Frame(NamedTuple):
    """A line of the student's own code."""

    file: str
    line: int
    function: str
    code: str


class Judgement(NamedTuple):
    """All that is known of one case, short of its points."""

    verdict: Verdict
    message: str | None = None
    cost: float | None = None
    found_path: bool = False  # it gave a legal path, and so is not a solver that always says "no solution"
    credit: str | None = None  # the entry of the exercise's `credit` that it earns
    share: float = 1  # of that credit: what a rubric gave, and the budgets that it met
    expanded: int | None = None
    cause: Cause = ""
    detail: str = ""  # the rule that a bad step breaks, the class of an exception, or how a model differs
    spot: tuple[Place, ...] = ()  # the place that the message is about, if there is one
    rival: tuple[Place, ...] = ()  # one that a search should have taken before that
    trail: tuple[Place, ...] = ()  # the way there, where the answer is not itself a path
    answer: bytes = b""  # a failing one as it came, for pictures and hints
    frames: tuple[Frame, ...] = ()
    printed: str = ""
    command: str = ""  # for a whole program: the shell commands that repeat the case
    on_import: bool = False  # it failed before it saw any case

    @property
    def never_ran(self) -> bool:
        return self.on_import or self.verdict == "missing"

    @property
    def manner(self) -> object:
        """Return what was wrong, without where."""
        return "limit" if self.verdict in ("timeout", "memory") else (self.verdict, self.cause, self.detail)

    @property
    def failed_the_case(self) -> bool:
        """Return whether the solver met the puzzle and got it wrong, so that there is something to diagnose."""
        return self.verdict not in ("pass", "ungraded") and not self.never_ran


def ungraded(reason: str) -> Judgement:
    return Judgement("ungraded", f"{reason}. It is not the student's fault")
