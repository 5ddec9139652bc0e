"""What the text of a function says of its arguments: which it reads, and which numbers it has of its own."""

import ast
import dis
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from theorycheck.runs.function import FunctionTrainer, innermost


def reads(trainer: Any, name: str) -> bool:
    """Whether its runs can depend on this parameter."""
    code = trainer.code if isinstance(trainer, FunctionTrainer) else None
    if name not in trainer.parameters or code is None:
        return name in trainer.parameters
    named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    if name not in named or name in code.co_cellvars or {"locals", "vars"} & set(code.co_names):
        return True
    loads = (each.argval for each in dis.get_instructions(code) if "LOAD_FAST" in each.opname)
    return any(name == each or (isinstance(each, tuple) and name in each) for each in loads)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def defaults(trainer: FunctionTrainer) -> dict[str, float]:
    """The numbers that it falls back on, for the arguments that the setting does not give."""
    bound = trainer.function.keywords if isinstance(trainer.function, partial) else {}
    arguments = inspect.signature(trainer.function).parameters.values()
    given = {"seed", *trainer.parameters, *bound}
    return {x.name: x.default for x in arguments if x.name not in given and _is_number(x.default)}


def _assigned(node: ast.AST) -> Iterator[tuple[str | None, ast.expr]]:
    if isinstance(node, ast.keyword):
        yield node.arg, node.value
    elif isinstance(node, ast.Assign):
        target, value = node.targets[0], node.value
        both = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
        pairs = zip(getattr(target, "elts", ()), getattr(value, "elts", ()), strict=False)
        for name, number in pairs if both else [(target, value)]:
            yield getattr(name, "id", None), number


def numbers(trainer: FunctionTrainer) -> dict[str, float]:
    """Every number that it has under a name: a default, a global, `lr = 0.1` or `SGD(lr=0.1)`."""
    function = innermost(trainer.function)
    found: dict[Any, Any] = {}
    with suppress(OSError, SyntaxError, TypeError, ValueError):  # A lambda's line may not parse by itself.
        outer = inspect.getclosurevars(function)
        found = {**outer.globals, **outer.nonlocals}
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))):
            found |= {name: x.value for name, x in _assigned(node) if name and isinstance(x, ast.Constant)}
    found |= trainer.function.keywords if isinstance(trainer.function, partial) else {}
    return {name: each for name, each in found.items() if _is_number(each)} | defaults(trainer)
