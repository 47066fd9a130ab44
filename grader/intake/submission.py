"""Makes submissions of files and folders on this machine."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.errors import GraderError
from grader.intake.entries import BadUpload, file_entry, folder_entries
from grader.model.submission import Entry, Submission


def own_submission(path: Path) -> Submission:
    """Make a submission of what `check` is given: a folder, a zip, or a file with those beside it."""
    must_exist(path)
    path = path.resolve()
    if path.is_dir() or path.suffix.lower() == ".zip":
        return replace(submission_at(path, path.name if path.is_dir() else path.stem), is_own=True)

    def with_siblings() -> Iterable[Entry]:
        # The file may lie in a home folder, so go down only into folders that the code beside it mentions.
        code = b"".join(
            entry.read() for entry in folder_entries(path.parent, lambda _: False) if _is_code(entry)
        )
        return folder_entries(path.parent, lambda name: name.partition("/")[0].encode() in code)

    return Submission(path.stem, with_siblings, chosen=path.name, is_own=True)


def submission_at(path: Path, student: str) -> Submission:
    return Submission(student, partial(entries_at, path))


def entries_at(path: Path) -> Iterable[Entry]:
    if path.is_symlink():
        raise BadUpload(f"{path.name} is a symbolic link, and those are not followed")
    return folder_entries(path) if path.is_dir() else [file_entry(path)]


def _is_code(entry: Entry) -> bool:
    return entry.name.endswith(".py") and entry.size < 1_000_000


def must_exist(path: Path) -> None:
    if not path.exists():
        raise GraderError(f"there is no such file or folder: {path}")
