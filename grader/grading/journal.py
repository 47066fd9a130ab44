"""A store of JSON lines, each `[key, entries]`, that survives a kill: a line cut short is ignored."""

import contextlib
import json
from pathlib import Path
from typing import Any, TypeVar

from grader.files import replace_file

Self = TypeVar("Self")


class Journal:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._stored: dict[str, dict[str, Any]] = {}
        self._used: set[str] = set()
        file.parent.mkdir(parents=True, exist_ok=True)
        self._journal = file.open("a+b", buffering=0)
        self._journal.seek(0)
        self._lines = 0
        for line in self._journal.read().splitlines():
            with contextlib.suppress(ValueError, TypeError):
                key, entries = json.loads(line)
                self._stored.setdefault(key, {}).update(entries)
                self._lines += 1

    def get(self, key: str) -> dict[str, Any]:
        self._used.add(key)
        return self._stored.get(key, {})

    def put(self, key: str, entries: dict[str, Any]) -> None:
        self._used.add(key)
        self._stored.setdefault(key, {}).update(entries)
        self._journal.write(b"\n" + json.dumps([key, entries]).encode())
        self._lines += 1

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        """Drop the entries that a whole run did not use, once they are most of the file."""
        self._journal.close()
        if error is None and self._lines > 4 * len(self._used) + 1000:
            lines = [json.dumps([key, self._stored[key]]) for key in self._used if key in self._stored]
            replace_file(self.file, "\n".join(lines).encode())
