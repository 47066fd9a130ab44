"""Picks out of a submission the files that each exercise will run, and nothing that is not the student's."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from grader.exercise import Assignment, Exercise
from grader.intake.entries import BadUpload, Entry, climbs, unzipped
from grader.intake.private import without_private
from grader.intake.submission import Submission
from grader.words import clipped, listed

MAX_BYTES = 20_000_000
MAX_FILES = 1000
MAX_ZIP_DEPTH = 3
MAX_NAME_BYTES = 250


class Unusable(NamedTuple):
    reason: str
    held: bool = False  # it is not plainly a zero


def stage(
    submission: Submission, assignment: Assignment
) -> list[tuple[Exercise, dict[str, bytes] | Unusable]]:
    try:
        entries = _unpacked(list(submission.entries()), submission.chosen)
        entries = without_private(entries, assignment, submission.chosen)
        return [
            (exercise, _staged(entries, exercise, assignment, submission))
            for exercise in assignment.exercises
        ]
    except BadUpload as error:
        reason = str(error)
    except OSError as error:
        reason = f"{posixpath.basename(str(error.filename))} cannot be read: {error.strerror}"
    return [(exercise, Unusable(reason, held=True)) for exercise in assignment.exercises]


def _unpacked(entries: list[Entry], chosen: str | None) -> list[Entry]:
    """Open zips until there is source to run. One that lies beside source is a backup, or data."""
    for _ in range(MAX_ZIP_DEPTH + 1):
        if climbing := next((entry.name for entry in entries if climbs(entry.name)), None):
            raise BadUpload(f"the zip has a path that climbs out of it: {clipped(climbing)}")
        archives = [entry for entry in entries if entry.name.lower().endswith(".zip")]
        if chosen or not archives or any(entry.name.lower().endswith(".py") for entry in entries):
            return entries
        if len(archives) > 20:
            break
        entries = [entry for entry in entries if entry not in archives]
        for archive in archives:
            folder = f"{archive.name[:-4]}/" if archives[1:] else archive.name[: archive.name.rfind("/") + 1]
            entries += [e if climbs(e.name) else e._replace(name=folder + e.name) for e in unzipped(archive)]
    raise BadUpload(f"there are over 20 zips, or zips nested more than {MAX_ZIP_DEPTH} deep")


def _staged(
    entries: list[Entry], exercise: Exercise, assignment: Assignment, submission: Submission
) -> dict[str, bytes] | Unusable:
    candidates = _solvers(entries, exercise, assignment, submission.chosen)
    if not candidates:
        there = f"; there is {clipped(listed(entry.name for entry in entries[:5]), 200)}" if entries else ""
        return Unusable(f"there is no {exercise.submit}{there}")
    solver = candidates[0]
    if len(candidates) > 1 and not _identical(candidates):
        names = clipped(listed(entry.name for entry in candidates), 200)
        return Unusable(f"{names} could each be {exercise.submit}; keep one", held=True)

    # The solver's own folder becomes the one where `submit` is expected, whatever wraps it.
    home, root, target = posixpath.dirname(solver.name), solver.name, exercise.submit
    while target and posixpath.basename(root).lower() == posixpath.basename(target).lower():
        root, target = posixpath.dirname(root), posixpath.dirname(target)
    if target:
        root, target = home, posixpath.dirname(exercise.submit)
    moved = {
        posixpath.join(target, entry.name[len(root) :].lstrip("/")): entry
        for entry in entries
        if (not root or entry.name.startswith(f"{root}/")) and entry is not solver
    }
    return _read(
        [(exercise.submit, solver), *moved.items()], exercise.provided, lenient=bool(submission.chosen)
    )


def _solvers(
    entries: list[Entry], exercise: Exercise, assignment: Assignment, chosen: str | None
) -> list[Entry]:
    """The files with the best claim to be this exercise's solver."""
    wanted = posixpath.basename(exercise.submit)
    others = [other for other in assignment.exercises if other.folder != exercise.folder]
    other_folders = {_folder_name(other) for other in others} - {_folder_name(exercise)}
    other_names = {posixpath.basename(other.submit).lower() for other in assignment.exercises} - {
        wanted.lower()
    }
    sources = [
        entry
        for entry in entries
        if other_folders.isdisjoint(entry.name.lower().split("/")[:-1])
        and posixpath.basename(entry.name).lower() not in other_names
        and (entry.name == chosen or entry.name.lower().endswith(".py"))
    ]
    if picked := [entry for entry in sources if entry.name == chosen]:
        return picked
    in_folder = [entry for entry in sources if _folder_name(exercise) in entry.name.lower().split("/")[:-1]]
    for pool in (in_folder, sources):
        if named := [entry for entry in pool if posixpath.basename(entry.name).lower() == wanted.lower()]:
            # One that lies just where it was asked for beats a copy in some folder beneath it.
            top = min(named, key=lambda entry: (entry.name.count("/"), not entry.name.endswith(wanted)))
            below = top.name[: top.name.rfind("/") + 1]
            return [top] + [
                e
                for e in named
                if e is not top and not (e.name.startswith(below) and "/" in e.name[len(below) :])
            ]
    staff = {posixpath.basename(name) for other in assignment.exercises for name in other.provided}
    own = [entry for entry in in_folder or sources if posixpath.basename(entry.name) not in staff]
    if chosen:
        return []
    defining = [entry for entry in own[:50] if entry.size < MAX_BYTES and _defines(entry, exercise)]
    return own if len(own) == 1 else defining if len(defining) > 1 else []


def _defines(entry: Entry, exercise: Exercise) -> bool:
    return f"def {exercise.call.function}(".encode() in entry.read()


def _folder_name(exercise: Exercise) -> str:
    return posixpath.basename(exercise.folder).lower()


def _identical(entries: list[Entry]) -> bool:
    return (
        len({entry.size for entry in entries}) == 1
        and entries[0].size < MAX_BYTES
        and len({e.read() for e in entries}) == 1
    )


def _read(named: Iterable[tuple[str, Entry]], provided: dict[str, bytes], lenient: bool) -> dict[str, bytes]:
    """Code first, then the smallest data. Data past the limits stays behind: a video is no reason to fail."""
    (submit, solver), *rest = named
    rest.sort(key=lambda pair: (not pair[0].endswith(".py"), pair[1].size))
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
            if name == submit or (name.endswith(".py") and not lenient):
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
