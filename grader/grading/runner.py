"""Runs jobs one after another, each in the sandbox, and has each case judged."""

import math
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, Protocol

from grader.exercise import Case, Exercise
from grader.judge.answers import judge_json
from grader.judge.failures import judge_failure, load_notes
from grader.judge.verdicts import Judgement
from grader.sandbox.box import Policy, Sandbox
from grader.sandbox.job import MB, Ending, Facts, Program, Request, SandboxFault
from grader.sandbox.probe import Proof
from grader.sandbox.session import Session

LEAST_SECONDS = 0.01
MIN_DEPTH = 10_000
MAX_DEPTH = 2_000_000
REMEMBERED_BYTES = 4096  # answers up to this size are judged once, however many students give them
SLOW_ENDINGS = (Ending.CPU, Ending.ASLEEP, Ending.MEMORY, Ending.PRINTS, Ending.STARVED)


class Task(Protocol):
    """Work for any runner of the same exercises, on this machine or another."""

    def perform(self, runner: "Runner") -> object: ...


class Job(NamedTuple):
    """Some cases of one exercise, for one submission. It holds no path of this machine."""

    exercise: int
    files: dict[str, bytes]
    cases: tuple[int, ...]
    most_seconds: float = math.inf  # a case, where the whole run must end by a deadline

    def perform(self, runner: "Runner") -> "Done":
        return runner.run(self)


class Done(NamedTuple):
    judgements: dict[int, Judgement]
    handed_back: tuple[int, ...] = ()  # cases left for jobs of their own, because each may take long
    proof: Proof | None = None
    notes: tuple[str, ...] = ()  # from the top level: the cells of a notebook that were skipped


class Runner:
    def __init__(self, exercises: tuple[Exercise, ...], policy: Policy) -> None:
        self.exercises, self._policy = exercises, policy
        self._sandboxes: dict[tuple[str, ...], Sandbox] = {}
        self.request = lru_cache(maxsize=None)(request_for)
        self._judge_remembered = lru_cache(maxsize=4096)(judge_json)

    def close(self) -> None:
        while self._sandboxes:
            self._sandboxes.popitem()[1].close()

    def sandbox(self, packages: tuple[str, ...]) -> Sandbox:
        if packages not in self._sandboxes:
            self._sandboxes[packages] = Sandbox(self._policy, packages)
        return self._sandboxes[packages]

    def run(self, job: Job) -> Done:
        exercise = self.exercises[job.exercise]
        attempt = _Attempt(self, exercise, program_for(exercise, job.files), job)
        if job.most_seconds < LEAST_SECONDS:
            return Done(
                dict.fromkeys(job.cases, Judgement("timeout", "not run: other cases used up all the time"))
            )
        proof = None
        while attempt.pending and not attempt.slow:
            sandbox = None
            try:
                sandbox = self.sandbox(exercise.packages)
                proof = sandbox.proof
                with sandbox.session(attempt.program) as session:
                    attempt.advance(session)
            except SandboxFault as fault:
                self.close()
                message = f"{fault}; it is not the student's fault"
                # A sandbox that would not even start will not start for the next case either.
                attempt.fail(Judgement("ungraded", message), every_case=sandbox is None)
        return Done(attempt.judgements, tuple(attempt.pending), proof, attempt.notes)

    def call(
        self, session: Session, exercise: Exercise, case: Case, request: Request
    ) -> tuple[Judgement, Facts]:
        facts = session.call(request)
        return self.judge(exercise, case, facts, session.program), facts

    def judge(self, exercise: Exercise, case: Case, facts: Facts, program: Program) -> Judgement:
        if facts.ending is not Ending.ANSWERED:
            return judge_failure(exercise, case, facts, program.files)
        judge = self._judge_remembered if len(facts.data) <= REMEMBERED_BYTES else judge_json
        return judge(exercise, case, facts.data)


class _Attempt:
    """One job's progress through as many processes as it takes.

    A pass is a checked path, so it stands wherever it came from. A failure stands only from the first call
    in a process, because leftovers of earlier calls might have caused it.
    """

    def __init__(self, runner: Runner, exercise: Exercise, program: Program, job: Job) -> None:
        self._runner, self._exercise, self.program = runner, exercise, program
        # Hidden cases go last, so a process that has seen one never meets a visible one.
        self.pending = sorted(job.cases, key=lambda index: exercise.cases[index].hidden)
        self.judgements: dict[int, Judgement] = {}
        self.notes: tuple[str, ...] = ()
        self.slow = False  # a case met a limit, so the rest are better spread over the cores
        self._sprinted = len(job.cases) == 1
        self._most_seconds = job.most_seconds
        self._retried: set[int] = set()

    def advance(self, session: Session) -> None:
        facts = session.load()
        self.notes = load_notes(facts)
        if facts.ending is not Ending.ANSWERED:
            failure = judge_failure(self._exercise, None, facts, self.program.files)
            self.fail(failure._replace(printed=session.stop()), every_case=True)
        elif self._sprinted or session.slow_import:
            self._step(session)
        else:
            self._sprinted = True
            self._sprint(session)

    def fail(self, failure: Judgement, every_case: bool = False) -> None:
        if failure.verdict == "ungraded" and self.pending[0] not in self._retried:
            self._retried.add(self.pending[0])
            self.slow = False
            return
        count = len(self.pending) if every_case else 1
        self.judgements |= dict.fromkeys(self.pending[:count], failure)
        del self.pending[:count]

    def _sprint(self, session: Session) -> None:
        """Collect the passes of a quick solver in one exchange for the visible cases and one for the hidden."""
        exercise, runner = self._exercise, self._runner
        for _, group in groupby(self.pending, lambda index: exercise.cases[index].hidden):
            indices = list(group)
            answers = session.sprint([runner.request(exercise, exercise.cases[index]) for index in indices])
            for index, answer in zip(indices, answers or (), strict=False):
                judgement = runner.judge(
                    exercise, exercise.cases[index], Facts(Ending.ANSWERED, answer), self.program
                )
                if judgement.verdict == "pass":
                    self.judgements[index] = judgement
            if not self.judgements.keys() >= set(indices):
                break
        self.pending = [index for index in self.pending if index not in self.judgements]

    def _step(self, session: Session) -> None:
        """One case at a time, until one fails."""
        while self.pending:
            case = self._exercise.cases[self.pending[0]]
            if case.seconds > self._most_seconds:
                case = replace(case, seconds=round(self._most_seconds, 2))
            request = self._runner.request(self._exercise, case)
            judgement, facts = self._runner.call(session, self._exercise, case, request)
            if judgement.verdict != "pass":
                self.slow = facts.ending in SLOW_ENDINGS
                if session.calls == 1:
                    self.fail(judgement._replace(printed=session.stop()))
                return
            if session.calls == 1 == len(self.pending):
                judgement = judgement._replace(printed=session.stop())
            self.judgements[self.pending.pop(0)] = judgement


def program_for(exercise: Exercise, files: dict[str, bytes]) -> Program:
    return Program(
        files=files,
        submit=exercise.submit,
        adapter=exercise.call.module,
        function=exercise.call.function,
        import_seconds=exercise.import_seconds,
        memory_mb=exercise.memory_mb,
        depth=max(map(_depth, exercise.cases)),
        lifetime=int(exercise.import_seconds + sum(case.seconds for case in exercise.cases)) + 60,
    )


def request_for(exercise: Exercise, case: Case) -> Request:
    arguments = case.puzzle.arguments()
    answer_bytes = 4 * MB + min(28 * MB, 32 * (case.puzzle.size + case.solution.listing_work))
    return Request(
        tuple(arguments[name]() for name in exercise.call.arguments), case.seconds, answer_bytes, _depth(case)
    )


def _depth(case: Case) -> int:
    """Twice the states: a helper or a comprehension often adds a frame to each level."""
    return min(MAX_DEPTH, max(MIN_DEPTH, 2 * case.puzzle.size)) + 100
