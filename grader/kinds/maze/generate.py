"""Draws mazes. A change to any draw here changes the cases of every course that has a seed."""

from collections.abc import Callable
from itertools import product
from typing import Any

from grader.kinds.maze.layout import MAX_CELLS, complete_legend
from grader.kinds.maze.rules import Maze
from grader.puzzle.base import Keys, Place
from grader.puzzle.dice import Dice
from grader.puzzle.kind import BadKey, BadKeys
from reference import layers

DEFAULT_COSTS = {",": 2, "~": 5}
DENSITY = {"open": 0.2, "weighted": 0.1, "unsolvable": 0.15}
TRIES = 50

Canvas = list[list[str]]


def generate(keys: Keys, dice: Dice, build: Callable[[Keys], Maze], marked: bool) -> Keys:
    recipe = {"style": "braided", "rows": 11, "cols": 15, "goals": 1} | keys["generate"]
    style, rows, cols = recipe["style"], recipe["rows"], recipe["cols"]
    given = keys.get("legend", {})
    legend = complete_legend({"costs": DEFAULT_COSTS} | given if style == "weighted" else given)
    if rows * cols > MAX_CELLS:
        raise BadKeys(BadKey(("generate",), f"{rows}×{cols} cells is over the limit of {MAX_CELLS:,}"))
    if keys.keys() & {"grid", "file", "start", "goal"} or not all(legend.values()):
        problem = "`generate` draws the grid, start and goal; remove those keys, and keep a full `legend`"
        raise BadKeys(BadKey(("generate",), problem))
    rules = {key: value for key, value in keys.items() if key != "generate"} | {"legend": legend}

    def keys_of(canvas: Canvas) -> Keys:
        return rules | {"grid": "\n".join(map("".join, canvas))}

    for _ in range(TRIES):
        canvas = _terrain(recipe, legend, dice)
        floor = [(r, c) for r, c in product(range(rows), range(cols)) if canvas[r][c] not in legend["wall"]]
        if not floor:
            continue
        start = dice.pick(floor)
        maze = build(keys_of(canvas) | {"start": start, "goal": start, "visit": "any"})
        rings = [sorted(ring) for ring in layers(maze)]  # walling up one cuts off all beyond it
        # Goals lie in the farthest third of what can be reached, so that no case is a stroll.
        first = max(2 if style == "unsolvable" else 1, len(rings) * 2 // 3)
        far = [cell for ring in rings[first:] for cell in ring]
        if len(far) < recipe["goals"] or 3 * sum(map(len, rings)) < len(floor):
            continue
        marks = [(start, "start"), *((goal, "goal") for goal in dice.shuffled(far)[: recipe["goals"]])]
        if style == "unsolvable":
            marks += [(cell, "wall") for cell in rings[first - 1]]
        for (row, col), role in marks:
            canvas[row][col] = legend[role if marked or role == "wall" else "open"][0]
        goals = [list(cell) for cell, role in marks if role == "goal"]
        return keys_of(canvas) | ({} if marked else {"start": list(start), "goal": sorted(goals)})
    raise BadKeys(
        BadKey(("generate",), "no such maze could be drawn; make it larger, or lower its `density`")
    )


def _terrain(recipe: Keys, legend: dict[str, Any], dice: Dice) -> Canvas:
    style, rows, cols = recipe["style"], recipe["rows"], recipe["cols"]
    wall, floor = legend["wall"][0], legend["open"][0]
    if style in DENSITY:
        ground = (
            [floor, *sorted(legend["costs"].keys() - set(legend["start"] + legend["goal"]))]
            if style == "weighted"
            else [floor]
        )
        density = recipe.get("density", DENSITY[style])
        return [
            [wall if dice.chance(density) else dice.pick(ground) for _ in range(cols)] for _ in range(rows)
        ]
    canvas = [[wall] * cols for _ in range(rows)]
    for row, col in _corridors(rows, cols, dice, braided=style == "braided"):
        canvas[row][col] = floor
    return canvas


def _corridors(rows: int, cols: int, dice: Dice, braided: bool) -> set[Place]:
    """Return a depth-first tree through the cells of even row and column. Braiding opens up its dead ends."""

    def doors(room: Place) -> list[tuple[Place, Place]]:
        row, col = room
        ways = [
            ((row + r, col + c), (row + 2 * r, col + 2 * c)) for r, c in ((-1, 0), (0, -1), (0, 1), (1, 0))
        ]
        return [(door, beyond) for door, beyond in ways if 0 <= beyond[0] < rows and 0 <= beyond[1] < cols]

    trail: list[Place] = [(0, 0)]
    dug = set(trail)
    while trail:
        if ways := [way for way in doors(trail[-1]) if way[1] not in dug]:
            way = dice.pick(ways)
            dug.update(way)
            trail.append(way[1])
        else:
            trail.pop()
    for room in product(range(0, rows, 2), range(0, cols, 2)):
        shut = [door for door, _ in doors(room) if door not in dug]
        if braided and shut and len(doors(room)) - len(shut) == 1:
            dug.add(dice.pick(shut))
        # An even size leaves a last row or column over. Alcoves keep it from being solid wall.
        dug.update(cell for cell in [(room[0] + 1, room[1])] if cell[0] == rows - 1 and dice.chance(0.5))
        dug.update(cell for cell in [(room[0], room[1] + 1)] if cell[1] == cols - 1 and dice.chance(0.5))
    return dug
