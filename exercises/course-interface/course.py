"""The classes that this course has always handed out."""

from dataclasses import dataclass


class Maze:
    def __init__(self, walls, entrance, exit):
        self.width, self.height = len(walls[0]), len(walls)
        self.entrance, self.exit = entrance, exit
        self._walls = walls

    def is_open(self, x, y):
        return 0 <= x < self.width and 0 <= y < self.height and not self._walls[y][x]

    def neighbours(self, x, y):
        return [point for point in [(x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)] if self.is_open(*point)]


@dataclass
class Route:
    found: bool
    points: list
