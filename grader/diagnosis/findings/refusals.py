"""Why a search misses a path that is there."""

from itertools import pairwise

from grader.diagnosis.streams import Event, selected
from grader.diagnosis.witness import Seen, Witness
from grader.puzzle.base import Place
from grader.puzzle.values import written

NEVER_MADE = "a legal move is never made"
CUT_SHORT = "a loop over the moves is left too soon"


def gave_up(witness: Witness) -> Seen | None:
    run, path = witness.run, witness.failure.case.solution.path or []
    tests = run.tests_of(run.start)
    is_last = (
        tests and len(run.steps) - tests[-1].step < 5 and run.steps.count(run.steps[tests[-1].step]) == 1
    )
    if is_last and run.is_whole and not _moves_made(witness):
        words = f"ends the search at the start, {witness.name(run.start)}, before any move"
        return witness.decided(tests[-1], "the start is turned down", words)
    kept: dict[Place, Event] = {}
    for event in sorted([*run.accepted, *_dead_ends(witness)], key=lambda event: event.number):
        if event.place == run.start or any(event.place in run.moves.get(place, ()) for place in kept):
            kept.setdefault(event.place, event)
    if len(kept) < 3 < run.most_takes_elsewhere:  # the real frontier was not recognised
        return None
    if not run.is_whole or run.start not in kept or not witness.puzzle.places_are_states:
        return None
    if path[-1] in kept:
        own = selected(kept[path[-1]].value, kept[path[-1]].stream.selector)
        as_written = f" which it writes as {written(own)}," * (
            isinstance(own, tuple)
            and own[::-1] == path[-1] != own
            and not witness.failure.exercise.call.module
        )
        words = f'comes to the goal, {witness.name(path[-1])},{as_written} yet the answer is "no solution".'
        if run.returned and not witness.failure.exercise.call.module:
            words += f" Line {witness.line(run.returned['step'])} returns {run.returned['value']}."
        return Seen("the goal is reached, but not reported", kept[path[-1]].step, words, path[-1])
    here, there = next((a, b) for a, b in reversed(list(pairwise(path))) if a in kept)
    if (
        run.frontier
        and not witness.steps_at(here)
        and here not in {event.place for event in run.frontier.of("take")}
    ):
        if not run.returned or here not in {event.place for event in run.frontier.entries}:
            return None
        words = f"gives up while {witness.name(here)}, which leads to the goal, still waits in `{run.frontier.name}`."
        return Seen("the search stops too soon", run.returned["step"], words, here)
    return _refusal(witness, here, there)


def _dead_ends(witness: Witness) -> list[Event]:
    """Recursive calls that went no deeper, but did look for a way on."""
    run = witness.run
    return [
        call
        for call in (run.recursion.entries if run.recursion else ())
        if any(
            witness.standing(test.number) is call
            for place in run.moves.get(call.place, ())
            for test in run.tests_of(place)
        )
    ]


def _refusal(witness: Witness, here: Place, there: Place) -> Seen | None:
    run = witness.run
    move = f"{witness.name(there)}, which is new and a legal move from {witness.name(here)}"
    beside = {place for place, moves in run.moves.items() if there in moves}
    # Of a state that it was called on, a recursion can only have turned it down within that call.
    calls = [call for call in run.recursion.entries if call.place == there] if run.recursion else []
    tests = witness.last_word(calls[-1]) if calls else run.refusals_of(there)
    if tests := [
        test for test in tests if not witness.parents or beside & {*witness.trail_before(test)[-2:]}
    ]:
        return witness.turned_down(tests[-1], "a legal move is turned down", move)
    return (
        left_too_soon(witness, here, move)
        or stalled(witness, here, move)
        or _never_made(witness, here, there, move)
    )


def left_too_soon(witness: Witness, here: Place, move: str) -> Seen | None:
    run = witness.run
    making = {event.step for event in _moves_made(witness)}
    makers = {run.steps[step] for step in making}
    for step in witness.steps_at(here):
        statement = run.steps[step]
        is_amid_moves = step in making or any(map(statement.shares_its_loop_with, makers))
        if statement.kind in ("Return", "Break") and is_amid_moves:
            return Seen(CUT_SHORT, step, f"stops trying moves before it comes to {move}.", here)
    return None


def stalled(witness: Witness, here: Place, move: str) -> Seen | None:
    """The work on a state ends at a condition, with an outcome that none has from which the search goes on."""
    run = witness.run
    fruitful = {
        place for event in _moves_made(witness) for place in witness.origin(event) if place != event.place
    }
    tests = [run.conditions[step] for step in witness.steps_at(here) if step in run.conditions]
    looks = (test for place in run.moves[here] for test in run.tests_of(place))
    if any(witness.origin(test) == [here] for test in looks):  # its last condition may be about another move
        return None
    if here in fruitful or not tests or run.deciders[tests[-1].more][1] is None:
        return None
    if any(
        test.more == tests[-1].more and fruitful & {*witness.origin(test)} for test in run.conditions.values()
    ):
        return None
    return witness.decided(
        tests[-1]._replace(place=here),
        "a legal move is turned down",
        f"ends the work on {witness.name(here)} without {move}",
    )


def _moves_made(witness: Witness) -> list[Event]:
    """Those of the search itself come first."""
    run = witness.run
    streams = filter(None, (run.frontier, run.recursion, *run.searches, *run.lesser_lists))
    return [event for each in streams for event in each.of("add", "call") if event.place != run.start]


def _never_made(witness: Witness, here: Place, there: Place, move: str) -> Seen | None:
    run, made = witness.run, _moves_made(witness)
    if offers := [event for event in made if event.place == there]:
        return _dropped(witness, max(offers, key=lambda event: event.number), made, move)
    looks = [test for place in run.moves[here] for test in run.tests_of(place)]
    if not (made or looks):
        return None
    does = "goes on to other states, but never to" if made else "looks at other states, but never goes on to"
    first = (made or looks)[0]
    loop = run.steps[first.step].loop
    return Seen(NEVER_MADE, first.step, f"{does} {move}.", there, loop[0] if loop else None)


def _dropped(witness: Witness, offer: Event, made: list[Event], move: str) -> Seen | None:
    """The move was in a list of neighbours, and only others went on from there."""
    beside = {event.place for event in offer.stream.entries}
    later = [
        e for e in made if e.number > offer.number and e.stream is not offer.stream and e.place in beside
    ]
    if not later or offer.stream not in witness.run.lesser_lists:
        return None
    words = f"goes on with other states in `{offer.stream.name}`, but never with {move}."
    return Seen(NEVER_MADE, min(later, key=lambda event: event.number).step, words, offer.place)


def loop_cut_short(witness: Witness) -> Seen | None:
    steps = witness.run.steps
    continued = {each.loop[0] for each in steps if each.kind == "Continue" and each.loop}
    for step, each in enumerate(steps):
        if each.kind == "Return" and each.loop and each.is_unconditional and each.loop[0] not in continued:
            words = f"returns in the first pass of the loop on line {each.loop[0]}, so its other items are never tried."
            return Seen(CUT_SHORT, step, words)
    return None
