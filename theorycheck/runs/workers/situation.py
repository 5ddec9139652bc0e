"""What a worker takes over from the command: its folder, its variables, its imports and its suite."""

import importlib
import os
import sys
from dataclasses import dataclass, field

import theorycheck.folders as folders
from theorycheck.runs.store.reads import variables
from theorycheck.runs.store.reads.ledger import ledger
from theorycheck.runs.workers.parcel import unpacked

_audits = [0]


def begin_audit() -> None:
    """Files may have changed since the last one, so each worker looks at them again."""
    _audits[0] += 1
    ledger.look_again()


def _search_path() -> tuple[str, ...]:
    suites = {str(each.path) for each in folders.mounted()}
    return tuple(each for each in sys.path if isinstance(each, str) and each not in suites)


@dataclass(frozen=True)
class Situation:
    """By default, that of this process."""

    audit: int = field(default_factory=lambda: _audits[0])
    folder: str = field(default_factory=os.getcwd)
    environment: dict[str, str] = field(
        default_factory=lambda: variables.environment(initial=True), repr=False
    )
    arguments: tuple[str, ...] = field(default_factory=lambda: tuple(sys.argv))
    path: tuple[str, ...] = field(default_factory=_search_path)
    mounted: tuple[folders.Folder, ...] = field(default_factory=folders.mounted)
    modules: tuple[str, ...] = field(default_factory=folders.imported)

    def enter(self, earlier: "Situation | None") -> bool:
        """Whether it could be. A process that holds the traces of another situation must be replaced."""
        if earlier and not {*earlier.path} <= {*self.path}:
            return False
        ledger.forget(folders.unmount_all())
        unpacked.cache_clear()
        os.chdir(self.folder)
        variables.become(self.environment | variables.ONE_THREAD)
        sys.argv[:], sys.path[:] = self.arguments, self.path
        if ledger.outdated():
            return False
        importlib.invalidate_caches()
        with ledger.loading(each.partition(".")[0] for each in self.modules):
            folders.enter(self.mounted, self.modules)
        return True
