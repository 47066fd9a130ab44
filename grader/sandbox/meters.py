"""Measures a worker from outside, where it cannot lie."""

import contextlib
import os
import sys
import time
from typing import NamedTuple, Protocol

PF_EXITING = 4
WAITING = (b"R", b"D", b"T")  # for the CPU, for the disk, or to be continued after a stop from outside
ENTRY_BYTES = 4096  # what even an empty file or folder takes


class Usage(NamedTuple):
    memory: int  # resident, in bytes
    threads: int
    written: int = 0  # bytes passed to write calls, to files and pipes alike


class Meter(Protocol):
    def cpu(self) -> float: ...

    def usage(self) -> Usage: ...

    def exiting(self) -> bool: ...

    def runnable(self) -> bool:
        """Return whether it wants the CPU, as opposed to being asleep."""


class ProcMeter:
    """Linux: a process's CPU clock, and /proc."""

    def __init__(self, pid: int) -> None:
        self._folder = f"/proc/{pid}"
        self._clock = (~pid << 3) | 2  # what clock_getcpuclockid(3) computes

    def cpu(self) -> float:
        try:
            return time.clock_gettime(self._clock)
        except OSError:
            return 0

    def usage(self) -> Usage:
        status = self._read("status")
        memory = _field(status, b"VmHWM:") or _field(status, b"VmRSS:")  # the peak, where the kernel keeps it
        return Usage(memory * 1024, _field(status, b"Threads:"), _field(self._read("io"), b"wchar:"))

    def runnable(self) -> bool:
        with contextlib.suppress(OSError):
            for thread in os.listdir(f"{self._folder}/task"):
                if self._read(f"task/{thread}/stat").rpartition(b") ")[2][:1] in WAITING:
                    return True
        return False

    def exiting(self) -> bool:
        fields = self._read("stat").rpartition(b") ")[2].split()
        return not fields or fields[0] == b"Z" or bool(int(fields[6]) & PF_EXITING)

    def _read(self, name: str) -> bytes:
        try:
            with open(f"{self._folder}/{name}", "rb", buffering=0) as file:
                return file.read(8192)
        except OSError:
            return b""


class ProcGroupMeter(ProcMeter):
    """A compiler, with the processes that it starts."""

    def __init__(self, pid: int) -> None:
        super().__init__(pid)
        self._group = pid

    def _members(self) -> list[list[bytes]]:
        """Return the fields of each one's `stat`, from its state on."""
        members = []
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError):
                if os.getpgid(int(pid)) == self._group:
                    members.append(self._read(f"../{pid}/stat").rpartition(b") ")[2].split())
        return list(filter(None, members))

    def cpu(self) -> float:
        return sum(int(ticks) for fields in self._members() for ticks in fields[11:15]) / os.sysconf(
            "SC_CLK_TCK"
        )

    def usage(self) -> Usage:
        return Usage(sum(int(fields[21]) for fields in self._members()) * os.sysconf("SC_PAGESIZE"), 1)

    def runnable(self) -> bool:
        return any(fields[0] in WAITING for fields in self._members())


def _field(text: bytes, name: bytes) -> int:
    return int((text.partition(b"\n" + name)[2].split(None, 1) or [b"0"])[0])


class PortableMeter:
    """Any other system, through psutil."""

    def __init__(self, pid: int, with_children: bool) -> None:
        import psutil

        self._with_children = with_children
        self._gone = psutil.Error
        self._process = psutil.Process(pid)
        self._machine = psutil.cpu_times
        self._idle = self._machine().idle

    def cpu(self) -> float:
        with contextlib.suppress(self._gone):
            family = [self._process, *(self._process.children(recursive=True) if self._with_children else ())]
            return sum(sum(process.cpu_times()[:4]) for process in family)
        return 0

    def usage(self) -> Usage:
        with contextlib.suppress(self._gone):
            return Usage(self._process.memory_info().rss, self._process.num_threads())
        return Usage(0, 0)

    def exiting(self) -> bool:
        with contextlib.suppress(self._gone):
            for _ in range(50):  # it closes its pipes a moment before it is seen to have ended
                if self._process.status() == "zombie":
                    return True
                time.sleep(0.002)
            return False
        return True

    def runnable(self) -> bool:
        """Return whether no core was free for it, since these systems call a sleeping process "running"."""
        before, self._idle = self._idle, self._machine().idle
        return self._idle == before


def meter_for(pid: int, with_children: bool) -> Meter:
    if sys.platform != "linux":
        return PortableMeter(pid, with_children)
    return ProcGroupMeter(pid) if with_children else ProcMeter(pid)


def folder_bytes(folder: str, enough: int) -> int:
    """Return the room that a folder takes, counted until it passes `enough`."""
    total, pending = 0, [folder]
    while pending and total <= enough:
        with contextlib.suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                total += ENTRY_BYTES
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                else:
                    total += entry.stat(follow_symlinks=False).st_size
    return total
