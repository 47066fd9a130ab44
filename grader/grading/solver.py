"""The one way to run a case. Its verdict is the one that it would get alone, in a new process."""

import contextlib
import time
from functools import lru_cache, partial

from grader.errors import StaffError
from grader.intake.staging import Staged
from grader.judge.exploration import Exploration, Table, table_for
from grader.judge.failures import Skip, failed_statements, judge_failure
from grader.judge.once import once
from grader.judge.output import judge_program
from grader.languages import language_of
from grader.model.exercise import Case, Exercise
from grader.model.judgement import Judgement, ungraded
from grader.sandbox.box import Sandboxes
from grader.sandbox.inside.wire import QUICK_SECONDS
from grader.sandbox.interface import Clock, Ending, Facts, Program, Request, SandboxFault
from grader.sandbox.session import Session
from grader.tasks import task_of
from grader.tasks.base import answer_bytes, recursion_depth

INPUT = ".input"
TRACE_SECONDS = 1  # the tracer stops itself long before, unless one step is slow
MOST_LOADS = 25  # each slow or fatal top-level statement takes one to find


class Interrupted(Exception):
    """The case ran out of the time that it was given, though not out of its own limit."""


class Solver:
    """One student's code for one exercise. It learns as it goes what to skip, and keeps what it has built."""

    def __init__(self, exercise: Exercise, program: Program, skips: tuple[Skip, ...] = ()) -> None:
        self._exercise, self.program, self.skips = exercise, program, skips
        self._language = language_of(exercise.submit)
        self._open = contextlib.ExitStack()
        self._session: Session | None = None
        self._depth = 0
        self._lacking: list[str] = []  # the options of `ulimit` that were too low for the last process

    def close(self) -> None:
        self._open.close()
        self._session = None

    def run(self, sandboxes: Sandboxes, case: Case, allowed: Clock) -> Judgement:
        """What may have been the machine's doing is tried once more, and is then `ungraded`."""
        for is_last_try in (False, True):
            if time.monotonic() > allowed.deadline:
                raise Interrupted
            started = False
            try:
                self._sandbox = sandboxes.get(self._exercise.packages, self._language.tools())
                started, self._lacking = True, []
                judgement, facts = self._attempt(case, allowed._replace(seconds=case.seconds))
                was_signalled = facts.ending is Ending.GARBLED or (facts.status or 0) < 0
                if is_last_try or not was_signalled:
                    return self._excused(judgement, was_signalled)
            except StaffError as error:
                self.close()
                return ungraded(
                    f"{error.place} failed" if case.hidden else str(error)
                )  # it may hold the case
            except SandboxFault as fault:
                judgement = ungraded(str(fault))._replace(on_import=not started)
                self.close()
                sandboxes.close()
        return judgement

    def traced(self, sandboxes: Sandboxes, case: Case, most_steps: int) -> bytes:
        """The JSON of a trace, or else nothing. It has no part in any verdict."""
        exercise, depth = self._exercise, recursion_depth(case)
        program = self._with_skips()
        oracle = Exploration(case.puzzle).reply if exercise.call.has_problem else None
        text = case.puzzle.as_input() if exercise.call.is_program else None
        with sandboxes.get(exercise.packages, ()).session(program, depth, TRACE_SECONDS) as session:
            facts = session.trace(
                _request(exercise, case), text, most_steps, Clock(TRACE_SECONDS, TRACE_SECONDS), oracle
            )
        return facts.data if facts.ending is Ending.ANSWERED else b""

    def printed(self) -> str:
        return self._session.printed() if self._session else ""

    def _with_skips(self) -> Program:
        return self.program._replace(skipped=tuple(skip.statement for skip in self.skips))

    def _attempt(self, case: Case, clock: Clock) -> tuple[Judgement, Facts]:
        exercise = self._exercise
        if exercise.call.is_program:
            return _unless_interrupted(*self._execute(case, clock))
        depth = recursion_depth(case)
        # A new process costs more than most cases do, so one that the last case left untouched is used again.
        # Only a quick reply counts there: all else is left to a new process to decide.
        if self._session and self._session.untouched and depth <= self._depth:
            judgement, facts = self._call(self._session, case, clock._replace(patience=QUICK_SECONDS))
            if facts.ending in (Ending.ANSWERED, Ending.RAISED):
                return judgement, facts
        session, facts = self._load(depth, clock)
        if facts.ending is not Ending.ANSWERED:
            return _unless_interrupted(self._failed(None, facts), facts)
        return _unless_interrupted(*self._call(session, case, clock))

    def _load(self, depth: int, clock: Clock) -> tuple[Session, Facts]:
        """Start new processes until one gets through the top level, each skipping what stopped the others."""
        seconds = self._exercise.import_seconds
        for _ in range(MOST_LOADS):
            self.close()
            program = self._with_skips()
            self._session = session = self._open.enter_context(
                self._sandbox.session(program, depth, 4 * seconds + clock.seconds)
            )
            self._depth, self._lacking = depth, session.lacking
            facts = session.load(depth, Clock(seconds, deadline=clock.deadline))
            failed = failed_statements(self._exercise, facts, program.files, self.skips)
            if not failed:
                break
            self.skips += failed
        return session, facts

    def _execute(self, case: Case, clock: Clock) -> tuple[Judgement, Facts]:
        """A whole program is built once, and then has a new process for each case."""
        built = self._language.build(self._sandbox, self.program, clock.deadline)
        if not isinstance(built, Program):
            return built
        self.program, depth = built, recursion_depth(case)
        fed = built._replace(files=built.files | {INPUT: case.puzzle.as_input().encode()})
        with self._sandbox.session(fed, depth, clock.seconds) as session:
            facts = session.execute(self._language.command(), INPUT, depth, clock, answer_bytes(case))
            self._lacking, task = session.lacking, task_of(self._exercise)
            judge = partial(task.judge, self._exercise, case)
            errors = session.stop()
            return judge_program(
                self._exercise, case, facts, errors, built.files, judge, task.reads_printed_paths
            ), facts

    def _call(self, session: Session, case: Case, clock: Clock) -> tuple[Judgement, Facts]:
        exploration = Exploration(case.puzzle) if self._exercise.call.has_problem else None
        facts = session.call(
            _request(self._exercise, case), clock, exploration.reply if exploration else None
        )
        if facts.ending is not Ending.ANSWERED:
            return self._failed(case, facts), facts
        judge = partial(task_of(self._exercise).judge, self._exercise, case, facts.data)
        if not exploration:
            return judge(), facts
        if self._exercise.rubric:  # staff code, which may not say the same twice
            return judge(exploration.record()), facts
        table = table_for(self._exercise, case)
        log = facts.log if table else exploration.log.tobytes()
        return once(
            (self._exercise, case, len(log)),
            log + facts.data,
            lambda: self._judged_by_log(case, table, facts) if table else judge(exploration.record()),
        ), facts

    def _judged_by_log(self, case: Case, table: Table, facts: Facts) -> Judgement:
        if (record := table.record(facts.log)) is None:
            return self._failed(case, Facts(Ending.GARBLED))
        return task_of(self._exercise).judge(self._exercise, table.case, facts.data, record)

    def _failed(self, case: Case | None, facts: Facts) -> Judgement:
        return judge_failure(self._exercise, case, facts, self.program.files, self.skips)

    def _excused(self, judgement: Judgement, was_signalled: bool) -> Judgement:
        """A failure stands only if the machine gave what the exercise's limits promise."""
        if judgement.verdict == "pass":
            return judgement
        judgement = judgement._replace(printed=judgement.printed or self.printed())
        if judgement.verdict in ("suboptimal", "illegal"):
            return judgement
        lacking = [option for option in self._lacking if option != "-s" or was_signalled]
        return ungraded(shortage) if (shortage := self._sandbox.shortage(lacking)) else judgement


def program_for(exercise: Exercise, staged: Staged) -> Program:
    return Program(
        files=staged.files,
        home=staged.home,
        cells=staged.cells,
        submit=exercise.submit,
        function=exercise.call.function,
        adapter=exercise.call.module,
        provided=tuple(exercise.provided),
        memory_mb=exercise.memory_mb,
    )


@lru_cache(maxsize=4096)
def _request(exercise: Exercise, case: Case) -> Request:
    return task_of(exercise).request(exercise, case)


def _unless_interrupted(judgement: Judgement, facts: Facts) -> tuple[Judgement, Facts]:
    if facts.ending is Ending.INTERRUPTED:
        raise Interrupted
    return judgement, facts
