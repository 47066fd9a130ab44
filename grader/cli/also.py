"""The files named with --also."""

import re
from pathlib import Path

from grader.errors import GraderError
from grader.files import replace_file
from grader.languages import SOURCES
from grader.model.exercise import Assignment

# How each format begins, so that the report of an earlier run can be told from someone's work.
OPENINGS = {
    "table": rb"[^\n]*(\n[^\n]*){0,2}\d+\sof\s\d+\scases\spass",
    "json": rb'{"format": \d+, "sandbox"',
    "csv": rb"student,exercise,name,verdict,",
    "markdown": rb"\*\*(Score: |There is no score)",
    "html": rb"<!doctype html>\n<!-- Written by pathgrader",
    "junit": rb"<\?xml[^>]*>\s*<testsuites",
    "gradescope": rb'{\s*"(score|output)":',
    "classroom50": rb'{\s*"schema": "classroom50',
}


def refuse_to_overwrite(file: Path, format: str, assignment: Assignment, submission: Path) -> None:
    if (
        not file.is_file()
        or (not file.stat().st_size and not file.name.endswith(SOURCES))
        or _is_stream(file)
    ):
        return
    folders = [submission if submission.is_dir() else submission.parent]
    folders += [spec.parent for spec in assignment.specs.values()]
    is_read = any(source.exists() and file.samefile(source) for source in (submission, *assignment.sources))
    is_within = any(file.resolve().is_relative_to(folder.resolve()) for folder in folders)
    with file.open("rb") as stream:
        is_a_report = re.match(b"|".join(OPENINGS.values()), stream.read(1000))
    if is_read or (is_within and not is_a_report):
        raise GraderError(
            f"--also {format} would overwrite {file}, which is part of the submission or the exercise"
        )


def write_through(file: Path, data: bytes) -> None:
    """Write a file, and leave a pipe, a device or a link what it is."""
    if file.exists() and (file.is_symlink() or not file.is_file()):
        with file.open("ab" if _is_stream(file) else "wb") as stream:
            stream.write(data)
    else:
        replace_file(file.resolve(), data)


def _is_stream(file: Path) -> bool:
    """Return whether a path is /dev/stdout or the like, which may lead to the file that holds the main report."""
    return file.is_symlink() and file.absolute().parts[1] in ("dev", "proc")
