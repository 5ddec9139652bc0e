"""The names in a file that are given an array of whatever lay in memory, as by `np.empty`."""

import linecache
import re
from functools import cache


@cache
def unfilled_names(file: str) -> frozenset[str]:
    """Every word of such a line. The sizes in those arrays mean nothing, and differ from run to run."""
    lines = (line for line in linecache.getlines(file) if re.search(r"empty\w*\(", line))
    return frozenset(word for line in lines for word in re.findall(r"\w+", line))
