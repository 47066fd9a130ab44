"""Holds a worker to its limits."""

import time

from grader.sandbox.interface import (
    DISK_LIMIT,
    MB,
    PRINT_LIMIT,
    THREAD_LIMIT,
    Clock,
    Ending,
    Program,
    SandboxFault,
)
from grader.sandbox.meters import ENTRY_BYTES, Meter, folder_bytes
from grader.sandbox.process import Prints

TICK = 0.02
FASTEST_FILL = 20_000 * MB  # a CPU second: a worker is weighed before it could have filled either limit


def wall_limit(seconds: float) -> float:
    return 10 * seconds + 10


class Watchdog:
    def __init__(self, meter: Meter, prints: Prints, folder: str, program: Program) -> None:
        self.meter, self._prints, self._folder = meter, prints, folder
        self._memory = meter.usage().memory + program.memory_mb * MB  # beyond Python and the packages
        self._disk = DISK_LIMIT + sum(len(data) + 2 * ENTRY_BYTES for data in program.files.values())
        self._cpu_between_weighings = min(program.memory_mb * MB, DISK_LIMIT) / FASTEST_FILL
        self.cpu = self._cpu_weighed = meter.cpu()
        self.received = 0  # bytes of replies

    def begin(self, clock: Clock) -> None:
        """Start a request's clock at the last reading, so that no CPU time falls between two requests."""
        self._clock, self._cpu_start, self._prints_start = clock, self.cpu, self._prints.total
        self._last_tick = time.monotonic()
        self._wall = self._asleep = self._kept_waiting = 0.0
        self._excused_memory = 0
        self.conversing = False  # it has asked a question since the last tick

    def excuse(self, seconds: float, memory: int, waited: float = 0) -> None:
        """Leave some CPU time, memory and waiting that the harness caused out of this request's account."""
        self._cpu_start += seconds
        self._excused_memory += memory
        self._last_tick += waited

    def seconds_spent(self) -> float:
        """Return the time spent on this request, at work or asleep, by the last reading."""
        return self.cpu - self._cpu_start + self._asleep

    def while_waiting(self) -> Ending | None:
        now = time.monotonic()
        if now - self._last_tick < TICK:
            return None
        # A long gap means that the harness itself was held up, or the machine slept: not the worker's doing.
        interval, self._last_tick = min(now - self._last_tick, 5 * TICK), now
        before, seconds = self.cpu, self._clock.seconds
        if ending := self.on_reply():
            return ending
        self._wall += interval
        share = (self.cpu - before) / interval
        if share < 0.5 and self.meter.runnable():
            self._kept_waiting += interval
        elif share < 0.05:
            self._asleep += interval * (not self.conversing)  # it may have been waiting for the harness
        self.conversing = False
        if self._asleep > seconds + 1:
            return Ending.ASLEEP
        if self._wall > wall_limit(seconds):
            if self._kept_waiting > self._wall / 2:
                raise SandboxFault("the machine was too busy to run this")
            return Ending.ASLEEP
        is_overdue = now > self._clock.deadline or self.seconds_spent() > self._clock.patience
        return Ending.INTERRUPTED if is_overdue else None

    def on_reply(self) -> Ending | None:
        self.cpu = max(self.cpu, self.meter.cpu())
        if self.cpu - self._cpu_weighed > self._cpu_between_weighings and (ending := self._weigh()):
            return ending
        if self._prints.total - self._prints_start > PRINT_LIMIT:
            return Ending.PRINTS
        return Ending.CPU if self.cpu - self._cpu_start > self._clock.seconds else None

    def _weigh(self) -> Ending | None:
        self._cpu_weighed = self.cpu
        usage = self.meter.usage()
        if usage.memory > self._memory + self._excused_memory:
            return Ending.MEMORY
        if usage.threads > THREAD_LIMIT:
            return Ending.THREADS
        # Deleted files that are still open show only in the count of bytes written. The pipes may hold a MB more.
        to_files = usage.written - self._prints.total - self.received - MB
        if to_files > DISK_LIMIT or folder_bytes(self._folder, self._disk) > self._disk:
            return Ending.DISK
        return None
