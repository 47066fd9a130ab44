"""Reads the text files that instructors write."""

import io
from pathlib import Path
from typing import BinaryIO

SPEC_NAMES = ("exercise.yaml", "exercise.yml")
MAX_FILE_BYTES = 20_000_000


def read_text(source: Path | BinaryIO) -> str:
    """Read a file as text. Raise OSError with a reason fit to show."""
    with source.open("rb") if isinstance(source, Path) else source as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise OSError(0, f"it is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise OSError(0, "it is not UTF-8 text; save it as UTF-8") from None
