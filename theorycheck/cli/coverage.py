"""The coverage command."""

import json as json_module
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit
from theorycheck.errors import InputError
from theorycheck.paper.model import Display


def _text(result: dict[str, Any]) -> str:
    from theorycheck.report.columns import table, wrap

    statements = result["statements"]
    rows = [[each["id"], each["status"], each["title"]] for each in statements]
    blocks = [
        result["title"] and wrap(result["title"]),
        table(["statement", "claim", "title"], rows, fit=True),
    ]
    if unmatched := result["claims_without_statement"]:
        blocks.append(wrap(f"Claims with no statement in the paper: {', '.join(unmatched)}.", hang=2))
    if others := result["other_claims"]:
        some = ", ".join(others[:4]) + (f" and {len(others) - 4} more" if others[4:] else "")
        blocks.append(wrap(f"Claims on other parts of the paper: {some}.", hang=2))
    blocks.append(f"Statements covered: {sum(each['covered'] for each in statements)} of {len(statements)}.")
    return "\n\n".join(filter(None, blocks))


def _read(display: Display) -> dict[str, object]:
    from theorycheck.terms.reading.read import read_problem

    try:
        return {**asdict(display), **read_problem(display.text).written()}
    except InputError:
        return {**asdict(display), "read_as": None, "given": {}}


def coverage(
    paper: Annotated[
        Path, typer.Option("--paper", metavar="FILE", help="LaTeX (or its folder), PDF, Markdown or text.")
    ],
    suite: option.SuiteName = option.DEFAULT_SUITE,
    json: option.Json = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if a statement is not covered.")] = False,
) -> None:
    """List the paper's statements with no claim, and the reverse."""
    from theorycheck.auditing.suite.loading import load_suite
    from theorycheck.paper.names import KINDS
    from theorycheck.paper.reading import read_paper

    read, loaded = read_paper(paper), load_suite(suite)
    status = {claim.id: "covered" if claim.statement else "not encoded" for claim in loaded.claims}
    status |= {claim.assumes.id: "covered" for claim in loaded.claims if claim.assumes and claim.statement}
    statements = [
        {
            "id": each.id,
            "name": each.name,
            "title": each.title,
            "covered": status.get(each.id) == "covered",
            "status": status.get(each.id, "no claim"),
            "uses": each.uses,
            "displays": each.displays,
            "proof_displays": each.proof_displays,
        }
        for each in read.statements
    ]
    stated = {each.id for each in read.statements}
    rest = [claim.id for claim in loaded.claims if claim.id not in stated]
    unmatched = [name for name in rest if name.partition("-")[0] in KINDS]
    result = {
        "suite": loaded.name,
        "title": read.title,
        "statements": statements,
        "claims_without_statement": unmatched,
        "other_claims": [name for name in rest if name not in unmatched],
    }
    # Only the JSON has the displays, so only it waits for them to be read.
    emit((json_module.dumps(result, indent=1, default=_read) if json else _text(result)) + "\n")
    if strict and not all(each["covered"] for each in statements):
        raise typer.Exit(1)
