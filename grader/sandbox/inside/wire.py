"""The frames that harness and worker exchange: a tag, a length, and that many bytes."""

import struct

HEADER = struct.Struct("<cI")

# To the worker, as marshal data.
LOAD = b"L"
CALL = b"C"
EXECUTE = b"X"  # become a whole program; what follows on the pipe of replies is its output
REPLY = b"R"  # to a QUESTION
SPRINT = b"S"  # several CALL frames in one, answered in one
# Whether to import afresh first, the most items that generators may yield, and the depth of recursion allowed.
CALL_HEADER = struct.Struct("<?II")

# From the worker, as JSON. Only the first frame is sent before any student code has run, so only it is believed.
READY = b"r"
ANSWER = b"a"
ERROR = b"e"
QUESTION = b"q"  # in the middle of a call

EXCEPTION_MARK = "\0exception "  # on a script's standard error, before the JSON of what it raised

OTHER = "\0"  # the key under which an answer names a type that JSON lacks


def frame(tag: bytes, body: bytes) -> bytes:
    return HEADER.pack(tag, len(body)) + body


SPRINT_SECONDS = 0.1  # of CPU time; the worker starts no further call after half of it
