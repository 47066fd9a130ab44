"""What a traced run shows of the order in which a search takes its states."""

import contextlib
import math
from collections.abc import Callable
from itertools import islice, pairwise

from grader.diagnosis.findings.ranks import bad_ranks, impossible_cost, ranked_at, ranks_of
from grader.diagnosis.streams import Event, selected
from grader.diagnosis.witness import Seen, Witness
from grader.judge.paths import Walk, walk
from grader.judge.strategies import NAMES
from grader.puzzle.base import Place, Route
from grader.solving.canonical import fewest_states
from grader.words import figure
from reference import layers, same_cost


def dearer(witness: Witness) -> Seen | None:
    """Why a legal path is not the best."""
    run, failure = witness.run, witness.failure
    if not failure.walk or _names_a_dearer_step(witness, failure.walk):
        return None
    if run.recursion:
        arrivals = [event for event in run.recursion.entries if event.place == failure.places[-1]]
        if (
            not run.is_whole
            or len(arrivals) != 1
            or [*witness.trail_before(arrivals[0]), arrivals[0].place] != failure.places
        ):
            return None
        words = f"goes deeper into `{run.recursion.name}` at once, so the search is depth-first. It ends at the first path that it meets."
        return Seen("depth-first where the shortest is asked", run.recursion.entries[1].step, words)
    return (
        impossible_cost(witness)
        or _way_overwritten(witness)
        or _by_position(witness)
        or _by_levels(witness)
        or _by_name(witness)
        or bad_ranks(witness)
        or _goal_on_push(witness)
        or _off_the_best_path(witness)
    )


def breach(witness: Witness) -> Seen | None:
    """What a search goes by, where that is not what its strategy asks."""
    strategy, puzzle = witness.failure.exercise.strategy or "", witness.puzzle
    if not puzzle.places_are_states:
        return None
    paid = witness.paid
    measures: list[tuple[str, str, Callable[[Event], float]]] = [
        ("ucs", "the cost so far alone, with no estimate", lambda entry: paid[entry.number]),
        (
            "greedy",
            "the estimate alone, without the cost so far",
            lambda entry: puzzle.h(witness.run.states[entry.place]),
        ),
        (
            "astar",
            "the cost so far plus the estimate",
            lambda entry: paid[entry.number] + puzzle.h(witness.run.states[entry.place]),
        ),
    ]
    ranks = ranks_of(witness)
    entries = (
        [entry for entry in witness.run.frontier.of("add") if entry.number in paid]
        if witness.run.frontier
        else []
    )
    for name, words, measure in measures if entries[2:] else ():
        if ranks and all(same_cost(ranks[entry.number], measure(entry)) for entry in entries):
            return (
                None
                if name == strategy
                else Seen(
                    f"ordered by {words}",
                    ranked_at(witness, ranks, entries[0]),
                    f"ranks each entry of `{entries[0].stream.name}` by {words}. That is not {NAMES[strategy]}.",
                )
            )
    return _by_position(witness)


def _way_overwritten(witness: Witness) -> Seen | None:
    """The search came to the goal by a best path, and the answer leaves that path at a state that was stored twice."""
    answer, best = witness.failure.places, witness.failure.case.optimal_cost or 0
    arrival = next((each.entry for each in witness.choices if each.entry.place == answer[-1]), None)
    if not arrival or not same_cost(witness.paid.get(arrival.number, -1), best):
        return None
    trail = [*witness.trail_before(arrival), arrival.place]
    pairs = zip(pairwise(reversed(trail)), pairwise(reversed(answer)), strict=False)
    place, instead = next((own for searched, own in pairs if searched != own), (None, None))
    for stream in witness.run.stores:
        for store in [event for event in stream.of("store") if event.place == place][1:]:
            if witness.origin(store) == [instead]:
                words = f"sets `{stream.name}` again for {witness.name(place)}, when a dearer way reaches it from {witness.name(instead)}. The answer follows that one."
                return Seen("a better way overwritten", store.step, words, place)
    return None


def _by_position(witness: Witness) -> Seen | None:
    frontier, failure = witness.run.frontier, witness.failure
    choices = witness.real_choices
    if not frontier or frontier.order or frontier.kind in ("set", "dict") or not choices:
        return None
    strategy = failure.exercise.strategy
    if strategy not in ("dfs", "iddfs") and all(each.entry is each.waiting[-1] for each in choices):
        words = f"takes the newest entry of `{frontier.name}`, so the search is depth-first. It ends at the first path that it meets."
        return Seen(
            "depth-first where the shortest is asked", choices[0].take.step, words, choices[0].take.place
        )
    if strategy != "bfs" and all(each.entry is each.waiting[0] for each in choices):
        words = f"takes the oldest entry of `{frontier.name}`, so the search is breadth-first."
        if failure.judgement.cause == "strategy":
            return Seen(
                "breadth-first where another search is asked",
                choices[0].take.step,
                words,
                choices[0].take.place,
            )
        if len(failure.places) == fewest_states(witness.puzzle):
            return Seen(
                "costs ignored",
                choices[0].take.step,
                f"{words} That finds the fewest steps, not the least cost.",
                choices[0].take.place,
            )
    return None


def _by_levels(witness: Witness) -> Seen | None:
    """A search that only reads through its queue takes nothing out of it."""
    run, places = witness.run, witness.failure.places
    queue = next((each for each in run.searches if each.kind in ("list", "deque") and each.of("add")), None)
    if run.frontier or not queue or queue.order or len(places) != fewest_states(witness.puzzle):
        return None
    depths = {
        witness.puzzle.place(s): n
        for n, layer in enumerate(islice(layers(witness.puzzle), len(places) + 1))
        for s in layer
    }
    order = [depths.get(event.place, -1) for event in queue.entries]
    words = f"adds states to `{queue.name}` by their number of steps, so the search is breadth-first. That finds the fewest steps, not the least cost."
    return (
        Seen("costs ignored", queue.of("add")[0].step, words)
        if order == sorted(order) and len(order) > len(places)
        else None
    )


def _by_name(witness: Witness) -> Seen | None:
    frontier, choices = witness.run.frontier, witness.real_choices
    if not frontier or frontier.order != "heap" or not choices[2:] or not (read := frontier.reading):
        return None
    if not all(e.place in (read(e.value), read(selected(e.value, (0,)))) for e in frontier.entries):
        return None
    with contextlib.suppress(TypeError):
        if all(each.entry.value == min(e.value for e in each.waiting) for each in choices) and not ranks_of(
            witness
        ):
            entry = frontier.of("add")[-1]
            words = f"adds entries to `{frontier.name}` with no cost in front, so they are taken in the order of the states themselves."
            return Seen("costs ignored", entry.step, words, entry.place)
    return None


def _off_the_best_path(witness: Witness) -> Seen | None:
    """Follows a best path to the first state that the search did not take at its least cost."""
    run, best, moves = witness.run, witness.failure.case.solution.path or [], witness.run.moves
    if not run.frontier or witness.failure.exercise.counts_steps or len({*best}) < len(best):
        return None
    paid, choices = witness.paid, witness.choices
    least = 0.0
    for here, there in pairwise(best):
        least += moves[here][there]
        cheapest = [
            e for e in run.frontier.entries if e.place == there and same_cost(paid.get(e.number, -1), least)
        ]
        if not cheapest:
            return _not_offered(witness, here, there, least)
        if not any(each.entry in cheapest for each in choices):
            return _left_waiting(witness, cheapest[0])
    return None


def _not_offered(witness: Witness, here: Place, there: Place, least: float) -> Seen | None:
    run, name = witness.run, witness.name(there)
    choices = witness.choices if run.is_whole else witness.choices[:-1]
    turn = next((each.take for each in reversed(choices) if each.entry.place == here), None)
    if not turn or not run.frontier:
        return None
    tests = [test for test in run.refusals_of(there) if witness.origin(test) == [here]]
    known = [
        e
        for e in run.frontier.entries
        if e.place == there and e.number < turn.number and e.number in witness.paid
    ]
    move = f"the move from {witness.name(here)} to {name}"
    if not known:
        is_seen = tests and there != witness.failure.places[-1]
        return (
            witness.turned_down(tests[-1], "a legal move is turned down", f"{move}, which is on a best path")
            if is_seen
            else None
        )
    bug, dearer = (
        "a waiting state's cost never lowered",
        figure(min(witness.paid[each.number] for each in known)),
    )
    if mark := _mark_on_push(witness, known[0]):
        words = f"{witness.does(mark)} as soon as it is reached, at a cost of {dearer}. Then {move}, which gets there for {figure(least)}, is never used."
        return Seen(bug, mark.step, words, there)
    early = next(
        (each.entry for each in choices if each.entry.place == there and each.take.number < turn.number), None
    )
    if early and (ranks := ranks_of(witness)):
        words = f"ranks {name} at {figure(ranks[early.number])} by a way that costs {dearer}, so it is taken before {witness.name(here)}, through which it costs {figure(least)}."
        return Seen("a state is closed too early", ranked_at(witness, ranks, early), words, there)
    if not tests:
        return None
    if early:
        what = f"the cheapest way to {name}, because a dearer one was taken from the frontier first"
        return witness.turned_down(tests[-1], "a state is closed too early", what)
    return witness.turned_down(
        tests[-1],
        bug,
        f"{move}, which gets there for {figure(least)} where the way that it knows costs {dearer}",
    )


def _mark_on_push(witness: Witness, push: Event) -> Event | None:
    """A record of visits that takes in a state with no cost beside it, in the expansion that first reaches it."""
    run = witness.run
    if any(each.order for each in run.figures):  # it has a table of costs, and may lower those in place
        return None
    records = [
        each for each in run.searches if each is not run.frontier and each.kind in ("set", "list", "grid")
    ]
    for record in (each for each in records if not each.of("take") and 2 * each.score > push.stream.score):
        for mark in record.of("add"):
            if mark.place == push.place and witness.standing(mark.number) is witness.parents.get(push.number):
                return mark
    return None


def _goal_on_push(witness: Witness) -> Seen | None:
    run, choices, (before, goal) = witness.run, witness.choices, witness.failure.places[-2:]
    if not (choices and run.returned and choices[0].take.stream.order) or choices[-1].entry.place != before:
        return None
    if witness.paid.get(choices[-1].entry.number, math.inf) >= (witness.failure.case.optimal_cost or 0):
        return None
    step = next(
        (
            test.step
            for test in run.tests_of(goal)[::-1]
            if test.number > choices[-1].take.number and run.deciders[test.more][1] is not False
        ),
        run.returned["step"],
    )
    words = "ends the search as soon as the goal is in sight, though a cheaper last step is still to come. Test for the goal when a state is taken."
    return Seen("goal tested on push in a weighted search", step, words, goal)


def _left_waiting(witness: Witness, waiting: Event) -> Seen | None:
    last = next((each for each in witness.choices if each.entry.place == witness.failure.places[-1]), None)
    if not last:
        return None
    bug, name, ranks = "a cheaper path is left waiting", witness.name(waiting.place), ranks_of(witness)
    if ranks:
        words = f"ranks {name} at {figure(ranks[waiting.number])} and the goal at {figure(ranks[last.entry.number])}, so the goal is taken while {name}, on a cheaper path, still waits."
        return Seen(bug, ranked_at(witness, ranks, waiting), words, waiting.place)
    if waiting.stream.order:
        words = f"adds {name}, on a cheaper path, to `{waiting.stream.name}`, yet line {witness.line(last.take.step)} takes the goal first."
        return Seen(bug, waiting.step, words, waiting.place)
    words = f"takes the goal from `{waiting.stream.name}` while {name}, on a cheaper path, still waits there."
    return Seen(bug, last.take.step, words, waiting.place)


def _names_a_dearer_step(witness: Witness, walked: Walk) -> bool:
    """Between two of its states, where there are several. The trace knows only the states."""
    return not same_cost(walk(witness.puzzle, Route(walked.places), "").cost, walked.cost)
