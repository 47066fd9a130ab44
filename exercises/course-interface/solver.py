from course import Maze, Route


def bfs(maze: Maze) -> Route:
    """Return a shortest route."""
    raise NotImplementedError("write your search here")


def dfs(maze: Maze) -> Route:
    """Return any route."""
    raise NotImplementedError("write your search here")
