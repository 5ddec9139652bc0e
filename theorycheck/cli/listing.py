"""The list command."""

import json as json_module
from typing import Any

from theorycheck.cli import options as option
from theorycheck.cli.output import emit


def _listing(name: str) -> dict[str, Any]:
    from theorycheck.auditing.suite.loading import load_suite

    suite = load_suite(name)
    claims = [
        {
            "id": claim.id,
            "title": claim.title,
            "uses": list(claim.uses),
            "checks": [
                {"id": each.id, "role": each.role, "formula": each.check.formula()}
                for each in claim.entries()
            ],
        }
        for claim in suite.claims
    ]
    return {"suite": suite.name, "claims": claims}


def list_claims(
    ids: option.Ids = None, suite: option.SuiteName = option.DEFAULT_SUITE, json: option.Json = False
) -> None:
    """List the claims, without running anything."""
    from theorycheck.ids import claim_of, matching
    from theorycheck.report.columns import table

    listing = _listing(suite)
    checks = [check["id"] for claim in listing["claims"] for check in claim["checks"]]
    chosen = set(map(claim_of, matching(ids or (), [claim["id"] for claim in listing["claims"]], checks)))
    claims = [claim for claim in listing["claims"] if claim["id"] in chosen]
    if json:
        emit(json_module.dumps(listing | {"claims": claims}, indent=1) + "\n")
        return
    rows = [[each["id"], each["title"], str(len(each["checks"])), ", ".join(each["uses"])] for each in claims]
    emit(table(["claim", "title", "checks", "uses"], rows, [10, 42, 8, 14]) + "\n")
