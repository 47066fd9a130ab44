"""Writes files so that nobody's are lost: never over an old one, or else all at once."""

import io
import os
from collections.abc import Collection
from pathlib import Path

from grader.errors import GraderError

Files = dict[str, bytes]
ZIP_TIME = (2020, 1, 1, 0, 0, 0)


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


def as_zip(files: Files, executable: Collection[str] = ()) -> bytes:
    """Return a zip whose bytes depend on these files alone."""
    import zipfile  # slow to import

    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name, ZIP_TIME)
            member.create_system = 3  # Unix, so that the mode counts
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
