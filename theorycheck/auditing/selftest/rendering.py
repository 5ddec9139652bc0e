"""A selftest as plain text in 80 columns."""

from collections.abc import Iterator, Sequence

from theorycheck.auditing.selftest.model import MutantResult, Score, Selftest
from theorycheck.report.columns import table, wrap


def _share(score: Score | Selftest) -> str:
    """Rounded down, so that a miss never shows as the target."""
    return f"{100 * score.caught // score.planted}%" if score.planted else "-"


def _scores(heading: str, scores: Sequence[Score]) -> str:
    rows = [[*map(str, (x.name, x.planted, x.caught, _share(x), x.still_true))] for x in scores]
    return table([heading, "planted", "caught", "share", "proved still true"], rows)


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
    return wrap(f"{score} {alarms} {unscored} {reach} Only a fail counts as caught.")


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
    if result.truths:
        blocks.append(_truths(result))
    if result.operators:
        blocks += [_scores("operator", result.operators), _scores("planted in", result.kinds)]
    return "\n\n".join([*blocks, _conclusion(result)]) + "\n"
