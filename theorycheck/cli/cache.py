"""The cache commands."""

import json as standard_json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit, is_stream, require_writable
from theorycheck.errors import InputError

if TYPE_CHECKING:
    from theorycheck.runs.store.survey import StoredFile, Today

cache = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="See, prune, export or import the store of runs and solver results, THEORYCHECK_CACHE.",
)

_STATES = {
    "usable": "usable by today's code",
    "other_code": "out of date: made by other source code",
    "other_libraries": "out of date: made with other versions of the libraries",
    "unknown": "of code that is not installed here, or not recorded",
    "damaged": "damaged",
    "checkpoint": "of unfinished runs",
    "temporary": "temporary",
}


def _today() -> "Today":
    from pydantic import TypeAdapter

    from theorycheck.runs.store.batch import StoredBatch
    from theorycheck.runs.store.survey import Today
    from theorycheck.solvers.decision import Decision

    return Today({"runs": StoredBatch.model_validate, "decisions": TypeAdapter(Decision).validate_python})


def _amount(items: Sequence["StoredFile"]) -> dict[str, int]:
    return {"files": len(items), "bytes": sum(item.size for item in items)}


def _tally(items: Sequence["StoredFile"]) -> dict[str, Any]:
    kinds = sorted({item.kind for item in items})
    origins = [item.origin for item in items if item.origin and item.origin.gpu]
    counts, gpus = Counter(map(str, origins)), {str(origin): origin for origin in origins}
    return {
        **_amount(items),
        "kinds": {kind: _amount([item for item in items if item.kind == kind]) for kind in kinds},
        "states": {state: _amount([item for item in items if item.state == state]) for state in _STATES},
        "gpus": [
            {"hardware": origin.hardware, "software": origin.software, "files": counts[name]}
            for name, origin in sorted(gpus.items())
        ],
    }


def _files(count: int) -> str:
    return f"{count:,} file{'s' * (count != 1)}"


def _written(amount: Mapping[str, Any]) -> str:
    from rich.filesize import decimal

    return f"{_files(amount['files'])}, {decimal(amount['bytes'])}"


def _lines(tally: Mapping[str, Any]) -> Iterator[str]:
    yield from (f"  {kind}: {_written(amount)}" for kind, amount in tally["kinds"].items())
    if tally["files"]:
        yield "Of these:"
    yield from (
        f"  {_written(each)}: {_STATES[state]}" for state, each in tally["states"].items() if each["files"]
    )
    for gpu in tally["gpus"]:
        versions = ", ".join(map(" ".join, sorted(gpu["software"].items())))
        yield f"  {_files(gpu['files'])} from the GPU {gpu['hardware']} ({versions})"


def _show(result: Mapping[str, Any], json: bool, opening: str, *closing: str) -> None:
    lines = [standard_json.dumps(result, indent=2)] if json else [opening, *_lines(result), *closing]
    emit("".join(f"{line}\n" for line in lines if line))


@cache.command()
def info(json: option.Json = False) -> None:
    """Say what the store holds, and how much is out of date."""
    from theorycheck.runs.store.store import FORMAT, Store
    from theorycheck.runs.store.survey import prunable, survey

    store = Store.existing()
    items = survey(store, _today())
    spare = _amount(list(filter(prunable, items)))
    result = {"folder": str(store.folder), "format": FORMAT, **_tally(items), "prunable": spare}
    advice = f"`theorycheck cache prune` would remove {_written(spare)}." if spare["files"] else ""
    _show(result, json, f"The store in {store.folder} (format {FORMAT}) holds {_written(result)}.", advice)


@cache.command()
def prune(
    older_than: Annotated[
        float | None,
        typer.Option("--older-than", metavar="DAYS", help="Also remove whatever was written that long ago."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Remove every entry, usable or not.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would go, and remove nothing.")
    ] = False,
    json: option.Json = False,
) -> None:
    """Remove what is out of date, damaged or left over."""
    from theorycheck.runs.store.store import Store
    from theorycheck.runs.store.survey import prunable, remove, survey

    if older_than is not None and everything:
        raise InputError("give --older-than or --all, not both")
    if older_than is not None and not 0 <= older_than < math.inf:
        raise InputError(f"--older-than takes a number of days, 0 or more, not {older_than:g}")
    store = Store.existing()
    going: list[StoredFile] = []
    kept: list[StoredFile] = []
    for item in survey(store, _today()):
        (going if prunable(item, 0 if everything else older_than) else kept).append(item)
    if not dry_run:
        remove(store, going)
    result = {"folder": str(store.folder), "dry_run": dry_run, **_tally(going), "kept": _amount(kept)}
    opening = f"{'Would remove' if dry_run else 'Removed'} {_written(result)} from {store.folder}."
    reason = ", which a running command may be using" * bool(everything and kept)
    _show(result, json, opening, f"That leaves {_written(result['kept'])}{reason}.")


@cache.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The archive to write, such as runs.zip.")],
    json: option.Json = False,
) -> None:
    """Write the usable runs and solver results to one archive."""
    from theorycheck.files import writing_whole
    from theorycheck.runs.store.archive import KINDS, write_archive
    from theorycheck.runs.store.store import Store
    from theorycheck.runs.store.survey import survey

    require_writable(file)
    if is_stream(file):
        raise InputError(f"cannot export to {file}: it is not a file")
    store = Store.existing()
    items = [item for item in survey(store, _today()) if item.kind in KINDS]
    chosen = [item for item in items if item.state in ("usable", "unknown")]
    if not chosen:
        raise InputError(
            f"the store in {store.folder} has no runs or solver results that today's code can use"
        )
    try:
        with writing_whole(file.resolve()) as stream:
            written = write_archive(store, chosen, stream)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    result = {"file": str(file), **_tally(written), "left_out": len(items) - len(written)}
    closing = f"Left out as out of date or damaged: {_files(result['left_out'])}." * bool(result["left_out"])
    _show(result, json, f"Wrote {_written(result)} to {file}.", closing)


@cache.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An archive from `theorycheck cache export`.")],
    json: option.Json = False,
) -> None:
    """Check an archive, and add its entries to the store."""
    from theorycheck.runs.store.archive import import_archive

    store, items, added = import_archive(file, _today())
    result = {"folder": str(store.folder), **_tally(items), "added": added, "present": len(items) - added}
    closing = [f"Added {_files(added)} to {store.folder}, which had {result['present']:,} of them already."]
    if result["states"]["other_code"]["files"] or result["states"]["other_libraries"]["files"]:
        closing.append("To use those that are out of date, install the versions that made them.")
    _show(result, json, f"{file} holds {_written(result)}.", *closing)
