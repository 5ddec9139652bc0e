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


def _tree(function: Any) -> ast.AST:
    """Empty if there is no source, or if it is a lambda whose line does not parse by itself."""
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError, TypeError):
        return ast.Module([], [])


def _looked_up(node: ast.AST) -> tuple[str, str, list[ast.expr]] | None:
    """The dict, the key and any default, of `options["lr"]` or `options.get("lr", 0.1)`."""
    match node:
        case ast.Subscript(ast.Name(name), ast.Constant(str(key))):
            return name, key, []
        case ast.Call(ast.Attribute(ast.Name(name), "get" | "pop"), [ast.Constant(str(key)), *default]):
            return name, key, default
    return None


def _keys_read(function: Any) -> list[str] | None:
    """Of its **options. None if they are used in some other way too, as by being passed on."""
    options, nodes = inspect.getfullargspec(function).varkw, list(ast.walk(_tree(function)))
    keys = [found[1] for node in nodes if (found := _looked_up(node)) and found[0] == options]
    uses = sum(isinstance(node, ast.Name) and node.id == options for node in nodes)
    return keys if len(nodes) > 1 and uses == len(keys) else None


def reads(trainer: Any, name: str) -> bool:
    """Whether its runs can depend on this parameter."""
    code = trainer.code if isinstance(trainer, FunctionTrainer) else None
    if name not in trainer.parameters or code is None:
        return name in trainer.parameters
    named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    if name not in named:
        keys = _keys_read(innermost(trainer.function))
        return keys is None or name in keys
    if name in code.co_cellvars or {"locals", "vars"} & set(code.co_names):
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
    if (found := _looked_up(node)) and found[2]:
        yield found[1], found[2][0]
    elif isinstance(node, ast.keyword):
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
    with suppress(TypeError, ValueError):
        outer = inspect.getclosurevars(function)
        found = {**outer.globals, **outer.nonlocals}
    for node in ast.walk(_tree(function)):
        found |= {name: x.value for name, x in _assigned(node) if name and isinstance(x, ast.Constant)}
    found |= trainer.function.keywords if isinstance(trainer.function, partial) else {}
    return {name: each for name, each in found.items() if _is_number(each)} | defaults(trainer)
