"""Searches that keep only the most promising few states at each depth."""

from reference.problem import NO_PARENT, Path, Problem, State, Watcher, path_to, unwatched


def beam(problem: Problem, watch: Watcher = unwatched, width: int = 3) -> Path | None:
    """Search breadth-first, with each layer cut to the `width` best estimates. It can miss every path."""
    return _beam(problem, watch, width)[0]


def iterative_widening(problem: Problem, watch: Watcher = unwatched) -> Path | None:
    """Try beams of width 1, 2, 4 and so on, until one finds a path or has had nothing cut."""
    width = 1
    while True:
        path, was_cut = _beam(problem, watch, width)
        if path or not was_cut:
            return path
        width *= 2


def _beam(problem: Problem, watch: Watcher, width: int) -> tuple[Path | None, bool]:
    layer: list[tuple[float, State]] = [(0, problem.initial)]
    parents: dict[State, State] = {problem.initial: NO_PARENT}
    was_cut = False
    while layer:
        children = []
        for index, (paid, state) in enumerate(layer):
            watch(layer[index:])
            if problem.is_goal(state):
                return path_to(state, parents, paid), was_cut
            for child, _, cost in problem.successors(state):
                if child not in parents:
                    parents[child] = state
                    children.append((paid + cost, child))
        was_cut |= len(children) > width
        layer = sorted(children, key=lambda entry: problem.h(entry[1]))[:width]
    return None, was_cut
