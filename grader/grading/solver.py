"""Runs one student's code on a case, and judges what comes of it."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

from grader import machine
from grader.errors import StaffError
from grader.grading.reuse import Reuse
from grader.intake.staging import Staged
from grader.judge.exploration import Exploration
from grader.judge.failures import Skip, failed_statements, judge_failure
from grader.judge.guards import Runaway
from grader.judge.once import once
from grader.languages import language_of
from grader.languages.base import Unbuilt
from grader.model.exercise import Case, Exercise
from grader.model.judgement import Judgement, ungraded
from grader.sandbox.box import Sandbox, Sandboxes
from grader.sandbox.interface import Clock, Ending, Facts, Interrupted, Killed, Program, SandboxFault
from grader.sandbox.session import Session
from grader.tasks import request_for, task_of
from grader.tasks.base import recursion_depth

TRACE_SECONDS = 1  # the tracer stops itself long before, unless one step is slow
MOST_SKIPS = 25  # of top-level statements that pass a limit or end the process; each takes a new one to find


class Solver:
    """One student's code for one exercise. It learns as it goes what to skip, and keeps what it has built."""

    def __init__(self, exercise: Exercise, program: Program, skips: tuple[Skip, ...] = ()) -> None:
        self._exercise, self.program, self.skips = exercise, program, skips
        self._language = language_of(program.submit)
        self._flags = exercise.flags.get(self._language.name, [])
        self._open = contextlib.ExitStack()
        self._session: Session | None = None
        self._depth = 0
        self._lacking: list[str] = []  # the options of `ulimit` that were too low for the last process
        self.reuse = Reuse(exercise, program)

    def close(self) -> None:
        self._open.close()
        self._session = None

    def run(
        self,
        sandboxes: Sandboxes,
        case: Case,
        allowed: Clock,
        following: Iterable[Case] = (),
        is_trial: bool = False,
    ) -> Judgement:
        """Run one case. Retry once after a sandbox fault, and then give `ungraded`.

        The `following` cases may be sent along with it, and their judgements kept until they are asked for.
        """
        for is_last_try in (False, True):
            if time.monotonic() > allowed.deadline and case not in self.reuse.kept:
                raise Interrupted
            started = False
            try:
                self._sandbox = self.sandbox_in(sandboxes)
                started = True
                self._try_in_used_process(case, following, allowed, is_trial)
                if standing := self.reuse.kept.pop(case, None):
                    return self._excused(standing, False)
                judgement, facts = self._in_new_process(case, allowed._replace(seconds=case.seconds))
                was_signalled = facts.ending is Ending.GARBLED or (facts.status or 0) < 0
                if is_last_try or not was_signalled:
                    return self._excused(judgement, was_signalled)
            except StaffError as error:
                self.close()
                # The error's text may give a hidden case away.
                return ungraded(f"{error.place} failed" if case.hidden else str(error))
            except SandboxFault as fault:
                self.close()
                sandboxes.close()
                if isinstance(fault, Killed):  # the scheduler tries it again, with nothing beside it
                    raise
                judgement = ungraded(str(fault))._replace(on_import=not started)
        return judgement

    def sandbox_in(self, sandboxes: Sandboxes) -> Sandbox:
        if self._language.runs_in_the_worker:
            return sandboxes.get(self._exercise.packages, (), self._exercise.python)
        return sandboxes.get((), self._language.tools(), None)

    def traced(self, sandboxes: Sandboxes, case: Case, most_steps: int, watches: Sequence[Any] = ()) -> bytes:
        """Return the JSON of a trace, or of the values that are watched, or else nothing. It has no part in any verdict."""
        from grader.grading.programs import first_launch

        exercise, depth = self._exercise, recursion_depth(case)
        program = self._with_skips()
        script = None
        if launch := exercise.call.is_program and first_launch(exercise, case):
            program, script = launch.staged(program), ([program.submit, *launch.arguments], launch.stdin)
        with self.sandbox_in(sandboxes).session(program, depth, TRACE_SECONDS) as session:
            facts = session.trace(
                request_for(exercise, case),
                script,
                most_steps,
                [*watches],
                Clock(TRACE_SECONDS, TRACE_SECONDS),
                self._exploration(case),
            )
        return facts.data if facts.ending is Ending.ANSWERED else b""

    def printed(self) -> str:
        return self._session.printed() if self._session else ""

    def _with_skips(self) -> Program:
        return self.program._replace(skipped=tuple(skip.statement for skip in self.skips))

    def _in_new_process(self, case: Case, clock: Clock) -> tuple[Judgement, Facts]:
        if self._exercise.call.is_program:
            return self._execute(case, clock)
        session, facts = self._load(recursion_depth(case), clock)
        if facts.ending is Ending.ANSWERED:
            exploration = self._exploration(case)
            try:
                facts = session.call(request_for(self._exercise, case), clock, exploration)
                judgement = self._judged(case, facts, exploration)
            except Runaway as error:
                judgement = Judgement("wrong", f"the search {error}", cause="other limit")
                facts = Facts(Ending.OVERSIZE)
        else:
            judgement = self._failed(None, facts)
        if facts.ending is Ending.INTERRUPTED:
            raise Interrupted
        if judgement.verdict != "pass":
            judgement = judgement._replace(printed=session.printed())
        if judgement.printed:
            self.reuse.stop_batching()
        return judgement, facts

    def _try_in_used_process(
        self, case: Case, following: Iterable[Case], allowed: Clock, is_trial: bool
    ) -> None:
        """Try a case in the last case's process, in a batch with those after it."""
        if not (self._session and self._session.is_idle):
            return
        session, batch, judgements = self._session, [case], []
        with contextlib.suppress(StaffError, Runaway):  # the new process that follows will meet it again
            if not (batch := self.reuse.batch(case, following, self._depth, is_trial)):
                return
            explorations = [self._exploration(each) for each in batch]
            requests = [request_for(self._exercise, each) for each in batch]
            replies = session.call_again(
                requests, self.reuse.clock(batch, allowed, is_trial), explorations[0]
            )
            judgements = list(map(self._judged, batch, replies, explorations))
        self.reuse.note(batch, judgements, session, is_trial)

    def _load(self, depth: int, clock: Clock) -> tuple[Session, Facts]:
        """Start new processes until one gets through the top level, each skipping what stopped the others."""
        seconds, reloads = self._exercise.import_seconds, Counter[bool]()
        while True:
            self.close()
            program = self._with_skips()
            self._session = session = self._open.enter_context(
                self._sandbox.session(program, depth, 4 * seconds + clock.seconds)
            )
            self._depth, self._lacking = depth, session.lacking
            facts = session.load(depth, Clock(seconds, deadline=clock.deadline))
            failed = failed_statements(self._exercise, facts, program.files, self.skips)
            # Statements that only raise are found many at a time, and are counted apart.
            reloads[only_raised := facts.ending is Ending.ANSWERED] += 1
            if not failed or reloads[only_raised] > MOST_SKIPS:
                return session, facts
            self.skips += failed

    def _execute(self, case: Case, clock: Clock) -> tuple[Judgement, Facts]:
        """Build a whole program once, and run it on a case."""
        from grader.grading.programs import ProgramRun

        try:
            if not self.program.may:
                files, fields = tuple(self.program.files.items()), self.program[1:]
                self.program = _built(self._sandbox, files, fields, tuple(self._flags), clock.deadline)
        except Unbuilt as error:
            return error.judgement, Facts(Ending.ANSWERED)
        run = ProgramRun(self._exercise, case, self._sandbox, self.program, clock)
        judgement, self._lacking = run.judgement(), run.lacking
        return judgement, run.facts

    def _exploration(self, case: Case) -> Exploration | None:
        return Exploration(self._exercise, case) if self._exercise.call.has_problem else None

    def _judged(self, case: Case, facts: Facts, exploration: Exploration | None) -> Judgement:
        exercise = self._exercise
        if facts.ending is not Ending.ANSWERED:
            return self._failed(case, facts)
        if not exploration:
            return task_of(exercise).judge(exercise, case, facts.data)
        judge = partial(self._judged_by_log, exploration, facts)
        if exercise.rubric:  # staff code, which may not say the same twice
            return judge()
        search = exploration.asked.tobytes() + facts.log + facts.data
        return once((exercise, case, len(exploration.asked), len(facts.log)), search, judge)

    def _judged_by_log(self, exploration: Exploration, facts: Facts) -> Judgement:
        if (record := exploration.record(facts.log)) is None:
            return self._failed(exploration.case, Facts(Ending.GARBLED))
        return task_of(self._exercise).judge(self._exercise, exploration.case, facts.data, record)

    def _failed(self, case: Case | None, facts: Facts) -> Judgement:
        return judge_failure(self._exercise, case, facts, self.program.files, self.skips)

    def _excused(self, judgement: Judgement, was_signalled: bool) -> Judgement:
        """Return `ungraded` in place of a failure, if the machine gave less than the exercise's limits promise."""
        if judgement.verdict in ("pass", "suboptimal", "illegal"):
            return judgement
        if (
            judgement.verdict == "memory"
            and (granted := machine.granted_mb(self._exercise.memory_mb)) < self._exercise.memory_mb
        ):
            return ungraded(
                f"this machine can give a solver only {granted} MB; lower `limits.memory_mb` to that, or use a larger one"
            )
        lacking = [option for option in self._lacking if option != "-s" or was_signalled]
        return ungraded(shortage) if (shortage := self._sandbox.shortage(lacking)) else judgement


def program_for(exercise: Exercise, staged: Staged) -> Program:
    return Program(
        files=staged.files,
        home=staged.home,
        cells=staged.cells,
        submit=staged.submit,
        function=exercise.call.function,
        adapter=exercise.call.module,
        provided=tuple(exercise.provided),
        memory_mb=exercise.memory_mb,
    )


@lru_cache(maxsize=2)
def _built(
    sandbox: Sandbox,
    files: tuple[tuple[str, bytes], ...],
    fields: tuple[Any, ...],
    flags: tuple[str, ...],
    deadline: float,
) -> Program:
    """Build a program once for all the parts of an exercise that fall to this lane."""
    program = Program(dict(files), *fields)
    return language_of(program.submit).build(sandbox, program, flags, deadline)
