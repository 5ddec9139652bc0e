"""The list command."""

from theorycheck.cli import options as option
from theorycheck.cli.output import emit


def list_claims(
    ids: option.Ids = None, suite: option.SuiteName = option.DEFAULT_SUITE, json: option.Json = False
) -> None:
    """List the claims, without running anything."""
    from theorycheck.report.model import to_json
    from theorycheck.report.terminal import table
    from theorycheck.suite.loading import load_suite

    loaded = load_suite(suite)
    claims = list(dict.fromkeys(map(loaded.owner, loaded.select(ids or ()))))
    if not json:
        rows = [
            [each.id, each.title, str(len(list(each.entries()))), ", ".join(each.uses)] for each in claims
        ]
        emit(table(["claim", "title", "checks", "uses"], rows, [10, 42, 8, 14]) + "\n")
        return
    listed = [
        {
            "id": claim.id,
            "title": claim.title,
            "uses": claim.uses,
            "checks": [
                {"id": each.id, "role": each.role, "formula": each.check.formula()}
                for each in claim.entries()
            ],
        }
        for claim in claims
    ]
    emit(to_json({"suite": loaded.name, "claims": listed}))
