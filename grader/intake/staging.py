"""Picks out of a submission the files that each exercise will run, and nothing that is not the student's."""

import contextlib
import posixpath
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.intake.entries import BadUpload, climbs, memory_entry, tidied, unzipped
from grader.intake.notebooks import as_files
from grader.intake.private import without_private
from grader.intake.solvers import named_like, names_for, solvers, unclaimed
from grader.languages import SOURCES, SUFFIXES
from grader.model.code import Source
from grader.model.exercise import Assignment, Exercise
from grader.model.submission import Entry, Submission
from grader.words import clipped, listed

OTHER_ARCHIVES = (".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")
MAX_BYTES = 20_000_000
SMALL_BYTES = 100_000
MAX_FILES = 1000
MAX_ZIP_DEPTH = 3
MAX_NAME_BYTES = 250
MOST_KEPT_FILES = 20  # of code, to show and to compare


class Unusable(NamedTuple):
    reason: str
    held: bool = False  # it is not plainly a zero


class Staged(NamedTuple):
    files: dict[str, bytes]  # by their paths from `home`
    home: str  # the folder within the submission in which `submit` is found
    cells: tuple[str, ...]  # of a notebook
    notes: tuple[str, ...] = ()
    submit: str = ""  # the solver's name among the files
    code: Mapping[str, Source] = {}  # those of the files that are the student's code for this exercise


def stage(submission: Submission, assignment: Assignment) -> list[tuple[Exercise, Staged | Unusable]]:
    try:
        if submission.problem:
            raise BadUpload(submission.problem)
        entries = _unpacked(tidied(submission.entries()), submission.chosen)
        if not entries:
            raise BadUpload("nothing was handed in")
        entries = without_private(entries, assignment, submission.chosen)
        return [
            (exercise, _staged(entries, exercise, assignment, submission))
            for exercise in assignment.exercises
        ]
    except BadUpload as error:
        reason = str(error)
    except OSError as error:
        reason = f"{posixpath.basename(str(error.filename))} cannot be read: {error.strerror}"
    except Exception as error:  # whatever one upload does to a library, the rest of the class is graded
        reason = f"the submission cannot be read: {error!r}"
    return [(exercise, Unusable(reason, held=True)) for exercise in assignment.exercises]


def solver_files(submission: Submission, assignment: Assignment) -> dict[str, Path]:
    """Return where on this machine each exercise's solver lies, by the exercise's name."""
    with contextlib.suppress(BadUpload, OSError):
        entries = without_private(list(submission.entries()), assignment, submission.chosen)
        found = {e.name: solvers(entries, e, assignment, submission) for e in assignment.exercises}
        return {name: each[0].origin for name, each in found.items() if each and each[0].origin}
    return {}


def _unpacked(entries: list[Entry], chosen: str | None) -> list[Entry]:
    """Open zips until there is source to run. One that lies beside source is a backup, or data."""
    for _ in range(MAX_ZIP_DEPTH + 1):
        if climbing := next((entry.name for entry in entries if climbs(entry.name)), None):
            raise BadUpload(f"the zip has a path that climbs out of it: {clipped(climbing)}")
        archives = [entry for entry in entries if entry.name.lower().endswith(".zip")]
        if chosen or not archives or any(entry.name.lower().endswith(SOURCES) for entry in entries):
            return entries
        if len(archives) > 20:
            break
        entries = [entry for entry in entries if entry not in archives]
        for archive in archives:
            folder = f"{archive.name[:-4]}/" if archives[1:] else archive.name[: archive.name.rfind("/") + 1]
            entries += [
                e if climbs(e.name) else e._replace(name=folder + e.name) for e in tidied(unzipped(archive))
            ]
    raise BadUpload(f"there are over 20 zips, or zips nested more than {MAX_ZIP_DEPTH} deep")


def _staged(
    entries: list[Entry], exercise: Exercise, assignment: Assignment, submission: Submission
) -> Staged | Unusable:
    candidates = solvers(entries, exercise, assignment, submission)
    others = {
        name: named_like(entries, name, exercise, assignment, submission.is_own)
        for name in exercise.other_files
    }
    # Of several files, its starter or an empty one stands in for any that is absent, so that the parts that need none still run.
    notes = [
        f"{name} was not handed in"
        for name, found in ({exercise.submit: candidates} | others).items()
        if not found
    ]
    if not (candidates or exercise.call.is_program) and (beside := next(filter(None, others.values()), None)):
        folder = posixpath.dirname(beside[0].name)
        candidates = [memory_entry(posixpath.join(folder, posixpath.basename(exercise.submit)), b"")]
    if not candidates:
        if archive := next(
            (entry.name for entry in entries if entry.name.lower().endswith(OTHER_ARCHIVES)), None
        ):
            return Unusable(
                f"{clipped(archive)} is not a zip, the only kind of archive that is opened", held=True
            )
        return Unusable(_absence(entries, exercise, assignment))
    solver = candidates[0]
    # One that lies where the solver will look for it has no rival.
    for name, found in others.items() if submission.is_own else ():
        expected = posixpath.normpath(posixpath.join(solver.name, posixpath.relpath(name, exercise.submit)))
        others[name] = [entry for entry in found if entry.name == expected] or found
    for name, found in ({exercise.submit: candidates} | others).items():
        if found[1:]:
            names = clipped(listed(entry.name for entry in found), 200)
            return Unusable(f"{names} could each be {name}; keep one", held=True)

    # The solver's own folder becomes the one where `submit` is expected, whatever wraps it.
    submit = exercise.submit
    if (language := SUFFIXES.get(posixpath.splitext(solver.name)[1].lower())) and exercise.languages:
        submit = posixpath.splitext(submit)[0] + language.suffixes[0]
    home, root, target = posixpath.dirname(solver.name), solver.name, submit
    while target and posixpath.basename(root).lower() == posixpath.basename(target).lower():
        root, target = posixpath.dirname(root), posixpath.dirname(target)
    if target:
        root, target = home, posixpath.dirname(exercise.submit)
    moved = {
        posixpath.join(target, entry.name[len(root) :].lstrip("/")): entry
        for entry in entries
        if (not root or entry.name.startswith(f"{root}/")) and entry is not solver
    }
    if target or len(root.encode(errors="replace")) > MAX_NAME_BYTES:
        root = ""
    # Modules and small files in the folders around it stay where they were, for imports and relative paths.
    around = {
        posixpath.relpath(f"/{entry.name}", f"/{root}"): entry
        for entry in entries
        if root
        and (entry.name.endswith(SOURCES) or entry.size < SMALL_BYTES)
        and not entry.name.startswith(f"{root}/")
    }
    own, cells = [solver._replace(name=submit)], tuple[str, ...]()
    if solver.name.lower().endswith(".ipynb"):
        own, cells = as_files(solver, submit)
    starters = {} if all(others.values()) else assignment.starters(exercise)
    own += [
        found[0]._replace(name=name) if found else memory_entry(name, starters.get(name, b""))
        for name, found in others.items()
    ]
    if changed := [name for name, data in exercise.provided.items() if _differs(moved.get(name), data)]:
        notes.append(f"The course's own files were used in place of {clipped(listed(changed), 200)}")
    if exercise.kind.source:
        moved.pop(exercise.kind.name, None)  # a handout's copy, which only the staff's may stand for
    files = _read(
        [*((entry.name, entry) for entry in own), *moved.items(), *around.items()],
        exercise.provided,
        bool(submission.chosen),
    )
    unused = {entry.name for entry in unclaimed(entries, exercise, assignment)}
    paths = {submit: solver.name} | {name: found[0].name for name, found in others.items() if found}
    paths |= {
        name: e.name
        for name, e in moved.items()
        if name not in paths and name.endswith(SOURCES) and e.name in unused
    }
    kept = (name for name in paths if name in files and name not in exercise.provided)
    code = {name: Source(paths[name], files[name][:SMALL_BYTES]) for name in islice(kept, MOST_KEPT_FILES)}
    return Staged(files, root.replace(".", "_"), cells, tuple(notes), submit, code)


def _differs(entry: Entry | None, source: bytes) -> bool:
    """Return whether a student has changed their copy of one of the course's source files."""
    if not (entry and entry.name.endswith(SOURCES) and entry.size < MAX_BYTES):
        return False
    return entry.read().removeprefix(BOM_UTF8).split() != source.removeprefix(BOM_UTF8).split()


def _absence(entries: list[Entry], exercise: Exercise, assignment: Assignment) -> str:
    """Say which file is missing, and what there is that no other exercise takes."""
    folder = f"{exercise.folder}/" * (len(assignment.specs) > 1)
    wanted = listed((folder + name for name in names_for(exercise)), "or")
    rest = [entry.name for entry in unclaimed(entries, exercise, assignment)[:5]]
    there = f"; there is {clipped(listed(rest), 200)}" if rest else ""
    return f"there is no {wanted}{there}. Hand in the solver under that name"


def _read(named: Iterable[tuple[str, Entry]], provided: dict[str, bytes], lenient: bool) -> dict[str, bytes]:
    """Read the code, then the smallest data. Data past the limits stays behind: a video is no reason to fail."""
    (submit, solver), *rest = named
    rest.sort(key=lambda pair: (pair[0].startswith("../"), not pair[0].endswith(SOURCES), pair[1].size))
    files = dict(provided)
    taken = {name.lower() for name in files}
    folders = {folder for name in taken for folder in _folders(name)}
    room = MAX_BYTES
    for name, entry in [(submit, solver), *rest]:
        key = name.lower()
        # A staff module must not be displaced, even by a package of its name.
        clashes = (
            key in taken or key in folders or any(f in taken or f"{f}.py" in provided for f in _folders(key))
        )
        if clashes or len(name.encode(errors="replace")) > MAX_NAME_BYTES:
            continue
        if entry.size > room or len(files) >= MAX_FILES:
            if name == submit or (name.endswith(".py") and not (lenient or name.startswith("../"))):
                raise BadUpload(
                    f"the code is over the limit of {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files"
                )
            break
        files[name] = entry.read()
        room -= entry.size
        taken.add(key)
        folders.update(_folders(key))
    return files


def _folders(name: str) -> list[str]:
    return [name[:index] for index, letter in enumerate(name) if letter == "/"]
