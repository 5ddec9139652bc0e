"""The claims in a folder's files."""

import importlib
import os
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import charset_normalizer

from theorycheck.auditing.suite.claim import Claim
from theorycheck.errors import InputError, LocatedError
from theorycheck.source_line import SourceLine

_MAKES_A_CLAIM = re.compile(r"^[^#\n]*\bClaim\b", re.MULTILINE)
_NAMES_A_CLAIM = re.compile(r"^(\w+) *= *(?:\w+\.)?Claim\(", re.MULTILINE)
_ENCODINGS = ["utf_8", "utf_16", "latin_1"]
"""Python refuses some files in these. A claim in one must end in that error, and not be passed over."""


def _files(package: str) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """Each with the parts of its module's name. Hidden folders and environments are passed over."""
    for top in sys.modules[package].__path__:
        for folder, inner, names in os.walk(top):
            shown = (each for each in inner if not each.startswith((".", "_")))
            inner[:] = sorted(each for each in shown if not _is_an_environment(Path(folder, each)))
            for path in (Path(folder, each) for each in sorted(names) if fnmatch(each, "[!.]*.py")):
                yield path, path.relative_to(top).with_suffix("").parts


def _is_an_environment(folder: Path) -> bool:
    marks = ("pyvenv.cfg", "conda-meta")
    return folder.name == "site-packages" or any((folder / mark).exists() for mark in marks)


def _refuse_a_lost_claim(path: Path, text: str) -> None:
    seen = set()
    for found in _NAMES_A_CLAIM.finditer(text):
        if found[1] in seen:
            line = SourceLine(str(path), text.count("\n", 0, found.start()) + 1)
            raise LocatedError(f"{line}: this replaces an earlier `{found[1]}`; give each its own name")
        seen.add(found[1])


def _in_order(claim: Claim) -> tuple[list[tuple[bool, int, str]], str]:
    """As a paper numbers them: 3.2, then 3.10, then B.1."""
    parts = re.findall(r"\d+|[a-z]+", claim.id.partition("-")[2])
    numbered = parts if any(part.isdigit() for part in parts) else ["~"]
    return [(not part.isdigit(), int(part) if part.isdigit() else 0, part) for part in numbered], claim.id


def claims_in(package: str) -> list[Claim]:
    """Each claim that a file in `package` names, alone or in a list, in the order of their numbers.

    In a suite's `__init__.py`, `package` is `__name__`. A file without the word `Claim` is not imported,
    nor is one in a subfolder without a line like `claim = Claim(`, or in a folder whose name starts with _.
    """
    found: dict[Claim, None] = {}
    for path, parts in _files(package):
        text = str(charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=1).best())
        if not (_NAMES_A_CLAIM if parts[1:] else _MAKES_A_CLAIM).search(text):
            continue
        if dotted := next((each for each in parts if "." in each), None):
            end = ".py" * (dotted == path.stem)
            raise InputError(f"Python cannot import {dotted}{end}; name it {dotted.replace('.', '_')}{end}")
        _refuse_a_lost_claim(path, text)
        module = importlib.import_module(".".join((package, *parts)).removesuffix(".__init__"))
        for value in vars(module).values():
            listed = value if isinstance(value, list | tuple) else [value]
            found |= dict.fromkeys(each for each in listed if isinstance(each, Claim))
    if not found:
        raise InputError("none of its files has a Claim; `theorycheck new` starts a suite")
    # A file that is imported by its bare name as well makes its claims twice.
    return sorted({(claim.id, claim.written_at): claim for claim in found}.values(), key=_in_order)
