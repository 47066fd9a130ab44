"""Reads a graph's edges and positions from files of rows, as people save them."""

import csv
import math
import re
from collections.abc import Iterator
from typing import Any

from grader.puzzle.base import Keys
from grader.puzzle.kind import BadKey, BadKeys, Setting

# A header may put the columns in any order by these names. Under other names they are taken as they come.
EDGE_COLUMNS = (
    {"from", "source", "src", "start", "origin", "u", "node1", "city1"},
    {"to", "target", "dst", "dest", "destination", "end", "v", "node2", "city2"},
    {"cost", "weight", "distance", "dist", "length"},
)
POSITION_COLUMNS = (
    {"node", "name", "id", "city"},
    {"x", "lon", "lng", "longitude"},
    {"y", "lat", "latitude"},
)
WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


def with_files_read(keys: Keys, setting: Setting) -> Keys:
    if "file" in keys:
        if "edges" in keys:
            raise BadKeys(BadKey(("file",), "write `edges` or `file`, and not both"))
        table = _Table(keys["file"], setting, EDGE_COLUMNS, names=2)
        keys = keys | {
            "edges": [row for _, row in table.rows("from, to, and a cost if there is one", (2, 3))]
        }
    if isinstance(keys.get("positions"), str):
        table, positions = _Table(keys["positions"], setting, POSITION_COLUMNS, names=1), dict[Any, Any]()
        for line, (node, *point) in table.rows("a node, its x, and its y", (3,)):
            if positions.setdefault(node, point) != point:
                raise table.mistake(line, f"`{node}` already has another position")
        keys = keys | {"positions": positions}
    return keys


class _Table:
    """Rows that begin with some names and go on with numbers."""

    def __init__(self, file: str, setting: Setting, columns: tuple[set[str], ...], names: int) -> None:
        self._file, self._columns, self._names = file, columns, names
        lines = enumerate(setting.read_file(file).split("\n"))
        self._lines = [
            (at, line.strip(" "))
            for at, line in lines
            if line.strip(" \t,;") and not line.lstrip().startswith(("#", "sep="))
        ]
        unquoted = re.sub(r'"[^"]*"', "", self._lines[0][1]) if self._lines else ""
        self._separator = next((each for each in "\t;," if each in unquoted), " ")

    def mistake(self, line: int, message: str) -> BadKeys:
        return BadKeys(BadKey((), message, line, self._file))

    def rows(self, wanted: str, lengths: tuple[int, ...]) -> Iterator[tuple[int, list[Any]]]:
        rows = [(line, self._cells(line, text)) for line, text in self._lines]
        # A sheet may have empty columns.
        used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell})
        rows = [(line, [cells[at] for at in used if at < len(cells)]) for line, cells in rows]
        order = self._order(rows[0][1]) if rows else None
        if not (rows := rows[1:] if order is not None else rows):
            raise self.mistake(0, f"the file has no rows; each should have {wanted}")
        for line, cells in rows:
            cells = [cells[at] for at in order if at < len(cells)] if order else cells
            if len(cells) not in lengths or not all(cells):
                raise self.mistake(
                    line, f"this row should have {wanted}; a name with a space in it needs quotes"
                )
            names = [int(cell) if WHOLE.fullmatch(cell) else cell for cell in cells[: self._names]]
            yield line, [*names, *(self._number(line, cell) for cell in cells[self._names :])]

    def _cells(self, line: int, text: str) -> list[str]:
        try:
            cells = [
                cell.strip()
                for cell in next(csv.reader([text], delimiter=self._separator, skipinitialspace=True))
            ]
        except csv.Error as error:
            raise self.mistake(line, f"this row cannot be read: {error}") from None
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def _order(self, first: list[str]) -> list[int] | None:
        """Return where a header has each column, or nothing if it does not say; and None if the row is no header."""
        found = [
            next((at for at, cell in enumerate(first) if cell.lower() in names), -1)
            for names in self._columns
        ]
        has_a_number = any(map(NUMBER.fullmatch, first[self._names :]))
        if not has_a_number and -1 not in found[: len(first)] and len(first) > 1:
            return [at for at in found if at >= 0]
        is_wordy = first[self._names :] and not any(
            re.match(r"[-+.,]?[0-9]", cell) for cell in first[self._names :]
        )
        return [] if is_wordy else None

    def _number(self, line: int, text: str) -> float:
        if THOUSANDS.fullmatch(text):
            raise self.mistake(
                line,
                f"`{text}` could be {text.replace(',', '')} or {text.replace(',', '.')}; write one of those",
            )
        if not NUMBER.fullmatch(text) or not math.isfinite(number := float(text.replace(",", "."))):
            raise self.mistake(line, f"`{text:.40}` is not a number")
        if number < 0 and self._columns is EDGE_COLUMNS:
            raise self.mistake(line, f"the cost {text} is below 0")
        return int(text) if WHOLE.fullmatch(text) else number
