"""Each kind of bug, with the line and the words that a trace gives for it."""

import pytest
from helpers import EXERCISES, grader
from traced_solvers import (
    BANKS,
    BRANCHES,
    CHAIN,
    DEAD_END,
    DEEPENING,
    DEEPENING_STACK,
    DETOUR,
    DRAWS,
    EVERY,
    FOUR_CALLS,
    FROM_THE_FIRST_MOVES,
    INSIDE,
    LATE_AND_DEAR,
    LEVELS,
    MARKS,
    MATRIX,
    MOVES,
    NODES,
    NUMBERED,
    OPEN_SET,
    OWN_HEAP,
    OWN_STACK,
    PARENTS,
    PRINTS,
    PROGRAM,
    PUSHED_FIRST,
    RANKED,
    RING,
    RIVER,
    ROOMS,
    SET_DIFFERENCE,
    SHORT_CUT,
    SHORTEST,
    STRINGS,
    TABLE,
    TEXT,
    TRAIL,
    TUPLES,
    UNDOES,
    WALK,
    WALKER,
    WIDE,
    YIELDS,
    findings,
)


@pytest.mark.parametrize(
    ("source", "keys", "old", "new", "line", "words"),
    [
        (TUPLES, {"cases": WIDE}, "popleft()", "pop()", 5, "takes the newest entry of `todo`"),
        (NODES, {"cases": WIDE}, "queue.Queue", "queue.LifoQueue", 9, "takes the newest entry of `fringe`"),
        (
            STRINGS,
            {"cases": WIDE, "answer": "moves"},
            "pop(0)",
            "pop()",
            4,
            "takes the newest entry of `routes`",
        ),
        (MARKS, {"cases": WIDE}, "", "", 9, "goes deeper into `walk`"),
        (
            PROGRAM,
            {"cases": WIDE, "call": "stdin"},
            "popleft()",
            "pop()",
            8,
            "takes the newest entry of `todo`",
        ),
        (
            TUPLES,
            {"cases": [{"grid": "S#G\n"}]},
            ' and grid[y][x] != "#"',
            "",
            14,
            "That step goes from (0, 0) into the wall at (0, 1). Nothing stopped it.",
        ),
        (TUPLES, {}, "x < len(grid[0])", "x < len(grid[0]) - 1", 12, "`0 <= x < len(grid[0]) - 1` is false"),
        (NODES, {}, "not in seen", "in seen", 14, "`(y, x) in seen` is false"),
        (
            MARKS,
            {"task": "any"},
            ", (r - 1, c)",
            "",
            7,
            "never goes on to (0, 0), which is new and a legal move from (1, 0)",
        ),
        (MARKS, {"task": "any"}, 'cells[r][c] = "#"', "pass", 9, "again and again"),
        (
            TUPLES,
            {},
            "while back[route[-1]]:",
            "while back[route[-1]] != start:",
            8,
            "ends the loop that builds `route`",
        ),
        (TUPLES, {}, "route[::-1]", "route", 10, "backwards"),
        (
            TUPLES,
            {},
            "x < len(grid[0])",
            "x <= len(grid[0])",
            12,
            "asks for `grid[y][3]`, but `grid[y]` has 3 items",
        ),
        (
            TUPLES,
            {},
            "here == goal",
            "here == gaol",
            6,
            "uses `gaol`, which is not defined, though `goal` is",
        ),
        (
            TUPLES,
            {"cases": [{"grid": "S.G\n.##\n"}]},
            "todo.append((y, x))",
            "todo.append((y, x))\n                break",
            15,
            "stops trying moves",
        ),
        (
            MARKS,
            {"task": "any", "cases": [{"grid": "S.G\n.##\n"}]},
            "if rest := walk(y, x):\n                    return [(r, c), *rest]",
            "return (rest := walk(y, x)) and [(r, c), *rest]",
            9,
            "before it comes to (0, 1)",
        ),
        (RANKED, DETOUR, "guess = h[node]", "guess = 9 * h[node]", 12, "estimates 18 from"),
        (RANKED, DETOUR, "paid + cost", "cost", 13, "must count all that the path costs"),
        (
            RANKED,
            DETOUR,
            "            heappush(",
            "            done.add(node)\n            heappush(",
            14,
            "as soon as it is reached",
        ),
        (
            TABLE,
            CHAIN,
            "best[node] = best[here] + cost",
            "best[node] = cost",
            8,
            "sets `best[node]` to 1 for",
        ),
        (
            RANKED.replace("(0, 0, [start])", "(start, 0, [start])"),
            DETOUR,
            "(rank, so_far",
            "(node, so_far",
            14,
            "no cost in front",
        ),
        (
            NODES,
            {"cases": ROOMS[2:], "limits": {"seconds": 0.05}},
            " and (y, x) not in seen:",
            ":\n                for old in seen[:9]:\n                    if old == (y, x):\n                        continue",
            17,
            "continues only the inner loop, on line 15",
        ),
        (
            NODES,
            {"cases": ROOMS[2:], "limits": {"seconds": 0.05}},
            "not fringe.empty()",
            "fringe",
            9,
            "empty queue",
        ),
        (
            STRINGS,
            {"cases": ROOMS[2:], "answer": "moves", "limits": {"seconds": 0.05}},
            "seen.add((r, c))",
            "pass",
            6,
            "always empty",
        ),
        (
            TABLE.replace("routes[node] = routes[here] + [node]", "pass"),
            DETOUR
            | {
                "cases": [
                    {
                        "edges": [["s", "a"], ["s", "b"], ["a", "g"], ["b", "g", 5]],
                        "directed": True,
                        "start": "s",
                        "goal": "g",
                    }
                ]
            },
            "            if node not in best or",
            "            routes[node] = routes[here] + [node]\n            if node not in best or",
            7,
            "again for 'g'",
        ),
        (TUPLES, {}, "while todo:", "while True:", 5, "This puzzle has no solution"),
        (TRAIL, DEAD_END, "x < len(grid[0])", "x < len(grid[0]) - 1", 8, "turns down (0, 2)"),
        (
            TRAIL,
            {"cases": ROOMS[2:], "limits": {"seconds": 0.05}},
            "trail.pop()",
            "pass",
            3,
            "comes round again and again",
        ),
        (
            EVERY,
            RING | {"task": "all"},
            "seen.remove((r, c))",
            "pass",
            9,
            "that still stands when another path comes to it",
        ),
        (
            EVERY,
            RING | {"task": "all"},
            "left - 1)",
            "left - 1)\n                if found:\n                    break",
            16,
            "stops trying moves",
        ),
        (SHORTEST, RING, "seen.remove((r, c))", "pass", 9, "Line 4 turns down (0, 1), on a best path"),
        (
            MARKS,
            {
                "task": "any",
                "cases": [{"grid": "S.....#G\n" + "......##\n" * 5}],
                "limits": {"seconds": 0.05},
            },
            "    return walk(",
            "        cells[r][c] = '.'\n    return walk(",
            11,
            "takes its mark off",
        ),
        (
            TUPLES,
            {"cases": ROOMS[:1]},
            "todo.append((y, x))\n",
            "todo.append((y, x))\n        return [start]\n",
            15,
            "still waits in `todo`",
        ),
        (BRANCHES, {"cases": [{"grid": "G..\n##.\n##S\n"}]}, "c > 0", "c > 1", 11, "turns down (0, 0)"),
        (TEXT, CHAIN | {"limits": {"seconds": 0.05}}, "", "", 6, "to `todo` again and again"),
        (
            TEXT.replace("route[-1]", "route[0]"),
            CHAIN | {"limits": {"seconds": 0.05}},
            'route + "->" + node',
            "node + route",
            6,
            "again and again",
        ),
        (SHORTEST, RING, "min(", "max(", 18, "returns a dearer path"),
        (SHORTEST, DEAD_END, "99", "2", 6, "`left == 0` is true"),
        (SHORTEST, DEAD_END, "route.pop()", "pass", 8, "builds `route`"),
        (
            TUPLES,
            {"cases": ROOMS[:1]},
            "while back[route[-1]]:",
            "while len(route) < 2:",
            8,
            "only a part of the way",
        ),
        (RANKED, DETOUR, "_, paid, route =", "paid, _, route =", 11, "must be the cost of the way"),
        (
            TABLE,
            DETOUR
            | {
                "cases": [
                    {
                        "edges": [["s", "a"], ["s", "b", 2], ["a", "g", 3], ["b", "g", 5]],
                        "directed": True,
                        "start": "s",
                        "goal": "g",
                    }
                ]
            },
            "node not in best or best[here] + cost < best[node]",
            "node != start",
            9,
            "again for 'g'",
        ),
        (NUMBERED, {"cases": WIDE}, "pop(0)", "pop()", 5, "takes the newest entry of `todo`"),
        (PARENTS, DETOUR, "", "", 15, "So `back[node]` stays as line 16 set it"),
        (OPEN_SET, DETOUR, "", "", 11, "`node not in waiting` is false"),
        (FROM_THE_FIRST_MOVES, DETOUR, "", "", 4, "takes the oldest entry"),
        (PRINTS, {"cases": ROOMS[:1], "call": "stdin"}, "", "", 7, "prints each state"),
        (OWN_STACK, {}, "", "", 6, "makes a call that line 3 refuses"),
        (DRAWS, {"cases": ROOMS[:1]}, "x < len(grid[0])", "x < len(grid[0]) - 1", 15, "runs out of states"),
        (MARKS, {"task": "any"}, 'cells[r][c] = "#"', 'cells[r][c] = "x"', 8, "through again, though line 4"),
        (NODES, {"limits": {"seconds": 0.05}}, "queue.Queue()", "queue.Queue(1)", 16, "`maxsize`"),
        (
            TABLE.replace("best[node] = best[here] + cost", "best.update({node: best[here] + cost})"),
            CHAIN,
            "{node: best[here] + cost}",
            "{node: cost}",
            8,
            "sets `best[node]` to 1 for",
        ),
        (LEVELS, {"cases": [{"grid": "S#G\n...\n"}]}, '== "#"', "== 1", 10, "`grid[y][x] == 1` is false"),
        (LEVELS, {"cases": ROOMS[:1]}, "(r, c + 1)", "(r, c + 2)", 12, "jumps from (2, 0) to (2, 2)"),
        (FOUR_CALLS, {"task": "any"}, "walk(r - 1", "walk(r + 1", 10, "makes the same move as line 7"),
        (
            MATRIX,
            DETOUR | {"cases": [{"edges": [[0, 1, 2], [1, 2, 2], [0, 2, 3]], "start": 0, "goal": 2}]},
            "",
            "",
            12,
            "sets `best[b]` to 2",
        ),
        (BANKS, RIVER, "", "", 8, "`key in seen` is true"),
        (TUPLES, {}, "here == goal", "[r, c] == goal", 6, "not even at the goal"),
        (EVERY, RING | {"task": "all"}, "route[:]", "route", 11, "and not a copy"),
        (EVERY, RING | {"task": "all"}, "route[:])", "route[:]); route.pop(); return", 9, "still stands"),
        (
            WALKER,
            {"cases": ROOMS[:1]},
            "(r, c) != goal",
            "r != goal[0] and c != goal[1]",
            3,
            "ends the loop at (0, 3)",
        ),
        (
            NODES,
            {"cases": ROOMS[2:], "limits": {"seconds": 0.05}},
            "(y, x) not in seen",
            "[y, x] not in seen",
            14,
            "do not compare equal",
        ),
        (
            TUPLES,
            {"cases": ROOMS[:1], "limits": {"seconds": 0.05}},
            "while back[route[-1]]:\n                route.append(back[route[-1]])",
            "while (n := len(route)) > 0:\n                route.append(n)",
            8,
            "still going round",
        ),
        (
            TUPLES,
            {"cases": ROOMS[:1]},
            "return route[::-1]",
            "return route[1:][::-1][1:] + [goal, start]",
            9,
            "not as its two ends",
        ),
        (
            FOUR_CALLS.replace(
                "seen.add((r, c))\n        if (r, c) == goal: return [goal]",
                "if (r, c) == goal: return [goal]\n        seen.append((r, c))",
            ).replace("set()", "[]"),
            {"cases": [{"grid": "S..G\n"}]},
            "return walk(*start)",
            "return walk(*start) and seen",
            5,
            "before the goal is added to `seen`",
        ),
        (
            EVERY.replace("(r, c) in seen", "route.count((r, c)) > 1").replace("remove", "discard"),
            {"task": "all", "cases": [{"grid": "S.G\n"}]},
            "",
            "",
            14,
            "already on its path",
        ),
        (TUPLES + '    return "no way"\n', {"cases": ROOMS[2:]}, "", "", 15, "the way to say so is `None`"),
        (
            TUPLES,
            {},
            "route[::-1]",
            "route.reverse()",
            10,
            "the result of `.reverse()`, which works in place",
        ),
        (
            TUPLES,
            {"cases": ROOMS[:1], "limits": {"seconds": 0.05}},
            " and (y, x) not in back:\n                back[y, x] = here\n                todo",
            ":\n                is_new = (y, x) not in back\n                back[y, x] = here\n                if is_new: todo",
            14,
            "which was reached from it",
        ),
        (
            TABLE,
            DETOUR | {"cases": [DETOUR["cases"][0] | {"h": {}}]},
            "min(todo",
            "max(todo",
            4,
            "the dearest entry",
        ),
        (
            MATRIX.replace("edge[a][b] < best[b]", "best[a] + edge[a][b] < best[b]").replace(
                "= edge[a][b]\n", "= best[a] + edge[a][b]\n"
            ),
            DETOUR | {"cases": [{"edges": [[0, 1], [1, 2, 5], [0, 2, 3]], "start": 0, "goal": 2}]},
            "                routes[b] =",
            "            routes[b] =",
            13,
            "again for 2",
        ),
        (
            BANKS.replace("key = m, c", "key = m, c, side"),
            RIVER,
            "m - i, c - j, far_m + i, far_c + j",
            "m - i, c - abs(j), far_m + i, far_c + abs(j)",
            14,
            "against the boat",
        ),
        (TUPLES, {}, "todo, back = deque([start])", "todo, back = deque([here])", 3, "uses `here`"),
        (
            RANKED.replace("done.add(", "if route[-1] in done: continue\n        done.add(").replace(
                "            if node in done: continue\n", ""
            ),
            DETOUR
            | {
                "cases": [
                    {
                        "edges": [["s", "a"], ["s", "b", 5], ["a", "b"], ["b", "g"]],
                        "directed": True,
                        "start": "s",
                        "goal": "g",
                    }
                ]
            },
            "so_far + guess",
            "9 * len(route) + so_far",
            13,
            "The dearer is taken first",
        ),
        (DEEPENING, SHORT_CUT, "", "", 3, "still stands when another path comes to it"),
        (DEEPENING_STACK, SHORT_CUT, "", "", 8, "still stands when another path comes to it"),
        (
            DEEPENING,
            DETOUR
            | {
                "limits": {"seconds": 0.05},
                "cases": [{"edges": [["s", "a"], ["b", "g"]], "start": "s", "goal": "g"}],
            },
            "",
            "",
            9,
            "begins the search anew",
        ),
        (OWN_HEAP, DETOUR, "* 1", "* 9", 22, "estimates 18 from 'x'"),
        (OWN_HEAP, DETOUR, "old[0].g <=", "old[0].g >=", 25, "turns down the move from 'x' to 'y'"),
        (OWN_HEAP, LATE_AND_DEAR, "old[0].g <= node.g", "old[0].g < 0", 25, "in place of one that costs 3"),
        (PUSHED_FIRST, DETOUR, "", "", 17, "estimates 18 from 'x'"),
        (
            MARKS,
            {"task": "any", "cases": ROOMS[2:]},
            'cells[r][c] = "#"',
            'cells[r][c] == "#"',
            4,
            "only compares",
        ),
        (
            MARKS,
            {"task": "any"},
            f'{INSIDE} and cells[y][x] != "#":',
            '0 <= y <= len(grid) and 0 <= x < len(grid[0]):\n                if cells[y][x] == "#": continue',
            8,
            "through",
        ),
        (
            TUPLES.replace("    while todo", "    width = 2\n    while todo"),
            {"cases": WIDE},
            "x < len(grid[0])",
            "x < width",
            13,
            "where `x` is 2 and `width` is 2",
        ),
        (
            TUPLES,
            {"cases": ROOMS[:1]},
            "back[y, x] = here\n                todo.append((y, x))",
            "back[y, x] = here\n                todo.append(here)",
            14,
            "never enters `todo`",
        ),
        (TUPLES, {"cases": ROOMS[:1]}, "route[::-1]", "route(-1)", 10, "when `route` is"),
        (SET_DIFFERENCE, SHORT_CUT | {"task": "all"}, "", "", 4, "never goes on from"),
        (
            WALK,
            {"cases": [{"grid": "S..\n##.\n##G\n"}], "answer": "moves"},
            "",
            "",
            3,
            "ends the loop at (0, 2)",
        ),
        (
            UNDOES,
            {"task": "any", "cases": [{"grid": "S..G\n"}]},
            "",
            "",
            7,
            "takes the goal, (0, 3), back out",
        ),
        (MARKS, {"task": "any"}, "(r, c) == goal", "[r, c] == goal", 5, "compares a list with a tuple"),
        (
            MARKS,
            {"task": "any", "cases": WIDE},
            "[list(row) for row in grid]",
            '[["."] * len(grid[0])] * len(grid)',
            2,
            "every row of `cells` the same list",
        ),
        (
            DEEPENING.replace("    limit = 0", "    limit, seen = 0, set()").replace(
                "while True", "while limit < 5"
            ),
            SHORT_CUT,
            "limit, set()):",
            "limit, seen):",
            6,
            "in the last of the 5 searches",
        ),
        (
            TABLE,
            DETOUR,
            "todo.pop(todo.index(min(todo, key=best.get)))",
            "min(todo); todo.remove(here)",
            4,
            "the least of the states",
        ),
        (
            TABLE,
            DETOUR,
            "routes[node] = routes[here] + [node]",
            "routes.setdefault(node, routes[here] + [node])",
            8,
            "Yet the answer comes to it from 'b'",
        ),
        (
            TUPLES,
            {"cases": [{"grid": "S.G\n...\n"}]},
            MOVES,
            MOVES + "[: 1 if here == start else 4]",
            11,
            "never goes on to (0, 1)",
        ),
        (
            TUPLES,
            {"cases": ROOMS[:1], "limits": {"seconds": 0.05}},
            "(y, x) not in back",
            "not back.get((y, x))",
            13,
            "which was reached from it",
        ),
        (
            TUPLES,
            {"cases": ROOMS[:1]},
            INSIDE + " and grid[y][x]",
            "grid[y + 9] and grid[y + 8]",
            12,
            "`grid[10]`",
        ),
        (
            RANKED,
            DETOUR
            | {
                "cases": [
                    {
                        "edges": [["s", "g", 10], ["s", "a", 2], ["a", "b", 3], ["b", "g", 2]],
                        "start": "s",
                        "goal": "g",
                        "h": {"a": 4, "b": 2},
                    }
                ]
            },
            "_, paid, route",
            "paid, _, route",
            13,
            "ranks 'b' at 11, though a whole path through it costs only 7",
        ),
        (
            "def find(start, goal):\n    return [start], 0\ndef solve(grid, start, goal):\n    return find(start, goal)[0]\n",
            {"cases": ROOMS[2:]},
            "",
            "",
            2,
            "though this puzzle has no solution",
        ),
        (
            TABLE,
            DETOUR
            | {
                "cases": [
                    {
                        "edges": [["s", "a"], ["s", "b", 5], ["a", "b"], ["b", "g"], ["s", "g", 4]],
                        "start": "s",
                        "goal": "g",
                    }
                ]
            },
            "best[node] = best[here] + cost\n                routes[node] = routes[here] + [node]\n                todo.append(node)",
            "routes[node] = routes[here] + [node]\n                if node in best: continue\n                best[node] = best[here] + cost\n                todo.append(node)",
            8,
            "never stored in place of 5",
        ),
        (
            TUPLES + "    return [start, goal]\n",
            {"cases": ROOMS[2:]},
            "",
            "",
            15,
            "though this puzzle has no solution",
        ),
        (YIELDS, SHORT_CUT | {"task": "all"}, "", "", 6, "still stands when another path comes to it"),
    ],
)
def test_the_line_is_named(course, source, keys, old, new, line, words):
    (finding,) = findings(course.spec(**{"cases": ROOMS} | keys), source, old, new)
    assert (finding["file"], finding["line"], words in finding["message"]) == ("solver.py", line, True), (
        finding
    )


@pytest.mark.parametrize(
    ("sample", "words"),
    [
        ("astar/greedy", "the estimate alone, without the cost so far"),
        ("astar/uniform_cost", "with no estimate"),
        ("astar/goal_on_push", "as soon as the goal is in sight"),
        ("bfs-and-dfs/queue_twice", "takes the oldest entry"),
        ("jugs/depth_first", "takes the newest entry"),
        ("island/checks_only_the_landing", "leaves a wife with another man"),
    ],
)
def test_strategies_graphs_and_rules_files(sample, words):
    folder = EXERCISES / sample.partition("/")[0]
    run = grader("check", folder, folder / f"samples/{sample.partition('/')[2]}.py", "--format", "json")
    (finding,) = run.submission["findings"]
    assert words in finding["message"]


def test_ranks_that_fit_no_search_are_set_beside_the_right_ones(tmp_path):
    (tmp_path / "solver.py").write_text("""from heapq import heappop, heappush
def solve(problem):
    todo, done = [(0, [problem.initial])], set()
    while todo:
        rank, route = heappop(todo)
        if problem.is_goal(route[-1]): return route
        if route[-1] in done: continue
        done.add(route[-1])
        for state, _, cost in problem.successors(route[-1]):
            heappush(todo, (rank + cost + problem.h(state), route + [state]))
""")
    (finding,) = grader("check", EXERCISES / "astar", tmp_path, "--format", "json").submission["findings"]
    assert (finding["line"], "By the cost so far plus the estimate" in finding["message"]) == (10, True)


@pytest.mark.parametrize(("key", "words"), [("problem.h", "the estimate alone"), ("best.get", "no estimate")])
def test_a_choice_by_the_wrong_key_is_named(tmp_path, key, words):
    (tmp_path / "solver.py").write_text(f"""def solve(problem):
    todo, best, routes = [problem.initial], {{problem.initial: 0}}, {{problem.initial: [problem.initial]}}
    while todo:
        here = min(todo, key={key})
        todo.remove(here)
        if problem.is_goal(here): return routes[here]
        for state, _, cost in problem.successors(here):
            if state not in best or best[here] + cost < best[state] - 1e-9:
                best[state] = best[here] + cost
                routes[state] = routes[here] + [state]
                if state not in todo: todo.append(state)
""")
    (finding,) = grader("check", EXERCISES / "astar", tmp_path, "--format", "json").submission["findings"]
    assert (finding["line"], words in finding["message"]) == (4, True)
