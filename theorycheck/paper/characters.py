"""From a file to text in which encodings, line ends, spaces and ligatures make no difference."""

import re
import unicodedata
from pathlib import Path

import chardet

from theorycheck.errors import InputError

MOST_BYTES = 100_000_000
MOST_TEXT_BYTES = 10_000_000
_ENCODINGS = [
    "cp1252",
    "utf-8",
    "utf-8-sig",
    *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")),
]
"""With other code pages to choose from, one accented letter is too little to tell them apart."""
_LIGATURES_AND_SPACES = re.compile("[\ufb00-\ufb06\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("\xad\n?|[\u200b-\u200d\u2060\ufeff]")


def contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB")
    return data


def normalised(text: str) -> str:
    text = _INVISIBLE.sub("", "\n".join(text.splitlines()))
    text = _LIGATURES_AND_SPACES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", text)


def decoded(data: bytes, path: Path) -> str:
    if len(data) > MOST_TEXT_BYTES:
        raise InputError(f"{path} is larger than the limit of {MOST_TEXT_BYTES // 10**6} MB for text")
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MOST_TEXT_BYTES)["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding, errors="replace")):
        raise InputError(f"{path} is not LaTeX, PDF, Markdown or plain text; unpack it if it is an archive")
    return normalised(text)
