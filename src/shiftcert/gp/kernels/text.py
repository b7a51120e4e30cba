"""Read a kernel from text such as ``matern52 + se*periodic(1)``. Nothing is ever evaluated."""

import ast
import difflib
import math
import re
import warnings
from dataclasses import fields
from typing import Any

from shiftcert.errors import InputError
from shiftcert.gp.kernels.base_kernels import KINDS
from shiftcert.gp.kernels.tree import Hyperparameter, Kernel, Product, Scaled, Sum, as_value

MAX_LENGTH = 1000
MAX_DEPTH = 100

_SYNTAX = "expected a sum of products, such as 'matern52 + se*periodic(1)'"
_ALIASES = {"rbf": "se", "exponential": "matern12", "per": "periodic", "lin": "linear"}
_NEVER_FITTED = {"origin", "depth"}
_CARRY_THEIR_OWN_SCALE = {"linear", "constant", "nngp"}


def parse_kernel(text: str) -> Kernel:
    """The kernel that `text` describes. docs/gaussian-processes.md has the syntax.

    Each product gets one amplitude. A value in brackets is fixed, as in ``rq(alpha=2)``.

    >>> print(parse_kernel("Matern52 + RBF * periodic(1)"))
    matern52 + se*periodic
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the kernel is longer than {MAX_LENGTH} characters")
    # As a call of _, a bracket stays in the tree; as a comparison, a named value may come first.
    source = re.sub(r"(?<!\w)\(", "_(", " ".join(text.lower().split()).replace(" (", "("))
    source = re.sub(r"(?<![\w.])0+(?=\d)", "", source)  # Python refuses 07.
    try:
        if "#" in source:  # Python would drop the rest as a comment.
            raise SyntaxError
        with warnings.catch_warnings(action="ignore"):
            return _sum(ast.parse(source.replace("=", "=="), mode="eval").body)
    except (SyntaxError, RecursionError, InputError) as error:
        problem = error.reason if isinstance(error, InputError) else _SYNTAX
        raise InputError(f"in the kernel {text!r}: {problem}") from None


def _operands(node: ast.expr, operator: type[ast.operator]) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, operator):
        return [*_operands(node.left, operator), node.right]
    return [node]


def _sum(node: ast.expr) -> Kernel:
    terms = [_product(term) for term in _operands(node, ast.Add)]
    return terms[0] if len(terms) == 1 else Sum(terms)


def _product(node: ast.expr) -> Kernel:
    operands = _operands(node, ast.Mult)
    kernels, scaled = zip(*map(_operand, operands), strict=True)
    product = kernels[0] if len(kernels) == 1 else Product(list(kernels))
    return product if any(scaled) else Scaled(product)


def _operand(node: ast.expr) -> tuple[Kernel, bool]:
    """A kernel, and whether it already has an amplitude."""
    match node:
        case ast.Call(ast.Name("_"), [inner], []):
            return _sum(inner), True
        case ast.Call(ast.Name(name), arguments, []):
            kind = _kind(name)
        case _:
            kind, arguments = _kind(ast.unparse(node)), []
    values = _values(kind, arguments)
    if "amplitude" in values and kind not in ("linear", "constant"):
        amplitude = values.pop("amplitude")
        return Scaled(KINDS[kind](**values), amplitude), True
    return KINDS[kind](**values), kind in _CARRY_THEIR_OWN_SCALE


def _kind(name: str) -> str:
    kind = _ALIASES.get(name, name)
    if kind in ("white", "noise"):
        raise InputError(f"noise is always fitted, so leave {name!r} out")
    if kind not in KINDS:
        hint = "".join(f"; did you mean {it}?" for it in difflib.get_close_matches(kind, KINDS, 1))
        raise InputError(f"expected one of {', '.join(KINDS)}, not {name!r}{hint}")
    return kind


def _values(kind: str, arguments: list[ast.expr]) -> dict[str, Any]:
    declared = [field.name for field in fields(KINDS[kind]) if not field.kw_only]
    names = list(dict.fromkeys([*declared, "amplitude"]))
    values: dict[str, Any] = {}
    for argument in arguments:
        match argument:
            case ast.Compare(ast.Name(name), [ast.Eq()], [number]):
                pass
            case number:
                name = next((name for name in names if name not in values), "")
        if name not in names or name in values:
            raise InputError(f"{kind} takes {', '.join(names)}, each at most once")
        values[name] = _number(name, number)
        if name not in _NEVER_FITTED:
            values[name] = Hyperparameter(as_value(name, values[name]), is_fixed=True)
    return values


def _number(name: str, node: ast.expr) -> float:
    try:
        value = float(ast.unparse(node))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"expected a number for {name}")
    if name == "depth" and not (value.is_integer() and 1 <= value <= MAX_DEPTH):
        raise InputError(f"depth must be a whole number from 1 to {MAX_DEPTH}")
    return value
