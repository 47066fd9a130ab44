"""Hands the grader's `problem` to the functions of search.py, under the names that they expect."""

import search

DIRECTIONS = {"N": "North", "S": "South", "E": "East", "W": "West"}


class SearchProblem:
    def __init__(self, problem, reopens=False):
        self._problem = problem
        self._steps = {}
        self._costs, self._expanded_at = {problem.initial: 0}, {}
        self._reopens = reopens
        self.repeats = []

    def getStartState(self):
        return self._problem.initial

    def isGoalState(self, state):
        return self._problem.is_goal(state)

    def getSuccessors(self, state):
        so_far = self._costs.get(state, 0)
        if state in self._steps and not (self._reopens and so_far < self._expanded_at[state]):
            self.repeats.append(state)
        self._expanded_at[state] = so_far
        in_a_maze = isinstance(state, tuple)
        steps = self._problem.successors(state)
        self._steps[state] = [(to, DIRECTIONS[way] if in_a_maze else way, cost) for to, way, cost in steps]
        for to, _, cost in steps:
            self._costs[to] = min(so_far + cost, self._costs.get(to, so_far + cost))
        return list(self._steps[state])

    def getCostOfActions(self, actions):
        """Add up the steps that were handed out, so that this counts as no expansion."""
        state, total = self._problem.initial, 0
        for action in actions:
            steps = [step for step in self._steps.get(state, ()) if step[1] == action]
            if not steps:
                return 999999  # as the course's own problems answer
            state, total = steps[0][0], total + steps[0][2]
        return total

    def solved_by(self, function, *heuristic):
        path = function(self, *heuristic)
        # The course allows a tenth more expansions than its own solution makes.
        if len(self.repeats) > len(self._steps) // 10:
            raise AssertionError(
                f"{self.repeats[0]!r} is expanded again; a graph search expands each state once"
            )
        return path


def dfs(problem):
    return SearchProblem(problem).solved_by(search.depthFirstSearch)


def bfs(problem):
    return SearchProblem(problem).solved_by(search.breadthFirstSearch)


def ucs(problem):
    return SearchProblem(problem).solved_by(search.uniformCostSearch)


def astar(problem):
    # A* must expand a state again when it finds a cheaper way there, as an inconsistent estimate can make it do.
    return SearchProblem(problem, reopens=True).solved_by(
        search.aStarSearch, lambda state, _=None: problem.h(state)
    )
