"""Runs jobs one after another, each in the sandbox, and has each case judged."""

from collections import deque
from functools import lru_cache
from typing import NamedTuple

from grader.exercise import Case, Exercise
from grader.judge.answers import judge_json
from grader.judge.failures import judge_failure
from grader.judge.verdicts import Judgement
from grader.sandbox.box import Policy, Sandbox
from grader.sandbox.job import MB, Ending, Facts, Program, Request, SandboxFault
from grader.sandbox.probe import Proof
from grader.sandbox.session import Session

MIN_DEPTH = 10_000
MAX_DEPTH = 2_000_000
REMEMBERED_BYTES = 4096  # answers up to this size are judged once, however many students give them
SLOW_ENDINGS = (Ending.CPU, Ending.ASLEEP, Ending.MEMORY, Ending.PRINTS, Ending.STARVED)


class Job(NamedTuple):
    """Some cases of one exercise, for one submission. It holds no path of this machine."""

    exercise: int
    files: dict[str, bytes]
    cases: tuple[int, ...]


class Done(NamedTuple):
    judgements: dict[int, Judgement]
    handed_back: tuple[int, ...] = ()  # cases left for jobs of their own, because each may take long
    proof: Proof | None = None


class Runner:
    def __init__(self, exercises: tuple[Exercise, ...], policy: Policy) -> None:
        self._exercises, self._policy = exercises, policy
        self._sandboxes: dict[tuple[str, ...], Sandbox] = {}
        self._request = lru_cache(maxsize=None)(request_for)
        self._judge_remembered = lru_cache(maxsize=4096)(judge_json)

    def close(self) -> None:
        while self._sandboxes:
            self._sandboxes.popitem()[1].close()

    def sandbox(self, packages: tuple[str, ...]) -> Sandbox:
        if packages not in self._sandboxes:
            self._sandboxes[packages] = Sandbox(self._policy, packages)
        return self._sandboxes[packages]

    def run(self, job: Job) -> Done:
        exercise = self._exercises[job.exercise]
        program = program_for(exercise, job.files)
        # Hidden cases go last, so a process that has seen one never meets a visible one.
        pending = deque(sorted(job.cases, key=lambda index: exercise.cases[index].hidden))
        judgements: dict[int, Judgement] = {}
        retried = set()
        proof = None
        while pending:
            sandbox = None
            try:
                sandbox = self.sandbox(exercise.packages)
                proof = sandbox.proof
                with sandbox.session(program) as session:
                    ending, failure = self._run_until_failure(session, exercise, program, pending, judgements)
            except SandboxFault as fault:
                self.close()
                ending, failure = None, Judgement("ungraded", f"{fault}; it is not the student's fault")
                if sandbox is None:  # it would not even start, and would not for the next case
                    return Done(judgements | dict.fromkeys(pending, failure))
            if failure and failure.verdict == "ungraded" and pending[0] not in retried:
                retried.add(pending[0])
                continue
            if failure and failure.on_import:
                return Done(judgements | dict.fromkeys(pending, failure), (), proof)
            if failure:
                judgements[pending.popleft()] = failure
            if ending in SLOW_ENDINGS:
                break
        return Done(judgements, tuple(pending), proof)

    def _run_until_failure(
        self,
        session: Session,
        exercise: Exercise,
        program: Program,
        pending: deque[int],
        passed: dict[int, Judgement],
    ) -> tuple[Ending, Judgement | None]:
        """Move cases from `pending` to `passed`. The first to fail stays pending, and ends the process.

        Its failure is returned only if it was the process's first case: otherwise leftovers may be the cause.
        """
        facts = session.load()
        if facts.ending is not Ending.ANSWERED:
            return facts.ending, judge_failure(exercise, None, facts, program.files)._replace(
                printed=session.stop()
            )
        while pending:
            case = exercise.cases[pending[0]]
            facts = session.call(self._request(exercise, case))
            judgement = self.judge(exercise, case, facts, program)
            if judgement.verdict != "pass":
                return facts.ending, judgement._replace(
                    printed=session.stop()
                ) if session.calls == 1 else None
            if session.calls == 1 == len(pending):
                judgement = judgement._replace(printed=session.stop())
            passed[pending.popleft()] = judgement
        return facts.ending, None

    def judge(self, exercise: Exercise, case: Case, facts: Facts, program: Program) -> Judgement:
        if facts.ending is not Ending.ANSWERED:
            return judge_failure(exercise, case, facts, program.files)
        judge = self._judge_remembered if len(facts.data) <= REMEMBERED_BYTES else judge_json
        return judge(exercise, case, facts.data)


def program_for(exercise: Exercise, files: dict[str, bytes]) -> Program:
    states = max(case.puzzle.size for case in exercise.cases)
    # Twice the states: a helper or a comprehension often adds a frame to each level.
    depth = min(MAX_DEPTH, max(MIN_DEPTH, 2 * states)) + 100
    return Program(
        files=files,
        submit=exercise.submit,
        adapter=exercise.call.module,
        function=exercise.call.function,
        import_seconds=exercise.import_seconds,
        memory_mb=exercise.memory_mb,
        depth=depth,
        lifetime=int(exercise.import_seconds + sum(case.seconds for case in exercise.cases)) + 60,
    )


def request_for(exercise: Exercise, case: Case) -> Request:
    arguments = case.puzzle.arguments()
    answer_bytes = 4 * MB + min(28 * MB, 32 * (case.puzzle.size + case.solution.listing_work))
    return Request(tuple(arguments[name]() for name in exercise.call.arguments), case.seconds, answer_bytes)
