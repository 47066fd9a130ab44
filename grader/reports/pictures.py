"""Draws a failure, as lines of text."""

from grader.judge.paths import drawing_of, missing_path
from grader.model.exercise import Asks
from grader.model.results import CaseResult
from grader.puzzle.pictures import Drawing, Line, Room, Style, beside, width_of
from grader.reports.text import one_line

COLOURS = {"wall": "2", "path": "36", "end": "1;32", "bad": "1;31"}


def picture(result: CaseResult, room: Room) -> list[Line]:
    """Draw the student's path up to its first bad step, and a right one beside it if there is room."""
    if result.case is None:
        return []
    puzzle, solution, judgement = result.case.puzzle, result.case.solution, result.judgement
    drawing = drawing_of(result.exercise, result.case, judgement)
    theirs = puzzle.draw(drawing, room)
    is_theirs = (judgement.answer or judgement.trail) and (drawing.legal or drawing.bad)
    left: list[Line] = [[("Your path" if is_theirs else "The puzzle", "")], *theirs]
    if not theirs or result.exercise.asks is Asks.RULES or judgement.cause == "wrong value":
        return theirs
    if not solution.path or judgement.verdict == "crash":
        return theirs if theirs[1:] else left  # one line does not look like a picture
    missing = judgement.cause == "paths missed" and missing_path(result.exercise, result.case, judgement)
    label = "A missing path" if missing else "A best path" if solution.optimal else "A path"
    right: list[Line] = [
        [(label, "")],
        *puzzle.draw(Drawing(missing or solution.path, (), drawing.focus), room),
    ]
    if width_of(both := beside(left, right)) <= room.width:
        return both
    return left + right if len(left + right) <= room.lines else left


def as_text(lines: list[Line], colour: bool = False) -> list[str]:
    def span(text: str, style: Style) -> str:
        return f"\x1b[{COLOURS[style]}m{one_line(text)}\x1b[0m" if colour and style else one_line(text)

    return ["".join(span(*each) for each in line).rstrip() for line in lines]
