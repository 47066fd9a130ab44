"""From a maze's text and legend to a rectangle with a start and goals."""

from typing import Any, NamedTuple

from grader.kinds.maze.files import Row, file_rows, rows_of, text_rows
from grader.puzzle.base import Keys, Place
from grader.puzzle.kind import BadKey, BadKeys, Setting

DEFAULT_LEGEND = {"wall": "#", "open": ". ", "start": "S", "goal": "G"}
MAX_CELLS = 2_000_000


class Layout(NamedTuple):
    grid: list[str]
    legend: dict[str, Any]
    start: Place
    goals: list[Place]

    @property
    def is_marked(self) -> bool:
        return bool(_marked(self.grid, self.legend["start"] + self.legend["goal"]))

    def prices(self) -> dict[str, float]:
        """Return the cost of entering each mark; 0 for a wall."""
        legend = self.legend
        prices: dict[str, float] = dict.fromkeys(legend["open"] + legend["start"] + legend["goal"], 1)
        costs: dict[str, float] = legend.get("costs", {})
        return prices | costs | dict.fromkeys(legend["wall"], 0)

    def as_keys(self) -> Keys:
        keys: Keys = {"grid": "".join(f"{row}\n" for row in self.grid), "legend": self.legend}
        if _marked(self.grid, self.legend["start"]) != [self.start]:
            keys["start"] = list(self.start)
        if _marked(self.grid, self.legend["goal"]) != self.goals:
            keys["goal"] = [list(goal) for goal in self.goals] if self.goals[1:] else list(self.goals[0])
        return keys


def lay_out(keys: Keys, setting: Setting) -> Layout:
    legend = complete_legend(keys.get("legend", {}))
    if ("grid" in keys) == ("file" in keys):
        raise BadKeys(BadKey((), "give the maze as exactly one of `grid`, `file` and `generate`"))
    if "grid" in keys:
        source, text = "grid", keys["grid"]
        rows = text_rows(text, legend, keys.get("format"), source) if setting.is_typed else rows_of(text)
    else:
        source, rows = (
            "file",
            file_rows(keys["file"], setting.read_file(keys["file"]), legend, keys.get("format")),
        )
    grid = _rectangle(rows, legend, source)

    mistakes: list[BadKey] = []
    ends = {}
    for end in ("start", "goal"):
        ends[end] = _given(keys[end]) if end in keys else _marked(grid, legend[end])
        mistakes += _check_end(end, ends[end], grid, legend, (end if end in keys else source,), setting)
    if mistakes:
        raise BadKeys(*mistakes)
    for end in ends.keys() & keys.keys():
        grid = _unmarked(grid, legend[end], ends[end], (legend["open"] or ".")[0])
    return Layout(grid, legend, ends["start"][0], ends["goal"])


def complete_legend(given: dict[str, Any]) -> dict[str, Any]:
    """Fill in a legend. A default gives way to the instructor's own use of its character."""
    costs = {mark: cost for marks, cost in given.get("costs", {}).items() for mark in marks}
    roles: dict[str, str] = {}
    for role in DEFAULT_LEGEND:
        for mark in given.get(role, ""):
            if roles.setdefault(mark, role) != role:
                problem = f"{mark!r} is both `{roles[mark]}` and `{role}`; give each its own character"
                raise BadKeys(BadKey(("legend", role), problem))
    if walls := costs.keys() & set(given.get("wall", "")):
        raise BadKeys(BadKey(("legend", "costs"), f"{min(walls)!r} is a wall; take it out of `costs`"))
    legend: dict[str, Any] = {}
    for role, marks in DEFAULT_LEGEND.items():
        taken = roles.keys() | costs.keys() if role == "wall" else roles.keys()
        legend[role] = given.get(role) or "".join(mark for mark in marks if mark not in taken)
    return legend | ({"costs": costs} if costs else {})


def _rectangle(rows: list[Row], legend: dict[str, Any], source: str) -> list[str]:
    known = Layout([], legend, (), []).prices().keys()
    trimmed = [Row(line, text.rstrip(" \t")) for line, text in rows]
    used = set().union(*(text for _, text in trimmed))
    # Spaces at a row's end are cells only in a maze that draws its floor with spaces.
    if " " not in known or (" " not in used and not used.isdisjoint(legend["open"])):
        rows = trimmed
    width = max((len(text) for _, text in rows), default=0)
    drawn = [index for index, (_, text) in enumerate(rows) if text.strip() or len(text) == width > 0]
    if not drawn:
        raise BadKeys(BadKey((source,), "the maze is empty; draw its rows"))
    rows = rows[drawn[0] : drawn[-1] + 1]
    if width * len(rows) > MAX_CELLS:
        problem = f"the maze has {len(rows)}×{width} cells; the limit is {MAX_CELLS:,}"
        raise BadKeys(BadKey((source,), problem))

    mistakes = []
    reported = set(known)
    for number, (line, text) in enumerate(rows):
        if strangers := set(text) - reported:
            reported |= strangers
            problem = (
                f"row {number} has {''.join(sorted(strangers))!r}, which is not in the legend; "
                "list it under `legend` as `wall`, `open`, `start`, `goal` or in `costs`"
            )
        elif not text:
            problem = f"row {number} is empty; delete the line, or fill it with open cells"
        elif len(text) < width and " " not in known:
            problem = f"row {number} has {len(text)} cells and the longest has {width}; make them equal"
        else:
            continue
        mistakes.append(BadKey((source,), problem, line))
    if mistakes:
        raise BadKeys(*mistakes[:10])
    return [text.ljust(width) for _, text in rows]


def _marked(grid: list[str], marks: str) -> list[Place]:
    rows = [(row, text) for row, text in enumerate(grid) if any(mark in text for mark in marks)]
    return [(row, col) for row, text in rows for col, mark in enumerate(text) if mark in marks]


def _unmarked(grid: list[str], marks: str, keep: list[Place], floor: str) -> list[str]:
    """Remove the marks that coordinates replace, since one left behind would mislead a solver."""
    grid = list(grid)
    for row, col in set(_marked(grid, marks)).difference(keep):
        grid[row] = grid[row][:col] + floor + grid[row][col + 1 :]
    return grid


def _given(value: list[Any]) -> list[Place]:
    cells = value if all(isinstance(item, list) for item in value) else [value]
    return list(dict.fromkeys(tuple(item if isinstance(item, int) else -1 for item in c) for c in cells))


def _check_end(
    end: str, cells: list[Place], grid: list[str], legend: dict[str, Any], where: tuple[str], setting: Setting
) -> list[BadKey]:
    rows, cols = len(grid), len(grid[0])
    if not cells:
        return [
            BadKey(where, f"the maze has no {end}; mark it {legend[end]!r}, or write `{end}: [row, col]`")
        ]
    if end == "start" and len(cells) > 1:
        return [BadKey(where, f"the maze has {len(cells)} starts, at {cells[0]} and {cells[1]}; keep one")]
    mistakes = []
    for cell in cells:
        if len(cell) != 2 or not (0 <= cell[0] < rows and 0 <= cell[1] < cols):
            problem = f"write `{end}` as [row, col], from [0, 0] to [{rows - 1}, {cols - 1}]"
            mistakes.append(BadKey(where, f"{list(cell)} is outside the maze; {problem}"))
        elif grid[cell[0]][cell[1]] in legend["wall"] and not setting.expect_unsolvable:
            problem = f"the {end} {list(cell)} is on a wall; move it, or write `expect: unsolvable`"
            mistakes.append(BadKey(where, problem))
    return mistakes
