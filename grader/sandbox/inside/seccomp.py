"""seccomp: which system calls a worker may make. Any that is not listed here fails with EPERM."""

import contextlib
import errno
import fcntl
import mmap
import os
import resource
import signal
import termios
from _socket import AF_UNIX, SOCK_STREAM
from collections.abc import Callable
from functools import cache
from struct import pack

import seccompy
from seccompy import Action, ArgCmp, CmpOp, Filter

from grader.sandbox.inside.kernel import PR_SET_PDEATHSIG, filter_loader

# x86-64 has older spellings that arm64 lacks. Each machine takes the names that it knows.
ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 sendfile
    brk munmap mremap mprotect
    futex set_robust_list rseq gettid sched_yield sched_getaffinity exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6
    getpid getppid getuid geteuid getgid getegid getrandom getrlimit uname sysinfo
""".split()  # noqa: SIM905

# A built program replaces the worker. A compiler also starts its helpers, and waits for them.
STARTING = ["execve", "set_tid_address", "arch_prctl"]
EXTRA = {"": [], "exec": STARTING, "vm": STARTING, "spawn": [*STARTING, "clone", "vfork", "wait4", "umask"]}
OWN_PID = 0x5EC0FFEE  # stands in a filter until the worker's id is known

# Their arguments lie in memory, where a filter cannot look. Told that they do not exist, libc uses the older call.
ABSENT = ["clone3", "openat2"]
# Landlock does not guard these, and shutil.copy needs them. They report success, and do nothing.
IGNORED = ["chmod", "fchmod", "fchmodat", "utimensat"]
UNSUPPORTED = ["listxattr", "llistxattr", "flistxattr"]
CLONE_THREAD = 0x10000
MADV_COLD = 20  # from here up, advice can act on other processes' pages, or take huge ones
SAFE_FCNTL = (
    fcntl.F_DUPFD_CLOEXEC,
    fcntl.F_DUPFD,
    fcntl.F_GETFD,
    fcntl.F_SETFD,
    fcntl.F_GETFL,
    fcntl.F_SETFL,
)

# Loads a call's first argument, to no effect. The kernel then gives up at once on working out which calls always pass
# (seccomp_is_const_allow), which takes longer than a worker spends in the filter.
NO_CACHE = pack("=HBBI", 0x20, 0, 0, 16)


class Seccomp:
    name = "seccomp"

    def __init__(self) -> None:
        self._load = filter_loader(_program(""))

    def prepare(self, folder: str, may: str) -> Callable[[], None]:
        if not may:
            return self._load
        program = _program(may)
        return lambda: filter_loader(program.replace(pack("=I", OWN_PID), pack("=I", os.getpid())))()


@cache
def _program(may: str) -> bytes:
    calls = Filter(default=Action.ERRNO | errno.EPERM)
    for name in ALLOWED + EXTRA[may]:
        with contextlib.suppress(ValueError):
            calls.allow(name)
    for names, error in ((ABSENT, errno.ENOSYS), (IGNORED, 0), (UNSUPPORTED, errno.ENOTSUP)):
        for name in names:
            with contextlib.suppress(ValueError):
                calls.errno(name, error)
    for name, flags in (("open", 1), ("openat", 2)):
        with contextlib.suppress(ValueError):
            # Before ABI 3, Landlock lets a file that is opened without write access be truncated.
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                calls.errno(
                    name, errno.EACCES, args=[_bits(flags, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)]
                )
            calls.allow(name)
    calls.allow("clone", args=[_bits(0, CLONE_THREAD, CLONE_THREAD)])
    calls.allow("mmap", args=[_bits(3, mmap.MAP_SHARED, 0)])  # shared pages can outlive their count
    calls.allow("madvise", args=[ArgCmp(2, CmpOp.LT, MADV_COLD)])
    # Lowering its own CPU limit would get it a kill that looks like one from outside.
    calls.errno("prlimit64", 0, args=[_bits(1, 0xFFFFFFFF, resource.RLIMIT_CPU), ArgCmp(2, CmpOp.NE, 0)])
    calls.allow("prlimit64", args={0: 0})  # its own limits, which it cannot raise
    calls.allow("prctl", args=[_bits(0, 0xFFFFFFFF, PR_SET_PDEATHSIG), _bits(1, 0xFF, 9)])
    for command in SAFE_FCNTL:  # F_SETOWN would signal other processes, and locks would stall them
        calls.allow("fcntl", args=[_bits(1, 0xFFFFFFFF, command)])
    for command in (termios.FIOCLEX, termios.FIONCLEX):
        calls.allow("ioctl", args=[_bits(1, 0xFFFFFFFF, command)])
    calls.errno("ioctl", errno.ENOTTY)
    if may == "vm":
        # The JVM maps its modules shared and read-only. Its file channels make a socket pair as they load,
        # which can reach nothing but itself: no call that binds, connects or names an address is allowed.
        calls.allow("mmap", args=[_bits(2, mmap.PROT_WRITE, 0), _bits(3, mmap.MAP_ANONYMOUS, 0)])
        calls.allow("socketpair", args=[_bits(0, 0xFFFFFFFF, AF_UNIX), _bits(1, 0xF, SOCK_STREAM)])
    if may in ("exec", "vm"):
        # This is how abort() and assert() end a program.
        calls.allow("tgkill", args=[_bits(0, 0xFFFFFFFF, OWN_PID), _bits(2, 0xFFFFFFFF, signal.SIGABRT)])
    return NO_CACHE + bytes(calls.program)


@cache
def if_supported() -> Seccomp | None:
    try:
        return Seccomp() if seccompy.supported() else None
    except seccompy.UnsupportedError:  # neither x86-64 nor arm64
        return None


def _bits(argument: int, mask: int, value: int) -> ArgCmp:
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)
