"""What is worth looking at while a statement runs."""

import ast
from functools import cache, cached_property
from types import CodeType, FrameType
from typing import Any, NamedTuple

from grader.worker.operands import UNKNOWN
from grader.worker.student import Student
from grader.worker.toplevel import parsed
from grader.worker.tracing.events import Order, Outcome, Statement
from grader.worker.tracing.expressions import (
    Expression,
    distinct,
    expression_of,
    indices_of,
    is_chain,
    is_impure,
    is_item_store,
    mismatch,
    nodes_within,
    settle,
    text_of,
)

COMPARISONS = {"<lambda>", "__eq__", "__hash__", "__lt__", "__gt__"}  # they would use up the steps
CHOOSING_CALLS = {"sort", "sorted", "min", "max"}
RANKING_CALLS = {*CHOOSING_CALLS, "insort", "remove"}
IN_PLACE = {"reverse", "sort", "append", "appendleft", "extend", "insert", "add", "update", "remove"}
ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class Target(NamedTuple):
    place: Expression
    key: Expression | None  # if it is in a table, or is an object's
    is_compared: bool  # that table's entries, for which is less


class Heading:
    """One statement, without its body."""

    def __init__(self, path: str, node: ast.stmt, parent: ast.AST, loop: Any, scope: ast.AST) -> None:
        self.path, self.node, self.scope = path, node, scope
        self._parent, self._loop = parent, loop
        self.parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        self._well_matched: set[ast.expr] = set()  # parts of its condition, at least once
        self.on_its_line: list[Heading] = []  # Python tells of no step for these

    def outline(self, file: str) -> Statement:
        node, loop = self.node, self._loop
        body = node.body if isinstance(node, ast.If) else []
        method = getattr(getattr(getattr(node, "value", None), "func", None), "attr", "")
        return Statement(
            file,
            node.lineno,
            type(node.value if isinstance(node, ast.Expr) else node).__name__,
            loop and (loop.lineno, loop.end_lineno),
            self._parent is loop,
            (body[-1].end_lineno or 0) if body else 0,
            any(isinstance(each, (ast.Return, ast.Break)) for each in body),
            bool(self.called & CHOOSING_CALLS),
            any(isinstance(each, ast.keyword) for each in self.nodes),
            tuple(each.text for each in self.variables),
            method if method in IN_PLACE else "",
        )

    @cached_property
    def callees(self) -> list[Expression]:
        return distinct(each.func for each in self.nodes if isinstance(each, ast.Call))

    @cached_property
    def called(self) -> set[str]:
        return {text_of(each.func).rpartition(".")[2] for each in self.nodes if isinstance(each, ast.Call)}

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [each for part in self.parts for each in nodes_within(part)]

    @cached_property
    def repeats(self) -> bool:
        return isinstance(self.node, (ast.For, ast.While)) or any(
            isinstance(each, ast.comprehension) for each in self.nodes
        )

    @cached_property
    def variables(self) -> list[Expression]:
        """Return its names and chains of attributes, such as `self.frontier`."""
        called = {id(each.func) for each in self.nodes if isinstance(each, ast.Call)}
        return distinct(each for each in self.nodes if is_chain(each) and id(each) not in called)

    @cached_property
    def changeable(self) -> list[Expression]:
        """Return its variables, unless it can change none of them."""
        may_change = (
            self.rebinds
            or isinstance(self.node, (ast.AugAssign, ast.Delete))
            or any(is_impure(each) or is_item_store(each) for each in self.nodes)
        )
        own = self.variables if may_change else []
        return own + [variable for other in self.on_its_line for variable in other.changeable]

    @cached_property
    def rebinds(self) -> set[str]:
        """Return the variables that it both reads and assigns, as in `queue = queue[1:]`."""
        chains = [(text_of(each), type(getattr(each, "ctx", None))) for each in self.nodes if is_chain(each)]
        inner = {
            text_of(name)
            for each in self.nodes
            if isinstance(each, ast.comprehension)
            for name in nodes_within(each.target)
        }
        return {text for text, use in chains if use is ast.Store and (text, ast.Load) in chains} - inner

    @cached_property
    def order(self) -> Order:
        """Return how it chooses among a container's entries: as a "heap", by some other "rank", or else by position."""
        if any(name.startswith("heap") for name in self.called):
            return "heap"
        pops = (
            each for each in self.nodes if isinstance(each, ast.Call) and text_of(each.func).endswith("pop")
        )
        return (
            "rank" if self.called & RANKING_CALLS or any(any(map(is_chain, pop.args)) for pop in pops) else ""
        )

    @cached_property
    def marks(self) -> list[tuple[str, Expression, Expression]]:
        """Return, for `grid[r][c] = mark`, the grid's name, the indices and the mark."""
        pairs = filter(None, map(indices_of, filter(is_item_store, self.nodes)))
        mark = getattr(self.node, "value", None) or ast.Constant(None)
        return [(text_of(grid), Expression(indices), Expression(mark)) for grid, indices in pairs]

    @cached_property
    def computes(self) -> bool:
        return any(isinstance(each, (ast.BinOp, ast.Call)) for each in self.nodes)

    @cached_property
    def binds(self) -> list[tuple[str, Expression]]:
        """Return what it assigns, each with the variable that it is, or is a part of."""
        targets = (each for each in self.nodes if isinstance(getattr(each, "ctx", None), ast.Store))
        return [
            (each.text.partition("[")[0], each)
            for each in distinct(targets)
            if not isinstance(each.node, (ast.Tuple, ast.List))
        ]

    @cached_property
    def target(self) -> "Target | None":
        """Return where it stores what may be a cost, an estimate or a rank."""
        node = (
            self.node.targets[0] if isinstance(self.node, ast.Assign) else getattr(self.node, "target", None)
        )
        match self.parts:
            case [ast.Call(ast.Attribute(table, "update"), [ast.Dict([ast.expr() as key])])]:
                node = ast.Subscript(table, key, ast.Load())
        if isinstance(node, ast.Subscript):
            table, key = indices_of(node) or (node.value, node.slice)
            return Target(Expression(node), Expression(key), text_of(table) in _compared_in(self.scope))
        if isinstance(node, ast.Attribute) and is_chain(node) and text_of(node.value) != "self":
            return Target(Expression(node), Expression(node.value), False)
        is_figure = isinstance(self.node, ast.AugAssign) or (self.computes and not self.repeats)
        return Target(Expression(node), None, False) if node and is_figure and is_chain(node) else None

    @cached_property
    def printed(self) -> list[Expression]:
        """Return the values that it prints, within other text or not."""
        match self.parts:
            case [ast.Call(ast.Name("print"), given)]:
                inserted = [each.value for each in self.nodes if isinstance(each, ast.FormattedValue)]
                return distinct(each for each in inserted or given if not isinstance(each, ast.Constant))
        return []

    @cached_property
    def lookups(self) -> list[tuple[Expression, Expression, Expression]]:
        """Return, for each `item in container`, or `not in`: those two, and whether it is in."""
        return [
            (
                Expression(each.left),
                Expression(each.comparators[0]),
                Expression(ast.Compare(each.left, [ast.In()], each.comparators[:1])),
            )
            for each in self.nodes
            if isinstance(each, ast.Compare)
            and isinstance(each.ops[0], (ast.In, ast.NotIn))
            and is_chain(each.comparators[0])
        ]

    @cached_property
    def condition(self) -> ast.expr | None:
        if isinstance(self.node, (ast.If, ast.While)):
            return self.node.test
        match self.node:
            case ast.Return(ast.BoolOp() | ast.Compare() | ast.UnaryOp() as test):
                return test
            case ast.Expr(ast.Compare(_, [ast.Eq()]) as unused):
                return unused
        return next(
            (each.ifs[0] for each in self.nodes if isinstance(each, ast.comprehension) and each.ifs), None
        )

    @cached_property
    def subjects(self) -> list[Expression]:
        """Return what its condition may be about: variables, and values that go together here or elsewhere in the function."""
        if self.condition is None:
            return []
        nodes = list(nodes_within(self.condition))
        names = {each.id for each in nodes if isinstance(each, ast.Name)}
        owners = {each.value for each in nodes if isinstance(each, ast.Attribute)}
        inner = {each for each in owners if not isinstance(each, ast.Name)}
        own = [each for each in nodes if is_chain(each) and each not in inner]
        related = [
            group
            for group in _groups_in(self.scope)
            if all(isinstance(item, ast.Name) for item in group.elts)
            and any(getattr(item, "id", "") in names for item in group.elts)
        ]
        return distinct([*_groups_in(self.condition), *own, *related])[:12]

    def outcome(self, condition: ast.expr, frame: FrameType, variables: Any) -> Outcome:
        _, part, truth = settle(condition, frame, variables)
        types = "" if part in self._well_matched else mismatch(part, frame, variables)
        if not types:
            self._well_matched.add(part)
        return Outcome(expression_of(part).text, truth, part.lineno, types)

    def failing_subscript(self, frame: FrameType) -> tuple[str, Any, Any, str] | None:
        """Return the first `container[key]` in it that cannot be read: the container's text, the container, the key and its text."""
        subscripts = (node for node in self.nodes if isinstance(node, ast.Subscript))
        for node in sorted(subscripts, key=lambda node: (node.end_lineno, node.end_col_offset)):
            if not isinstance(node.slice, ast.Slice):
                whole, container, key = (
                    Expression(each).value(frame, frame.f_locals) for each in (node, node.value, node.slice)
                )
                if whole is UNKNOWN and container is not UNKNOWN and key is not UNKNOWN:
                    return text_of(node.value), container, key, text_of(node.slice)
        return None


def followed_file(code: CodeType, student: Student) -> str | None:
    """Return the path of a function's file, if its statements count as steps."""
    is_followed = code.co_name not in COMPARISONS and student.is_own(path := student.file_of(code))
    return path if is_followed else None


def next_step(headings: dict[int, Heading], frame: FrameType, last: Heading | None) -> Heading | None:
    """Return the statement that a frame's new line begins. The lines of one statement are one step."""
    statement = headings.get(frame.f_lineno)
    return statement if statement and (statement is not last or statement.repeats) else None


@cache
def headings_in(path: str) -> dict[int, Heading]:
    """Return each statement, by the lines that it covers."""
    found: dict[int, Heading] = {}

    def visit(parent: ast.AST, outer_loop: ast.AST | None, scope: ast.AST) -> None:
        for node in ast.iter_child_nodes(parent):
            loop = parent if isinstance(parent, ast.For) and node in parent.body else outer_loop
            if isinstance(node, ast.stmt):
                heading = Heading(path, node, parent, loop, scope)
                last = max((each.end_lineno or 0 for each in heading.parts), default=0)
                if node.lineno in found:
                    found[node.lineno].on_its_line.append(heading)
                for line in range(node.lineno, max(node.lineno, last) + 1):
                    found.setdefault(line, heading)
            if isinstance(node, ast.FunctionDef):
                visit(node, None, node)
            elif not isinstance(node, ast.expr):
                visit(node, None if isinstance(node, ast.While) else loop, scope)

    visit(tree := parsed(path), None, tree)
    return found


@cache
def _groups_in(scope: ast.AST) -> list[ast.Tuple]:
    """Return values that stand together: in a tuple, in a call, or as a grid's two indices."""
    groups = []
    for node in nodes_within(scope):
        if isinstance(node, ast.Subscript) and (pair := indices_of(node)):
            # `grid[r + 1][c]` shows that `r` and `c` go together.
            bases = [each.left if isinstance(each, ast.BinOp) else each for each in pair[1].elts]
            groups += [pair[1], ast.Tuple(bases, ast.Load())]
        items = getattr(node, "elts", None) or (node.args if isinstance(node, ast.Call) else [])
        if 2 <= len(items) <= 8 and not all(isinstance(item, ast.Constant) for item in items):
            groups.append(ast.Tuple(items, ast.Load()))
            # In `(row, col, keys, path + move)`, the state may be all but the last.
            if len(items) > 3 and not isinstance(items[-1], ast.Name):
                groups.append(ast.Tuple(items[:-1], ast.Load()))
    return groups


@cache
def _compared_in(scope: ast.AST) -> set[str]:
    comparisons = (
        node
        for node in nodes_within(scope)
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ORDERINGS)
    )
    return {text_of(each) for node in comparisons for each in nodes_within(node) if is_chain(each)}
