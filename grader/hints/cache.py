"""Remembers explanations apart from verdicts, so that a reworded hint reruns no case."""

from ast import literal_eval

from grader.grading.cache import Cache, case_key, digest, packed, source_digest, unpacked
from grader.grading.journal import Journal
from grader.hints.job import Explanation
from grader.intake.staging import Staged
from grader.model.exercise import Exercise
from grader.model.hint import Depth, Hint
from grader.puzzle.kind import Setting
from grader.tasks import case_for


class HintCache(Journal):
    def __init__(self, verdicts: Cache) -> None:
        super().__init__(verdicts.file.with_name("hints.jsonl"))
        self._verdicts = verdicts

    def key(self, exercise: Exercise, staged: Staged, depth: Depth) -> str:
        cases = [(case_key(exercise, case), case.name, case.points) for case in exercise.cases]
        return digest(source_digest(of_hints=True), self._verdicts.key(exercise, staged), cases, int(depth))

    def recall(self, key: str, exercise: Exercise) -> Explanation | None:
        try:
            example, hint, case, replay = self.get(key)["explanation"]
            if example:
                puzzle = exercise.kind.build(literal_eval(example[0]), Setting(expect_unsolvable=True))
                example = case_for(exercise, puzzle), unpacked(example[1])
            return Explanation(example, hint and Hint(*hint), case, replay)
        except (TypeError, ValueError, LookupError, SyntaxError):  # absent or damaged, so it is found anew
            return None

    def remember(self, key: str, found: Explanation) -> None:
        example = found.example and [repr(found.example[0].puzzle.keys), packed(found.example[1])]
        self.put(key, {"explanation": [example, found.hint, found.case, found.replay]})
