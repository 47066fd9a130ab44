"""Lists the states and moves of a student's own model of a puzzle, for the harness to compare with the truth."""

from itertools import islice
from typing import Any

from grader.worker.plain import UnsendableAnswer

MOST_STEPS = 100_000  # from one state


def explored(model: Any, most_states: int) -> dict[str, Any]:
    """List the states, nearest first, each as its steps `[number of the next state, action, cost]`, or null for a goal."""
    if lacking := [name for name in ("initial", "successors", "is_goal") if not hasattr(model, name)]:
        raise UnsendableAnswer(
            f"{'None' if model is None else f'the {type(model).__name__}'} has no `{lacking[0]}`"
        )
    numbers: dict[Any, int] = {}
    states: list[Any] = []

    def number_of(state: Any) -> int:
        try:
            hash(state)
        except TypeError:
            raise UnsendableAnswer(
                f"the state {state!r:.80} cannot be hashed; use tuples and frozensets"
            ) from None
        if (number := numbers.setdefault(state, len(states))) == len(states):
            states.append(state)
        return number

    def numbered(step: Any) -> list[Any]:
        if not isinstance(step, (tuple, list)) or len(step) != 3:
            raise UnsendableAnswer(f"`successors` gives {step!r:.80}, not (next state, action, cost)")
        return [number_of(step[0]), step[1], step[2]]

    number_of(model.initial)
    rows: list[Any] = []
    for state in states:  # which grows on the way
        if len(rows) >= most_states:
            break
        if model.is_goal(state):
            rows.append(None)
        elif hasattr(steps := model.successors(state), "__iter__"):
            rows.append([numbered(step) for step in islice(steps, MOST_STEPS + 1)])
            if len(rows[-1]) > MOST_STEPS:
                raise UnsendableAnswer(
                    f"`successors` gives over {MOST_STEPS:,} steps from the state {state!r:.80}"
                )
        else:
            raise UnsendableAnswer(
                f"`successors` gives {steps!r:.80} for the state {state!r:.80}, not a list"
            )
    return {"rows": rows, "states": len(states), "last": f"{states[-1]!r:.120}"}
