"""Seatbelt, the sandbox of macOS: everything is denied but what is listed."""

import ctypes
import json
import os
from collections.abc import Callable
from functools import partial

from grader.sandbox.inside.boot import Installed, without_sites

SYSTEM = ["/usr/lib", "/System/Library", "/dev/urandom"]
EXTRA = {
    "": "",
    "exec": "(allow process-exec)",
    "spawn": """(allow process-exec process-fork)
(allow file-read* file-map-executable (subpath "/Library/Developer") (subpath "/Applications/Xcode.app") (subpath "/usr/bin"))""",
}


class Seatbelt:
    name = "Seatbelt"

    def __init__(self, installed: Installed) -> None:
        libraries = [os.path.dirname(path) for path in installed.stdlib if path.endswith(".zip")]
        self._readable = [
            *without_sites([*installed.stdlib, *libraries]),
            *installed.packages,
            *installed.tools,
            *SYSTEM,
        ]

        self._listable = installed.stdlib

    def prepare(self, folder: str, may: str) -> Callable[[], None]:
        return partial(_enter, profile(self._readable, self._listable, folder) + EXTRA[may])


def _enter(text: str) -> None:
    error = ctypes.c_char_p()
    if ctypes.CDLL(None).sandbox_init(text.encode(), ctypes.c_uint64(0), ctypes.byref(error)):
        raise OSError(f"Seatbelt refused its profile: {error.value!r}")


def profile(readable: list[str], listable: list[str], scratch: str) -> str:
    def rules(kind: str, *paths: str) -> str:
        return " ".join(
            f"({kind} {json.dumps(os.path.realpath(path), ensure_ascii=False)})" for path in paths
        )

    return f"""(version 1)
(deny default)
(allow file-read-metadata)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os") (sysctl-name "kern.version" "kern.hostname"))
(allow signal (target self))
(allow file-read* file-map-executable {rules("subpath", *readable)})
(allow file-read* {rules("literal", *listable)})
(allow file-read* file-write-data (literal "/dev/null"))
(allow file-read* file-write* {rules("subpath", scratch)})
"""
