"""Options that commands share, and reading `name=value` pairs."""

from collections.abc import Sequence
from typing import Annotated

import typer

from theorycheck.errors import InputError

DEFAULT_SUITE = "label-noise-gd"

Ids = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ID]...", help="Claims; globs and any letter case. Default: all."),
]
SuiteName = Annotated[
    str, typer.Option("--suite", metavar="NAME|PATH", help="An installed suite, or a folder.")
]
ProfileName = Annotated[str, typer.Option("--profile", metavar="NAME", help="quick, standard or full.")]
Seed = Annotated[int, typer.Option("--seed", help="Picks the runs. The same seed gives the same result.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", help="Worker processes. Default: one for each core.")
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Send the runs to this dask scheduler's workers."),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Say what would run and about how long it would take, and stop.")
]
NoProofs = Annotated[
    bool, typer.Option("--no-proofs", help="Judge statements only: no step, and no lemma that a proof uses.")
]
Device = Annotated[
    str,
    typer.Option(
        "--device",
        metavar="NAME",
        help="Where deep networks train: cpu, cuda, cuda:N, or auto for a GPU if any.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Constants = Annotated[
    list[str] | None,
    typer.Option(
        "--constant", metavar="ID/ITEM=C", help="An assumption's hidden constant, as in asm-3.1/eta=4."
    ),
]
Depth = Annotated[int, typer.Option("--depth", min=1, max=1_000_000, help="How far inside the assumption.")]


def pairs(option: str, texts: Sequence[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts or ():
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise InputError(f"{option} takes name=value, not {text!r}")
        if name in found:
            raise InputError(f"{option} gives {name} twice")
        found[name] = value
    return found
