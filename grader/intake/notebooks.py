"""Turns a Jupyter notebook into plain Python files, one for each code cell. IPython's own transformer finds its magics."""

import ast
import json
import posixpath
import re
import warnings

from grader.intake.entries import BadUpload, climbs, memory_entry
from grader.model.submission import Entry

MAX_BYTES = 50_000_000
MOST_TRANSFORM_WORK = 5_000_000  # IPython reads a cell again for each magic in it: characters times magics

IPYTHON_CALL = re.compile(r"(?P<before>.*?)get_ipython\(\)\.(?P<method>\w+)\((?P<arguments>.*)\)")
RUNS_CODE, RUNS_CELL, WRITES_CELL = ("time", "prun"), ("time", "capture", "prun"), ("writefile", "file")
RUN_ARGUMENTS = re.compile(r"""(?:-\w+\s+)*["']?(?:\./)?(?P<module>\w+)(?:\.py)?\b(?![./-])""")
TAKE_NAMES = "globals().update(item for item in vars(__import__({!r})).items() if item[0][:2] != '__')"
CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+)(?P<arguments>.*)\n")


def as_files(notebook: Entry, submit: str) -> tuple[list[Entry], tuple[str, ...]]:
    """Return an empty `submit`, the cells and the files that they write; and the cells' names, in order."""
    if notebook.size > MAX_BYTES:
        raise BadUpload(f"{notebook.name} is larger than {MAX_BYTES // 10**6} MB, the limit")
    try:
        numbered = enumerate(json.loads(notebook.read())["cells"], 1)
        code = {number: "".join(cell["source"]) for number, cell in numbered if cell["cell_type"] == "code"}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadUpload(f"{notebook.name} is corrupt, or is not a notebook") from None
    folder, files, cells = posixpath.dirname(submit), {submit: ""}, []
    for number, text in code.items():
        text = text.replace("\r\n", "\n") + "\n"
        cell = posixpath.join(folder, "notebook-cells", f"cell-{number}.py")
        if not (magic := CELL_MAGIC.match(text)):
            files[cell] = as_python(text)
        elif magic["name"] in RUNS_CELL:
            files[cell] = "\n" * magic[0].count("\n") + as_python(text[magic.end() :])
        elif magic["name"] in WRITES_CELL and (words := magic["arguments"].split()):
            target = next((word for word in words if word[0] != "-"), "")
            name = posixpath.normpath(posixpath.join(folder, target.strip("'\"")))
            if name == submit:  # so this is the solver, and the other cells try it out
                files[cell] = "\n" + text[magic.end() :]
            elif target and not climbs(name) and name != "." and name.isprintable():
                appends = not {"-a", "--append"}.isdisjoint(words)
                files[name] = (files.get(name, "") if appends else "") + text[magic.end() :]
        if cell in files:
            cells.append(cell)
    return [memory_entry(name, text.encode(errors="replace")) for name, text in files.items()], tuple(cells)


def as_python(cell: str) -> str:
    """Return a cell as Python. One that is valid already is never changed."""
    if _is_python(cell) or len(cell) * sum(map(cell.count, "%!?")) > MOST_TRANSFORM_WORK:
        return cell
    python = _transformed(cell, tidies=False)
    return python if _is_python(python) else _transformed(cell, tidies=True)


def _transformed(cell: str, tidies: bool) -> str:
    """Return a cell without its magics. To tidy is to strip pasted prompts and indents too, which can change a string."""
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

    transformer, code = TransformerManager(), cell.lstrip("\n")
    if not tidies:
        transformer.cleanup_transforms = []
    try:
        lines = transformer.transform_cell(code).split("\n")
    except (SyntaxError, RuntimeError, ValueError, LookupError):
        # Jupyter would fail too; the worker says why.
        return cell
    own = set(code.split("\n"))
    return cell[: len(cell) - len(code)] + "\n".join(
        line if line in own else _without_ipython(line) for line in lines
    )


def _is_python(cell: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the student's code, such as a bad escape
            compile(cell, "cell", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _without_ipython(line: str) -> str:
    """Replace a call that the transformer wrote: by the code that the magic would run, or else by nothing."""
    if not (call := IPYTHON_CALL.fullmatch(line)):
        return line
    before, nothing = call["before"], "[]" if call["before"].strip() else "pass"
    try:
        name, arguments = (
            ast.literal_eval(f"({call['arguments']},)") if call["method"] == "run_line_magic" else ("", "")
        )
    except (SyntaxError, ValueError):  # the student wrote this call
        return line
    if name in RUNS_CODE and arguments[:1] not in "-" and _is_python(before.lstrip() + arguments):
        return f"{before}{arguments}"
    if name == "run" and (file := RUN_ARGUMENTS.match(arguments)):
        return before + TAKE_NAMES.format(file["module"])
    return before + nothing
