"""For root on a kernel without Landlock: a root folder that holds only Python, and a user who owns nothing.

Changing the user alone would leave every world-readable spec open, and a Python under /root closed.
"""

import contextlib
import ctypes
import os
import shutil
import stat
from collections.abc import Callable
from functools import partial

from grader.sandbox.inside.boot import Installed, is_site

NOBODY = 65534
CAPABILITIES = {
    "CHOWN": 0,
    "DAC_OVERRIDE": 1,
    "FOWNER": 3,
    "KILL": 5,
    "SETGID": 6,
    "SETUID": 7,
    "SYS_CHROOT": 18,
}
UNNEEDED = ("test", "tests", "idlelib", "ensurepip", "lib2to3", "turtledemo")
# A wheel may count on these being there.
SYSTEM_LIBRARIES = [
    "libgcc_s.so.1",
    "libstdc++.so.6",
    "libz.so.1",
    "libpthread.so.0",
    "libdl.so.2",
    "librt.so.1",
]
DEVICES = {"null": (1, 3), "urandom": (1, 9)}


def is_possible() -> bool:
    """Return whether this root may build a jail, enter it, and clear up after it. A container's root may not."""
    with open("/proc/self/status") as status:
        held = int(status.read().partition("CapEff:")[2].split()[0], 16)
    if not all(held >> number & 1 for number in CAPABILITIES.values()):
        return False
    if not (pid := os.fork()):  # a filter may still refuse the calls, and a user namespace may lack the user
        try:
            _enter("/")
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def _enter(root: str) -> None:
    os.chroot(root)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)


class Jail:
    name = "chroot as an unprivileged user"

    def __init__(self, installed: Installed, base: str) -> None:
        self._base = base
        mask = os.umask(0o022)
        for path in ("/bin", "/lib", "/lib64") if installed.tools else ():
            if os.path.islink(path):  # as most systems have them, into /usr
                os.makedirs(base + os.path.realpath(path), exist_ok=True)
                os.symlink(os.path.relpath(os.path.realpath(path), "/"), base + path)
        for path in installed.stdlib:
            self._mirror(path, UNNEEDED)
        for path in (*installed.packages, *installed.tools):
            self._mirror(path, ())
        os.umask(0)
        os.mkdir(f"{base}/dev", 0o755)
        for name, number in DEVICES.items():
            with contextlib.suppress(PermissionError):
                os.mknod(f"{base}/dev/{name}", stat.S_IFCHR | 0o666, os.makedev(*number))
        os.umask(mask)
        # The system's libraries stay outside, so load now those that Python may want later.
        extensions = [
            f"{p}/{n}" for p in installed.stdlib if p.endswith("lib-dynload") for n in os.listdir(p)
        ]
        for library in [*SYSTEM_LIBRARIES, *extensions]:
            if not os.path.basename(library).startswith(("_test", "_tkinter", "xx", "_xx")):
                with contextlib.suppress(OSError):
                    ctypes.CDLL(library)

    def _mirror(self, path: str, skipped: tuple[str, ...]) -> None:
        if os.path.isdir(path):
            os.makedirs(self._base + path, exist_ok=True)
            for name in os.listdir(path):
                if not (name in skipped or is_site(name) or name.startswith("config-") or ".opt-" in name):
                    self._mirror(os.path.join(path, name), skipped)
        elif os.path.isfile(path) and not os.path.exists(target := self._base + path):
            os.makedirs(os.path.dirname(target), exist_ok=True)
            status = os.stat(path)
            # A hard link is the real file, so it will do only if the worker can read it and cannot write it.
            if status.st_mode & 0o026 == 0o004 and status.st_uid != NOBODY:
                with contextlib.suppress(OSError):
                    return os.link(os.path.realpath(path), target)
            shutil.copyfile(path, target)
            os.chmod(target, 0o755 if status.st_mode & 0o100 else 0o644)
            # Keep its time, or cached bytecode would look stale.
            os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))

    def prepare(self, folder: str, may: str) -> Callable[[], None]:
        for inner, _, names in os.walk(folder):
            for path in (inner, *(os.path.join(inner, name) for name in names)):
                os.chown(path, NOBODY, NOBODY)
        return partial(_enter, self._base)
