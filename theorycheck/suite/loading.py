"""Finding a suite by name."""

from importlib.metadata import entry_points

from theorycheck.errors import InputError, unknown
from theorycheck.suite.suite import Suite


def load_suite(name: str) -> Suite:
    """The suite that an installed package offers as `name` in the entry point group `theorycheck.suites`."""
    offered = {entry.name: entry for entry in entry_points(group="theorycheck.suites")}
    if name.lower() not in offered:
        raise unknown("suite", name, offered)
    suite = offered[name.lower()].load()
    if not isinstance(suite, Suite):
        raise InputError(f"{offered[name.lower()].value} is not a Suite")
    return suite
