"""The data commands."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit

if TYPE_CHECKING:
    from theorycheck.runs.data.catalogue import OfficialFile, PublicData
    from theorycheck.runs.data.fetching import Progress

data = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Fetch the data sets that experiments need, or see which are there.",
)


@contextmanager
def _progress() -> Iterator["Progress"]:
    """A bar on a terminal, and in a log a line for each quarter of a file."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TransferSpeedColumn

    columns = ("{task.description}", BarColumn(), DownloadColumn(), TransferSpeedColumn())
    quarters: dict[str, int] = {}

    def line(file: "OfficialFile", arrived: int) -> None:
        if (quarter := 4 * arrived // file.size) != quarters.get(file.name):
            quarters[file.name] = quarter
            print(f"{file.name}: {arrived:,} of {file.size:,} bytes", file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield line
        return
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("")
        yield lambda file, arrived: bar.update(
            task, description=file.name, completed=arrived, total=file.size
        )


def _state(source: "PublicData") -> dict[str, Any]:
    from theorycheck.runs.data.dataset import BadData, MissingData
    from theorycheck.runs.data.reading import read_dataset

    try:
        found = read_dataset(source)
    except (MissingData, BadData) as error:
        status = "missing" if isinstance(error, MissingData) else "damaged"
        return {"name": source.key, "status": status, "summary": str(error)}
    return {
        "name": source.key,
        "status": "subset" if found.subset else "complete",
        "summary": found.extent(),
        "training_images": len(found.train),
        "test_images": len(found.test),
        "sha256": found.sha256,
    }


def _line(state: dict[str, Any]) -> str:
    return f"{state['name']}: {state['status']}: {state['summary']}\n"


@data.command()
def fetch(
    name: Annotated[str, typer.Argument(help="mnist or cifar-10.")],
    mirror: Annotated[
        str | None,
        typer.Option("--from", metavar="URL", help="A folder on a mirror with the official files."),
    ] = None,
) -> None:
    """Download a data set's official files into THEORYCHECK_DATA, and check them."""
    from theorycheck.runs.data import fetching
    from theorycheck.runs.data.catalogue import source_named
    from theorycheck.runs.data.reading import data_folder

    source = source_named(name)
    folder = data_folder() / source.key
    with _progress() as show:
        fetched = fetching.fetch(source, folder, show, mirror)
    state = _state(source)
    emit(f"Fetched {len(fetched)} of {len(source.files)} files; all are now in {folder}.\n{_line(state)}")
    raise typer.Exit(2 if state["status"] == "damaged" else 0)


@data.command()
def status(json: option.Json = False) -> None:
    """Say which data sets are in THEORYCHECK_DATA. Exits 2 if a file is damaged."""
    from theorycheck.report.model import to_json
    from theorycheck.runs.data.catalogue import SOURCES
    from theorycheck.runs.data.reading import data_folder

    states = [_state(source) for source in SOURCES.values()]
    if json:
        emit(to_json({"folder": str(data_folder()), "data": states}))
    else:
        emit(f"In {data_folder()}:\n" + "".join(map(_line, states)))
    raise typer.Exit(2 if any(state["status"] == "damaged" for state in states) else 0)
