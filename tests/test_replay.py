"""The replay against a debugger's view of the same run: at every step it shows the solver's real variables, or nothing."""

import ast
import copy
import json
import marshal
import re
import shutil
import sys
import tempfile
from collections import Counter, deque
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from types import ModuleType

import pytest
import yaml
from helpers import EXERCISES, grader
from traced_solvers import LEVELS, MARKS, ROOMS, TUPLES

from grader.puzzle.kind import Setting
from grader.puzzle.values import written
from grader.spec.load import load

BUGGY = Path(__file__).with_name("buggy")
MAY_LOOP = {"no_visited", "no_visited_set", "visited_late", "no_rower", "other_bank"}
loaded = cache(load)
NOT_FOLLOWED = {"<lambda>", "__eq__", "__hash__", "__lt__", "__gt__"}


def page_data(spec, solver, page):
    grader("check", spec, solver, "--trust", "--jobs", "1", "--also", f"html={page}")
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page.read_text(), re.S)[1])


def held_at_each_step(replay, role):
    """Yield the variable's name, its states' names, and the last to leave it; or None."""
    variable, entries, seen = replay["variables"].get(role), [], None
    edits = deque(variable["edits"] if variable else [])
    for step in range(len(replay["steps"])):
        while edits and edits[0][0] <= step:
            _, site, start, removed, inserted, out = edits.popleft()
            entries[start : start + removed] = [replay["states"][each][0] for each in inserted]
            seen = site is not None and (
                variable["names"][site],
                [*entries],
                out is not None and replay["states"][out][0],
            )
        yield seen or None


def frozen(value):
    try:
        return frozen_data(marshal.dumps(value, 2))
    except ValueError:  # it holds an object
        return frozen_anew(value)


@cache
def frozen_data(data):
    return frozen_anew(marshal.loads(data))


def frozen_anew(value):
    if isinstance(value, (list, tuple, deque)):
        return tuple(map(frozen, value))
    if isinstance(value, (set, frozenset)):
        return frozenset(map(frozen, value))
    if isinstance(value, dict):
        return frozen([*value.values()])
    if hasattr(value, "__dict__") and not callable(value):
        return frozen(
            [each for each in vars(value).values() if each is not None and type(each) is not type(value)]
        )
    return value


def writings(value, depth=3):
    """Yield each way to point at a state in a value: the whole, some neighbouring items, or the same within an item."""
    yield written(value)
    if isinstance(value, tuple) and depth:
        yield written(tuple(item for item in value if item is not None and not isinstance(item, tuple)))
        if len(value) < 9:
            yield from (written(value[a:b]) for a in range(len(value)) for b in range(a + 2, len(value) + 1))
        for item in value if len(value) < 9 else (value[0], value[-1]):
            yield from writings(item, depth - 1)


class Stop(BaseException):
    pass


class Inspector:
    """Steps through a solver in this process, in time with a replay."""

    def __init__(self, replay, source):
        self.replay, self.step, self.frames, self.wrong, self.known = replay, 0, [], [], {}
        self.shown = {role: held_at_each_step(replay, role) for role in ("frontier", "visited", "call")}
        self.before, self.left, self.grid = [], None, None
        self.first_lines, self.counts = {}, Counter()
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.stmt):
                parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
                repeats = isinstance(node, (ast.For, ast.While)) or any(
                    isinstance(x, ast.comprehension) for p in parts for x in ast.walk(p)
                )
                for line in range(node.lineno, max([node.lineno, *(each.end_lineno for each in parts)]) + 1):
                    self.first_lines.setdefault(line, (node.lineno, repeats))

    def enter(self, frame, *_):
        if frame.f_code.co_filename != "<solver>" or frame.f_code.co_name in NOT_FOLLOWED:
            return None
        self.frames.append(frame)
        last = None

        def follow(frame, event, _):
            nonlocal last
            line, repeats = self.first_lines.get(frame.f_lineno, (last, False))
            if event == "return":
                self.frames.pop()
            elif event == "line" and (line != last or repeats):
                last = line
                if self.step == len(self.replay["steps"]):
                    raise Stop
                self.compare(line)
                self.step += 1
            return follow

        return follow

    def value_of(self, name):
        for frame in self.frames[:1] + self.frames[::-1]:
            try:
                return eval(name, frame.f_globals, frame.f_locals)
            except (NameError, AttributeError):
                pass
        return None

    def has(self, entry, name):
        if (value := frozen(entry)) not in self.known:
            self.known[value] = {*writings(value)}
        return name == "…" or name in self.known[value]

    def compare(self, line):
        frontier, visited, call = (next(each) for each in self.shown.values())
        checks = {"line": line == self.replay["steps"][self.step][1]}
        if frontier:
            now = self.entries(frontier[0])
            checks["frontier"] = self.agree(now, frontier[1], isinstance(self.value_of(frontier[0]), set))
            gone = Counter(map(id, self.before)) - Counter(map(id, now))
            self.left = next((each for each in self.before if gone[id(each)]), self.left)
            if frontier[2]:
                checks["current"] = self.has(self.left, frontier[2])
            self.before = now
        if visited and self.replay["variables"]["visited"]["container"] == "grid":
            grid = self.value_of(visited[0])
            self.grid = self.grid or copy.deepcopy(grid)
            marked = [
                (r, c) for r, row in enumerate(grid) for c, mark in enumerate(row) if mark != self.grid[r][c]
            ]
            cells = [ast.literal_eval(name) for name in visited[1]]  # an index may be negative
            checks["visited"] = {(r % len(grid), c % len(grid[0])) for r, c in cells} == {*marked}
        elif visited:
            checks["visited"] = self.agree(
                self.entries(visited[0]), visited[1], isinstance(self.value_of(visited[0]), set)
            )
        if call:
            frame = next(each for each in reversed(self.frames) if each.f_code.co_name == call[0])
            given = [frame.f_locals[name] for name in frame.f_code.co_varnames[: frame.f_code.co_argcount]]
            checks["current"] = self.has(given, call[1][0])
        self.wrong += [(self.step, what) for what, holds in checks.items() if not holds]
        self.counts.update([*checks, *["anything"] * (len(checks) > 1)])

    def entries(self, name):
        return list(self.value_of(name))

    def agree(self, entries, names, in_any_order):
        if len(entries) != len(names):
            return False
        if in_any_order:
            return {written(frozen(each)) for each in entries} == {*names} or all(
                any(self.has(each, name) for each in entries) for name in names
            )
        return all(map(self.has, entries, names))


@pytest.fixture(scope="module")
def differences():
    """Inspect solvers in a process whose sets have the order that a worker's do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONHASHSEED", "0")
        pool = ProcessPoolExecutor(1, get_context("spawn"))
        pool.submit(int).result()

    def run(spec, solver, folder):
        """Return the steps at which a solver's replay is untrue, and how many steps show each thing."""
        (work,) = page_data(spec, solver, folder / "page.html")["student"]["exercises"]
        return pool.submit(inspected, spec, solver, work).result() if work["replay"] else ([], {})

    with pool:
        yield run


def inspected(spec, solver, work):
    replay = work["replay"]
    inspector, source = Inspector(replay, solver.read_text()), solver.read_text()
    exercise, arguments = case_of(loaded(spec), work)
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for name, data in exercise.provided.items():
            Path(folder, name).write_bytes(data)
        patch.syspath_prepend(folder)
        sys.modules["solver"] = module = ModuleType("solver")
        exec(compile(source, "<solver>", "exec"), vars(module))
        names = vars(import_module(exercise.call.module or "solver"))
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(20_000)
    sys.settrace(inspector.enter)
    try:
        answer = names[exercise.call.function](*arguments)
        list(answer) if hasattr(answer, "__next__") else None
    except (Stop, IndexError, KeyError, TypeError, ValueError):  # the solver's own crash
        pass
    finally:
        sys.settrace(None)
        sys.setrecursionlimit(limit)
    assert inspector.step == len(replay["steps"])
    return inspector.wrong, dict(inspector.counts)


def case_of(assignment, work):
    """Return the exercise that was replayed, and its arguments."""
    replay = work["replay"]
    exercise = next(each for each in assignment.exercises if each.name == replay["exercise"])
    if replay["case"] == "counterexample":
        names = {"puzzle": lambda _, keys: exercise.kind.build(keys, Setting(expect_unsolvable=True))}
        call = work["example"]["failure"]["command"]
        return exercise, eval(
            call.rpartition("; ")[2].removeprefix(exercise.call.function)[:-1] + ",)", names
        )
    case = next(each for each in exercise.cases if each.name == replay["case"])
    return exercise, [
        case.puzzle if name == "problem" else case.argument(name) for name in exercise.call.arguments
    ]


def spec_of(solver):
    if solver.parent.name == "samples":
        return solver.parents[1]
    name = solver.name.partition(".")[0]
    return BUGGY / name if (BUGGY / name).is_dir() else EXERCISES / name


SOLVERS = [
    each
    for each in sorted([*BUGGY.glob("*/*.py"), *EXERCISES.glob("*/samples/*.py")])
    if "verdict: pass" not in each.read_text()
    and not re.search(
        r"task: (model|heuristic|value)|languages:", (spec_of(each) / "exercise.yaml").read_text()
    )
]


@pytest.mark.parametrize("solver", SOLVERS, ids=lambda each: "/".join(each.parts[-3:]))
@pytest.mark.usefixtures("bundled_once")
def test_a_replay_never_differs_from_the_solvers_variables(differences, solver, tmp_path, monkeypatch):
    monkeypatch.setattr("grader.hints.counterexample.SECONDS", 0.5)
    spec = spec_of(solver)
    if MAY_LOOP & {solver.parent.name, solver.stem}:
        spec = shutil.copytree(spec, tmp_path / spec.name)
        keys = yaml.safe_load((spec / "exercise.yaml").read_text()) | {"limits": {"seconds": 0.05}}
        (spec / "exercise.yaml").write_text(json.dumps(keys))
    wrong, _ = differences(spec, solver, tmp_path)
    assert wrong == []


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (
            TUPLES.replace("popleft()", "pop()")
            .replace("todo.append(", "todo.appendleft(")
            .replace("route[::-1]", "route"),
            {"frontier", "visited", "current"},
        ),
        (
            TUPLES.replace("        for ", "        todo.reverse()\n        for ", 1).replace(
                "route[::-1]", "route"
            ),
            {"frontier", "visited", "current"},
        ),
        (LEVELS.replace("return route", "return route[1:]"), {"visited"}),
        (MARKS.replace("0 <= x", "1 <= x").replace("0 <= y", "1 <= y"), {"visited"}),
    ],
)
def test_any_way_of_changing_a_container_is_followed(differences, course, source, shown):
    wrong, counts = differences(
        course.spec(cases=ROOMS).path, course.write("own/solver.py", source), course.folder
    )
    assert (wrong, shown - counts.keys()) == ([], set())


def test_the_wrong_step_is_at_the_state_that_lacks_a_move(course):
    source = TUPLES.replace(", (r, c - 1)", "")
    assert source != TUPLES
    course.spec(cases=[{"grid": "S....\n####.\nG....\n"}])
    (work,) = page_data(course.path, course.write("own/solver.py", source), course.folder / "page.html")[
        "student"
    ]["exercises"]
    in_hand = [*held_at_each_step(work["replay"], "frontier")][work["replay"]["wrong"]["step"]][2]
    assert in_hand == "(2, 4)"


def test_states_are_drawn_as_the_solver_writes_them_legal_or_not(tmp_path):
    for solver, labels in (
        (BUGGY / "boat_load/missionaries.2.py", ["(4,4,1)", "(2,2,0)"]),
        (EXERCISES / "missionaries/samples/near_bank_only.py", ["(3,0,0)"]),
    ):
        replay = page_data(EXERCISES / "missionaries", solver, tmp_path / "page.html")["student"][
            "exercises"
        ][0]["replay"]
        drawn = {
            text: [float(x), float(y)]
            for x, y, text in re.findall(r'x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)<', replay["scene"][3])
        }
        assert replay["places"][replay["wrong"]["place"]] == drawn[labels[-1]]
        assert all(
            drawn[name.replace(" ", "")] == replay["places"][place]
            for name, place in replay["states"]
            if replay["places"][place]
        )
