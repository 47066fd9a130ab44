"""Where a search by cost leaves a best path."""

import math
from itertools import pairwise

from grader.hints.trace.conditions import asks_which_is_less
from grader.hints.trace.findings.figures import entry_overwritten
from grader.hints.trace.findings.finding import Finding, does, found, turned_down
from grader.hints.trace.findings.illegal import reached_illegally
from grader.hints.trace.findings.refusals import last_test_of_the_move, refusal
from grader.hints.trace.ranks import ranked_at, ranks_of
from grader.hints.trace.search import Search
from grader.puzzle.base import Place
from grader.words import figure
from grader.worker.tracing.events import Added, Computed, Event, Taken, Tested
from reference import same_cost

TOO_EARLY, NEVER_LOWERED = "a state is closed too early", "a waiting state's cost never lowered"


def goal_on_push(search: Search) -> Finding | None:
    before, goal = search.failure.places[-2:]
    if not (search.choices and search.trace.answer):
        return None
    take, entry, _ = search.choices[-1]
    # Some searches take a state out only after the work on it.
    if not take.stream.order or entry.place != before or search.turns.before(take.number + 1) is not entry:
        return None
    if search.costs.get(entry, math.inf) >= (search.failure.case.optimal_cost or 0):
        return None
    tests = [
        t.step for t in search.conditions.on(goal) if t.number > take.number and t.outcome.truth is not False
    ]
    words = "ends the search as soon as the goal is in sight, though a cheaper last step is still to come. Test for the goal when a state is taken."
    step = tests[-1] if tests else search.origins.answer_returned_at
    return found(search, "goal tested on push in a weighted search", step, words, goal)


def off_the_best_path(search: Search) -> Finding | None:
    """Follow a best path to the first state that the search did not take at its least cost."""
    best, least = search.failure.best_path, 0.0
    if not search.frontier or search.failure.exercise.counts_steps or len({*best}) < len(best):
        return None
    for here, there in pairwise(best):
        least += search.moves[here][there]
        entries = [entry for entry in search.frontier.entries if entry.place == there]
        if not (cheapest := [entry for entry in entries if same_cost(search.costs.get(entry, -1), least)]):
            return _not_offered(search, here, there, least, entries)
        if not any(each.entry in cheapest for each in search.choices):
            is_gone = all(each in search.waiting.replaced for each in cheapest)
            return entry_overwritten(search, cheapest[-1]) if is_gone else _left_waiting(search, cheapest[0])
        if finding := _overtaken(search, cheapest):
            return finding
    return None


def _overtaken(search: Search, cheapest: list[Event]) -> Finding | None:
    """Find a dearer entry for the same state that has a lower rank, so that the cheapest are passed over."""
    place, costs, ranks = cheapest[0].place, search.costs, ranks_of(search)
    first = next(each.entry for each in search.choices if each.entry.place == place)
    if not ranks or first in cheapest or first not in costs or ranks[first] > ranks[cheapest[0]]:
        return None
    both = (
        f"at {figure(ranks[each])} by a way that costs {figure(costs[each])}" for each in (first, cheapest[0])
    )
    words = f"ranks {search.name(place)} {', and '.join(both)}. The dearer is taken first, and the search never goes on from the other."
    is_used = any(parent in cheapest for parent in search.parents.values())
    return None if is_used else found(search, TOO_EARLY, ranked_at(search, ranks, first), words, place)


def _not_offered(
    search: Search, here: Place, there: Place, least: float, entries: list[Event]
) -> Finding | None:
    """Find why the move on a best path made no entry."""
    choices = search.choices if search.trace.is_whole else search.choices[:-1]
    if not (turn := next((each.take for each in reversed(choices) if each.entry.place == here), None)):
        return None
    tests, earlier = (
        last_test_of_the_move(search, here, there),
        [e for e in entries if e.number < turn.number],
    )
    if known := [entry for entry in earlier if entry in search.costs]:
        return _not_lowered(search, turn, known, least, tests)
    made = {(parent.place, entry.place) for entry, parent in search.parents.items()}
    # If the frontier lacks some of the answer's own moves, its lack of another shows nothing.
    if not made >= {*pairwise(search.failure.places[:-1])} or there == search.failure.places[-1]:
        return None
    if any(test.outcome in search.conditions.harmless for test in tests):
        return None
    if earlier:
        return reached_illegally(search, there)
    move = f"the move from {search.name(here)} to {search.name(there)}, which is on a best path"
    return turned_down(search, tests[-1], move) if tests else refusal(search, here, there)


def _not_lowered(
    search: Search, turn: Event, known: list[Event], least: float, tests: list[Tested]
) -> Finding | None:
    """Find why a state kept a dearer way, when the turn of another came to it more cheaply."""
    here, there, name = turn.place, known[0].place, search.name(known[0].place)
    stored = [event for table in search.tables for event in table if event.place == there]
    cheapest = [event for event in stored if same_cost(event.figure, least)]
    # What is stored before the last test may be only a new node's.
    if any(not turn.number < event.number < (tests[-1].number if tests else math.inf) for event in cheapest):
        return None  # it may know of a way as cheap, with no new entry for it
    dearer = figure(min(search.costs[each] for each in known))
    move = f"the move from {search.name(here)} to {name}, which gets there for {figure(least)}"
    for store in search.stores if stored and not cheapest else ():
        if store.replaces and store.place == there and search.origin(store) == [here]:
            words = (
                f"sets `{store.stream.name}` for {move}. But that cost is never stored in place of {dearer}."
            )
            return found(search, NEVER_LOWERED, store, words)
    if not any(map(asks_which_is_less, tests)) and (mark := _mark_on_push(search, known[0])):
        words = f"{does(search, mark)} as soon as it is reached, at a cost of {dearer}. Then {move}, is never used."
        return found(search, NEVER_LOWERED, mark, words)
    early = next(
        (c.entry for c in search.choices if c.entry.place == there and c.take.number < turn.number), None
    )
    if early and (ranks := ranks_of(search)):
        words = f"ranks {name} at {figure(ranks[early])} by a way that costs {dearer}, so it is taken before {search.name(here)}, through which it costs {figure(least)}."
        return found(search, TOO_EARLY, ranked_at(search, ranks, early), words, there)
    if tests and early:
        what = f"the cheapest way to {name}, because a dearer one was taken from the frontier first"
        return turned_down(search, tests[-1], what, TOO_EARLY)
    return (
        turned_down(search, tests[-1], f"{move} where the way that it knows costs {dearer}", NEVER_LOWERED)
        if tests
        else None
    )


def _mark_on_push(search: Search, push: Event) -> Event | None:
    """Return the marking of a state as visited, with no cost beside it, in the expansion that first reaches it."""
    # It has a table of costs, and may lower those in place.
    if any(each.order for each in search.read(Computed)):
        return None
    records = [
        s for s in search.searches if s is not search.frontier and s.container in ("set", "list", "grid")
    ]
    marks = (
        m
        for each in records
        if not each.of(Taken) and 2 * each.score > push.stream.score
        for m in each.of(Added)
    )
    return next(
        (m for m in marks if m.place == push.place and search.in_hand(m) is search.parents.get(push)), None
    )


def _left_waiting(search: Search, waiting: Event) -> Finding | None:
    last = next((each for each in search.choices if each.entry.place == search.failure.places[-1]), None)
    if not last:
        return None
    ranks, frontier = ranks_of(search), f"`{waiting.stream.name}`"
    name = (
        "another entry for " * (waiting.place == last.entry.place)
        + f"{search.name(waiting.place)}, on a cheaper path,"
    )
    # A table has one figure for both entries of a state.
    if ranks and (waiting.place, ranks[waiting]) != (last.entry.place, ranks[last.entry]):
        step = ranked_at(search, ranks, waiting)
        words = f"ranks {name} at {figure(ranks[waiting])} and the goal at {figure(ranks[last.entry])}, so the goal is taken first."
    elif search.chooser:
        step, words = (
            search.chooser,
            f"ranks the entries of {frontier} so that the goal is taken while {name} still waits.",
        )
    elif waiting.stream.order:
        step, words = (
            waiting.step,
            f"adds {name} to {frontier}, yet line {search.line(last.take.step)} takes the goal first.",
        )
    else:
        step, words = last.take.step, f"takes the goal from {frontier} while {name} still waits there."
    return found(search, "a cheaper path is left waiting", step, words, waiting.place)
