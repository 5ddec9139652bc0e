"""The new command."""

import json as json_module
import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit
from theorycheck.errors import InputError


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

    read = read_paper(paper) if paper else None
    files = suite_files(folder.resolve().name, read)
    _create(folder, files)
    ids = [each.id for each in read.statements] if read else ["thm-1"]
    if json:
        emit(json_module.dumps({"folder": str(folder), "files": list(files), "claims": ids}, indent=1) + "\n")
        return
    claims = f"Claims to fill in: {', '.join(ids)}." if read else "thm_1.py is an example of a claim."
    told = f"Wrote a suite in {folder}. Put the algorithm in trainer.py, and the notation in symbols.py."
    address = f"./{folder}" if offered(str(folder)) or str(folder).startswith("-") else str(folder)
    emit(f"{wrap(f'{told} {claims}')}\n\nTo run it:\n  theorycheck check --suite {shlex.quote(address)}\n")
