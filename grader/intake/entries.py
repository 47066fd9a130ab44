"""Lists the files in folders and zips alike, without reading them, and without trusting their names."""

import io
import os
import stat
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import zipfile

MAX_ARCHIVE_BYTES = 200_000_000
MAX_ENTRIES = 100_000
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"}


class BadUpload(Exception):
    """One student's files cannot be read. The instructor decides what that is worth."""


class Entry(NamedTuple):
    name: str  # relative, with forward slashes
    size: int
    read: Callable[[], bytes]
    origin: Path | None = None  # where it lies on this machine, if it is not in an archive


def is_clutter(part: str) -> bool:
    return part.startswith(".") or part in CLUTTER


def file_entry(path: Path, name: str | None = None) -> Entry:
    return Entry(name or path.name, path.stat().st_size, path.read_bytes, path)


def memory_entry(name: str, data: bytes) -> Entry:
    return Entry(name, len(data), lambda: data)


def folder_entries(folder: Path, enter: Callable[[str], bool] = lambda name: True) -> Iterator[Entry]:
    """Regular files only: a symbolic link could lead to the spec, or to another student."""
    pending, seen = [(folder, "")], 0
    while pending:
        current, prefix = pending.pop()
        children = sorted(os.scandir(current), key=lambda child: child.name)
        if prefix and any(child.name in ("pyvenv.cfg", "conda-meta") for child in children):
            continue
        if (seen := seen + len(children)) > MAX_ENTRIES:
            raise BadUpload(f"the folder holds more than {MAX_ENTRIES:,} files, the limit")
        for child in children:
            name = prefix + child.name
            if is_clutter(child.name):
                continue
            if child.is_dir(follow_symlinks=False) and enter(name):
                pending.append((Path(child.path), f"{name}/"))
            elif child.is_file(follow_symlinks=False):
                yield file_entry(Path(child.path), name)


def unzipped(archive: Entry) -> list[Entry]:
    import zipfile

    if archive.origin is None and archive.size > MAX_ARCHIVE_BYTES:
        raise BadUpload(f"{archive.name} is larger than {MAX_ARCHIVE_BYTES // 10**6} MB, the limit")
    try:
        opened = zipfile.ZipFile(archive.origin or io.BytesIO(archive.read()))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise BadUpload(f"{archive.name} is corrupt, or is not a zip file") from None
    members = {_member_name(member): member for member in opened.infolist() if not member.is_dir()}
    if len(members) > MAX_ENTRIES:
        raise BadUpload(f"{archive.name} holds more than {MAX_ENTRIES:,} files, the limit")
    environments = tuple(name.removesuffix("pyvenv.cfg") for name in members if name.endswith("/pyvenv.cfg"))
    return [
        Entry(name, member.file_size, partial(_extract, opened, member))
        for name, member in sorted(members.items())
        if not stat.S_ISLNK(member.external_attr >> 16)
        and not name.startswith(environments)
        and not name.endswith("/")
        and (climbs(name) or not any(map(is_clutter, name.split("/"))))
    ]


def climbs(name: str) -> bool:
    return name.startswith("/") or name[1:3] == ":/" or ".." in name.split("/")


def _member_name(member: "zipfile.ZipInfo") -> str:
    name = member.filename
    if not member.flag_bits & 0x800:  # the UTF-8 flag, which macOS and Info-ZIP leave off their UTF-8 names
        recoded = name.encode("cp437", errors="replace").decode(errors="replace")
        name = name if "\ufffd" in recoded else recoded
    first, *rest = name.replace("\\", "/").split("/")
    return "/".join(
        [first] * (first != ".") + [part for part in rest[:-1] if part not in ("", ".")] + rest[-1:]
    )


def _extract(archive: "zipfile.ZipFile", member: "zipfile.ZipInfo") -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except Exception as error:  # each compression method has errors of its own
        raise BadUpload(
            f"{member.filename} cannot be unpacked: the zip is corrupt or has a password"
        ) from error
