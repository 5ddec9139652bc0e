"""The versions of installed libraries."""

import hashlib
import platform
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from theorycheck.folders import SITES
from theorycheck.runs.store.sources import Finder, ModulePlace

_PYTHON = "python"
_VERSION = re.compile(rb"^Version: *(\S+)", re.MULTILINE)


def _name(folder: Path) -> str:
    return folder.stem.partition("-")[0].lower().replace("_", "-")


def _version(folder: Path) -> str:
    with suppress(OSError), (folder / "METADATA").open("rb") as file:
        if found := _VERSION.search(file.read(1024)):
            return found[1].decode(errors="replace")
    return folder.stem.partition("-")[2]


@cache
def _distributions(site: Path) -> list[Path]:
    return sorted(site.glob("*.dist-info"))


@cache
def _providers(site: Path) -> dict[str, list[Path]]:
    """Several distributions may fill one namespace."""
    found: dict[str, list[Path]] = {}
    for folder in _distributions(site):
        with suppress(OSError):
            for package in set(re.findall(rb"^(\w+)[/.]", (folder / "RECORD").read_bytes(), re.MULTILINE)):
                found.setdefault(package.decode(), []).append(folder)
    return found


def _installed(package: str, place: ModulePlace) -> list[Path]:
    site = (place.path or Path()).parent
    # The names of these folders say as much as importlib.metadata does, in a tenth of the time.
    named = [each for each in _distributions(site) if _name(each) == package.lower().replace("_", "-")]
    return named if len(named) == 1 else _providers(site).get(package, named)


def content_of(place: ModulePlace) -> str:
    files = [path for folder in place.folders for path in sorted(folder.rglob("*"))]
    whole = hashlib.sha256()
    for file in files or filter(None, [place.file]):
        if "__pycache__" not in file.parts and file.is_file():
            whole.update(file.name.encode(errors="replace") + file.read_bytes())
    return f"sha256-{whole.hexdigest()[:16]}"


@cache
def library(package: str, place: ModulePlace) -> tuple[str, str]:
    """The name and version of what installed `package`, as z3-solver does z3. Failing that, its hash."""
    if not (folders := _installed(package, place)):
        return package, content_of(place)
    versions = "+".join(dict.fromkeys(map(_version, folders)))
    return _name(folders[0]) if len(folders) == 1 else package, versions


def version_of(package: str) -> str:
    """Empty if it is no library. A folder of source is one only if it has a distribution beside it."""
    if package == _PYTHON:
        return platform.python_version()
    place = Finder().place(package)
    found = (place.file or place.folders) and (place.installed or _installed(package, place))
    return library(package, place)[1] if found else ""


def installed_libraries() -> list[str]:
    """The name and version of every distribution, as its folder has them."""
    return [each.name for site in sys.path for each in _distributions(Path(site))]


def loaded_libraries() -> tuple[tuple[str, str], ...]:
    """Python and each library in this process, since one that is loaded can be imported unheard."""
    # Private names are aliases, or start-up code. The engine counts by its source.
    names = {name for name in list(sys.modules) if name.isidentifier() and not name.startswith("_")}
    names -= {*sys.stdlib_module_names, "sitecustomize", "usercustomize", "theorycheck", "theorycheck_claims"}
    own_names = (name for name in sorted(names) if _lies_under_its_name(name))
    return tuple((name, version) for name in (_PYTHON, *own_names) if (version := version_of(name)))


def _lies_under_its_name(package: str) -> bool:
    """An alias, or a copy inside another library, would not be found by a process that has not loaded it."""
    place = Finder().place(package)
    if (path := place.path) is None or path.name.partition(".")[0] != package:
        return False
    return not place.installed or path.parent.name in SITES
