"""Writes files so that nobody's are lost: never over an old one, or else all at once."""

import os
from pathlib import Path

from grader.errors import GraderError

Files = dict[str, bytes]


def write_new(folder: Path, files: Files) -> None:
    if clashes := [
        name
        for name, data in files.items()
        if (folder / name).exists() and (folder / name).read_bytes() != data
    ]:
        raise GraderError(
            f"{folder / clashes[0]} is already there; choose another folder, or remove it first"
        )
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def files_in(folder: Path) -> Files:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in named.items() if "__pycache__" not in name}


def replace_file(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{os.getpid()}.draft")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
