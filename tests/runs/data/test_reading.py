import gzip
import os
import pickle
import struct
import tarfile
from dataclasses import replace

import numpy as np
import pytest
from images import dataset, pictures, records, write_cifar
from numpy.testing import assert_array_equal

from theorycheck.runs.data.catalogue import CIFAR_10, MNIST
from theorycheck.runs.data.dataset import BadData, MissingData
from theorycheck.runs.data.reading import read_dataset

CIFAR = dataset()
DIGITS = {"train": pictures(12, shape=(1, 28, 28)), "t10k": pictures(7, seed=1, shape=(1, 28, 28))}


def write_mnist(folder, *, pack=bytes, suffix="", joint="-"):
    folder.mkdir(parents=True, exist_ok=True)
    for part, split in DIGITS.items():
        images = struct.pack(">4I", 2051, len(split), 28, 28) + split.images.tobytes()
        labels = struct.pack(">2I", 2049, len(split)) + split.labels.tobytes()
        (folder / f"{part}-images{joint}idx3-ubyte{suffix}").write_bytes(pack(images))
        (folder / f"{part}-labels{joint}idx1-ubyte{suffix}").write_bytes(pack(labels))
    return folder


def python_2_pickle(split):
    """The opcodes of the official batches: byte strings, and numpy's old module path."""

    def string(content):
        return b"T" + struct.pack("<I", len(content)) + content

    array = (
        b"cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\x00\x85U\x01b\x87R(K\x01"
        + struct.pack("<cHcH", b"M", len(split), b"M", 3072)
        + b"\x86cnumpy\ndtype\nU\x02u1K\x00K\x01\x87R(K\x03U\x01|NNN"
        + b"J\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb\x89"
        + string(split.images.tobytes())
        + b"tb"
    )
    labels = b"](" + b"".join(b"K" + bytes([label]) for label in split.labels) + b"e"
    return b"\x80\x02}(" + string(b"data") + array + string(b"labels") + labels + b"u."


def python_3_pickle(protocol):
    def pickled(split):
        batch = {"data": split.images.reshape(len(split), -1), "labels": split.labels.tolist()}
        return pickle.dumps(batch, protocol)

    return pickled


def write_pickles(folder, pickled=python_2_pickle):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "data_batch_1").write_bytes(pickled(CIFAR.train))
    (folder / "test_batch").write_bytes(pickled(CIFAR.test))
    return folder


def archived(folder, path):
    path.parent.mkdir(exist_ok=True)
    with tarfile.open(path, "w" if path.suffix == ".tar" else "w:gz") as tar:
        tar.add(folder, "cifar-10-batches")
    return path


@pytest.mark.parametrize(
    ("place", "form"),
    [
        (".", {}),
        ("mnist", {"pack": gzip.compress, "suffix": ".gz"}),
        ("MNIST/raw", {}),
        ("MNIST", {"joint": "."}),
        (".", {"suffix": ".gz"}),
    ],
)
def test_mnist_is_read_in_each_usual_form(tmp_path, place, form):
    write_mnist(tmp_path / place, **form)
    found = read_dataset(MNIST, tmp_path)
    for ours, written in ((found.train, DIGITS["train"]), (found.test, DIGITS["t10k"])):
        assert_array_equal(ours.images, written.images)
        assert_array_equal(ours.labels, written.labels)


def test_fashion_mnist_is_not_taken_for_mnist(tmp_path):
    write_mnist(tmp_path / "FashionMNIST" / "raw")
    with pytest.raises(MissingData, match="theorycheck data fetch mnist"):
        read_dataset(MNIST, tmp_path)


@pytest.mark.parametrize("pickled", [None, python_2_pickle, *map(python_3_pickle, (2, 4, 5))])
@pytest.mark.parametrize("archive", [None, "cifar-10-python.tar.gz", "cifar-10-binary.tar"])
def test_cifar_is_the_same_in_every_form(tmp_path, pickled, archive):
    folder = tmp_path / "cifar-10-batches-py"
    write_pickles(folder, pickled) if pickled else write_cifar(folder)
    path = archived(folder, tmp_path / "elsewhere" / archive) if archive else folder
    for root in (path, path.parent):
        found = read_dataset(CIFAR_10, root)
        assert found == CIFAR
        assert_array_equal(found.train.images, CIFAR.train.images)


def test_batches_are_joined_in_order_and_a_subset_says_so(tmp_path):
    second = pictures(10, seed=2)
    (write_cifar(tmp_path) / "data_batch_2.bin").write_bytes(records(second))
    found = read_dataset(CIFAR_10, tmp_path)
    assert_array_equal(found.train.images[30:], second.images)
    assert found.extent() == "a subset of CIFAR-10 (40 training and 20 test images, of 50,000 and 10,000)"
    assert not read_dataset(replace(CIFAR_10, sizes=(40, 20)), tmp_path).subset


def test_a_subset_does_not_hide_a_larger_copy(tmp_path):
    root = write_cifar(tmp_path / "data")
    archived(write_cifar(tmp_path / "whole", dataset(50)), root / "cifar-10" / "cifar-10-binary.tar.gz")
    assert len(read_dataset(CIFAR_10, root).train) == 50


def test_one_pixel_changes_the_identity_of_the_data():
    other = dataset()
    other.test.images[-1, -1, -1, -1] ^= 1
    assert repr(replace(other)) != repr(CIFAR) == repr(dataset())


def cut(content):
    return content[:-9]


def packed(folder):
    write_mnist(folder, pack=gzip.compress, suffix=".gz")


@pytest.mark.parametrize(
    ("write", "name", "damage", "message"),
    [
        (write_mnist, "train-images-idx3-ubyte", cut, "12 images take 9,424 bytes, and it has 9,415"),
        (packed, "t10k-images-idx3-ubyte.gz", cut, "ended before"),
        (
            write_mnist,
            "t10k-labels-idx1-ubyte",
            lambda _: b"<html>Not found</html>",
            "does not begin as an idx",
        ),
        (write_mnist, "t10k-labels-idx1-ubyte", lambda _: struct.pack(">2IB", 2049, 1, 3), "has 1 labels"),
        (write_cifar, "test_batch.bin", cut, "not a whole number of 3,073-byte records"),
        (write_cifar, "test_batch.bin", lambda _: b"", "holds no images"),
        (write_cifar, "data_batch_1.bin", lambda content: b"\x40" + content[1:], "the label 64"),
        (write_pickles, "test_batch", cut, "not a whole pickle"),
        (write_pickles, "test_batch", lambda _: pickle.dumps([1]), "not a dictionary"),
        (write_pickles, "test_batch", lambda _: pickle.dumps({"data": [1]}), "its 'data' is not"),
        (write_pickles, "test_batch", lambda _: pickle.dumps(np.array([None])), "array of object"),
    ],
)
def test_a_truncated_or_wrong_file_is_named(tmp_path, write, name, damage, message):
    write(tmp_path)
    (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    with pytest.raises(BadData, match=message) as caught:
        read_dataset(MNIST if "ubyte" in name else CIFAR_10, tmp_path)
    assert name in str(caught.value)


@pytest.mark.parametrize("damage", [cut, lambda content: content[:5000], lambda _: b"<html>"])
def test_a_damaged_archive_is_named(tmp_path, damage):
    path = archived(write_cifar(tmp_path / "batches"), tmp_path / "cifar-10-binary.tar.gz")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(BadData, match=r"cannot read .*cifar-10-binary\.tar\.gz"):
        read_dataset(CIFAR_10, tmp_path)


def test_a_pickle_cannot_call_a_function(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (write_pickles(tmp_path) / "test_batch").write_bytes(pickle.dumps(MakesAFolder()))
    with pytest.raises(BadData, match="mkdir, and only arrays are admitted"):
        read_dataset(CIFAR_10, tmp_path)
    assert not (tmp_path / "made").exists()


def test_missing_files_are_named_with_the_command_and_without_a_path(tmp_path):
    (write_mnist(tmp_path) / "train-labels-idx1-ubyte").unlink()
    (write_cifar(tmp_path) / "test_batch.bin").unlink()
    for source, name in ((MNIST, "train-labels-idx1-ubyte"), (CIFAR_10, "test_batch")):
        with pytest.raises(MissingData, match=f"lacks {name}; run `theorycheck data fetch") as caught:
            read_dataset(source, tmp_path)
        assert str(tmp_path) not in str(caught.value)
