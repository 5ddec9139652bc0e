"""Reading a saved report."""

import graphlib
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from theorycheck.errors import InputError
from theorycheck.ids import claim_of
from theorycheck.report.model import SCHEMA, Report


def _contradictions(report: Report) -> Iterator[str]:
    """What no audit writes. An id may name nothing, since a report may hold only some claims."""
    ids = Counter([*(claim.id for claim in report.claims), *(check.id for check in report.checks())])
    yield from (f"the id {name!r} is used twice" for name, count in ids.items() if count > 1)
    for claim in report.claims:
        for check in claim.checks:
            if not check.id.startswith(f"{claim.id}/") or "/" in claim.id:
                yield f"the check {check.id!r} is listed under the claim {claim.id!r}"
    try:
        graphlib.TopologicalSorter({claim.id: map(claim_of, claim.uses) for claim in report.claims}).prepare()
    except graphlib.CycleError as cycle:
        yield f"its claims use each other in a cycle: {' uses '.join(cycle.args[1][::-1])}"


def read_as_saved(path: Path | str) -> Report:
    """One from an earlier release may lack its accounts."""
    try:
        # From bytes, json finds the encoding: PowerShell's `>` writes UTF-16.
        data = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}); save a report with --format json") from None
    schema = data.get("schema") if isinstance(data, dict) else None
    if type(schema) is not int:
        raise InputError(f"{path} is not a theorycheck report: it has no schema number")
    if schema > SCHEMA:
        raise InputError(
            f"{path} has schema {schema} and this version reads schema {SCHEMA}; upgrade theorycheck"
        )
    try:
        report = Report.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path} is damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except RecursionError:
        raise InputError(f"{path} is damaged: its evidence is nested too deeply") from None
    if contradiction := next(_contradictions(report), None):
        raise InputError(f"{path} is damaged: {contradiction}")
    return report


def read_report(path: Path | str) -> Report:
    """The report that `--format json` saved at `path`. Any other file is an `InputError`."""
    report = read_as_saved(path)
    if all("account" in check.model_fields_set for check in report.checks()):
        return report
    from theorycheck.auditing.migration import migrated  # It imports every kind of check, which is slow.

    return migrated(report)
