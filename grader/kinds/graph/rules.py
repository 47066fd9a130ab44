"""The rules of graphs."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from grader.kinds.graph import picture
from grader.puzzle.base import Keys, Objection, Place, Puzzle, share_an_action
from grader.puzzle.kind import BadKey, BadKeys
from grader.puzzle.pictures import Drawing, Line, Room, Scene, network
from grader.puzzle.values import written
from grader.words import clipped, exact, listed, suggestion
from reference.problem import State, Step

MAX_COST = 1e12
# What may stand between a path's names. The documented forms come first, so that a name may hold what the others use.
SEPARATORS = [
    re.compile(each)
    for each in (
        r"\s+",
        r"(?:\s|->)+",
        r"(?:\s|(?<!\S)-+(?!\S)|[-=]?[-=]>|→)+",
        r"""(?:[][,\s]|-?->|(?<=[][,\s])['"]|['"](?=[][,\s]|$)|^['"])+""",
    )
]
HYPHENS = re.compile(r"[-\s]+")


class Graph(Puzzle):
    """A state is a node."""

    has_estimate = has_map = True

    def __init__(self, keys: Keys, may_be_apart: bool = False) -> None:
        """Build the graph. With `may_be_apart`, the start or a goal may have no edge, which is otherwise taken for a slip."""
        if mistakes := list(_bad_values(keys)):
            raise BadKeys(*mistakes[:10])
        self.initial, self.directed = keys["start"], keys.get("directed", False)
        self.goals = list(dict.fromkeys(keys["goal"] if isinstance(keys["goal"], list) else [keys["goal"]]))
        keys = _with_distances(keys, self.goals) if keys.get("positions") else keys
        self.positions: dict[State, list[float]] = keys.get("positions", {})
        self.steps: dict[State, list[Step]] = {}
        for edge in keys["edges"]:
            for here, there in [edge[:2]] if self.directed or edge[0] == edge[1] else [edge[:2], edge[1::-1]]:
                step = there, edge[3] if edge[3:] else there, edge[2] if edge[2:] else 1
                self.steps.setdefault(here, []).append(step)
                self.steps.setdefault(there, [])
        named = [("start", self.initial), *(("goal", goal) for goal in self.goals)]
        if may_be_apart or self.goals == [self.initial]:
            self.steps |= {node: [] for _, node in named if node not in self.steps}
        self._estimates = keys.get("h", {})
        for key, node in [*named, *(("h", node) for node in self._estimates)]:
            if node not in self.steps:
                advice = suggestion(str(node), map(str, list(self.steps)[:200]))
                raise BadKeys(BadKey((key,), f"no edge has the node `{node}`; {clipped(advice, 200)}"))
        self._goal_set = frozenset(self.goals)
        self.keys = {"directed": self.directed} | {
            key: keys[key] for key in ("edges", "start", "goal", "h", "positions") if key in keys
        }
        self.size = len(self.steps)
        self.unit_costs = len({cost for steps in self.steps.values() for _, _, cost in steps}) <= 1

    def successors(self, state: State) -> Sequence[Step]:
        return self.steps[state]

    def is_goal(self, state: State) -> bool:
        return state in self._goal_set

    def h(self, state: State) -> float:
        estimate: float = self._estimates.get(state, 0)
        return estimate

    def neighbours(self) -> dict[State, dict[State, float]]:
        graph: dict[State, dict[State, float]] = {node: {} for node in self.steps}
        for node, steps in self.steps.items():
            for there, _, cost in steps:
                graph[node][there] = min(cost, graph[node].get(there, cost))
        return graph

    def arguments(self) -> dict[str, Callable[[], object]]:
        return super().arguments() | {
            "graph": self.neighbours,
            "h": lambda: {node: self.h(node) for node in self.steps},
            "goal": lambda: self.goals[0],
            "goals": lambda: self.goals,
            "positions": lambda: {node: tuple(point) for node, point in self.positions.items()},
        }

    def named_states(self) -> Iterable[State]:
        return self.steps

    def identity(self) -> str:
        edges = ((node, there, cost) for node, steps in self.steps.items() for there, _, cost in steps)
        return repr((sorted(map(repr, edges)), self.initial, sorted(map(repr, self.goals))))

    def unfit(self, argument_or_form: str) -> str | None:
        if argument_or_form == "goal" and len(self.goals) > 1:
            return f"the graph has {len(self.goals)} goals; write `goals` in `call`, in place of `goal`"
        if argument_or_form == "positions" and not self.positions:
            return "the graph has no `positions` for `call` to pass"
        if argument_or_form == "stdin" and any(len(str(node).split()) != 1 for node in self.steps):
            return "a program reads words, so no node's name may have a space in it"
        if argument_or_form == "stdin" and len(self._names["states"]) < len(self.steps):
            return "a program reads words, so a number and the same number in quotes would be one node"
        for node, steps in self.steps.items() if argument_or_form == "actions" else ():
            if share_an_action(steps):
                return f"two edges from `{node}` have one action; give each its own"
        return None

    def as_case(self, defaults: Keys) -> Keys:
        keys = {key: value for key, value in self.keys.items() if value is not False or key in defaults}
        return {key: {} for key in ("h", "positions") if key in defaults} | keys

    def why_not(self, state: State, target: Place, form: str) -> Objection:
        step = f"goes from {written(state)} to {clipped(written(target))}"
        if target not in self.steps:
            return Objection("no such node", f"{step}, which is not a node")
        if any(there == state for there, _, _ in self.steps[target]):
            return Objection("backwards", f"{step}, but that edge goes only the other way")
        return Objection("no such edge", f"{step}, but no edge does")

    def shortfall(self, state: State, form: str) -> str:
        return f"ends at {written(state)}, not at the goal, {clipped(listed(map(written, self.goals), 'or'))}"

    def as_input(self) -> str:
        edges = [(node, there, exact(cost)) for node, steps in self.steps.items() for there, _, cost in steps]
        lines = [
            (len(self.steps), len(edges), len(self.goals)),
            self.steps,
            *edges,
            [self.initial],
            self.goals,
        ]
        return "".join(" ".join(map(str, line)) + "\n" for line in lines)

    @cached_property
    def _names(self) -> dict[str, dict[str, Any]]:
        """Return the nodes and the actions by their text, for each form of answer."""
        actions = (action for steps in self.steps.values() for _, action, _ in steps)
        return {
            "states": {str(node): node for node in self.steps},
            "actions": {str(each): each for each in actions},
        }

    @cached_property
    def _has_hyphens(self) -> bool:
        return any("-" in name for names in self._names.values() for name in names)

    def read_line(self, line: str, form: str) -> list[Any] | None:
        known = self._names[form]
        for separator in SEPARATORS if self._has_hyphens else [*SEPARATORS, HYPHENS]:
            if known.keys() >= set(words := list(filter(None, separator.split(line)))):
                return [known[word] for word in words]
        return None

    def draw(self, drawing: Drawing, room: Room) -> list[Line]:
        return picture.draw(self.neighbours(), self.initial, self.goals, drawing, room)

    def scene(self, places: Iterable[Place]) -> Scene:
        return network(self, self.steps, str, apart=self.steps, positions=self.positions)


def _with_distances(keys: Keys, goals: list[State]) -> Keys:
    """Fill in the costs and the estimates that are missing, as straight-line distances."""
    given, nodes = (
        keys["positions"],
        dict.fromkeys([*(node for edge in keys["edges"] for node in edge[:2]), keys["start"], *goals]),
    )
    if unplaced := [f"`{node}`" for node in nodes if node not in given]:
        raise BadKeys(
            BadKey(("positions",), f"there is no position for {clipped(listed(unplaced[:20]), 200)}")
        )
    edges = [
        edge if edge[2:] else [*edge, math.dist(given[edge[0]], given[edge[1]])] for edge in keys["edges"]
    ]
    h = keys.get("h") or {node: min(math.dist(given[node], given[goal]) for goal in goals) for node in nodes}
    return keys | {"edges": edges, "h": h, "positions": {node: given[node] for node in nodes}}


def _bad_values(keys: Keys) -> Iterator[BadKey]:
    def is_name(value: object) -> bool:
        return isinstance(value, (str, int, float))

    for key in ("edges", "start", "goal"):
        if key not in keys:
            yield BadKey(
                (), f"the graph has no `{key}`; write `edges: [[a, g, 1]]`, `start: a` and `goal: g`"
            )
    for index, edge in enumerate(keys.get("edges", ())):
        if not all(map(is_name, edge)):
            yield BadKey(
                ("edges", index), "write an edge as [from, to, cost], with a word or a number for each"
            )
        elif any(isinstance(node, float) for node in edge[:2]):
            yield BadKey(
                ("edges", index), "as numbers, 1.1 and 1.10 would be one node; put such a name in quotes"
            )
        elif edge[2:] and not (type(edge[2]) in (int, float) and 0 <= edge[2] <= MAX_COST):
            yield BadKey(("edges", index), f"the cost `{edge[2]}` must be a number from 0 to {MAX_COST:g}")
    goals = keys.get("goal", "")
    if not is_name(keys.get("start", "")):
        yield BadKey(("start",), "`start` must be one node")
    if not (is_name(goals) or (isinstance(goals, list) and goals and all(map(is_name, goals)))):
        yield BadKey(("goal",), "`goal` must be a node, or a list of them")
