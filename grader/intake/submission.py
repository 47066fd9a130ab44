"""Who handed in what."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.errors import GraderError
from grader.intake.entries import BadUpload, Entry, file_entry, folder_entries, is_clutter


@dataclass(frozen=True, eq=False)
class Submission:
    student: str
    entries: Callable[[], Iterable[Entry]]  # listed only when its turn comes
    chosen: str | None = None  # the file that is the solver, if the user has said which


def own_submission(path: Path) -> Submission:
    """What `check` is given: a folder, a zip, or a file with those beside it."""
    _must_exist(path)
    path = path.resolve()
    if path.is_dir() or path.suffix.lower() == ".zip":
        return submission_at(path, path.name if path.is_dir() else path.stem)

    def with_siblings() -> Iterable[Entry]:
        # The file may lie in a home folder, so go down only into folders that the code beside it mentions.
        code = b"".join(
            entry.read() for entry in folder_entries(path.parent, lambda _: False) if _is_code(entry)
        )
        return folder_entries(path.parent, lambda name: name.partition("/")[0].encode() in code)

    return Submission(path.stem, with_siblings, chosen=path.name)


def class_submissions(paths: Sequence[Path], private: frozenset[Path]) -> list[Submission]:
    """In a folder, each file, sub-folder or zip is one student."""
    found: list[Path] = []
    for path in paths:
        _must_exist(path)
        inside = sorted(path.resolve().iterdir()) if path.is_dir() else [path.resolve()]
        found += [entry for entry in inside if not is_clutter(entry.name) and entry not in private]
    found = list(dict.fromkeys(found))
    if not found:
        raise GraderError(f"there are no submissions in {', '.join(map(str, paths))}")
    names = {path: path.name if path.is_dir() else path.stem for path in found}
    # Two entries of one name stay two students.
    for longer in (lambda path: path.name, lambda path: os.path.relpath(path, os.path.commonpath(found))):
        uses = Counter(names.values())
        names = {path: longer(path) if uses[name] > 1 else name for path, name in names.items()}
    return [submission_at(path, name) for path, name in names.items()]


def submission_at(path: Path, student: str) -> Submission:
    return Submission(student, partial(_entries, path))


def _entries(path: Path) -> Iterable[Entry]:
    if path.is_symlink():
        raise BadUpload(f"{path.name} is a symbolic link, and those are not followed")
    return folder_entries(path) if path.is_dir() else [file_entry(path)]


def _is_code(entry: Entry) -> bool:
    return entry.name.endswith(".py") and entry.size < 1_000_000


def _must_exist(path: Path) -> None:
    if not path.exists():
        raise GraderError(f"there is no such file or folder: {path}")
