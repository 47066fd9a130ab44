"""Turns a Jupyter notebook into a module that runs its code cells in order."""

import json
import posixpath
import re

from grader.intake.entries import BadUpload, Entry, memory_entry

MAX_BYTES = 50_000_000
MAGIC = re.compile(r"(?m)^([ \t]*)(?:%%?[A-Za-z]|![^=]).*$")

MODULE = """
def _run_cells(numbers):
    import ast, os
    for number in numbers:
        path = os.path.join(os.path.dirname(__file__), "notebook-cells", f"cell-{{number}}.py")
        errors = []
        try:
            with open(path, encoding="utf-8") as cell:
                statements = ast.parse(cell.read(), path).body
        except (SyntaxError, ValueError) as error:
            statements, errors = [], [error]
        # One by one, so that importing a plotting library does not cost the imports below it.
        for statement in statements:
            try:
                exec(compile(ast.Module([statement], []), path, "exec"), globals())
            except (Exception, SystemExit) as error:
                errors.append(error)
        for error in errors[:1]:
            yield f"Cell {{number}} of the notebook was skipped where it fails: {{type(error).__name__}}: {{error}}"

__notes__ = list(_run_cells({numbers}))
"""


def as_modules(notebook: Entry, submit: str) -> list[Entry]:
    """The module first, then a file for each cell, so that a traceback names the cell and its line."""
    if notebook.size > MAX_BYTES:
        raise BadUpload(f"{notebook.name} is larger than {MAX_BYTES // 10**6} MB, the limit")
    try:
        cells = enumerate(json.loads(notebook.read())["cells"], 1)
        code = {number: "".join(cell["source"]) for number, cell in cells if cell["cell_type"] == "code"}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadUpload(f"{notebook.name} is corrupt, or is not a notebook") from None
    folder = posixpath.join(posixpath.dirname(submit), "notebook-cells")
    return [
        memory_entry(submit, MODULE.format(numbers=list(code)).encode()),
        *(
            memory_entry(f"{folder}/cell-{number}.py", MAGIC.sub(r"\1pass", text).encode(errors="replace"))
            for number, text in code.items()
        ),
    ]
