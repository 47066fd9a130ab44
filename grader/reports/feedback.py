"""One submission, for its author."""

import textwrap
from dataclasses import replace
from itertools import groupby, islice

from grader.languages import language_of, languages_of
from grader.model.exercise import Asks
from grader.model.results import CaseResult, Graded, Results
from grader.reports.causes import (
    ONLY_HIDDEN,
    distinct_failures,
    exercises_of,
    fails_only_hidden,
    headline,
    one_a_cause,
)
from grader.reports.data import label, subtotals, withholdings
from grader.reports.failure import WIDTH, View, counterexample, detail, printed_lines, wrapped_lines
from grader.reports.text import fenced, markdown, one_line, points, table
from grader.words import clipped, counted, listed

SCREEN_LINES = 23
SHOWN_IN_BRIEF = 2


def summary(results: Results) -> str:
    """Summarise the results, for a platform that shows each case by itself."""
    (graded,) = results.submissions
    remarks = map(one_line, graded.remarks)
    return "\n".join(
        [score_line(results), *part_lines(graded, results), *remarks, *counterexample_lines(graded)]
    )


def feedback(results: Results, view: View) -> str:
    (graded,) = results.submissions
    remarks = list(map(wrapped_lines, graded.remarks))
    offer = ["To replay your search, add --also html=replay.html."] * (
        view.offers_replay and _can_be_replayed(graded)
    )
    if len(graded.exercises) == 1:
        return _exercise(
            graded,
            view,
            remarks,
            [*part_lines(graded, results), score_line(results)],
            offer + _repeat(graded),
        )
    exercises = exercises_of(graded)
    width = max(map(len, exercises))
    contents = [
        clipped(one_line(f"  {folder:<{width}}  {_out_of(own):>9}  {headline(own)}").rstrip(), WIDTH)
        for folder, own in exercises.items()
    ]
    sections = [
        _joined([wrapped_lines(f"{folder}: {_out_of(own)}"), ["=" * WIDTH]], "\n")
        + _exercise(own, view, [], subtotal_lines(own) or [""], [])
        for folder, own in exercises.items()
        if headline(own) or distinct_failures(own) or view.prints
    ]
    ending = [
        line
        for each in (*_python_lines(graded, results), score_line(results))
        for line in wrapped_lines(each)
    ]
    opening = _joined([[f"{counted(len(exercises), 'exercise')}, the costliest first:", *contents], *remarks])
    return "\n".join([opening, *sections, _joined([ending + offer + _repeat(graded)])])


def _exercise(
    graded: Graded, view: View, remarks: list[list[str]], totals: list[str], last: list[str]
) -> str:
    """Return the feedback on one exercise. If it is to be brief, say less until it fits one screen."""
    failures, causes, example = distinct_failures(graded), one_a_cause(graded), graded.counterexample

    def page(shown: list[CaseResult], example: CaseResult | None) -> str:
        sections = [_overview(graded, view), *remarks, wrapped_lines(ONLY_HIDDEN) * fails_only_hidden(graded)]
        sections += [detail(result, _name(result, graded), view) for result in shown]
        if view.prints:
            sections += [printed_lines(r.judgement.printed, view) for r in graded.cases if r not in shown]
        if example:
            sections.append(counterexample(example, shown, view))
        more = counted(left_out := len(failures) - len(shown), "more failure")
        more = (
            ""
            if not left_out
            else f" Add --all to see {more}."
            if view.brief
            else f" Left out: {more} like these."
        )
        sections.append(
            [line for each in (*totals[:-1], (totals[-1] + more).strip()) for line in wrapped_lines(each)]
            + last
        )
        return _joined(sections)

    if not view.brief:
        return page(causes if view.each_cause else failures, example)
    # First drop the second cause, then the picture that the counterexample repeats, then the counterexample,
    # and last what was printed. If the hint is on the counterexample, the case goes in its stead.
    bare = [result._replace(case=None) if example else result for result in causes[:1]]
    pages = [page(shown, example) for shown in (causes[:SHOWN_IN_BRIEF], causes[:1], bare)]
    if example and example.hint and not any(result.hint for result in causes[:1]):
        pages.append(page([], example))
    else:
        quiet = [each._replace(judgement=each.judgement._replace(printed="")) for each in causes[:1]]
        pages += [page(shown, None) for shown in (causes[:1], quiet)]
    return next((each for each in pages if each.count("\n") <= SCREEN_LINES), pages[-1])


def _joined(sections: list[list[str]], gap: str = "\n\n") -> str:
    return gap.join("\n".join(lines) for lines in sections if lines) + "\n"


def _out_of(graded: Graded) -> str:
    return f"{points(graded.score)}/{points(graded.max_score)}"


def _name(result: CaseResult, graded: Graded) -> str:
    """Return a case's name within its exercise."""
    return f"{result.exercise.name}/{result.name}" if len(graded.parts) > 1 else result.name


def _can_be_replayed(graded: Graded) -> bool:
    return any(
        result.case
        and result.judgement.failed_the_case
        and result.exercise.asks in Asks.PATHS
        and any(
            language_of(name).runs_in_the_worker
            for name in islice(graded.code.get(result.exercise.folder, ()), 1)
        )
        for result in (*graded.cases, *graded.examples.values())
    )


def feedback_markdown(results: Results) -> str:
    (graded,) = results.submissions
    rows = [
        [label(r, results), r.judgement.verdict, f"{points(r.points)}/{points(r.max_points)}"]
        for r in graded.cases
    ]
    sections = [
        f"**{markdown(score_line(results))}**",
        *map(markdown, part_lines(graded, results)),
        table(rows, ["Case", "Verdict", "Points"], [2], "pipe"),
        *map(markdown, graded.remarks),
    ]
    for folder, own in exercises_of(graded).items():
        if len(graded.exercises) > 1 and headline(own):
            sections.append(f"### {markdown(folder)}: {_out_of(own)}")
        sections += [ONLY_HIDDEN] * fails_only_hidden(own)
        sections += [fenced(detail(result, label(result, results), View())) for result in one_a_cause(own)]
        sections += [fenced(counterexample(each, one_a_cause(own), View())) for each in own.examples.values()]
    if graded.repeat:
        sections.append(fenced(_repeat(graded)))
    return "\n\n".join(sections) + "\n"


def part_lines(graded: Graded, results: Results) -> list[str]:
    return subtotal_lines(graded) + _python_lines(graded, results)


def subtotal_lines(graded: Graded) -> list[str]:
    """Return each part's subtotal, and why any earned nothing."""
    common = f"{graded.cases[0].exercise.folder}/" * (len(graded.exercises) == 1)
    parts = [
        f"{part.exercise.removeprefix(common)} {points(part.score)}/{points(part.max_score)}"
        for part in subtotals(graded)
        if part.max_score
    ]
    return list(map(one_line, [f"Parts: {', '.join(parts)}."] * bool(parts) + withholdings(graded)))


def _python_lines(graded: Graded, results: Results) -> list[str]:
    """Name the release, since a solver that works at home may have been written for another."""
    releases = sorted({proof.python.rpartition(".")[0] for proof in results.proofs})
    crashed = (result.exercise for result in graded.cases if result.judgement.verdict in ("crash", "missing"))
    if (
        graded.no_solver
        or not releases
        or not any(all(language.runs_in_the_worker for language in languages_of(each)) for each in crashed)
    ):
        return []
    return [f"Graded with Python {listed(releases)}."]


def score_line(results: Results) -> str:
    (graded,) = results.submissions
    if graded.score is None:
        return "There is no score yet. This is not a zero."
    line = f"Score: {points(graded.score)}/{points(graded.max_score)}."
    if withheld := round(sum(exercise.hidden_points for exercise in results.exercises), 2):
        line += f" Hidden cases, which this copy cannot run, hold {counted(withheld, 'more point')}."
    return line


def counterexample_lines(graded: Graded) -> list[str]:
    examples = (each for own in exercises_of(graded).values() for each in own.examples.values())
    return [line for example in examples for line in counterexample(example, [], View())]


def _overview(graded: Graded, view: View) -> list[str]:
    passed = sum(result.judgement.verdict == "pass" for result in graded.cases)
    titles = dict.fromkeys(result.exercise.title for result in graded.cases)
    lines = wrapped_lines(
        f"{next(iter(titles)) + ': ' if len(titles) == 1 else ''}{passed} of {len(graded.cases)} cases pass"
    )
    named = [result for result in graded.cases if result.judgement.verdict != "pass" or not view.brief]
    for verdict, group in groupby(
        sorted(named, key=lambda r: r.judgement.verdict), lambda r: r.judgement.verdict
    ):
        names = [one_line(_name(result, graded)) + "\0(hidden)" * result.hidden for result in group]
        wrapped = textwrap.wrap(
            ", ".join(names),
            WIDTH,
            initial_indent=f"  {verdict:<12}",
            subsequent_indent=" " * 14,
            break_on_hyphens=False,
            max_lines=1 if view.brief else None,
            placeholder=f" ... ({len(names)} in all)",
        )
        lines += [line.replace("\0", " ") for line in wrapped]
    return lines


def _repeat(graded: Graded) -> list[str]:
    return [one_line(f"To repeat these cases: {graded.repeat}")] if graded.repeat else []


def comment(results: Results, graded: Graded) -> str:
    """Return a few plain sentences, for a gradebook's column of comments."""
    own = graded.for_student()
    lines = [score_line(replace(results, submissions=[own])), *subtotal_lines(own), *own.remarks]
    for folder, exercise in exercises_of(own).items():
        for result in one_a_cause(exercise)[:1]:
            name = folder if result.judgement.never_ran else label(result, results)
            lines += [
                f"{name}: {result.judgement.message}",
                *([f"Hint: {result.hint.message}"] if result.hint else []),
            ]
        lines += [f"{folder}: only hidden cases fail."] * fails_only_hidden(exercise)
    return "\n".join(clipped(one_line(line), 600) for line in lines)
