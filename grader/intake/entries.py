"""Lists the files in folders and zips alike, without reading them, and without trusting their names."""

import io
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grader.model.submission import Entry

if TYPE_CHECKING:
    import zipfile

MAX_ARCHIVE_BYTES = 200_000_000
MAX_ENTRIES = 100_000
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"}
# A virtual environment may be the student's own folder, so only its parts are left out.
ENVIRONMENT_SIGNS = {"pyvenv.cfg", "conda-meta"}
ENVIRONMENT_FOLDERS = {
    "bin",
    "conda-meta",
    "etc",
    "include",
    "Include",
    "lib",
    "Lib",
    "lib64",
    "Scripts",
    "share",
}


class BadUpload(Exception):
    """One student's files cannot be read. The instructor decides what that is worth."""


def is_clutter(part: str) -> bool:
    return part.startswith(".") or part in CLUTTER


def file_entry(path: Path, name: str | None = None) -> Entry:
    return Entry(name or path.name, path.stat().st_size, path.read_bytes, path)


def memory_entry(name: str, data: bytes) -> Entry:
    return Entry(name, len(data), lambda: data)


def folder_entries(folder: Path, enter: Callable[[str], bool] = lambda name: True) -> Iterator[Entry]:
    """Yield a folder's regular files only: a symbolic link could lead to the spec, or to another student."""
    pending, seen = [(folder, "")], 0
    while pending:
        current, prefix = pending.pop()
        children = sorted(os.scandir(current), key=lambda child: child.name)
        is_environment = any(child.name in ENVIRONMENT_SIGNS for child in children)
        if (seen := seen + len(children)) > MAX_ENTRIES:
            raise BadUpload(f"the folder holds more than {MAX_ENTRIES:,} files, the limit")
        for child in children:
            name = prefix + child.name
            if is_clutter(child.name) or (is_environment and child.name in ENVIRONMENT_FOLDERS):
                continue
            if child.is_dir(follow_symlinks=False) and enter(name):
                pending.append((Path(child.path), f"{name}/"))
            elif child.is_file(follow_symlinks=False):
                yield file_entry(Path(child.path), name)


def unzipped(archive: Entry) -> list[Entry]:
    """List a zip's files and folders, but not its links. See `tidied`."""
    import zipfile

    if archive.origin is None and archive.size > MAX_ARCHIVE_BYTES:
        raise BadUpload(f"{archive.name} is larger than {MAX_ARCHIVE_BYTES // 10**6} MB, the limit")
    try:
        opened = zipfile.ZipFile(archive.origin or io.BytesIO(archive.read()))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise BadUpload(f"{archive.name} is corrupt, or is not a zip file") from None
    if len(opened.infolist()) > MAX_ENTRIES:
        raise BadUpload(f"{archive.name} holds more than {MAX_ENTRIES:,} files, the limit")
    members = {_member_name(member): member for member in opened.infolist()}
    return [
        Entry(name, member.file_size, partial(_extract, opened, member))
        for name, member in sorted(members.items())
        if name and not stat.S_ISLNK(member.external_attr >> 16)
    ]


def tidied(entries: Iterable[Entry]) -> list[Entry]:
    """Keep only the files that `folder_entries` would list, and those that climb out, which must be refused."""
    paths = [(entry, entry.name.split("/")) for entry in entries]
    environments = {
        tuple(parts[:i])
        for _, parts in paths
        for i, part in enumerate(parts[:20])
        if part in ENVIRONMENT_SIGNS
    }

    def is_kept(parts: list[str]) -> bool:
        in_environment = any(
            tuple(parts[:i]) in environments
            for i, part in enumerate(parts[:20])
            if part in ENVIRONMENT_FOLDERS
        )
        return all(parts) and not in_environment and not any(map(is_clutter, parts))

    return [entry for entry, parts in paths if climbs(entry.name) or is_kept(parts)]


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
    if member.compress_type not in (0, 8):  # only for these does zipfile stop at the size that was asked for
        raise BadUpload(f"{member.filename} is compressed in an unusual way; make an ordinary zip")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except Exception as error:  # each compression method has errors of its own
        raise BadUpload(
            f"{member.filename} cannot be unpacked: the zip is corrupt or has a password"
        ) from error
