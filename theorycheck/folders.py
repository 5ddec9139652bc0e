"""Making a suite's folder importable: here, in a worker, and on a machine that lacks the folder."""

import importlib.machinery as machinery
import importlib.util
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

SITES = frozenset(("site-packages", "dist-packages"))
_PREFIX = "theorycheck_folder_"

_begun: dict[str, None] = {}
"""The modules of the latest suite, in the order in which they began to run."""


def is_installed(path: Path) -> bool:
    return not SITES.isdisjoint(path.parts)


def module_files() -> dict[str, str]:
    """Of each module that is loaded. Asking a lazy module for an attribute would load it."""
    files = {name: getattr(each, "__dict__", {}).get("__file__") for name, each in list(sys.modules.items())}
    return {name: file for name, file in files.items() if isinstance(file, str)}


class _Uncached(machinery.SourceFileLoader):
    """Python's cache misses an edit of the same size in the same second, and the store would not."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        _begun[module.__name__] = None
        super().exec_module(module)


def _finder(path: str) -> machinery.FileFinder:
    if not any(each.holds(path) for each in mounted()) or not Path(path).is_dir():
        raise ImportError(path=path)
    compiled = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
    return machinery.FileFinder(path, compiled, (_Uncached, machinery.SOURCE_SUFFIXES))


@dataclass(frozen=True)
class Folder:
    """It is the package `name`. Its files can also import each other by their bare names, as scripts do."""

    name: str
    path: Path

    def find_spec(self, name: str, *_: Any) -> machinery.ModuleSpec | None:
        if name != self.name:
            return None
        first = self.path / "__init__.py"
        loader = _Uncached(name, str(first)) if first.is_file() else None
        spec = machinery.ModuleSpec(name, loader, origin=str(first) if loader else None, is_package=True)
        spec.submodule_search_locations, spec.has_location = [str(self.path)], loader is not None
        return spec

    def holds(self, file: str) -> bool:
        """An environment that is kept inside the folder is no part of the suite."""
        inside = file.startswith(str(self.path)) and Path(file).is_relative_to(self.path)
        return inside and not is_installed(Path(file).relative_to(self.path))

    def loaded(self) -> dict[str, Path]:
        """The file of each of its modules that has been imported."""
        held = {name: Path(file) for name, file in module_files().items() if self.holds(file)}
        return {name: file for name, file in held.items() if self._answers_to(name, file)}

    def _answers_to(self, name: str, file: Path) -> bool:
        return name.partition(".")[0] in (self.name, file.relative_to(self.path).parts[0].removesuffix(".py"))


def mounted() -> tuple[Folder, ...]:
    """The latest is last."""
    return tuple(each for each in sys.meta_path if isinstance(each, Folder))


def _drop(folder: Folder, *, whole: bool) -> None:
    """Unless it goes `whole`, it stays a package, and only gives up its bare names."""
    if str(folder.path) in sys.path:
        sys.path.remove(str(folder.path))
    for name in folder.loaded():
        if whole or not name.startswith(_PREFIX):
            del sys.modules[name]
    if whole:
        sys.meta_path.remove(folder)
        for name in [each for each in sys.modules if each.partition(".")[0] == folder.name]:
            del sys.modules[name]


def mount(folder: Folder) -> None:
    """Bare names then mean this folder's files, unless a library has them, and no earlier folder's.

    If it was mounted before, its files will be read again.
    """
    for other in mounted():
        _drop(other, whole=other.name == folder.name)
    _begun.clear()
    sys.meta_path.append(folder)
    sys.path.append(str(folder.path))
    if _finder not in sys.path_hooks:
        sys.path_hooks.insert(0, _finder)
    for path in list(filter(folder.holds, sys.path_importer_cache)):
        del sys.path_importer_cache[path]


def mount_path(path: Path) -> Folder:
    """The package is named after the folder alone, so that stored runs can move with it."""
    path = path.resolve()
    name = _PREFIX + re.sub(r"\W", "_", path.name, flags=re.ASCII)
    while any(each.name == name and each.path != path for each in mounted()):
        name += "_"
    mount(folder := Folder(name, path))
    importlib.invalidate_caches()
    return folder


def unloaded(folders: tuple[Folder, ...]) -> Callable[[str], bool]:
    """Whether a file is of one of `folders`, and is no module's any more."""
    loaded = set(module_files().values())
    return lambda file: file not in loaded and any(each.holds(file) for each in folders)


def unmount_all() -> Callable[[str], bool]:
    """Returns `unloaded` of them."""
    for folder in (folders := mounted()):
        _drop(folder, whole=True)
    return unloaded(folders)


def begin_with(module: str | None) -> None:
    """An installed suite is now the latest. `module` is what a worker must import of it, if anything."""
    _begun.clear()
    _begun.update(dict.fromkeys([module] if module else []))


def imported() -> tuple[str, ...]:
    """Of the latest suite. One may change what another holds, so a worker imports them all, in order."""
    return tuple(name for name in _begun if name in sys.modules)


def enter(folders: tuple[Folder, ...], modules: tuple[str, ...]) -> None:
    """Bring a worker to the state that `mounted` and `imported` gave in another process."""
    for folder in folders:
        mount(folder)
    for name in modules:
        importlib.import_module(name)
