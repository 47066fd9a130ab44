"""Times pathgrader on other people's solvers. The peer isolates nothing, so here it runs inside our sandbox."""

import argparse
import json
import os
import statistics
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import workload
from peers import BIN, output
from public_peer import measured
from run import passed_in
from tabulate import tabulate

from grader.files import files_in
from grader.sandbox import session, watchdog
from grader.sandbox.box import Policy, Sandbox
from grader.sandbox.interface import MB, Clock, Command, Program

HERE = Path(__file__).parent
DEPTH, CLOCK = 1000, Clock(3600)


def contained(sandbox, folder, rounds):
    files = files_in(HERE) | files_in(folder) | {"empty": b""}
    # The linker cannot make a file executable in the sandbox, but it keeps the mode of an empty one.
    files |= {name.removesuffix(".c"): b"" for name in files if name.endswith("solver.c")}
    program = Program(files, "public.py", may="spawn", is_a_tool=True, memory_mb=4096)
    command = Command([sys.executable, "public_peer.py", str(rounds)])
    with sandbox.session(program, DEPTH, CLOCK.seconds) as running:
        printed = running.execute(command, "empty", DEPTH, CLOCK, MB).data
        assert printed, running.stop()
    return json.loads(printed)


def compared(sandbox, solver, options):
    with tempfile.TemporaryDirectory() as name:
        spec = (folder := Path(name)) / "exercise.yaml"
        workload.write_spec(spec, workload.mazes(options.seed), *options.keys)
        for number in range(options.copies):
            (home := folder / "class" / f"student{number:04}").mkdir(parents=True)
            for file in (*solver.glob("*.py"), *solver.glob("*.c")):
                comment = "#" if file.suffix == ".py" else "//"
                (home / file.name).write_bytes(file.read_bytes() + f"\n{comment} {number}\n".encode())
        check = partial(output, [BIN / "grader", "check", spec], home)
        ours = measured(partial(passed_in, folder), check, options.rounds)
        theirs = contained(sandbox, folder, options.rounds)
    assert ours[0] == theirs[0], solver
    return solver.name, ours[0][0], ours[1], theirs[1] / ours[1], theirs[2] and theirs[2] / ours[2]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvers", type=Path, help="a folder with a folder for each solver.py or solver.c")
    parser.add_argument("keys", nargs="*", help="lines for the spec, such as 'strategy: bfs'")
    parser.add_argument("--copies", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    session.TICK = watchdog.TICK = 1  # or watching the peer would slow it down
    tools = ("/usr", sys.base_prefix, sys.prefix)
    with closing(Sandbox(Policy(), tools=tools)) as sandbox:
        rows = [compared(sandbox, solver, options) for solver in sorted(options.solvers.iterdir())]
    print(tabulate(rows, ["Solver", "Passes", "Seconds", "Throughput", "Self-check"], floatfmt=".2f"))
    print(f"Median throughput: {statistics.median(row[3] for row in rows):.2f}")


if __name__ == "__main__":
    main()
