"""Many students give the same answer, or make the same search step for step. That is judged once."""

from collections.abc import Callable
from hashlib import sha256

from grader.model.judgement import Judgement

MOST_KEPT = 4096
MOST_KEPT_BYTES = 4096  # of the answer in a failure

_kept: dict[object, Judgement] = {}


def once(about: object, data: bytes, judge: Callable[[], Judgement]) -> Judgement:
    if judgement := _kept.get(key := (about, sha256(data).digest())):
        return judgement
    if len((judgement := judge()).answer) <= MOST_KEPT_BYTES:
        if len(_kept) >= MOST_KEPT:
            _kept.clear()
        _kept[key] = judgement
    return judgement
