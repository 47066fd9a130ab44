"""What a solver had in hand when it crashed, or came to wait for ever."""

from grader.diagnosis.findings.giving_up import gave_up
from grader.diagnosis.witness import Seen, Witness
from grader.words import counted, listed, nearest

ON_RUNNING_OUT = ("IndexError", "KeyError", "TypeError", "AttributeError", "ValueError", "Empty")


def waits(witness: Witness) -> Seen | None:
    raised = witness.run.raised
    if not raised or raised["type"] != "Empty":
        return None
    words = "waits for ever on an empty queue. A `Queue` counts as true even then, so ask it `.empty()`."
    return Seen("a wait on an empty queue", raised["step"], words)


def crash(witness: Witness) -> Seen | None:
    run, failure, error = witness.run, witness.failure, witness.failure.judgement.detail
    is_over = failure.case.solution.path is None and {e.place for e in run.accepted} >= run.moves.keys()
    no_way = "This puzzle has no solution, and the search had been everywhere. " * is_over
    if not run.raised:
        if not (run.returned and run.returned["value"] == "None" and failure.exercise.call.module):
            return None
        words = (
            f"returns None, which the course's code cannot use. {no_way}See the statement for what to return."
        )
        unusable = Seen("an answer that the course's code cannot use", run.returned["step"], words)
        return (gave_up(witness) if failure.case.solution.path else None) or unusable
    unknown = run.raised["unknown"]
    if unknown and (meant := nearest(unknown, set(run.raised["known"]) - {unknown})):
        return Seen(
            "a misspelt name",
            run.raised["step"],
            f"uses `{unknown}`, which is not defined, though `{meant}` is.",
        )
    if unknown and error == "NameError":
        bug, words = (
            "a name that is not defined",
            f"uses `{unknown}`, which has been given no value that this line can see.",
        )
    elif unknown and run.raised["owner"]:
        bug, words = (
            "an attribute that is not there",
            f"asks for `.{unknown}` of {run.raised['owner']}, which has none.",
        )
    elif run.raised["subscript"] and error in ("IndexError", "KeyError"):
        name, size, key = run.raised["subscript"]
        holds = f"has {counted(size, 'item')}" if error == "IndexError" else "has no such key"
        bug, words = "an index or key that is not there", f"asks for `{name}[{key}]`, but `{name}` {holds}."
    elif values := [f"`{name}` is {value}" for name, value in run.raised["values"].items()]:
        bug, words = f"{error} is raised", f"raises {error} when {listed(values[:3])}."
    else:
        return None
    if is_over and error in ON_RUNNING_OUT:
        return Seen("no answer for an unsolvable puzzle", run.raised["step"], f"{words} {no_way}".strip())
    return Seen(bug, run.raised["step"], words)
