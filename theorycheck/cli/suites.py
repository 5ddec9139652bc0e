"""The commands that show or start a suite, and judge nothing: list, new and coverage."""

import json as json_module
import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit
from theorycheck.errors import InputError
from theorycheck.paper.model import Display
from theorycheck.shell import joined, with_slashes


def list_claims(
    ids: option.Ids = None, suite: option.SuiteName = option.DEFAULT_SUITE, json: option.Json = False
) -> None:
    """List the claims, without running anything."""
    from theorycheck.auditing.suite.loading import load_suite
    from theorycheck.report.columns import table
    from theorycheck.report.model import to_json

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
        emit(to_json({"suite": loaded.name, "claims": listed}))
        return
    rows = [[each.id, each.title, str(len(claims[each])), ", ".join(each.uses)] for each in claims]
    emit(table(["claim", "title", "checks", "uses"], rows, [10, 42, 8, 14]) + "\n")


def _create(folder: Path, files: Mapping[str, str]) -> None:
    """All of them or none, and never over a file that is there."""
    made: list[Path] = []
    try:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file; give a folder")
        if taken := [name for name in files if os.path.lexists(folder / name)]:
            raise InputError(f"{folder / taken[0]} exists, and `new` never overwrites; nothing was written")
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            with (folder / name).open("x", encoding="utf-8", newline="\n") as file:
                made.append(folder / name)
                file.write(text)
    except OSError as error:
        for path in made:
            path.unlink()
        raise InputError(f"cannot write in {folder}: {error.strerror}") from None


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the suite goes.")],
    paper: Annotated[
        Path | None,
        typer.Option("--paper", metavar="FILE", help="Write a claim to fill in for each of its statements."),
    ] = None,
    json: option.Json = False,
) -> None:
    """Start a suite for another paper."""
    from theorycheck.auditing.scaffold.files import suite_files
    from theorycheck.auditing.suite.loading import offered
    from theorycheck.paper.reading import read_paper
    from theorycheck.report.columns import wrap
    from theorycheck.report.model import to_json

    read = read_paper(paper) if paper else None
    files = suite_files(folder.resolve().name, read)
    _create(folder, files)
    ids = [each.id for each in read.statements] if read else ["thm-1"]
    if json:
        emit(to_json({"folder": str(folder), "files": list(files), "claims": ids}))
        return
    claims = f"Claims to fill in: {', '.join(ids)}." if read else "thm_1.py is an example of a claim."
    told = f"Wrote a suite in {folder}. Put the algorithm in trainer.py, and the notation in symbols.py."
    address = f"./{folder}" if offered(str(folder)) or str(folder).startswith("-") else str(folder)
    command = joined(["theorycheck", "check", "--suite", with_slashes(address)])
    emit(f"{wrap(f'{told} {claims}')}\n\nTo run it:\n  {command}\n")


def _coverage_text(result: dict[str, Any]) -> str:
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
    emit((json_module.dumps(result, indent=1, default=_read) if json else _coverage_text(result)) + "\n")
    if strict and not all(each["covered"] for each in statements):
        raise typer.Exit(1)
