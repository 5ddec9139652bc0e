"""The value of a stored entry of a run: the measurements that one training took, and what data it was on."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, fields
from functools import cache
from typing import Any, get_type_hints

import numpy as np

from theorycheck.runs.data.dataset import Dataset, Split
from theorycheck.runs.request import Measured
from theorycheck.runs.store.reads.seal import Seal

# By repr, since NaN is not equal to itself, and 0.0 must not come back as 0.
_DEFAULTS = {
    each.name: repr(each.default if each.default_factory is MISSING else each.default_factory())
    for each in fields(Measured)
}


@dataclass(frozen=True)
class Batch:
    measured: Mapping[str, Measured]
    """By the measurement's key."""
    data: Dataset | None = None
    """Once read back, it has the sizes and the hash of the data, but no pixels."""
    inputs: Seal | None = None
    """Without it, nothing says what the run read, so it is never used."""


def _without_defaults(result: Measured) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(result).items()
        if (isinstance(value, list) and value) or repr(value) != _DEFAULTS[name]
    }


def write_batch(batch: Batch) -> dict[str, Any]:
    written: dict[str, Any] = {
        "measured": {key: _without_defaults(each) for key, each in batch.measured.items()}
    }
    if batch.inputs:
        written["inputs"] = batch.inputs.written()
    if data := batch.data:
        sizes = {"sizes": [len(data.train), len(data.test)], "official_sizes": list(data.official_sizes)}
        written["data"] = {"name": data.name, "sha256": data.sha256, **sizes}
    return written


def _require_numbers(value: Any) -> None:
    if isinstance(value, list):
        for each in value:
            _require_numbers(each)
    elif not isinstance(value, float | int):
        raise TypeError(f"{value!r} is not a number")


@cache
def _validators() -> dict[str, Callable[[Any], object]]:
    from pydantic import ConfigDict, TypeAdapter

    strict = ConfigDict(strict=True)
    hints = get_type_hints(Measured)
    typed = {name: TypeAdapter(hint, config=strict).validate_python for name, hint in hints.items()}
    return typed | {"value": _require_numbers}


def _read_measured(written: Mapping[str, Any]) -> Measured:
    """Checked but not converted, so that it is exactly what was measured."""
    validators = _validators()
    for name, value in written.items():
        validators[name](value)
    return Measured(**written)


def _read_data(name: str, sha256: str, sizes: list[int], official_sizes: list[int]) -> Dataset:
    if not (name + sha256).isprintable() or not all(type(each) is int for each in (*sizes, *official_sizes)):
        raise TypeError("not a description of a data set")
    nothing = np.empty((0, 0, 0, 0), np.uint8)
    blank = Split(nothing, np.empty(0, np.uint8))
    (train, test), (official_train, official_test) = sizes, official_sizes
    data = Dataset(name, blank, blank, (official_train, official_test))
    # A broadcast array has a length and takes no memory.
    splits = [Split(nothing, np.broadcast_to(np.uint8(0), count)) for count in (train, test)]
    vars(data).update(train=splits[0], test=splits[1], sha256=sha256)
    return data


def read_batch(written: Any) -> Batch:
    """Raises for a value of the wrong shape."""
    measured = {key: _read_measured(each) for key, each in written["measured"].items()}
    data = _read_data(**written["data"]) if "data" in written else None
    return Batch(measured, data, Seal.read(written["inputs"]) if "inputs" in written else None)
