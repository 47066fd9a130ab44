"""Where an illegal path came from: the search, or the making of the answer."""

from collections import Counter
from itertools import pairwise

from grader.diagnosis.answer_bugs import JUMPS
from grader.diagnosis.bugs import Bug
from grader.diagnosis.streams import Event
from grader.diagnosis.witness import Seen, Witness
from grader.puzzle.base import Place


def spoilt(witness: Witness, bug: Bug) -> Seen | None:
    """The line is where the answer was built, if one container holds just that, and otherwise where it was returned."""
    if bug.is_built_wrongly and (built := _building(witness)):
        return Seen(bug.name, built.step, f"builds `{built.stream.name}`. {bug.hint}")
    if bug.is_cut_short and (built := _building(witness)):
        steps, last = witness.run.steps, built.stream.entries[-1].step
        if end := next((step for step in range(last, len(steps))[:5] if steps[step].kind == "While"), None):
            return Seen(bug.name, end, f"ends the loop that builds `{built.stream.name}`. {bug.hint}")
    return witness.run.returned and Seen(
        bug.name, witness.run.returned["step"], f"returns the answer. {bug.hint}"
    )


def _building(witness: Witness) -> Event | None:
    """An addition to the container or grid that has the answer's states, whatever order they were then put in."""
    run, places = witness.run, witness.failure.places
    ends = {run.start, *(place for place, state in run.states.items() if witness.puzzle.is_goal(state))}
    alike = [
        each
        for each in run.holders
        if each is not run.frontier
        and each.of("add")
        and {e.place for e in each.entries} | ends == {*places} | ends
    ]
    best = max(
        alike, key=lambda each: (each.kind == "list", [e.place for e in each.entries] == places), default=None
    )
    if not best:
        return None
    ((busiest, _),) = Counter(run.steps[event.step] for event in best.of("add")).most_common(1)
    return next(event for event in best.of("add") if run.steps[event.step] == busiest)


def illegal_move(witness: Witness) -> Seen | None:
    """The move that the answer shows, or else the search's first that breaks the same rule."""
    run, failure, puzzle = witness.run, witness.failure, witness.puzzle
    shown, found = _bad_pair(witness), []
    # A call counts as a move, whatever came of it, if the answer has that move.
    calls = (
        [e for e in run.recursion.entries if [*witness.origin(e), e.place] == shown] if run.recursion else []
    )
    for event in [*run.accepted, *calls] if shown else ():
        is_main = event.stream in (run.frontier, run.recursion)
        is_the_one = event.place == shown[1] and (
            event.place not in run.moves or (not witness.parents and _follows(event, shown[0]))
        )
        for here in witness.origin(event) * is_main or shown[:1] * is_the_one:
            if here in run.moves and event.place not in (here, *run.moves[here]) and event.op != "has":
                rule, why = puzzle.why_not(run.states[here], event.place, failure.exercise.answer)
                if rule == failure.judgement.detail:
                    found.append(
                        (([here, event.place] != shown, not is_main, event.number), event, here, why)
                    )
    if not found:
        return None
    _, event, here, why = min(found, key=lambda each: each[0])
    return _to_blame(witness, event, here, why)


def _to_blame(witness: Witness, event: Event, here: Place, why: str) -> Seen:
    """For an illegal move: the condition that let it through, or the line that worked it out, or the one that made it."""
    run, failure, puzzle = witness.run, witness.failure, witness.puzzle
    bug, done = (
        f"an illegal move: {failure.judgement.detail}",
        f"{witness.does(event)}. That {puzzle.step_noun} {why}.",
    )
    is_no_state = event.place not in run.moves and failure.judgement.detail not in JUMPS
    tests = [
        test for test in run.tests_of(event.place) if is_no_state and here in witness.trail_before(test)[-2:]
    ]
    guards = [test for test in tests if run.steps[test.step] in run.guards]
    # A recursive call may end at its first condition, before any guard.
    within = [test for test in tests if witness.standing(test.number) is event and event.op == "call"]
    if culprits := guards or [test for test in within if run.deciders[test.more][1]]:
        seen = witness.decided(culprits[0], bug, f"lets {witness.name(event.place)} through")
        return seen._replace(words=f"{seen.words} Line {witness.line(event.step)} {done}")
    for built in run.built:
        if built.place == event.place and built.number < event.number and witness.origin(built) == [here]:
            words = f"works out {witness.name(event.place)} from {witness.name(here)}. Line {witness.line(event.step)} {done}"
            return Seen(bug, built.step, words, event.place)
    return Seen(bug, event.step, done, event.place)


def _follows(event: Event, place: Place) -> bool:
    """Whether its stream could be the path itself, with that place just before it."""
    return event.stream.kind == "list" and any(
        a.place == place and b is event for a, b in pairwise(event.stream.entries)
    )


def _bad_pair(witness: Witness) -> list[Place]:
    walked = witness.failure.walk
    pair = walked.places[len(walked.states) - 1 : len(walked.states) + 1] if walked and walked.states else []
    return pair if pair[1:] else []


def left_in_the_path(witness: Witness) -> Seen | None:
    """The search made no such move, so the fault is in what was returned."""
    run, pair = witness.run, _bad_pair(witness)
    if (
        not (run.returned and pair and witness.parents)
        or not {pair[0]} <= {event.place for event in run.accepted} <= run.moves.keys()
    ):
        return None
    words = f"an answer in which {witness.name(pair[1])} follows {witness.name(pair[0])}, though the search never moved from one to the other."
    bug = "the path is not the one that was searched"
    if built := _building(witness):
        return Seen(bug, built.step, f"builds `{built.stream.name}`, and so {words}", pair[1])
    return Seen(bug, run.returned["step"], f"returns {words}", pair[1])


def no_way_out(witness: Witness) -> Seen | None:
    run, failure = witness.run, witness.failure
    if failure.case.solution.path or not run.returned or not run.accepted:
        return None
    words = "returns a path, though this puzzle has no solution. When the search runs out of states, it must say so."
    return Seen("no answer for an unsolvable puzzle", run.returned["step"], words)
