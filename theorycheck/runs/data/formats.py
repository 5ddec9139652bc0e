"""From the bytes of one file to arrays. A wrong file raises `ValueError`, with what is wrong."""

import codecs
import io
import math
import pickle
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorycheck.runs.data.dataset import CLASSES, Split

_CIFAR_SHAPE = (3, 32, 32)
_CIFAR_PIXELS = math.prod(_CIFAR_SHAPE)


def _labels(values: NDArray[Any]) -> NDArray[np.uint8]:
    if not values.size:
        raise ValueError("it holds no images")
    if wrong := values[(values < 0) | (values >= CLASSES)].tolist():
        raise ValueError(f"it has the label {wrong[0]}, and the classes are 0 to {CLASSES - 1}")
    return values.astype(np.uint8)


def _idx(content: bytes, item: tuple[int, ...], kind: str) -> NDArray[np.uint8]:
    rank = 1 + len(item)
    header = 4 + 4 * rank
    if content[:4] != bytes([0, 0, 8, rank]) or len(content) < header:
        raise ValueError(f"it does not begin as an idx file of {kind} does")
    shape = struct.unpack(f">{rank}I", content[4:header])
    if shape[1:] != item:
        raise ValueError(f"its {kind} have the shape {shape[1:]}, not {item}")
    if len(content) != (expected := header + math.prod(shape)):
        raise ValueError(f"its {shape[0]:,} {kind} take {expected:,} bytes, and it has {len(content):,}")
    return np.frombuffer(content, np.uint8, offset=header).reshape(shape)


def idx_images(content: bytes) -> NDArray[np.uint8]:
    return _idx(content, (28, 28), "images")[:, None]


def idx_labels(content: bytes) -> NDArray[np.uint8]:
    return _labels(_idx(content, (), "labels"))


def cifar_binary(content: bytes) -> Split:
    """Each record is a label and then the red, green and blue planes."""
    record = 1 + _CIFAR_PIXELS
    if len(content) % record:
        raise ValueError(f"its {len(content):,} bytes are not a whole number of {record:,}-byte records")
    records = np.frombuffer(content, np.uint8).reshape(-1, record)
    return Split(records[:, 1:].reshape(-1, *_CIFAR_SHAPE), _labels(records[:, 0]))


def _plain_dtype(code: Any, *_: Any) -> np.dtype[Any]:
    dtype = np.dtype(code, copy=True)
    if dtype.kind not in "iu":
        raise ValueError(f"it holds an array of {dtype}, not of whole numbers")
    return dtype


def _array_from_buffer(buffer: bytes, dtype: np.dtype[Any], shape: tuple[int, ...], order: Any) -> Any:
    return np.frombuffer(buffer, dtype).reshape(shape, order=order)


_ADMITTED = {
    # The class itself could build an array of pointers, and `_reconstruct` here has no use for it.
    "numpy.ndarray": None,
    "numpy.dtype": _plain_dtype,
    "numpy.core.multiarray._reconstruct": lambda *_: np.empty(0, np.uint8),
    "numpy.core.numeric._frombuffer": _array_from_buffer,
    # How Python 3 writes bytes under the protocol of the official files.
    "_codecs.encode": codecs.encode,
}


class _ArraysOnly(pickle.Unpickler):
    """A pickle can call any function that it names, so only those that rebuild an array are found."""

    def find_class(self, module: str, name: str) -> Any:
        if (key := f"{module}.{name}".replace("._core.", ".core.")) not in _ADMITTED:
            raise ValueError(f"it asks for {module}.{name}, and only arrays are admitted")
        return _ADMITTED[key]


def cifar_python(content: bytes) -> Split:
    """The official batches were pickled by Python 2, so their keys come back as bytes."""
    try:
        batch = _ArraysOnly(io.BytesIO(content), encoding="bytes").load()
    except ValueError:
        raise
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise ValueError(f"it is not a whole pickle ({error})") from None
    if not isinstance(batch, dict):
        raise ValueError("it is not a dictionary of images and labels")
    pixels, labels = (np.asarray(batch.get(key, batch.get(key.encode()))) for key in ("data", "labels"))
    if pixels.dtype != np.uint8 or pixels.shape[1:] != (_CIFAR_PIXELS,):
        raise ValueError(f"its 'data' is not an array with {_CIFAR_PIXELS:,} bytes for each image")
    if labels.dtype.kind not in "iu" or labels.shape != (len(pixels),):
        raise ValueError("its 'labels' are not one whole number for each image")
    return Split(pixels.reshape(-1, *_CIFAR_SHAPE), _labels(labels))
