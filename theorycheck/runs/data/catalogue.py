"""The official files of each data set, as torchvision and tensorflow-datasets record them."""

from dataclasses import dataclass

from theorycheck.errors import unknown


@dataclass(frozen=True)
class OfficialFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class PublicData:
    """`key` is what users type. `addresses` are folders that hold every file, tried in order."""

    key: str
    name: str
    sizes: tuple[int, int]
    addresses: tuple[str, ...]
    files: tuple[OfficialFile, ...]


MNIST = PublicData(
    "mnist",
    "MNIST",
    (60_000, 10_000),
    (
        "https://ossci-datasets.s3.amazonaws.com/mnist/",
        "https://storage.googleapis.com/cvdf-datasets/mnist/",
    ),
    (
        OfficialFile(
            "train-images-idx3-ubyte.gz",
            9_912_422,
            "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
        ),
        OfficialFile(
            "train-labels-idx1-ubyte.gz",
            28_881,
            "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
        ),
        OfficialFile(
            "t10k-images-idx3-ubyte.gz",
            1_648_877,
            "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
        ),
        OfficialFile(
            "t10k-labels-idx1-ubyte.gz",
            4_542,
            "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
        ),
    ),
)

CIFAR_10 = PublicData(
    "cifar-10",
    "CIFAR-10",
    (50_000, 10_000),
    ("https://www.cs.toronto.edu/~kriz/",),
    (
        OfficialFile(
            "cifar-10-binary.tar.gz",
            170_052_171,
            "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd",
        ),
    ),
)

SOURCES = {source.key: source for source in (MNIST, CIFAR_10)}


def source_named(name: str) -> PublicData:
    key = name.lower().replace("cifar10", "cifar-10")
    if key not in SOURCES:
        raise unknown("data set", name, SOURCES)
    return SOURCES[key]
