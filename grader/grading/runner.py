"""Runs jobs one after another, each in the sandbox, and has each case judged."""

import math
import posixpath
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, Protocol

from grader.exercise import Case, Exercise
from grader.grading import calls, programs
from grader.grading.leftovers import may_leave_state
from grader.judge.failures import judge_failure, load_notes
from grader.judge.verdicts import Judgement
from grader.sandbox.box import Policy, Sandbox
from grader.sandbox.job import Ending, SandboxFault
from grader.sandbox.probe import Proof
from grader.sandbox.session import Session

LEAST_SECONDS = 0.01
SLOW_ENDINGS = (Ending.CPU, Ending.ASLEEP, Ending.MEMORY, Ending.PRINTS, Ending.STARVED)


class Task(Protocol):
    """Work for any runner of the same exercises, on this machine or another."""

    def perform(self, runner: "Runner") -> object: ...


class Done(NamedTuple):
    judgements: dict[int, Judgement]
    handed_back: tuple[int, ...] = ()  # cases left for jobs of their own, because each may take long
    proof: Proof | None = None
    notes: tuple[str, ...] = ()  # from the top level: the cells of a notebook that were skipped
    binary: bytes | None = None  # for the cases handed back, so that it is built only once


class Job(NamedTuple):
    """Some cases of one exercise, for one submission. It holds no path of this machine."""

    exercise: int
    files: dict[str, bytes]
    cases: tuple[int, ...]
    most_seconds: float = math.inf  # a case, where the whole run must end by a deadline
    binary: bytes | None = None

    def perform(self, runner: "Runner") -> Done:
        if self.most_seconds < LEAST_SECONDS:
            return Done(
                dict.fromkeys(self.cases, Judgement("timeout", "not run: other cases used up all the time"))
            )
        return _Attempt(runner, self).run()


class Runner:
    """Owns the sandboxes of one lane: one for each set of packages, or compiler."""

    def __init__(self, exercises: tuple[Exercise, ...], policy: Policy) -> None:
        self.exercises, self._policy = exercises, policy
        self._sandboxes: dict[tuple[tuple[str, ...], str], Sandbox] = {}

    def sandbox(self, exercise: Exercise) -> Sandbox:
        key = exercise.packages, posixpath.splitext(exercise.submit)[1] if exercise.is_compiled else ""
        if key not in self._sandboxes:
            self._sandboxes[key] = Sandbox(self._policy, *key)
        return self._sandboxes[key]

    def close(self) -> None:
        while self._sandboxes:
            self._sandboxes.popitem()[1].close()


class _Attempt:
    """One job's progress through as many processes as it takes.

    A pass is a checked path, so it stands wherever it came from. A failure stands only if leftovers of earlier
    calls cannot have caused it: it is the first call in its process, or the code shows no way to leave
    anything over and the last such failure was the same in a new process.
    """

    def __init__(self, runner: Runner, job: Job) -> None:
        self._runner, self._job = runner, job
        self._exercise = exercise = runner.exercises[job.exercise]
        self._program = calls.program_for(
            exercise, job.files | ({programs.BINARY: job.binary} if job.binary else {})
        )
        # Hidden cases go last, so a process that has seen one never meets a visible one.
        self._pending = sorted(job.cases, key=lambda index: exercise.cases[index].hidden)
        self._judgements: dict[int, Judgement] = {}
        self._provisional: dict[int, Judgement] = {}
        self._notes: tuple[str, ...] = ()
        self._slow = False  # a case met a limit, so the rest are better spread over the cores
        self._may_sprint = len(job.cases) > 1 and not exercise.call.has_problem
        self._retried: set[int] = set()

    def run(self) -> Done:
        proof = None
        while self._pending and not self._slow:
            sandbox = None
            try:
                sandbox = self._runner.sandbox(self._exercise)
                proof = sandbox.proof
                (self._advance_program if self._exercise.call.is_program else self._advance)(sandbox)
            except SandboxFault as fault:
                self._runner.close()
                # A sandbox that cannot start, or compile, cannot for the next case either.
                unbuilt = self._exercise.is_compiled and programs.BINARY not in self._program.files
                self._fail(
                    Judgement("ungraded", f"{fault}; it is not the student's fault"),
                    sandbox is None or unbuilt,
                )
        binary = self._program.files.get(programs.BINARY) if self._pending else None
        return Done(self._judgements, tuple(self._pending), proof, self._notes, binary)

    def _next_case(self) -> Case:
        case, most = self._exercise.cases[self._pending[0]], self._job.most_seconds
        return case if case.seconds <= most else replace(case, seconds=round(most, 2))

    def _fail(self, failure: Judgement, every_case: bool = False) -> None:
        if failure.verdict == "ungraded" and self._pending[0] not in self._retried:
            self._retried.add(self._pending[0])
            self._slow = False
            return
        count = len(self._pending) if every_case else 1
        self._judgements |= dict.fromkeys(self._pending[:count], failure)
        del self._pending[:count]

    def _advance_program(self, sandbox: Sandbox) -> None:
        program = programs.built(sandbox, self._exercise, self._program)
        if isinstance(program, Judgement):
            self._fail(program, every_case=True)
            return
        self._program, case = program, self._next_case()
        judgement, ending = programs.run_case(
            sandbox, self._exercise, program, case, calls.answer_bytes(case)
        )
        self._slow = ending in SLOW_ENDINGS
        if judgement.verdict == "pass":
            self._judgements[self._pending.pop(0)] = judgement._replace(
                printed=judgement.printed * (len(self._job.cases) == 1)
            )
        else:
            self._fail(judgement)

    def _advance(self, sandbox: Sandbox) -> None:
        with sandbox.session(self._program) as session:
            facts = session.load()
            self._notes = load_notes(facts)
            if facts.ending is not Ending.ANSWERED:
                failure = judge_failure(self._exercise, None, facts, self._program.files)
                self._fail(failure._replace(printed=session.stop()), every_case=True)
            elif self._may_sprint and not session.slow_import:
                self._may_sprint = False
                self._sprint(session)
            else:
                self._step(session)

    def _sprint(self, session: Session) -> None:
        """A quick solver's cases take one exchange for the visible ones, and one for the hidden."""
        exercise = self._exercise
        for _, group in groupby(self._pending, lambda index: exercise.cases[index].hidden):
            cases = {index: exercise.cases[index] for index in group}
            replies = session.sprint([calls.request_for(exercise, case) for case in cases.values()])
            judged = {
                i: calls.judged(exercise, cases[i], facts, self._program)
                for i, facts in zip(cases, replies, strict=False)
            }
            failed = {index: each for index, each in judged.items() if each.verdict != "pass"}
            self._judgements |= {index: each for index, each in judged.items() if index not in failed}
            # What a failing case printed is part of its feedback, and cannot be told apart here.
            if failed and not session.has_printed and not may_leave_state(self._program.files):
                self._provisional = {
                    index: each for index, each in failed.items() if each.verdict != "memory"
                }
            if not self._judgements.keys() >= cases.keys():
                break
        witness = list(self._provisional)[-1:]  # the one that had the most calls before it goes next
        self._pending = witness + [i for i in self._pending if i not in self._judgements and i not in witness]

    def _settle_provisional(self, fresh: Judgement) -> None:
        """If the last of a sprint's failures is just the same in a new process, they all stand."""
        provisional, self._provisional = self._provisional, {}
        if provisional.pop(self._pending[0], None) == fresh:
            self._judgements |= provisional
            self._pending = [index for index in self._pending if index not in provisional]
            self._may_sprint = len(self._pending) > 2

    def _step(self, session: Session) -> None:
        """One case at a time, until one fails."""
        while self._pending:
            judgement, ending = calls.call(session, self._exercise, self._next_case())
            self._settle_provisional(judgement)
            if judgement.verdict != "pass":
                self._slow = ending in SLOW_ENDINGS
                if session.calls == 1:
                    self._fail(judgement._replace(printed=session.stop()))
                return
            if session.calls == 1 == len(self._job.cases):
                judgement = judgement._replace(printed=session.stop())
            self._judgements[self._pending.pop(0)] = judgement
