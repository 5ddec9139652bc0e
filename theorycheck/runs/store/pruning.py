"""Choosing what a store can do without, and removing it."""

import time
from collections.abc import Sequence
from contextlib import suppress

from theorycheck.runs.store.store import Store, unusable
from theorycheck.runs.store.survey import OUT_OF_DATE, StoredFile, groups

HOUR, DAY = 3600, 86400

# Another command may be using a younger one. A temporary file lasts seconds, and a checkpoint minutes.
_IN_USE = {"temporary": HOUR, "checkpoint": DAY}


def prunable(item: StoredFile, older_than: float | None = None) -> bool:
    """With `older_than`, in days, also whatever was written that long ago; 0 takes every entry."""
    age = max(time.time() - item.modified, 0)
    if age < _IN_USE.get(item.state, 0):
        return False
    useless = item.state in (*OUT_OF_DATE, "damaged", "temporary")
    return useless or (older_than is not None and age >= older_than * DAY)


def remove(store: Store, items: Sequence[StoredFile]) -> None:
    try:
        for item in items:
            store.discard(item.name)
        for folder in groups(store):
            with suppress(OSError):  # It is not empty.
                folder.rmdir()
    except OSError as error:
        raise unusable(store.folder, error) from None
