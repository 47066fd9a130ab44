"""Landlock: which files a worker may touch."""

import contextlib
import errno
import os
from collections.abc import Callable
from functools import partial

from landlockpy import AccessFS, LandlockError, Ruleset, abi_version
from landlockpy.flags import fs_for_abi, net_for_abi, scope_for_abi

from grader.sandbox.inside.boot import Installed, is_site, without_sites
from grader.sandbox.inside.kernel import restrict_to

READ = AccessFS.READ_FILE | AccessFS.READ_DIR
SCRATCH = (
    READ
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)
SYSTEM_FILES = ["/etc/ld.so.cache", "/dev/urandom"]


class Landlock:
    """One ruleset, built once, serves every worker of a server, since they run one at a time.

    It allows writing under the base folder, whose mode then leaves a worker only its own scratch folder.
    """

    def __init__(self, abi: int, readable: list[str], installed: Installed, base: str) -> None:
        self.name = f"Landlock ABI {abi}"
        rights = fs_for_abi(abi)
        self._rules = Ruleset(handled_fs=rights, handled_net=net_for_abi(abi), scoped=scope_for_abi(abi))
        for path in readable:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                self._rules.allow_path(path, READ if os.path.isdir(path) else AccessFS.READ_FILE)
        for path in filter(os.path.isdir, installed.stdlib):
            self._rules.allow_path(path, AccessFS.READ_DIR)
        self._rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        for path in installed.tools:
            self._rules.allow_path(
                path, (READ if os.path.isdir(path) else AccessFS.READ_FILE) | AccessFS.EXECUTE
            )
        self._rules.allow_path(base, SCRATCH | AccessFS.EXECUTE if installed.tools else SCRATCH)
        # A worker closes this descriptor. The ruleset would close its number again, when it may be a student's file.
        self._enter = partial(restrict_to, os.dup(self._rules.fileno()))
        self._rules.close()

    def prepare(self, folder: str, may: str) -> Callable[[], None]:
        return self._enter


def best(installed: Installed, base: str, highest_abi: int | None) -> Landlock | None:
    try:
        offered = abi_version()
    except LandlockError:  # a container's own filter may refuse the call
        return None
    readable = [*without_sites([*installed.stdlib, *_library_folders()]), *installed.packages, *SYSTEM_FILES]
    for abi in range(offered if highest_abi is None else min(offered, highest_abi), 0, -1):
        try:
            return Landlock(abi, readable, installed, base)
        except LandlockError as error:
            if error.errno not in (errno.EINVAL, errno.E2BIG):  # RHEL 9.7 offers an ABI and then refuses it
                raise
    return None


def _library_folders() -> set[str]:
    """Return where the shared libraries in use came from. Standard modules imported later need their neighbours."""
    with open("/proc/self/maps") as maps:
        paths = {line.rstrip("\n").split(None, 5)[-1] for line in maps}
    folders = {
        os.path.dirname(path) for path in paths if os.path.basename(path).startswith("lib") and ".so" in path
    }
    return {folder for folder in folders if not any(map(is_site, folder.split("/")))}
