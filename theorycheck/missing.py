"""Libraries that a machine may lack. A check that needs one is then skipped, and is no error."""

import importlib.util

from theorycheck.errors import InputError

_NOT_EVERYWHERE = frozenset({"torch"})
"""Of the tool's own libraries. A suite may take these for granted, though some machines have no wheel."""


class MissingLibrary(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def __str__(self) -> str:
        return f"this needs {not_installed(self.name)}"


def not_installed(name: str) -> str:
    return f"{name}, which is not installed"


def is_missing(name: str) -> bool:
    """It imports nothing."""
    try:
        return importlib.util.find_spec(name) is None
    except ValueError:  # It is loaded, and was made by hand.
        return False


def require_library(name: str) -> None:
    """Call it in a trainer, before `import name`. Where that library is missing, its checks are then skipped.

    Without the call, a failed import is an error, since it may be a typo. Only torch needs no call.
    """
    if not name.isidentifier():
        raise InputError(f"require_library takes the name of a top-level module, like 'jax', not {name!r}")
    if is_missing(name):
        raise MissingLibrary(name)


def missing_behind(error: BaseException) -> str:
    """The library whose absence is `error`, or its stated cause. Empty if that is no excuse for it."""
    seen: list[BaseException] = []
    each: BaseException | None = error
    while each and each not in seen:
        if isinstance(each, MissingLibrary):
            return each.name
        if isinstance(each, ModuleNotFoundError) and each.name:
            package = each.name.partition(".")[0]
            if package in _NOT_EVERYWHERE and is_missing(package):
                return package
        seen.append(each)
        each = each.__cause__
    return ""
