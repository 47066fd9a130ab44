"""The first cost, parent or rank that a search stores and that disagrees with the truth."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise

import reference
from grader.hints.trace.conditions import asks_which_is_less
from grader.hints.trace.events import about
from grader.hints.trace.findings.finding import Finding, decided, does, found, turned_down
from grader.hints.trace.findings.refusals import last_test_of_the_move
from grader.hints.trace.ranks import Figures, ranked_at, ranks_of, worked_out
from grader.hints.trace.search import Search
from grader.puzzle.base import Place
from grader.solving.space import space_of
from grader.words import figure
from grader.worker.tracing.events import Added, Computed, Event, Stored
from reference import same_cost

OVERWRITTEN, NOT_RECORDED = "a better way overwritten", "a better way is not recorded"


def _sets(search: Search, event: Computed, place: Place = None) -> str:
    return f"sets `{event.stream.name}` to {figure(event.figure)} for {search.name(event.place if place is None else place)}"


def _pushes(search: Search) -> list[Event]:
    return [each for each in search.frontier.of(Added) if search.costs.get(each)] if search.frontier else []


def impossible_cost(search: Search) -> Finding | None:
    """Find a cost below the least possible, in a table that begins with true costs and whose entries are compared."""
    tables = [each for each in search.read(Computed) if each.order and search.is_mapped]
    least = reference.costs_from(search.puzzle) if tables else {}
    for table in tables:
        stored = [
            event for event in table.of(Computed) if event.place in least and event.place != search.start
        ]
        if len({event.value for event in stored}) > len({event.place for event in stored}):
            continue  # several keys for one state, as in a matrix of edges
        if stored and search.moves[search.start].get(stored[0].place) == stored[0].figure:
            for event in (each for each in stored if each.figure < least[each.place] * 0.99):
                words = f"{_sets(search, event)}, though the cheapest path to it costs {figure(least[event.place])}."
                return found(search, "costs below the cost so far", event, words)
    return None


def cost_piles_up(search: Search) -> Finding | None:
    """Find a figure that is the cost so far at first, and more than that later."""
    ranks, costs, pushes = ranks_of(search), search.costs, _pushes(search)
    if not ranks or not any(search.is_goal(e.place) and ranks[e] > costs[e] * 1.01 for e in pushes):
        return None
    for stream in search.read(Computed):
        numbers = [event.number for event in stream.events]
        if search.steps[stream.events[0].step].kind == "Return" or numbers[0] > pushes[0].number:
            continue
        given = {entry: stream.events[bisect_left(numbers, entry.number) - 1] for entry in pushes}
        wrong = [entry for entry in pushes if not same_cost(given[entry].figure, costs[entry])]
        # At the goal, the estimate adds nothing.
        is_in_the_rank = all(same_cost(given[e].figure, ranks[e]) for e in pushes if search.is_goal(e.place))
        if (
            is_in_the_rank
            and wrong
            and wrong[0] is not pushes[0]
            and all(costs[e] < given[e].figure <= ranks[e] for e in wrong)
        ):
            entry = wrong[0]
            words = f"{_sets(search, given[entry], entry.place)}, though the way there costs {figure(costs[entry])}. It must be the cost of the way to that state, as it was for the first ones."
            return found(search, "costs above the cost so far", given[entry], words, entry.place)
    return None


def for_the_worse(search: Search, kind: type[Stored] | type[Computed]) -> Iterator[tuple[Event, Place]]:
    """Yield each last store under a state that puts a dearer way in place of a cheaper, with the state that it came from."""
    for stream in search.read(kind):
        least: dict[Place, float] = {search.start: 0}
        worse: dict[Place, tuple[Event, Place]] = {}
        for store, here in ((each, here) for each in stream.of(kind) for here in search.origin(each)):
            cost = least.get(here, math.inf) + search.moves.get(here, {}).get(store.place, math.inf)
            least[store.place] = min(cost, least.get(store.place, cost))
            worse.pop(store.place, None)
            if isinstance(store, Stored):
                replaces = store.replaces or store.place == search.start
            else:  # a new node's default is no cost that was known
                replaces = store.old_figure is not None and same_cost(
                    store.figure - store.old_figure, cost - least[store.place]
                )
            if replaces and cost < math.inf and not same_cost(cost, least[store.place]):
                worse[store.place] = store, here
        yield from worse.values()


def _overwritten(search: Search, stores: Iterable[tuple[Event, Place]], then: str = "") -> Finding | None:
    for store, here in stores:
        name = f"`{store.stream.name}`"
        what = (
            f"raises {name} from {figure(store.old_figure or 0)} to {figure(store.figure)}"
            if type(store) is Computed
            else f"sets {name} again"
        )
        words = (
            f"{what} for {search.name(store.place)}, when a dearer way reaches it from {search.name(here)}."
        )
        return found(search, OVERWRITTEN, store, words).then(then)
    return None


def parent_overwritten(search: Search) -> Finding | None:
    answered = {*pairwise(search.failure.places)}
    stores = (each for each in for_the_worse(search, Stored) if (each[1], each[0].place) in answered)
    return _overwritten(search, stores, "The answer follows that one.")


def cost_overwritten(search: Search) -> Finding | None:
    return _overwritten(
        search,
        (each for each in for_the_worse(search, Computed) if each[0].place in search.failure.places[1:]),
    )


def entry_overwritten(search: Search, old: Event) -> Finding | None:
    """Find an entry of the frontier being taken out to make room for a dearer one."""
    costs, steps = search.costs, search.steps
    new = next(each for each in old.stream.entries if each.place == old.place and each.number > old.number)
    if costs.get(new, 0) <= costs.get(old, math.inf):
        return None
    words = f"{does(search, new)} by a way that costs {figure(costs[new])}, in place of one that costs {figure(costs[old])}."
    finding = found(search, OVERWRITTEN, new, words)
    for step, test in sorted(search.conditions.by_step.items(), key=lambda each: -each[0]):
        is_beside = step < new.step and steps[step].shares_its_loop_with(steps[new.step])
        if is_beside and asks_which_is_less(test) and search.in_hand(test) is search.parents.get(new):
            return decided(search, OVERWRITTEN, about(test, old.place), "lets a dearer way through").then(
                finding
            )
    return finding


def parent_not_updated(search: Search) -> Finding | None:
    """Find a cheaper way that the search knew of, to a state which the answer reaches by a dearer one."""
    return next(
        filter(
            None,
            [_first_parent_kept(search), *(_ahead_of_the_answer(search, each) for each in search.tables)],
        ),
        None,
    )


def _first_parent_kept(search: Search) -> Finding | None:
    answer = search.failure.places
    arrival = next((each.entry for each in search.choices if each.entry.place == answer[-1]), None)
    if not arrival or not same_cost(search.costs.get(arrival, -1), search.failure.case.optimal_cost or 0):
        return None
    pairs = zip(
        pairwise(reversed([*search.trail_before(arrival), arrival.place])),
        pairwise(reversed(answer)),
        strict=False,
    )
    place, cheaper, dearer = next(
        ((*searched, own[1]) for searched, own in pairs if searched != own), (None,) * 3
    )
    stores = [each for each in search.stores if each.place == place and search.origin(each)]
    if not stores or any(search.origin(each) != [dearer] or each.number > arrival.number for each in stores):
        return None
    for test in last_test_of_the_move(search, cheaper, place):
        finding = turned_down(
            search, test, f"a cheaper way to {search.name(place)}, from {search.name(cheaper)}", NOT_RECORDED
        )
        return finding.then(
            f"So `{stores[0].stream.name}` stays as line {search.line(stores[0].step)} set it, from {search.name(dearer)}."
        )
    return None


def _ahead_of_the_answer(search: Search, table: list[Computed]) -> Finding | None:
    latest = {event.place: event for event in table}
    costs = {place: event.figure for place, event in latest.items()} | {search.start: 0}

    def cost(place: Place, by: Place) -> float:
        return costs.get(by, math.inf) + search.moves.get(by, {}).get(place, math.inf)

    steps = (
        (a, b) for a, b in pairwise(search.failure.places) if not same_cost(costs.get(b, -1), cost(b, a))
    )
    before, place = next(steps, (None, None))
    if place is None or place not in latest or costs[place] > cost(place, before):
        return None
    for here in (each for each in search.origin(latest[place]) if same_cost(costs[place], cost(place, each))):
        words = f"{_sets(search, latest[place])}, by way of {search.name(here)}. Yet the answer comes to it from {search.name(before)}, which costs more."
        return found(search, NOT_RECORDED, latest[place], words)
    return None


def bad_ranks(search: Search) -> Finding | None:
    ranks, costs, failure, pushes = ranks_of(search), search.costs, search.failure, _pushes(search)
    if not ranks or failure.exercise.counts_steps:
        return None
    at_the_goal = [each for each in pushes if each.place == failure.places[-1]]
    for entry in at_the_goal:
        # The way to a waiting state may have been bettered in place, and then the answer costs less.
        cost = min(costs[entry], failure.walk.cost if failure.walk else math.inf)
        # Where all steps cost the same, to leave out the last one changes no order.
        if ranks[entry] < (cost - search.puzzle.unit_costs) * 0.99:
            words = f"gives the goal the rank {figure(ranks[entry])} in `{entry.stream.name}`, though the path to it costs {figure(costs[entry])}. A rank must count all that the path costs."
            return found(
                search, "ranks below the cost so far", ranked_at(search, ranks, entry), words, entry.place
            )
    # Or else its ranks may be in other units, or have a wrong cost so far in them.
    has_true_costs = at_the_goal or any(worked_out(search, costs, each) for each in pushes[:1])
    is_a_sum = has_true_costs and all(same_cost(ranks[each], costs[each]) for each in at_the_goal)
    return _overestimate(search, ranks) if is_a_sum and search.is_mapped else None


def _overestimate(search: Search, ranks: Figures) -> Finding | None:
    space, best = space_of(search.puzzle), search.failure.case.optimal_cost or 0
    to_go = dict(zip(space.states, space.costs_to_go, strict=True))
    estimates = {each: ranks[each] - search.costs[each] for each in _pushes(search)}
    for entry, estimate in estimates.items():
        left, name = to_go.get(entry.place, math.inf), search.name(entry.place)
        if same_cost(search.costs[entry] + left, best) and estimate > left * 1.001 + 1e-6:
            words = f"estimates {figure(estimate)} from {name} to the goal, where the true cost is {figure(left)}. An estimate must never exceed the true cost."
            # What is left of the rank may be more than the estimate.
            if not (steps := worked_out(search, estimates, entry)):
                words = f"ranks {name} at {figure(ranks[entry])}, though a whole path through it costs only {figure(best)}. The cost so far plus the estimate must never exceed that."
            step, *_ = [*steps, *worked_out(search, ranks, entry), entry.step]
            return found(search, "an overestimating heuristic", step, words, entry.place)
    return None
