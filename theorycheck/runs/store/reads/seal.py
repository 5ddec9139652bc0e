"""A run's inputs as an entry keeps them: enough to see that they are unchanged, and nothing to give away.

All values go into one hash. A path may hold a user's name, or the value of a variable, so it is masked by a
hash of the trainer and of all that was read before it. Whoever can unmask it could have run the trainer and
seen it, and whoever cannot has other inputs anyway.
"""

import base64
import hashlib
import json
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, BaseModel, StringConstraints

from theorycheck.digests import digest
from theorycheck.runs.store.libraries import version_of
from theorycheck.runs.store.reads.inputs import OF_VARIABLES, Input, Reads

_TAG = 8


def _tag(key: str, plain: bytes) -> bytes:
    return hashlib.blake2b(plain, key=key.encode(), digest_size=_TAG).digest()


def _masked(key: str, tag: bytes, text: bytes) -> bytes:
    mask = hashlib.shake_256(key.encode() + tag).digest(len(text))
    return (int.from_bytes(text) ^ int.from_bytes(mask)).to_bytes(len(text))


def _hide(key: str, each: Input) -> str:
    plain = json.dumps(each).encode()
    tag = _tag(key, plain)
    return base64.urlsafe_b64encode(tag + _masked(key, tag, plain)).decode()


def _reveal(key: str, hidden: str) -> Input | None:
    packed = base64.urlsafe_b64decode(hidden)
    plain = _masked(key, packed[:_TAG], packed[_TAG:])
    return Input(*json.loads(plain)) if _tag(key, plain) == packed[:_TAG] else None


def _is_masked(path: str) -> str:
    if not base64.urlsafe_b64decode(path):
        raise ValueError("a path is empty")
    return path


class Seal(BaseModel):
    variables: tuple[str, ...] = ()
    initial: tuple[str, ...] = ()
    paths: tuple[Annotated[str, AfterValidator(_is_masked)], ...] = ()
    libraries: dict[Annotated[str, StringConstraints(pattern=r"^[\w-]+$")], str] = {}
    hash: str

    @classmethod
    def of(cls, reads: Reads, secret: str) -> "Seal":
        """`secret` follows from the trainer's source, and from nothing that an entry holds."""
        named = sorted(pair for pair in reads.values if pair[0].kind in OF_VARIABLES)
        key, paths = digest(secret, *(value for _, value in named)), []
        for each, value in reads.values:
            if each.kind not in OF_VARIABLES:
                paths.append(_hide(key, each))
                key = digest(key, *each, value)

        return cls(
            variables=tuple(each.name for each, _ in named if each.kind == "variable"),
            initial=tuple(each.name for each, _ in named if each.kind == "initial"),
            paths=tuple(paths),
            libraries=dict(reads.libraries),
            hash=digest("end", key),
        )

    def holds(self, secret: str, value_of: Callable[[Input], str]) -> bool:
        if any(version_of(name) != version for name, version in self.libraries.items()):
            return False
        named = [Input("initial", name) for name in self.initial]
        named += [Input("variable", name) for name in self.variables]
        key = digest(secret, *map(value_of, named))
        for hidden in self.paths:
            if (each := _reveal(key, hidden)) is None:
                return False
            key = digest(key, *each, value_of(each))
        return digest("end", key) == self.hash
