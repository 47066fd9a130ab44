"""What a statement that raised had in hand."""

import ast
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

from grader.worker.operands import UNKNOWN
from grader.worker.student import Student
from grader.worker.toplevel import parsed
from grader.worker.tracing.events import Value
from grader.worker.tracing.headings import Heading


def circumstances(
    statement: Heading,
    frame: FrameType,
    error: BaseException,
    student: Student,
    described: Callable[[Any], Value],
) -> dict[str, Any]:
    """Return the fields of a Crash that the failing frame shows."""
    values = {
        each.text: each.value(frame, frame.f_locals) for each in (*statement.callees, *statement.variables)
    }
    unknown = error.name if isinstance(error, (NameError, AttributeError)) else None
    if isinstance(error, UnboundLocalError):  # which does not say what name it is about
        unknown = next((name for name in frame.f_code.co_varnames if values.get(name, 0) is UNKNOWN), None)
    subscript = None
    if (found := statement.failing_subscript(frame)) and hasattr(found[1], "__len__"):
        name, container, key, text = found
        size = getattr(container, "shape", len(container)) if isinstance(key, tuple) else len(container)
        subscript = name, size, described(key), text
    names = [*frame.f_locals, *frame.f_globals]
    if isinstance(error, AttributeError):
        names = dir(error.obj) if student.defines(error.obj) else []
    set_at, was_skipped = (
        _unrun_line(unknown, statement.path, student) if type(error) is NameError else (None, False)
    )
    return {
        "type": type(error).__name__,
        "line": frame.f_lineno,
        "values": {
            name: described(value)
            for name, value in values.items()
            if name != "self"
            and value is not UNKNOWN
            and not callable(value)
            and not isinstance(value, ModuleType)
        },
        "subscript": subscript,
        "unknown": unknown,
        "owner": described(error.obj) if isinstance(error, AttributeError) else None,
        "own_names": [name for name in names if not name.startswith("__")][:500],
        "set_at": set_at,
        "was_skipped": was_skipped,
    }


def _unrun_line(name: str | None, path: str, student: Student) -> tuple[int | None, bool]:
    """Return a line of the top level that would have set a name, and whether it was skipped or is under the main guard."""
    if skipped := name and student.skipped_binding(name):
        return skipped.line, True
    guards = (
        node
        for node in parsed(path).body
        if isinstance(node, ast.If) and "'__main__'" in ast.unparse(node.test)
    )
    for node in (node for guard in guards for node in ast.walk(guard)):
        is_set = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == name
        if is_set or name in (getattr(node, "name", None), getattr(node, "asname", None)):
            return getattr(node, "lineno", None), False
    return None, False
