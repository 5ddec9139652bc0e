"""The list command."""

import json as json_module

from theorycheck.cli import options as option
from theorycheck.cli.output import emit


def list_claims(
    ids: option.Ids = None, suite: option.SuiteName = option.DEFAULT_SUITE, json: option.Json = False
) -> None:
    """List the claims, without running anything."""
    from theorycheck.auditing.suite.loading import load_suite
    from theorycheck.report.columns import table

    loaded = load_suite(suite)
    claims = {claim: list(claim.entries()) for claim in loaded.claims_matching(ids or ())}
    if json:
        listed = [
            {
                "id": claim.id,
                "title": claim.title,
                "uses": list(claim.uses),
                "checks": [{"id": x.id, "role": x.role, "formula": x.check.formula()} for x in entries],
            }
            for claim, entries in claims.items()
        ]
        emit(json_module.dumps({"suite": loaded.name, "claims": listed}, indent=1) + "\n")
        return
    rows = [[each.id, each.title, str(len(claims[each])), ", ".join(each.uses)] for each in claims]
    emit(table(["claim", "title", "checks", "uses"], rows, [10, 42, 8, 14]) + "\n")
