"""Adds hints to final results, in such a way that their failure can change no score and no exit status."""

from dataclasses import replace

from grader.cli.console import notice
from grader.grading.submissions import Grading
from grader.model.hint import Depth
from grader.model.results import Results
from grader.words import clipped, counted, listed


def with_hints(results: Results, run: Grading, depth: Depth) -> Results:
    if not any(each.has_failures for each in results.submissions):
        return results
    try:
        from grader.hints.stage import explain

        results, faults = explain(results, run, depth)
    except Exception as error:
        faults = [type(error).__name__]
    if not faults:
        return results
    where = clipped(listed(dict.fromkeys(faults)), 200)
    note = f"Some hints are missing, after {counted(len(faults), 'fault')} in the grader ({where}). No score is affected"
    notice(f"Note: {note}.")
    return replace(results, notes=(*results.notes, note))
