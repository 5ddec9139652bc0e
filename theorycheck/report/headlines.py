"""The table on the first screen, in words that need no key."""

import re

from theorycheck.report import wording
from theorycheck.report.brevity import opening
from theorycheck.report.model import CheckResult, HeadlineResult, Report
from theorycheck.report.parts import Badge, Link, Part, Sheet
from theorycheck.report.repairs import holding, repairs_of

_FAILURES = {"slip": "false as printed", "gap": "gap in the proof"}
_OTHERS = {"pass": "holds", "inconclusive": "undecided", "skipped": "not run", "error": "our check crashed"}
_PREPOSITION = re.compile(r"^; (?=(?:at|over|for|in) )")
_REACHES = {
    r"from depth \d+": "given larger hidden constants",
    r"(?:to|within) (\d+%)": r"could miss a failure under \1",
    r"(\S+) to (\S+)": r"for \1 as far as \2",
}


def _reach(reach: str) -> list[str]:
    def plainly(part: str) -> str:
        found = ((re.fullmatch(pattern, part), words) for pattern, words in _REACHES.items())
        return next((match.expand(words) for match, words in found if match), part)

    return [plainly(each) for each in reach.split(", ") if each]


def _remarks(check: CheckResult, report: Report) -> list[str]:
    if check.regime == "outside":
        return ["outside the assumption, so it does not count"]
    remarks = [wording.IN_THE_LIMIT] * (check.basis == "limit")
    if check.verdict == "fail" and holding(repairs_of(check, report)):
        remarks.append("holds once corrected" if check.impact == "slip" else "a weaker form holds")
    if check.verdict == "pass" and check.basis == "scaling" and not check.reach:
        remarks.append("over the range that we ran")
    remarks += [f"looks {'true' if check.leans == 'pass' else 'false'}"] * bool(check.leans)
    return [*remarks, *_reach(check.reach), *["too loose to fail"] * check.vacuous, *check.account.caveats]


def _verdict(row: HeadlineResult, check: CheckResult | None, report: Report) -> list[Part]:
    words = _OTHERS.get(row.verdict) or _FAILURES.get(row.impact or "", "false")
    if check and (elsewhere := wording.recorded(check, measured=False)):
        return [Badge("not run here", "idle"), "; ", elsewhere]
    remarks = "".join(f"; {each}" for each in _remarks(check, report)) if check else ""
    return [Badge(words, wording.badge(row).tone), _PREPOSITION.sub(" ", remarks)]


def _measured(row: HeadlineResult, check: CheckResult | None) -> str:
    if check is None:
        return row.measured or "Nothing was measured."
    if found := wording.record_of(check):
        return f"Recorded elsewhere: {found.measured}"
    if check.verdict in ("skipped", "error"):
        return opening(check.summary) or "Nothing was measured."
    return check.account.decisive or row.measured or opening(check.summary) or "Nothing was measured."


def headlines(report: Report) -> Sheet:
    """Each row links to its check."""
    checks = {check.id: check for check in report.checks()}
    rows: list[list[Part]] = []
    for row in report.headlines:
        check = checks.get(row.check)
        rows.append(
            [Link(row.check, row.title), row.claimed, _measured(row, check), _verdict(row, check, report)]
        )
    return Sheet(["headline", "claimed", "measured", "verdict"], rows)
