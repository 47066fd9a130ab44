"""Times pathgrader beside its peers, in one run and on the same cores. Every timed result is also checked."""

import argparse
import json
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import programs
import workload
from peers import BIN, Peers, networkx_cost, output
from tabulate import tabulate
from timing import CORES, medians, timed

from grader.kinds import built_in
from grader.puzzle.kind import Setting
from grader.solving import canonical

EXERCISES = Path(__file__).parents[1] / "exercises"
INTERFACES = {
    "A rules file": "jugs/breadth_first.py",
    "A river": "missionaries/breadth_first.py",
    "Weighted mazes and graphs": "terrain/dijkstra.py",
    "A model": "missionaries-model/near_bank.py",
    "A heuristic": "heuristic/octile.py",
    "A* under budgets": "astar/astar.py",
    "A C program": "numbered-maze-c/breadth_first.c",
    "A heuristic on 181,440 states": "eight-puzzle/manhattan.py",
}
# A child's peak memory starts from its parent's, so it is started from a small one.
WEIGH = "import os, subprocess, sys; print(os.wait4(subprocess.Popen(sys.argv[1:], stdout=-3).pid, 0)[2].ru_maxrss)"


def show(title, figures, unit="seconds"):
    first = next(iter(figures.values()))
    rows = [[name, f"{value:.3f}", f"{value / first:.2f}"] for name, value in figures.items()]
    print(tabulate(rows, [title, unit, "ratio"], disable_numparse=True), end="\n\n", flush=True)


class Bench:
    def __init__(self, folder, options):
        self.folder, self.options = folder, options
        self.cases = workload.mazes(seed=options.seed)
        self.spec = folder / "exercise.yaml"
        workload.write_spec(self.spec, self.cases)
        self.students = workload.write_class(folder / "class", options.students)
        self.peers = Peers(folder, self.cases).by_name
        self.serial = count()

    def scores(self, name, *flags):
        printed = output([BIN / "grader", "grade", self.spec, self.folder / name, "--format", "json", *flags])
        return [each["score"] for each in json.loads(printed)["submissions"]]

    def grade(self, *flags):
        assert self.scores("class", *flags) == [30] * len(self.students)

    def peer_class(self, name):
        with ThreadPoolExecutor(CORES) as pool:
            assert set(pool.map(self.peers[name], self.students)) == {30}

    def whole_class(self):
        out = self.folder / "out"
        actions = {
            "pathgrader": self.grade,
            "  with --no-sandbox": partial(self.grade, "--no-sandbox"),
            "  with --out": lambda: shutil.rmtree(out, ignore_errors=True) or self.grade("--out", out),
            "  with --out, unchanged": partial(self.grade, "--out", out),
            "gradescope-utils": partial(self.peer_class, "gradescope-utils"),
        }
        seconds = medians(actions, self.options.rounds)
        if not self.options.quick:
            seconds |= {name: timed(partial(self.peer_class, name)) for name in ("pytest", "check50")}
        show(f"A class of {len(self.students)}", seconds)

    def other_classes(self):
        size, on_a_problem = self.options.students, ["strategy: bfs"]
        large = workload.large_maze(self.options.seed)
        for title, cases, keys, students, source in (
            ("A third with an import or a print", self.cases, [], size, workload.solver_with_habits),
            ("All using numpy", self.cases, ["packages: [numpy]"], size, workload.numpy_solver),
            ("A third with bugs", self.cases, [], size, workload.buggy_solver),
            ("The same, printing", self.cases, [], size, partial(workload.buggy_solver, prints=True)),
            ("solve(problem)", self.cases, on_a_problem, size, workload.problem_solver),
            ("solve(problem), 401×405", [large], on_a_problem, 6, workload.problem_solver),
        ):
            (folder := self.folder / f"other{next(self.serial)}").mkdir()
            workload.write_spec(folder / "exercise.yaml", cases, *keys)
            homes, peer, passed = (
                workload.write_class(folder / "class", students, source),
                Peers(folder, cases),
                [],
            )
            actions = {
                "pathgrader": partial(_passed, folder, passed),
                "gradescope-utils": partial(_passed_by, peer.gradescope, homes, passed),
            }
            show(title, medians(actions, self.options.rounds))
            assert all(each == passed[0] for each in passed)

    def programs(self):
        for language, size in (("C", self.options.students // 3), ("Java", 40)):
            (folder := self.folder / language).mkdir()
            submit = f"submit: {programs.LANGUAGES[language][0]}"
            workload.write_spec(folder / "exercise.yaml", self.cases, submit, "answer: cells")
            programs.write_class(folder / "class", language, size)
            homes, passed = programs.write_class(folder / "copy", language, size), []
            actions = {
                "pathgrader": partial(_passed, folder, passed),
                "a script": partial(_passed_by, partial(programs.peer, language, self.cases), homes, passed),
            }
            show(f"{size} students in {language}", medians(actions, self.options.rounds))
            assert all(each == [30] * size for each in passed)

    def self_check(self):
        (student,) = workload.write_class(self.folder / "own", 1)

        def after_an_edit(check):
            (student / "solver.py").write_text(workload.solver(next(self.serial)))
            assert check(student) == 30

        def check(student):
            return int(
                output([BIN / "grader", "check", self.spec], student).split("Score: ")[1].partition("/")[0]
            )

        checks = {"pathgrader": check, "pytest": self.peers["pytest"], "check50": self.peers["check50"]}
        show(
            "A self-check", medians({name: partial(after_an_edit, each) for name, each in checks.items()}, 15)
        )

    def interfaces(self):
        """Time copies of each exercise's right sample. The peer's floor is its time on one tiny maze."""
        size = self.options.students // 3
        (empty := self.folder / "empty").mkdir()
        workload.write_spec(empty / "exercise.yaml", self.cases[:1])
        peer, homes = Peers(empty, self.cases[:1]), workload.write_class(empty / "class", size)
        figures = {
            "gradescope-utils, on one 5×9 maze": timed(partial(_passed_by, peer.gradescope, homes, []))
        }
        for title, sample in INTERFACES.items():
            exercise = EXERCISES / sample.partition("/")[0]
            folder = workload.write_copies(
                self.folder / f"copies{next(self.serial)}",
                exercise / "samples" / sample.partition("/")[2],
                size,
            )
            figures[title] = timed(partial(_all_right, exercise, folder))
        show(f"A class of {size}", figures)

        workload.write_class(self.folder / "buggy", self.options.students, workload.buggy_solver)
        flags = {
            "A third with bugs": [],
            "  with --explain": ["--explain"],
            "  with --similar": ["--similar"],
        }
        actions = {name: partial(self.scores, "buggy", *each) for name, each in flags.items()}
        show(f"A class of {self.options.students}", medians(actions, 1))
        commands = {
            each.name: [BIN / "grader", "verify", each]
            for each in sorted(EXERCISES.iterdir())
            if each.is_dir()
        }
        show("verify", medians({name: partial(output, each) for name, each in commands.items()}, 1))

    def realistic_class(self):
        """Time a class in which some solvers loop. Their own time is their limit in each case; the others are run."""
        students = workload.write_class(
            self.folder / "realistic", self.options.students, workload.realistic_solver
        )
        own = sum(
            workload.own_seconds((student / "solver.py").read_text(), self.cases) for student in students
        )
        figures = {
            "their own CPU time / cores": own / CORES,
            "pathgrader": timed(partial(self.scores, "realistic")),
        }
        show(f"A realistic class of {len(students)}", figures)

    def reference(self):
        maps = sorted(Path(os.environ.get("PATHGRADER_TEST_DATA", "."), "mazes/movingai").glob("*.map"))
        for file in (
            maps or print("Set PATHGRADER_TEST_DATA to time the reference on published maps.\n") or ()
        ):
            text = file.read_text()
            grid = [row.translate(str.maketrans("@OTW", "####")) for row in text.split()[7:]]
            floor = [(r, c) for r, row in enumerate(grid) for c, mark in enumerate(row) if mark != "#"]
            start, goal = floor[len(floor) // 100], floor[-len(floor) // 100]
            for moves in ("orthogonal", "octile"):
                keys = {"file": file.name, "start": start, "goal": goal, "moves": moves}
                costs = []
                actions = {
                    "pathgrader": partial(_solve, keys, text, costs),
                    "networkx": partial(networkx_cost, grid, start, goal, moves, costs),
                }
                show(f"{file.name}, {moves}", medians(actions, self.options.rounds))
                assert max(costs) - min(costs) < 1e-6

    def scaling(self):
        rng = random.Random(self.options.seed)

        def check(mazes, side):
            spec = self.folder / f"scaling{next(self.serial)}" / "exercise.yaml"
            spec.parent.mkdir()
            workload.write_spec(
                spec, [{"name": f"m{n}", "grid": workload.maze(side, side, rng)} for n in range(mazes)]
            )
            return [BIN / "grader", "check", spec, self.students[0]]

        def grade(size):
            workload.write_class(folder := self.folder / f"class{size}", size)
            return [BIN / "grader", "grade", self.spec, folder, "--out", self.folder / f"out{size}"]

        size = self.options.students
        for commands in (
            {"100 cases": check(100, 41), "1,000 cases": check(1000, 41)},
            {"317×317": check(1, 317), "1001×1001": check(1, 1001)},
            {f"{size} students": grade(size), f"{10 * size} students": grade(10 * size)},
        ):
            seconds, memory = {}, {}
            for name, command in commands.items():
                start = time.perf_counter()
                memory[name] = int(subprocess.check_output([sys.executable, "-c", WEIGH, *command])) / 1024
                seconds[name] = time.perf_counter() - start
            show("Scaling", seconds)
            show("Scaling", memory, "peak MB of one process")


def passed_in(folder):
    """Grade the class in a folder, and return how many cases each student passes."""
    printed = output(
        [BIN / "grader", "grade", folder / "exercise.yaml", folder / "class", "--format", "json"]
    )
    students = json.loads(printed)["submissions"]
    return [sum(case["verdict"] == "pass" for case in each["cases"]) for each in students]


def _passed(folder, passed):
    passed.append(passed_in(folder))


def _all_right(exercise, folder):
    printed = output([BIN / "grader", "grade", exercise, folder, "--format", "json"])
    assert all(each["score"] == each["max_score"] for each in json.loads(printed)["submissions"])


def _passed_by(peer, students, passed):
    with ThreadPoolExecutor(CORES) as pool:
        passed.append(list(pool.map(peer, students)))


def _solve(keys, text, costs):
    costs.append(canonical.solve(built_in("maze").build(keys, Setting(lambda _: text))).cost)


def main():
    sections = {
        "class": Bench.whole_class,
        "others": Bench.other_classes,
        "programs": Bench.programs,
        "check": Bench.self_check,
        "interfaces": Bench.interfaces,
        "realistic": Bench.realistic_class,
        "reference": Bench.reference,
        "scaling": Bench.scaling,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)} (default: all)")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1, help="draws other mazes")
    parser.add_argument(
        "--quick", action="store_true", help="leave out pytest and check50 on the whole class"
    )
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"{CORES} cores, {platform.machine()}, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        for name in options.sections or sections:
            sections[name](bench)


if __name__ == "__main__":
    main()
