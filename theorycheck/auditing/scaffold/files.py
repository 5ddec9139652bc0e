"""The text of a new suite."""

import re
from collections.abc import Iterable
from importlib.resources import files
from string import Template

from theorycheck.paper.model import Paper, Statement


def _filled(name: str, /, **values: str) -> str:
    template = files(__package__).joinpath("templates", f"{name}.py.txt").read_text(encoding="utf-8")
    return Template(template).substitute(values)


def _literal(text: str) -> str:
    """A paper's words go into code only as a string."""
    written = repr(text)
    return written if "'" in text or '"' in text else f'"{written[1:-1]}"'


def _listed(ids: Iterable[str]) -> str:
    return f"[{', '.join(map(_literal, ids))}]"


def _placeholder(statement: Statement) -> str:
    return _filled(
        "statement",
        name=re.sub(r"[^\w .()-]", "", statement.name),
        id=_literal(statement.id),
        title=_literal(statement.title),
        uses=_listed(statement.uses),
        cites=f"\n    cites={_listed(statement.cites)}," * bool(statement.cites),
    )


def suite_files(name: str, paper: Paper | None) -> dict[str, str]:
    """By file name. With a paper there is a claim to fill in for each statement, and otherwise an example."""
    title = (paper and paper.title) or name
    found = {"__init__.py": _filled("__init__", name=_literal(name), title=_literal(title))}
    found |= {f"{each}.py": _filled(each) for each in ("trainer", "symbols")}
    if paper is None:
        return found | {"thm_1.py": _filled("thm_1")}
    for statement in paper.statements:
        stem = re.sub(r"\W", "_", statement.id)
        while f"{stem}.py" in found:
            stem += "_"
        found[f"{stem}.py"] = _placeholder(statement)
    return found
