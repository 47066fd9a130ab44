"""The folder given as --out. Each file is replaced whole, and only if this program wrote what is there."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from grader import machine
from grader.errors import GraderError
from grader.files import replace_file
from grader.intake.private import OWN_FOLDER
from grader.model.submission import Submission
from grader.words import clipped, counted, listed

Record = dict[str, list[str]]


class OutFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.cache_file = path / OWN_FOLDER / "cache.jsonl"
        self._written = self.record("written")  # the digests that each of our files may have

    @classmethod
    @contextmanager
    def locked(cls, path: Path) -> Iterator["OutFolder"]:
        from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

        (path / OWN_FOLDER).mkdir(parents=True, exist_ok=True)
        file, can_lock = path / OWN_FOLDER / "lock", machine.can_lock(path / OWN_FOLDER)
        lock: BaseFileLock = FileLock(file) if can_lock else SoftFileLock(marker := file.with_name("running"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            stale = "" if can_lock else f". If it was killed, delete {marker}"
            raise GraderError(
                f"another run is writing to {path}; wait for it to end, and run this again{stale}"
            ) from None
        try:
            yield cls(path)
        finally:
            lock.release()

    def record(self, name: str) -> Record:
        file = self.path / OWN_FOLDER / f"{name}.json"
        try:
            return {key: [*map(str, values)] for key, values in json.loads(file.read_bytes()).items()}
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, AttributeError):
            raise GraderError(
                f"{file} is damaged, so the grader cannot tell its own work from yours. Delete that file, move the results "
                f"out of {self.path}, and run again: no solver will need to run twice."
            ) from None

    def keep_record(self, name: str, record: Record) -> None:
        replace_file(self.path / OWN_FOLDER / f"{name}.json", json.dumps(record).encode())

    def earlier(self) -> list[dict[str, Any]]:
        """Return the submissions in the results that are there. If those are not ours, `write` will say so."""
        is_ours = self._present("results.json") in self._written.get("results.json", ())
        return list(json.loads((self.path / "results.json").read_bytes())["submissions"]) if is_ours else []

    def refuse_to_drop(self, submissions: Sequence[Submission]) -> None:
        """Raise if this run would drop a student. One who has an id is known by that, since a namesake changes their name."""
        people = {(each.person.name, each.person.id or None) for each in submissions if each.person}
        ids, names = (
            {id for _, id in people if id},
            {*people, *((each.student, None) for each in submissions)},
        )
        # A run without the list of members knew a team by the name of its work.
        teams = {each.handed_in_as for each in submissions if each.team}
        dropped = [
            each["student"]
            for each in self.earlier()
            if each["id"] not in ids
            and (each["student"], each["id"]) not in names
            and each["student"] not in teams
        ]
        if dropped:
            raise GraderError(
                f"{self.path} holds {counted(len(dropped), 'student')} whom this run would drop: {clipped(listed(dropped), 200)}. "
                "To add a newcomer, name both the earlier download and the new one; the cache makes that quick. "
                "To drop them, add --replace."
            )

    def write(self, files: dict[str, bytes]) -> set[str]:
        """Write the files, and return the names of our own older files that were removed."""
        new = {name: _digest(data) for name, data in files.items()}
        present = {name: self._present(name) for name in new.keys() | self._written.keys()}
        ours = {
            name
            for name, found in present.items()
            if found in (None, new.get(name), *self._written.get(name, ()))
        }
        if foreign := sorted(new.keys() - ours):
            others = f" (and {counted(len(foreign) - 1, 'other file')})" if foreign[1:] else ""
            raise GraderError(
                f"{self.path / foreign[0]}{others} was not written by the grader, or was edited since, so nothing "
                "was written. Move it away and run again: no solver will need to run twice."
            )
        # Old and new both count as ours until the end, in case this run is killed on the way.
        self.keep_record("written", {name: [d for d in (present[name], new.get(name)) if d] for name in ours})
        for folder in {(self.path / name).parent for name in files}:
            folder.mkdir(parents=True, exist_ok=True)
        for name in ours:
            if name not in files:
                (self.path / name).unlink(missing_ok=True)
            elif present[name] != new[name]:
                replace_file(self.path / name, files[name])
        self._written = {name: [digest] for name, digest in new.items()}
        self.keep_record("written", self._written)
        return ours - files.keys()

    def _present(self, name: str) -> str | None:
        try:
            return _digest((self.path / name).read_bytes())
        except FileNotFoundError:
            return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
