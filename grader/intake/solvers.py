"""Which of a submission's files is the solver."""

import posixpath
import re
from codecs import BOM_UTF8
from pathlib import Path

from grader.languages import languages_of
from grader.model.exercise import Assignment, Exercise
from grader.model.submission import Entry, Submission

MOST_COMPARED_BYTES = 5_000_000
BUILD_FOLDERS = {"cmakefiles"}  # which hold sources that nobody wrote
COPY_MARK = re.compile(r"( ?\(\d+\)|-\d+)(?=\.\w+$)")  # that a browser adds to a name


def solvers(
    entries: list[Entry], exercise: Exercise, assignment: Assignment, submission: Submission
) -> list[Entry]:
    """Return the files with the best claim. More than one means that only a person can tell."""
    sources, chosen = unclaimed(entries, exercise, assignment), submission.chosen
    if picked := [entry for entry in sources if entry.name == chosen]:
        return picked
    suffixes = tuple(suffix for language in languages_of(exercise) for suffix in language.suffixes)
    sources = [
        e for e in sources if e.name.lower().endswith(suffixes) and BUILD_FOLDERS.isdisjoint(_folders(e))
    ]
    staff = {_base(name) for other in assignment.exercises for name in other.provided}
    staff |= {each.name.lower() for other in assignment.exercises for each in other.staff_code}
    staff.discard(_base(exercise.submit))
    starters = assignment.starters(exercise) if sources[1:] else {}
    signs = _signs(exercise, starters.get(exercise.submit, b""))

    def defining(pool: list[Entry]) -> list[Entry]:
        small = (
            entry
            for entry in pool[:50]
            if entry.size < MOST_COMPARED_BYTES and _base(entry.name) not in staff
        )
        return [entry for entry in small if any(map(entry.read().__contains__, signs))]

    # The starter as it was handed out is nobody's work, if there is any other.
    folder = assignment.specs[exercise.folder].parent
    rest = [entry for entry in sources if not any(_is_copy(entry, folder / name) for name in starters)]
    is_named = any(_base(entry.name) == _base(exercise.submit) for entry in rest)
    if rest != sources and (is_named or exercise.languages or defining(rest)):
        sources = rest
    several = len(assignment.specs) > 1
    in_own_folder = [entry for entry in sources if several and _folder(exercise) in _labels(entry)]
    stem = posixpath.splitext(_base(exercise.submit))[0]
    for names in ([_base(name) for name in names_for(exercise)], [f"{stem}.ipynb"]):
        for pool in (in_own_folder, sources):
            if named := [entry for entry in pool if _base(entry.name) in names]:
                # A rival is one that defines the function too.
                rivals = [] if submission.is_own else defining(named) or named * bool(exercise.call.module)
                return _distinct(
                    [*_outermost(named), *(entry for entry in rivals if entry not in _outermost(named))]
                )
    if chosen:
        return []
    own = [entry for entry in in_own_folder or sources if _base(entry.name) not in staff]
    if len(own) == 1:
        return own
    return _distinct(found) if (found := defining(own)) else own if exercise.call.module else []


def _signs(exercise: Exercise, starter: bytes) -> list[bytes]:
    """Return how the definitions begin that mark a solver. An adapter may use any that the starter has."""
    if not exercise.call.module:
        return [exercise.call.definition]
    return re.findall(rb"(?m)^(?:def (?!main\b)\w+\(|class \w+[(:])", starter)


def names_for(exercise: Exercise) -> list[str]:
    """Return the solver's name in each language that it may be written in."""
    stem = posixpath.splitext(exercise.submit)[0]
    return (
        [stem + each.suffixes[0] for each in languages_of(exercise)]
        if exercise.languages
        else [exercise.submit]
    )


def named_like(
    entries: list[Entry], name: str, exercise: Exercise, assignment: Assignment, is_own: bool
) -> list[Entry]:
    """Return the files with the best claim to be another of the exercise's files, which is known only by its name."""
    named = [entry for entry in entries if _base(entry.name) == _base(name)]
    named = named or [entry for entry in entries if COPY_MARK.sub("", _base(entry.name)) == _base(name)]
    named = [entry for entry in named if _other_folders(exercise, assignment).isdisjoint(_folders(entry))]
    starter = assignment.specs[exercise.folder].parent / name
    named = [entry for entry in named if not _is_copy(entry, starter)] or named
    return _distinct(_outermost(named) if is_own else named) if named else []


def _other_folders(exercise: Exercise, assignment: Assignment) -> set[str]:
    return {_folder(other) for other in assignment.exercises} - {_folder(exercise)}


def unclaimed(entries: list[Entry], exercise: Exercise, assignment: Assignment) -> list[Entry]:
    """Return the files, less those whose name or folder belongs to another of the assignment's exercises."""
    folders = _other_folders(exercise, assignment)
    names = {_base(name) for other in assignment.exercises for name in other.student_files} - {
        _base(exercise.submit)
    }
    return [
        entry for entry in entries if folders.isdisjoint(_labels(entry)) and _base(entry.name) not in names
    ]


def _outermost(named: list[Entry]) -> list[Entry]:
    """Drop the copies in folders beneath the topmost file's own, such as old/solver.py."""
    top = min(named, key=lambda entry: entry.name.count("/"))
    home = _folders(top)
    return [entry for entry in named if _folders(entry) == home or _folders(entry)[: len(home)] != home]


def _is_copy(entry: Entry, file: Path) -> bool:
    if not file.is_file() or entry.size > 2 * file.stat().st_size + 3 or entry.origin == file.resolve():
        return False
    return _lines(entry.read()) == _lines(file.read_bytes())


def _lines(source: bytes) -> list[bytes]:
    """Return a file's lines, which are the same however an editor has saved it."""
    return source.removeprefix(BOM_UTF8).rstrip().splitlines()


def _labels(entry: Entry) -> list[str]:
    """Return a file's folders and its own stem, any of which may be the name of an exercise."""
    return posixpath.splitext(entry.name)[0].lower().split("/")


def _distinct(entries: list[Entry]) -> list[Entry]:
    if len(entries) == 1 or any(entry.size > MOST_COMPARED_BYTES for entry in entries):
        return entries
    return list({tuple(_lines(entry.read())): entry for entry in reversed(entries)}.values())[::-1]


def _base(name: str) -> str:
    return posixpath.basename(name).lower()


def _folder(exercise: Exercise) -> str:
    return _base(exercise.folder)


def _folders(entry: Entry) -> list[str]:
    return entry.name.lower().split("/")[:-1]
