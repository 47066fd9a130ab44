"""A CSV file as a platform or a spreadsheet saved it, to be written back the same way."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.words import figure

MAX_BYTES = 50_000_000
SEPARATORS = ",;\t"
NUMBER = re.compile(r"[-+]?(\d{1,9}([.,]\d*)?|[.,]\d+)([eE][-+]?0?\d)?")
# Thousands are told from decimals only where the two marks differ.
GROUPED = re.compile(r"[-+]?\d{1,3}([,. '])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")


@dataclass
class Sheet:
    path: Path
    rows: list[list[str]]
    separator: str
    preamble: str  # a BOM, and Excel's `sep=` line
    newline: str
    encoding: str

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        if path.stat().st_size > MAX_BYTES:
            raise GraderError(f"{path} is larger than {MAX_BYTES // 10**6} MB, the limit")
        # Bytes that are not UTF-8 pass through untouched.
        data = path.read_bytes()
        # Blackboard's .xls is tab-separated text in UTF-16, as is Excel's "Unicode text".
        encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], "utf-8")
        whole = data.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace")
        if "\0" in whole:
            raise GraderError(f"{path} is not a CSV file, or other text; save it as CSV in UTF-8")
        text = re.sub(r"\A\ufeff?(\"?sep=.\"?\r?\n)?", "", whole)
        try:
            tables = {
                mark: list(csv.reader(io.StringIO(text, newline=""), delimiter=mark)) for mark in SEPARATORS
            }
        except csv.Error as error:
            raise GraderError(f"{path} cannot be read as CSV: {error}") from None
        # The separator is the one that splits the most rows, and then into the most cells.
        separator = max(
            tables, key=lambda m: (sum(len(row) > 1 for row in tables[m]), sum(map(len, tables[m])))
        )
        newline = "\r\n" if "\r\n" in text else "\n"
        return cls(path, tables[separator], separator, whole[: len(whole) - len(text)], newline, encoding)

    def filled_rows(self) -> list[tuple[int, list[str]]]:
        """Return each row that is not blank, with its number."""
        return [(line, row) for line, row in enumerate(self.rows, 1) if any(map(str.strip, row))]

    def as_bytes(self) -> bytes:
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=self.separator, lineterminator=self.newline).writerows(self.rows)
        return (self.preamble + buffer.getvalue()).encode(self.encoding, "surrogateescape")


def number(cell: str) -> float | None:
    text = unicodedata.normalize("NFKC", cell).strip().replace("\u2212", "-")
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def written(value: float, decimal_comma: bool) -> str:
    text = figure(round(value, 2))
    return text.replace(".", ",") if decimal_comma else text


def put(row: list[str], column: int, text: str) -> None:
    row.extend([""] * (column + 1 - len(row)))
    row[column] = text


def find(header: list[str], *titles: str) -> int | None:
    """Return the column with the first of these titles that is there."""
    lower = [title.strip().lower() for title in header]
    return next((lower.index(title) for title in titles if title in lower), None)


def cell(row: list[str], column: int) -> str:
    return unicodedata.normalize("NFKC", row[column]).strip() if column < len(row) else ""
