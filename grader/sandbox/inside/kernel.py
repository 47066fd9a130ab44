"""The few Linux calls that each worker makes to confine itself.

The libraries build the rules, once, in the server. Applying them through the libraries as well would touch
enough of the pages that a new worker shares with the server to double the cost of containment.
"""

import ctypes
import os
import signal
from collections.abc import Callable

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
LANDLOCK_RESTRICT_SELF = 446  # the same number on every architecture
CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _capset, _syscall = _libc.prctl, _libc.capset, _libc.syscall
_capability_header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0)
_no_capabilities = (ctypes.c_uint32 * 6)()


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _must(result: int, what: str) -> None:
    if result:
        raise OSError(ctypes.get_errno(), f"cannot {what}: {os.strerror(ctypes.get_errno())}")


def forgo_new_privileges() -> None:
    """Set no_new_privs, which every worker inherits, and which lets an ordinary user apply Landlock and seccomp."""
    _must(_prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "set no_new_privs")


def restrict_to(ruleset: int) -> None:
    _must(_syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0), "apply Landlock")
    os.close(ruleset)


def drop_capabilities() -> None:
    _must(_capset(_capability_header, _no_capabilities), "drop capabilities")


def filter_loader(program: bytes) -> Callable[[], None]:
    pointer = ctypes.byref(_FilterProgram(len(program) // 8, program))
    return lambda: _must(_prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, pointer, 0, 0), "apply seccomp")


def die_with_parent() -> None:
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def address_space() -> int:
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[0]) * os.sysconf("SC_PAGESIZE")
