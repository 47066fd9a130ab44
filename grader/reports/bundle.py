"""Everything that goes under --out, but for the gradebook."""

import re
import sys
import unicodedata
from dataclasses import replace

from grader.files import as_zip
from grader.model.results import Results
from grader.reports.data import as_json, scores_csv
from grader.reports.failure import View
from grader.reports.feedback import feedback
from grader.reports.html import report, student_page
from grader.reports.text import one_line

RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)")  # on Windows


def bundle(
    results: Results, reveal: bool, with_pages: bool, return_names: dict[str, str]
) -> dict[str, bytes]:
    """Return the files. `return_names` has the start of each student's name in feedback.zip."""
    # The BOM makes a spreadsheet read accents as UTF-8.
    files = {
        "results.json": as_json(results),
        "scores.csv": "\ufeff" + scores_csv(results),
        "report.html": report(results),
    }
    taken, returned = set[str](), dict[str, str]()
    for graded in results.submissions:
        own = replace(results, submissions=[graded if reveal else graded.for_student()])
        stem = f"feedback/{_file_name(graded.student, taken)}"
        text, page = feedback(own, View(each_cause=not reveal)), student_page(own) if with_pages else ""
        files |= {f"{stem}.txt": f"{one_line(graded.student)}\n\n{text}"} | (
            {f"{stem}.html": page} if page else {}
        )
        if start := return_names.get(graded.student):
            returned[f"{start}feedback.txt"] = text
            if page and start.endswith("/"):  # Canvas would show it under the name of the student's own file
                returned[f"{start}feedback.html"] = page
    encoded = {name: _encoded(text) for name, text in files.items()}
    zipped = {one_line(name): _encoded(text) for name, text in sorted(returned.items())}
    return encoded | ({"feedback.zip": as_zip(zipped)} if zipped else {})


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _file_name(student: str, taken: set[str]) -> str:
    """Return a file name that is safe on any system, and unlike the others even where case and accents are folded."""
    stem = re.sub(r"[^\w ,()@.-]", "_", unicodedata.normalize("NFC", student)).strip(" .-")[:60] or "student"
    stem = (
        stem.encode(sys.getfilesystemencoding(), "replace")
        .decode(sys.getfilesystemencoding())
        .replace("?", "_")
    )
    name = stem = f"{stem}_" if RESERVED.fullmatch(stem) else stem
    copies = 1
    while name.casefold() in taken:
        copies += 1
        name = f"{stem} {copies}"
    taken.add(name.casefold())
    return name
