"""Commands that paste into any shell. A report is read on other machines than the one that made it."""

import os
import re
import shlex
from collections.abc import Iterable

_BARE = re.compile(r"[\w./:=+-]+", re.ASCII)
_ALIVE_IN_DOUBLE_QUOTES = re.compile(r'["$`!“”„]|\\(\\|$)', re.MULTILINE)


def quoted(word: str) -> str:
    """For sh, PowerShell and cmd alike. Where they share no spelling, as for `$`, it is that of sh."""
    if _BARE.fullmatch(word):
        return word
    return shlex.quote(word) if _ALIVE_IN_DOUBLE_QUOTES.search(word) else f'"{word}"'


def joined(words: Iterable[str]) -> str:
    """`shlex.split` undoes it."""
    return " ".join(map(quoted, words))


def with_slashes(path: str) -> str:
    """Windows reads those too, and they need no quotes."""
    return path.replace(os.sep, "/")
