"""A selftest as plain text in 80 columns."""

from collections.abc import Iterator, Sequence

from theorycheck.auditing.selftest.model import Attempt, HeadlineResult, MutantResult, Score, Selftest
from theorycheck.report.columns import table, wrap

_OF_A_TRUTH = {"pass": "passed", "inconclusive": "inconclusive, so no false alarm", "fail": "FALSE ALARM"}
_OF_AN_ERROR = {"fail": "caught", "inconclusive": "pass withheld", "pass": "PASSED"}


def _share(score: Score | Selftest) -> str:
    """Rounded down, so that a miss never shows as the target."""
    return f"{100 * score.caught // score.planted}%" if score.planted else "-"


def _scores(heading: str, scores: Sequence[Score]) -> str:
    rows = [(x.name, x.planted, x.caught, _share(x), x.withheld, x.passed, x.still_true) for x in scores]
    headers = [heading, "planted", "caught", "share", "pass withheld", "passed", "proved true"]
    return table(headers, [[*map(str, row)] for row in rows])


def _title(mutant: MutantResult) -> str:
    return f"{mutant.check}, {mutant.operator}: {mutant.change}"


def _in_full(heading: str, mutants: Sequence[MutantResult]) -> Iterator[str]:
    if mutants:
        yield heading
    for each in mutants:
        lines = (wrap(_title(each), 2), wrap(each.formula, 4), wrap(f"{each.verdict}: {each.summary}", 4))
        yield "\n".join(lines)


def _truths(result: Selftest) -> str:
    rows = [
        [each.check, *(str(each.verdicts.get(verdict, 0)) for verdict in ("pass", "inconclusive", "fail"))]
        for each in result.truths
    ]
    return table(["known truth", "pass", "inconclusive", "false alarms"], rows, [38])


def _outcome(attempt: Attempt) -> str:
    words, total = _OF_A_TRUTH if attempt.true else _OF_AN_ERROR, sum(attempt.verdicts.values())
    told = ", ".join(
        words.get(verdict, verdict) + f" in {count} of {total}" * (total > 1)
        for verdict, count in attempt.verdicts.items()
    )
    return told + f", leaning fail in {attempt.leaning_fail}" * bool(attempt.leaning_fail)


def _headline(headline: HeadlineResult) -> str:
    standing = "covered" if headline.attempts else "NOT COVERED"
    lines = [wrap(f"{headline.title} ({headline.check}, {headline.verdict} here): {standing}", 2)]
    for each in headline.attempts:
        elsewhere = f" in {each.check}" * (each.check != headline.check)
        lines.append(
            wrap(f"- {'True' if each.true else 'Error'}{elsewhere}, {each.about}: {_outcome(each)}.", 4)
        )
    return "\n".join([*lines, *(wrap(each, 4) for each in headline.limits)])


def _coverage(headlines: Sequence[HeadlineResult]) -> str:
    missed = [each.check for each in headlines if not each.attempts]
    count = f"Headlines covered: {len(headlines) - len(missed)} of {len(headlines)}"
    return (f"{count}; not {', '.join(missed)}. " if missed else f"{count}. ") * bool(headlines)


def _conclusion(result: Selftest) -> str:
    score = (
        f"Caught {result.caught} of {result.planted} planted errors ({_share(result)})."
        if result.planted
        else "No error was planted, so there is no score."
    )
    alarms = (
        f"False alarms: {result.false_alarms} in {result.trials} verdicts on known truths."
        if result.trials
        else "The suite has no known truths, so false alarms were not measured."
    )
    caught = sum(each.verdict == "fail" for each in result.reversals)
    unscored = (
        f"Left out of the score: {len(result.still_true)} proved still true, "
        f"and {len(result.reversals)} plain reversals, of which {caught} were caught."
    )
    untested = sum(len(each.checks) for each in result.untested)
    reach = f"Checks with a mutant: {result.checks}; without: {untested}."
    return wrap(
        f"{score} {alarms} {unscored} {reach} {_coverage(result.headlines)}Only a fail counts as caught."
    )


def render_selftest(result: Selftest) -> str:
    blocks = [wrap(f"Selftest of {result.suite}: profile {result.profile}, seed {result.seed}")]
    blocks += _in_full("Survivors", result.survivors)
    blocks += _in_full("Reversals not caught", [each for each in result.reversals if each.verdict != "fail"])
    if proved := [wrap(_title(each), 2) for each in result.still_true]:
        blocks.append("\n".join(["Proved still true", *proved]))
    for group in result.untested:
        heading = wrap(f"No mutant, because {group.reason} ({len(group.checks)})")
        blocks.append(f"{heading}\n{wrap(', '.join(group.checks), 2)}")
    blocks += [wrap(f"{name}: {reason}") for name, reason in result.errors.items()]
    if result.headlines:
        blocks += ["Headlines", *map(_headline, result.headlines)]
    if result.truths:
        blocks.append(_truths(result))
    if result.operators:
        blocks += [_scores("operator", result.operators), _scores("planted in", result.kinds)]
    return "\n\n".join([*blocks, _conclusion(result)]) + "\n"
