"""A verdict never depends on what earlier cases left behind, wherever the solver keeps it, unless it is a checked path."""

import time
from textwrap import dedent

import pytest
from helpers import RIGHT, THREE, solver
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.sandbox import box
from grader.sandbox.process import Prints
from grader.sandbox.session import Session

# Each reads how many calls came before into `n`, and records this one.
PLACES = {
    "a global": ("calls = []", "n = len(calls); calls.append(1)"),
    "a default": ("def f(seen=[]): seen.append(1); return len(seen) - 1", "n = f()"),
    "a sibling": ("import helper", "n = helper.n; helper.n += 1"),
    "a module": ("import heapq", "n = getattr(heapq, 'n', 0); heapq.n = n + 1"),
    "a module's dict": ("import math", "n = vars(math).get('n', 0); vars(math)['n'] = n + 1"),
    "a function's module": ("", "m = len.__self__; n = getattr(m, 'n', 0); m.n = n + 1"),
    "a module's module": ("import collections", "m = collections._sys; n = getattr(m, 'n', 0); m.n = n + 1"),
    "a module's list": ("import heapq", "n = heapq.__all__.count(1); heapq.__all__.append(1)"),
    "a class": ("from queue import Queue", "n = getattr(Queue, 'n', 0); Queue.n = n + 1"),
    "a base class": (
        "from queue import LifoQueue",
        "b = LifoQueue.__base__; n = getattr(b, 'n', 0); b.n = n + 1",
    ),
    "a method": ("from queue import Queue", "n = getattr(Queue.put, 'n', 0); Queue.put.n = n + 1"),
    "a forward reference": (
        "from typing import Optional, get_type_hints\nclass Node: pass\ndef f(x: Optional['Node']): pass",
        "n = get_type_hints(f)['x'].__args__[0] is not Node",
    ),
    "an annotation": ("from typing import List", "n = vars(List).get('n', 0); vars(List)['n'] = n + 1"),
    "a registry": (
        "from collections.abc import Mapping",
        "n = issubclass(int, Mapping); Mapping.register(int)",
    ),
    "a seed": ("import random", "n = random.random() != 0.8444218515250481; random.seed(5)"),
    "a function": ("from heapq import merge", "n = getattr(merge, 'n', 0); merge.n = n + 1"),
    "the built-ins": ("", "n = __builtins__.get('n0', 0); __builtins__['n0'] = n + 1"),
    "a built-in": ("", "n = getattr(exit, 'n', 0); exit.n = n + 1"),
    "a new import": ("import colorsys", "n = getattr(colorsys, 'n', 0); colorsys.n = n + 1"),
    "a file": ("", "f = open('log', 'a'); n = f.tell(); f.write('x'); f.close()"),
    "a file, from the top": ("with open('log', 'a') as f: k = f.tell(); f.write('x')", "n = k"),
    "the environment": ("import os", "n = int(os.environ.get('N', 0)); os.environ['N'] = str(n + 1)"),
    "the working folder": (
        "import os",
        "n = os.getcwd().count('/deeper'); os.mkdir('deeper'); os.chdir('deeper')",
    ),
    "random": ("from random import random", "n = random() != 0.8444218515250481"),
    "a setting": ("import gc", "n = not gc.isenabled(); gc.disable()"),
    "the recursion limit": (
        "import sys",
        "n = sys.getrecursionlimit() == 99999; sys.setrecursionlimit(99999)",
    ),
    "a method's defaults": (
        "from queue import Queue",
        "n = Queue.__init__.__defaults__[0]; Queue.__init__.__defaults__ = (1,)",
    ),
    "a metaclass": ("import enum", "n = hasattr(type(enum.Enum), 'n'); type(enum.Enum).n = 1"),
    "a toggle": ("import math", "n = hasattr(math, 'n'); delattr(math, 'n') if n else setattr(math, 'n', 1)"),
    "another name": ("import math\nm = math\ntry: m.n\nexcept AttributeError: m.n = -1", "m.n += 1; n = m.n"),
    "an argument": (
        "from queue import Queue\ndef f(x): n = hasattr(x, 'n'); x.n = 1; return n",
        "n = f(Queue)",
    ),
    "a star": ("from queue import *", "n = hasattr(Queue, 'n'); Queue.n = 1"),
    "a sibling's import": ("from helper import math", "n = hasattr(math, 'n'); math.n = 1"),
    "a sibling's attribute": ("import helper", "n = hasattr(helper.math, 'n'); helper.math.n = 1"),
    "a sibling's function": ("from helper import count", "n = count()"),
    "a renamed import": ("import helper", "n = hasattr(helper.numbers, 'n'); helper.numbers.n = 1"),
    "a function that another names": (
        "import math\ndef f(): return g()\ndef g(): n = hasattr(math, 'n'); math.n = 1; return n",
        "n = f()",
    ),
    "a shadowed built-in": (
        "def f(): open = 1",
        "f(); g = open('log', 'a'); n = g.tell(); g.write('x'); g.close()",
    ),
    "a built-in by another name": (
        "make = open",
        "g = make('log', 'a'); n = g.tell(); g.write('x'); g.close()",
    ),
    "a base's method": (
        "from queue import Queue\nclass Q(Queue): pass",
        "n = hasattr(Q.put, 'n'); Q.put.n = 1",
    ),
    "a finalizer": (
        "class Last:\n    def __del__(self): __builtins__['n0'] = 1\nlast = Last()",
        "n = 'n0' in __builtins__",
    ),
}
HELPER = """
import math, math as numbers
n = 0
def count():
    with open("log", "a") as f:
        return f.tell() + f.write("x") - 1
"""
HABITS = ["", "print('hello')", "input()", "import time\nwhile time.process_time() < 0.06: pass"]
CASES = [*THREE, {"name": "shut", "grid": "S#G"}, {"name": "secret", "grid": "S..G", "hidden": True}]
ALONE = {"one": "pass", "two": "wrong", "three": "pass", "shut": "crash", "secret": "pass"}


def keeping(place, habit=""):
    """Alone, it fails `two` and `shut`. With leftovers it would fail each solvable case otherwise, and pass `shut`."""
    top, count = PLACES[place]
    body = f"""
        {count}
        if n: return None if grid == ["S#G"] else [start]
        if len(grid) == 3: return None
        assert grid != ["S#G"]
    """
    return solver(body, f"{top}\n{habit}")


def verdicts(cases):
    return {case["name"]: case["verdict"] for case in cases}


def test_no_place_carries_anything_to_the_next_case(course):
    students = {f"{place}/solver.py": keeping(place) for place in PLACES}
    run = course.spec(cases=CASES).grade(students | {f"{place}/helper.py": HELPER for place in PLACES})
    assert {each["student"]: verdicts(each["cases"]) for each in run.json["submissions"]} == dict.fromkeys(
        PLACES, ALONE
    )


@settings(max_examples=15)
@given(
    place=st.sampled_from(list(PLACES)),
    habit=st.sampled_from(HABITS),
    cases=st.permutations(CASES),
    jobs=st.integers(1, 3),
    spawn=st.booleans(),
)
@pytest.mark.usefixtures("no_hints")
def test_verdicts_do_not_depend_on_how_the_cases_are_run(
    course, monkeypatch, place, habit, cases, jobs, spawn
):
    monkeypatch.setenv("PATHGRADER_SPAWN", str(int(spawn)))
    source, files, name = keeping(place, habit), {"helper.py": HELPER}, cases[-1]["name"]
    course.spec(cases=cases)
    students = {
        f"{who}/{file}": text for who in "ab" for file, text in (files | {"solver.py": source}).items()
    }
    for each in course.grade(students, "--jobs", jobs).json["submissions"]:
        assert verdicts(each["cases"]) == ALONE
    assert verdicts(course.check(source, "--case", name, files=files).cases) == {name: ALONE[name]}


@pytest.fixture
def processes(monkeypatch):
    started, start = [], Session.__init__
    monkeypatch.setattr(
        Session, "__init__", lambda self, *given: started.append(given[1]["submit"]) or start(self, *given)
    )
    return started


@pytest.mark.parametrize(
    "source",
    [
        RIGHT,
        solver("print(grid, open.__name__); open('log', 'a').close()", "import csv, pathlib\nprint('hello')"),
        solver(
            "todo = PriorityQueue(); todo.put(copy.deepcopy(Node(random.random(), [start])))",
            """
            import copy, random
            from dataclasses import dataclass, field
            from queue import PriorityQueue
            from typing import List, Tuple
            @dataclass(order=True)
            class Node:
                rank: float
                path: List[Tuple[int, int]] = field(compare=False)
            """,
        ),
        solver(
            "heapq.heapify([deque, math.inf][:1])",
            "import heapq, math, helper\nfrom collections import deque",
        ),
    ],
)
def test_checked_paths_share_a_process(course, processes, source):
    course.spec(cases=[{"grid": "S" + "." * n + "G"} for n in range(20)])
    course.grade({"a/solver.py": source, "a/helper.py": ""}, "--jobs", "1")
    assert processes.count("solver.py") == 1


TEXTBOOK = """
import csv, heapq, math, sys
from collections import deque
from dataclasses import dataclass
from queue import *
from typing import Any
from helper import Frontier

sys.setrecursionlimit(10**5)

@dataclass(order=True)
class Node:
    rank: float = math.inf

def read(name):
    return list(csv.reader(open(name)))

def solve(grid: Any, start, goal) -> Any:
    open, dir = Frontier(), PriorityQueue()
    heapq.heappush(open.items, Node(len(deque(grid))))
    return [start] if len(grid[0]) % 2 else dir[0]

if __name__ == "__main__":
    solve(read(sys.argv[1]), 0, 0)
"""
FRONTIER = "class Frontier:\n    def __init__(self):\n        super().__init__()\n        self.items = []"


def test_the_failures_of_self_contained_code_share_a_process(course, processes):
    course.spec(cases=[{"grid": "S" + "." * n + "G"} for n in range(20)])
    run = course.grade({"a/solver.py": TEXTBOOK, "a/helper.py": FRONTIER})
    assert run.verdicts == ["crash", "illegal"] * 10
    assert processes.count("solver.py") < 6  # one, and those for hints


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [("while True: pass", "timeout"), ("x = [0] * 10**10", "memory"), ("import os; os._exit(3)", "crash")],
)
@pytest.mark.usefixtures("brief_hints")
def test_a_case_that_spoils_its_batch_costs_the_others_nothing(course, statement, verdict):
    course.spec(cases=[{"grid": "S" + "." * n + "G"} for n in range(8)], limits={"seconds": 0.2})
    run = course.grade({"a/solver.py": solver(f"if len(grid[0]) == 6:\n    {statement}")})
    assert run.verdicts == [*["pass"] * 4, verdict, *["pass"] * 3]


def test_a_batch_lends_no_time_to_a_slow_case(course):
    body = "end = time.process_time() + 0.04 * (len(grid[0]) == 6)\nwhile time.process_time() < end: pass"
    course.spec(cases=[{"grid": "S" + "." * n + "G"} for n in range(8)], limits={"seconds": 0.02})
    assert course.grade({"a/solver.py": solver(body, "import time")}).verdicts.count("timeout") == 1


@pytest.mark.usefixtures("no_hints")
def test_the_time_excused_for_a_batchs_tables_is_not_lent_to_a_slow_case(course):
    grids = ["\n".join(["S" + "." * n + "G", *["." * (n + 2)] * 50]) for n in range(40, 60)]
    course.spec(
        cases=[{"grid": grid} for grid in grids], call="solve(problem, goal)", limits={"seconds": 0.1}
    )
    source = """
        import time
        def solve(problem, goal):
            end = time.process_time() + 0.15 * (goal[1] == 42)
            while time.process_time() < end: pass
            return [(0, n) for n in range(goal[1] + 1) if problem.successors((0, n))]
    """
    assert course.grade({"a/solver.py": dedent(source)}).verdicts == ["pass", "timeout", *["pass"] * 18]


@pytest.mark.usefixtures("no_hints")
def test_the_memory_excused_for_one_table_is_not_lent_to_another_case(course):
    large = "\n".join(["S" + "." * 43 + "G", *["." * 45] * 44])
    course.spec(
        cases=[{"grid": "S.G"}, {"grid": "S..G"}, {"grid": large, "moves": "king"}],
        call="solve(problem, goal)",
        limits={"memory_mb": 32},
    )
    source = """
        def solve(problem, goal):
            held = b"x" * (33 * 2**20 * (goal[1] == 3))
            return [(0, n) for n in range(goal[1] + 1) if problem.successors((0, n))]
    """
    assert course.grade({"a/solver.py": dedent(source)}).verdicts == ["pass", "memory", "pass"]


@pytest.mark.usefixtures("no_hints")
def test_processes_are_shared_again_after_a_case_ends_one(course, processes):
    course.spec(cases=[{"grid": "S" + "." * n + "G", "hidden": n > 1} for n in range(30)])
    run = course.grade({"a/solver.py": solver("if len(grid[0]) == 3: os._exit(3)", "import os")})
    assert run.verdicts == ["pass", "crash", *["pass"] * 28]
    assert processes.count("solver.py") < 8


def test_a_slow_case_in_a_batch_makes_no_case_run_again(course, processes):
    body = "end = time.process_time() + 0.3 * (len(grid[0]) == 9)\nwhile time.process_time() < end: pass"
    course.spec(cases=[{"grid": "S" + "." * n + "G"} for n in range(8)])
    assert course.grade({"a/solver.py": solver(body, "import time")}).verdicts == ["pass"] * 8
    assert processes.count("solver.py") == 1


def test_a_failure_in_a_batch_shows_only_its_own_prints(course):
    source = solver("print('rows', len(grid))\nif len(grid) == 3: return None")
    out = course.check(source, "--all", format="table").out
    assert [line.strip() for line in out.splitlines() if "| rows" in line] == ["| rows 3"]


@pytest.mark.usefixtures("no_hints")
def test_output_that_is_read_late_is_not_shown_under_the_next_case(course, monkeypatch):
    monkeypatch.setenv("PATHGRADER_SPAWN", "1")
    add = Prints.add
    monkeypatch.setattr(Prints, "add", lambda *given: time.sleep(0.05) or add(*given))
    source = solver("print('rows', len(grid))\nif len(grid) == 3: return None")
    out = course.spec(cases=THREE[:2]).check(source, "--all", format="table").out
    assert [line.strip() for line in out.splitlines() if "| rows" in line] == ["| rows 3"]


def test_a_checked_path_stands_whatever_helped_to_find_it(course):
    source = solver("if len(grid) == 3: assert math.seen\nmath.seen = True", "import math")
    assert course.check(source).verdicts == ["pass"] * 3
    assert course.check(source, "--case", "two").verdicts == ["crash"]


def test_the_students_own_modules_run_afresh_in_a_used_process(course, processes):
    top = "import helper, tools.deep\nfrom . import near\ncalls = []"
    body = (
        "for each in (calls, helper.calls, tools.deep.calls, near.calls): each.append(1); assert each == [1]"
    )
    files = dict.fromkeys(["helper.py", "tools/deep.py", "near.py"], "calls = []")
    assert course.check(solver(body, top), files=files).verdicts == ["pass"] * 3
    assert processes.count("solver.py") == 1


@pytest.mark.parametrize(
    ("keys", "answer"),
    [
        ({"cases": [{"grid": "S#G"}, {"grid": "S##G"}]}, "None"),
        ({"task": "heuristic", "call": "solve(state)"}, "0"),
        ({"task": "rubric.py"}, "1"),
        ({"call": "solve(problem)", "max_expansions": 9}, "[(0, 0), given[0].successors((0, 0))[0][0]]"),
    ],
    ids=["no solution", "a heuristic", "a rubric", "a budget"],
)
def test_no_other_pass_comes_from_a_used_process(course, processes, keys, answer):
    course.write("course/rubric.py", "def judge(case, answer): return answer")
    course.spec(**{"cases": [{"grid": "SG"}, {"grid": "SG."}]} | keys)
    assert course.check(f"def solve(*given): return {answer}").verdicts == ["pass", "pass"]
    assert processes.count("solver.py") == 2


@pytest.mark.own_sandbox
def test_a_sandbox_that_is_slow_to_start_is_not_a_slow_case(course, processes, monkeypatch):
    prove = box.prove
    monkeypatch.setattr(box, "prove", lambda session: time.sleep(0.3) or prove(session))
    course.check()
    assert processes.count("solver.py") == 1


def test_each_case_shows_only_its_own_prints(course, either_worker):
    out = course.check(solver("print('rows', len(grid)); return None"), "--all", format="table").out
    assert [line.strip() for line in out.splitlines() if "| rows" in line] == [
        "| rows 1",
        "| rows 3",
        "| rows 4",
    ]


def test_hidden_cases_run_last_so_that_even_a_determined_solver_cannot_show_one(course):
    body = """
        shared = next(kind for kind in object.__subclasses__() if kind.__name__ == "Quitter")
        shared.seen = [*getattr(shared, "seen", []), grid]
        raise ValueError(shared.seen)
    """
    course.spec(cases=[{"grid": "S.#.#.#..G", "hidden": True}, *THREE])
    run = course.check(solver(body), "--jobs", "1")
    assert "['S.G']" in run.cases[1]["message"]
    assert ".#.#" not in run.out + run.err
