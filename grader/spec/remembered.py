"""Keeps a loaded assignment in the user's cache folder. Reading and solving a spec is most of a self-check."""

import contextlib
import os
import pickle
import sys
import time
import zlib
from pathlib import Path

from grader.exercise import Assignment
from grader.spec.files import spec_files

HARNESS = Path(__file__).parents[2]
MOST_BYTES = 20_000_000


def load(spec: Path, seed: str | None) -> Assignment:
    """As `load.load`. What is remembered counts only if every byte that went into it is unchanged."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "pathgrader")
    file = home / f"{zlib.crc32(os.fsencode(spec.absolute())):08x}.pickle"
    key = os.getcwd(), [str(path) for path in spec_files(spec)], seed, sys.version, _harness_stamp()
    with contextlib.suppress(Exception), file.open("rb") as stream:
        # Unpickling runs code, so only from a folder that nobody else can write in.
        if _is_private(home) and pickle.load(stream) == key:
            sources, assignment = pickle.load(stream)
            if isinstance(assignment, Assignment) and sources == _contents(assignment):
                return assignment

    from grader.files import replace_file
    from grader.spec import load as afresh

    started = time.time()
    assignment = afresh.load(spec, seed)
    with contextlib.suppress(OSError):
        data = pickle.dumps(key) + pickle.dumps((_contents(assignment), assignment))
        home.mkdir(0o700, parents=True, exist_ok=True)
        unedited = all(path.stat().st_mtime < started for path in assignment.sources)
        if unedited and len(data) < MOST_BYTES and home.is_absolute() and _is_private(home):
            replace_file(file, data)
    return assignment


def _contents(assignment: Assignment) -> list[object]:
    return [
        sorted(map(str, path.rglob("*"))) if path.is_dir() else path.read_bytes()
        for path in assignment.sources
    ]


def _harness_stamp() -> list[int]:
    folders = ("grader", "grader/puzzles", "grader/spec", "reference")
    return [
        entry.stat().st_mtime_ns
        for name in folders
        for entry in os.scandir(HARNESS / name)
        if entry.is_file()
    ]


def _is_private(folder: Path) -> bool:
    status = folder.stat()
    return os.name == "nt" or (status.st_uid == os.geteuid() and not status.st_mode & 0o077)
