"""Writing files whole or not at all."""

import uuid
from collections.abc import Mapping
from pathlib import Path


def write_whole(files: Mapping[Path, str]) -> None:
    """Every text goes to a temporary file first, so an interruption or a full disk leaves the old files."""
    temporary = {path: path.with_name(f".{uuid.uuid4().hex}.tmp") for path in files}
    try:
        for path, text in files.items():
            temporary[path].write_text(text, encoding="utf-8", newline="\n")
        for path in files:
            temporary[path].replace(path)
    finally:
        for path in temporary.values():
            path.unlink(missing_ok=True)
