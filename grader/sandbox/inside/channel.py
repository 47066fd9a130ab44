"""A worker's end of its pipes."""

import marshal
import os

from grader.sandbox.inside import wire


class Channel:
    def __init__(self, requests: int, replies: int) -> None:
        self.requests, self.replies = requests, replies
        self._reader = open(requests, "rb", closefd=False)  # noqa: SIM115

    def receive(self) -> tuple[bytes, bytes]:
        tag, length = wire.HEADER.unpack(self._read(wire.HEADER.size))
        return tag, self._read(length)

    def _read(self, length: int) -> bytes:
        if len(data := self._reader.read(length)) < length:  # the harness has gone
            os._exit(0)
        return data

    def send(self, tag: bytes, text: str) -> None:
        self.write(wire.frame(tag, text.encode()))

    def write(self, frames: bytes) -> None:
        while frames:
            frames = frames[os.write(self.replies, frames) :]

    def greet(self, confinement: dict[str, list[str]]) -> None:
        self.write(wire.frame(wire.READY, marshal.dumps((os.getpid(), confinement))))
