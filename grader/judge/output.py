"""Reads the answer in what a program printed, for `call: stdin`."""

import re
from typing import Any

from grader.model.exercise import Asks, Case, Exercise

NO_PATH = re.compile(
    r"(?i)(?:\b(?:no|not|cannot|unable|failed)|n't)[\W_].{0,30}?(?<![a-z])(?:path|solution|route|way|exit|escape|solv|reach)"
    r"|\b(?:path|solution|route|goal|exit)\b.{0,20}(?:\bnot|n't) (?:be )?(?:found|exist|possible|reach)"
    r"|\b(?:impossible|unsolvable|unreachable)\b"
    r"|(?:^|[:=] *)(?:no|none|null|false|not found|not possible|fail(?:ed|ure)?|\[\])[.!]*$"
)


def printed_answer(exercise: Exercise, case: Case, output: str, is_whole: bool) -> Any:
    """Return the path or paths that were printed, or None for "no solution". Raise ValueError if there are none."""
    paths, gives_up = _paths(exercise, case, output)
    # Words count only where nothing else does. Before a crash they are more likely a debugging print.
    has_a_path = paths and (exercise.form.lists_moves or paths[-1][1:])
    if is_whole and not has_a_path and any(NO_PATH.search(line.strip()) for line in output.splitlines()):
        paths, gives_up = [], True
    if paths or gives_up:
        return paths if exercise.asks is Asks.EVERY_PATH else paths[-1] if paths else None
    if (
        exercise.form.lists_moves
        and exercise.asks is not Asks.EVERY_PATH
        and case.puzzle.is_goal(case.puzzle.initial)
    ):
        return []
    nothing = "the program printed nothing; it must not reopen its input or output on a file"
    advice = f"Print it on one line, like {exercise.form.example}, or -1 if there is none"
    raise ValueError(f"{'no line of the output is a path' if output.strip() else nothing}. {advice}")


def _paths(exercise: Exercise, case: Case, output: str) -> tuple[list[list[object]], bool]:
    """Return each line that is in the answer's form, and whether any line is -1."""
    lines = [line.strip() for line in output.splitlines()]
    paths = [path for line in lines if (path := case.puzzle.read_line(line, exercise.answer))]
    if not paths and "-1" not in lines:  # a prompt or a label may have shared the answer's line
        lines = [re.split(r"[:?=]|(?<!-)>", line)[-1].strip() for line in lines]
        paths = [
            path
            for line in lines
            if (path := case.puzzle.read_line(line, exercise.answer))
            and (path[1:] or exercise.form.lists_moves)
        ]
    gives_up = "-1" in lines
    longer = [path for path in paths if len(path) > 1]
    if exercise.asks is Asks.EVERY_PATH and exercise.form.lists_moves:
        return paths, gives_up
    # A lone item is more likely a cost or a count than a path, unless there is nothing else.
    if longer or gives_up:
        return longer, gives_up
    if paths and not exercise.form.lists_moves and not isinstance(paths[0][0], int):  # a state a line
        return [[path[0] for path in paths]], False
    return paths, False
