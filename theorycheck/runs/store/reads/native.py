"""What compiled code may have read. Python hears nothing of it, so the names in the source stand in."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from theorycheck.runs.store.reads.inputs import WORKING_FOLDER, Input

_READERS = re.compile(
    r"\b(ctypes|cffi|cython|h5py|tables\.open_file|netCDF4|xarray|pyarrow|polars|duckdb|lmdb|safetensors|cv2"
    r"|onnxruntime|tensorflow|xgboost|lightgbm|soundfile|torchaudio|read_(?:hdf|parquet|image)|decode_image"
    r"|jit\.load|from_file)\b"
)
_QUOTED = re.compile(r"""["']([^"'\n\0]{1,200})["']""")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]+")


def uses_a_native_reader(sources: Iterable[str]) -> bool:
    return any(map(_READERS.search, sources))


def named_in(texts: Iterable[str], values: Iterable[str], homes: Iterable[Path]) -> Iterator[Input]:
    """Each variable and file that is quoted in `texts`, or is one of `values`."""
    names = sorted({*values, *(found for text in texts for found in _QUOTED.findall(text))})
    yield from (Input("variable", name) for name in names if _VARIABLE.fullmatch(name))
    for name in names:
        if os.path.isfile(name):  # noqa: PTH113  `Path.is_file` raises for a text too long to be a name.
            yield Input("content", name, "" if Path(name).is_absolute() else WORKING_FOLDER)
    last_parts = {Path(name).name for name in names}
    for home in homes:
        files = sorted(path for pattern in ("*", "*/*", "*/*/*") for path in home.glob(pattern))
        named = (path for path in files if path.name in last_parts and path.suffix != ".py")
        yield from (Input("content", str(path)) for path in named if os.path.isfile(path))  # noqa: PTH113
