"""One failure or counterexample, as lines of text."""

import textwrap
from functools import lru_cache
from typing import NamedTuple

from grader.model.results import CaseResult
from grader.puzzle.pictures import Room
from grader.reports.pictures import as_text, picture
from grader.reports.repeat import repeating_call
from grader.reports.text import one_line, printable
from grader.words import clipped

WIDTH = 80
PRINTED_LINES = 4


class View(NamedTuple):
    brief: bool = False  # to fit one screen: one picture a cause
    colour: bool = False
    prints: bool = False  # show all that was printed, by passing cases too
    each_cause: bool = False  # show one failure for each cause, and not all
    offers_replay: bool = False

    @property
    def room(self) -> Room:
        return Room(7 if self.brief else 25, WIDTH - 2)


def account(result: CaseResult) -> str:
    """Tell all that is known of one case, for a report that has a place for each."""
    verdict = result.judgement.verdict
    heading = "no points" if verdict == "pass" else verdict
    lines = detail(result, heading, View()) or [verdict + " (a hidden case)" * (result.case is None)]
    return "\n".join(lines + (wrapped_lines(f"No points: {result.withheld}.") if result.withheld else []))


def detail(result: CaseResult, name: str, view: View) -> list[str]:
    """Tell what went wrong in one case: in words, as a picture, and in the student's own code."""
    judgement = result.judgement
    if not judgement.message:
        return []
    lines = wrapped_lines(judgement.message if judgement.on_import else f"{name}: {judgement.message}")
    if judgement.failed_the_case:
        lines += _picture(
            result._replace(judgement=judgement._replace(printed="", command=""), hint=None), view
        )
    for frame in judgement.frames[-2:] if view.brief else judgement.frames:
        function = f", in {frame.function}" if frame.function.isidentifier() else ""
        lines.append(clipped(one_line(f"  {frame.file}:{frame.line}{function}: {frame.code}"), WIDTH))
    lines += printed_lines(judgement.printed, view)
    if judgement.command and not view.brief:
        lines += ["  To repeat it:", *(printable(f"    {line}") for line in judgement.command.splitlines())]
    if hint := result.hint:
        lines += wrapped_lines(f"Hint: {hint.message}")
        if hint.file and (hint.file, hint.line) not in [frame[:2] for frame in judgement.frames[-2:]]:
            lines.append(clipped(one_line(f"  {hint.file}:{hint.line}: {hint.code}"), WIDTH))
    return lines


@lru_cache(maxsize=2048)
def _picture(result: CaseResult, view: View) -> list[str]:
    return [f"  {line}" for line in as_text(picture(result, view.room), view.colour)]


def counterexample(example: CaseResult, shown: list[CaseResult], view: View) -> list[str]:
    if example.case is None:
        return []
    puzzle = example.case.puzzle
    call = [
        printable(f"  {line}")
        for line in repeating_call(example.exercise, example.case, example.judgement).splitlines()
        if 0 < len(line) < 2000
    ]
    if any(result.case and result.case.puzzle.keys == puzzle.keys for result in shown):
        return ["To try it in a debugger:", *call] if call else []
    plain = example._replace(
        judgement=example.judgement._replace(
            frames=() if shown else example.judgement.frames, printed="", command=""
        ),
        hint=None if any(result.hint == example.hint for result in shown) else example.hint,
    )
    return detail(plain, "The smallest puzzle found that fails", view) + call


def printed_lines(text: str, view: View) -> list[str]:
    lines = printable(text).splitlines()
    if view.brief and not view.prints:
        lines = [clipped(line, WIDTH - 4) for line in lines[-PRINTED_LINES:]]
    # The bar also keeps a printed line from being taken for a command by a CI system.
    return ["  It printed:", *(f"  | {line}" for line in lines)] if lines else []


def wrapped_lines(text: str) -> list[str]:
    return textwrap.wrap(one_line(text), WIDTH, break_on_hyphens=False)
