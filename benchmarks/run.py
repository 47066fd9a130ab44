"""Times pathgrader beside its peers, in one run and on the same cores. Every timed result is also checked."""

import argparse
import json
import os
import platform
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import workload
from peers import BIN, Peers, output
from tabulate import tabulate

CORES = len(os.sched_getaffinity(0))


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def medians(actions, rounds):
    """Taken in turns, so that a drift in the machine's speed falls on all alike."""
    times = [{name: timed(action) for name, action in actions.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in times) for name in actions}


def show(title, seconds):
    ours = next(iter(seconds.values()))
    rows = [[name, f"{taken:.3f}", f"{taken / ours:.2f}"] for name, taken in seconds.items()]
    print(tabulate(rows, [title, "seconds", "ratio"], disable_numparse=True), end="\n\n", flush=True)


class Bench:
    def __init__(self, folder, options):
        self.folder, self.options = folder, options
        self.cases = workload.mazes(seed=options.seed)
        self.spec = folder / "exercise.yaml"
        workload.write_spec(self.spec, self.cases)
        self.students = workload.write_class(folder / "class", options.students)
        self.peers = Peers(folder, self.cases).by_name

    def grade(self, *flags):
        printed = output(
            [BIN / "grader", "grade", self.spec, self.folder / "class", "--format", "json", *flags]
        )
        assert [each["score"] for each in json.loads(printed)["submissions"]] == [30] * len(self.students)

    def peer_class(self, name):
        with ThreadPoolExecutor(CORES) as pool:
            assert set(pool.map(self.peers[name], self.students)) == {30}

    def whole_class(self):
        actions = {"pathgrader": self.grade, "pathgrader --no-sandbox": lambda: self.grade("--no-sandbox")}
        actions["gradescope-utils"] = lambda: self.peer_class("gradescope-utils")
        seconds = medians(actions, self.options.rounds)
        if not self.options.quick:
            seconds |= {
                name: timed(lambda name=name: self.peer_class(name)) for name in ("pytest", "check50")
            }
        show(f"A class of {len(self.students)}", seconds)


def main():
    sections = {"class": Bench.whole_class}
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
