"""Search algorithms over one small protocol, short enough to show in class."""

from reference.counting import all_paths, count_optimal_paths
from reference.informed import astar, greedy, uniform_cost
from reference.problem import Path, Problem, same_cost
from reference.uninformed import breadth_first, depth_first

__all__ = [
    "Path",
    "Problem",
    "all_paths",
    "astar",
    "breadth_first",
    "count_optimal_paths",
    "depth_first",
    "greedy",
    "same_cost",
    "uniform_cost",
]
