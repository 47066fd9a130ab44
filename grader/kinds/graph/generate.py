"""Draws graphs. A change to any draw here changes the cases of every course that has a seed."""

from string import ascii_lowercase
from typing import Any

import reference
from grader.kinds.graph.rules import Graph
from grader.puzzle.base import Keys
from grader.puzzle.dice import Dice
from grader.puzzle.kind import BadKey, BadKeys

DEAREST = 9
Edges = dict[tuple[int, int], int]


def generate(keys: Keys, dice: Dice, numbered: bool = False) -> Keys:
    if keys.keys() & {"edges", "start", "goal", "h"}:
        raise BadKeys(
            BadKey(("generate",), "`generate` draws the edges, start, goal and `h`; remove those keys")
        )
    recipe = {"style": "traps", "nodes": 8} | keys["generate"]
    last = recipe["nodes"] - 1  # the goal, as 0 is the start
    if recipe["style"] == "traps":
        # Every path begins with the first trap and ends with the second, so no tie-breaking gets round them.
        edges = (
            _trap(0, 1, 2, dice)
            | _connected(range(2, last - 1), dice)
            | _trap(last - 2, last - 1, last, dice)
        )
    elif recipe["style"] == "random":
        edges = _connected(range(last + 1), dice)
    else:
        edges = _connected(range(last - 1), dice) | _connected(range(last - 1, last + 1), dice)

    names: list[Any] = [ascii_lowercase[n % 26] + str(n // 26 or "") for n in range(last + 1)]
    names = dice.shuffled(range(last + 1) if numbered else names)
    drawn = {
        "directed": keys.get("directed", False),
        "edges": [[names[a], names[b], cost] for (a, b), cost in dice.shuffled(edges.items())],
        "start": names[0],
        "goal": names[last],
    }
    return drawn | {"h": estimates(drawn)}


def estimates(keys: Keys) -> dict[Any, int]:
    """Return half of each node's true cost, rounded down, which is consistent where costs are whole numbers."""
    turned = [[b, a, *rest] for a, b, *rest in keys["edges"]]
    backwards = Graph(keys | {"edges": turned, "start": keys["goal"], "h": {}}, may_be_apart=True)
    costs = reference.costs_from(backwards)
    return {node: int(costs.get(node, max(costs.values())) // 2) for node in backwards.steps}


def _trap(first: int, middle: int, last: int, dice: Dice) -> Edges:
    """Return a graph whose direct edge is met first, and is the dearer way."""
    one, two = dice.between(1, 4), dice.between(1, 4)
    return {(first, middle): one, (middle, last): two, (first, last): one + two + dice.between(1, 4)}


def _connected(nodes: range, dice: Dice) -> Edges:
    """Return edges by which every node can be reached from the first, and some further ones."""
    pairs = [(dice.between(max(nodes[0], node - 4), node - 1), node) for node in nodes[1:]]
    pairs += [(dice.pick(nodes), dice.pick(nodes)) for _ in range(2 * len(nodes) // 3)]
    edges: Edges = {}
    for a, b in pairs:
        if a != b and (b, a) not in edges:
            edges[a, b] = dice.between(1, DEAREST)
    return edges
