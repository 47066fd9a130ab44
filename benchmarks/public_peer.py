"""The peer's half of public.py. It runs in the sandbox, on the class in the working folder."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import programs
from peers import Peers
from timing import CORES, medians


def measured(grade, check, rounds):
    """Return how many cases each student passes, the seconds for the class, and those for one self-check."""
    passed = []
    whole = medians({"class": lambda: passed.append(grade())}, rounds)["class"]
    return passed[0], whole, medians({"check": check}, 7)["check"] if check and min(passed[0]) == 30 else None


def main(rounds):
    cases = json.loads(Path("mazes.json").read_text())
    homes, peers = sorted(Path("class").iterdir()), Peers(Path.cwd(), cases)
    is_c = (homes[0] / "solver.c").exists()
    peer = partial(programs.peer, "C", cases) if is_c else peers.gradescope
    with ThreadPoolExecutor(CORES) as pool:
        check = None if is_c else partial(peers.pytest, homes[0])
        print(json.dumps(measured(lambda: list(pool.map(peer, homes)), check, rounds)))


if __name__ == "__main__":
    main(int(sys.argv[1]))
