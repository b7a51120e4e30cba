"""Read a kernel from text such as ``matern52 + se*periodic(1)``. Nothing is ever evaluated.

sum      = product {"+" product}
product  = operand {"*" operand}
operand  = "(" sum ")" | name ["(" [argument {"," argument}] ")"]
argument = [name "="] number
"""

import difflib
import math
import re
from typing import NoReturn

from gpytorch.kernels import AdditiveKernel, Kernel, ProductKernel

from shiftcert.errors import InputError
from shiftcert.gp.kernels.vocabulary import KINDS, make_factor, with_amplitude

MAX_LENGTH = 1000
MAX_NESTING = 20
MAX_DEPTH = 100

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_TOKEN = re.compile(rf"{_NUMBER}|[a-z_]\w*|\S", re.IGNORECASE | re.ASCII)
_ALIASES = {"rbf": "se", "exponential": "matern12", "per": "periodic", "lin": "linear"}
_SETTINGS = {"linear": ["origin"], "nngp": ["depth"]}
_CARRY_THEIR_OWN_SCALE = {"linear", "constant", "nngp"}


def parse_kernel(text: str) -> Kernel:
    """The GPyTorch kernel that `text` describes.

    Factors are se, matern12, matern32, matern52, rq, periodic, linear, constant and nngp. Each
    product gets one amplitude. A value in brackets is fixed, as in ``periodic(1)`` or
    ``rq(alpha=2)``; `fit` finds the others.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the kernel is longer than {MAX_LENGTH} characters")
    parser = _Parser(text)
    kernel = parser.sum(nesting=0)
    if parser.token:
        parser.fail("expected + or *")
    return kernel


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [(match[0].lower(), match.start()) for match in _TOKEN.finditer(text)]
        self.tokens += [("", len(text))] * 2
        self.position = 0

    @property
    def token(self) -> str:
        return self.tokens[self.position][0]

    def accept(self, token: str) -> bool:
        found = self.token == token
        self.position += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail(f"expected {token!r}")

    def fail(self, problem: str) -> NoReturn:
        column = self.tokens[self.position][1] + 1
        place = f"{self.token!r} (character {column})" if self.token else "the end"
        raise InputError(f"in the kernel {self.text!r}, at {place}: {problem}")

    def sum(self, nesting: int) -> Kernel:
        terms = [self.product(nesting)]
        while self.accept("+"):
            terms.append(self.product(nesting))
        return terms[0] if len(terms) == 1 else AdditiveKernel(*terms)

    def product(self, nesting: int) -> Kernel:
        operands = [self.operand(nesting)]
        while self.accept("*"):
            operands.append(self.operand(nesting))
        kernels = [kernel for kernel, _ in operands]
        product = kernels[0] if len(kernels) == 1 else ProductKernel(*kernels)
        return product if any(scaled for _, scaled in operands) else with_amplitude(product)

    def operand(self, nesting: int) -> tuple[Kernel, bool]:
        """A kernel, and whether it already has an amplitude."""
        if self.accept("("):
            if nesting == MAX_NESTING:
                self.fail(f"brackets are nested more than {MAX_NESTING} deep")
            kernel = self.sum(nesting + 1)
            self.expect(")")
            return kernel, True
        kind = self.kind()
        values = self.arguments(kind)
        options: dict[str, float] = {}
        if kind == "nngp":
            options["depth"] = int(values.pop("depth", 3))
        if "origin" in values:
            options["origin"] = values.pop("origin")
        amplitude = None if "amplitude" in KINDS[kind] else values.pop("amplitude", None)
        factor = make_factor(kind, values, values, **options)
        if amplitude is not None:
            return with_amplitude(factor, amplitude, fixed=True), True
        return factor, kind in _CARRY_THEIR_OWN_SCALE

    def kind(self) -> str:
        kind = _ALIASES.get(self.token, self.token)
        if kind in ("white", "noise"):
            self.fail("noise is always fitted, so leave this term out")
        if kind not in KINDS:
            close = difflib.get_close_matches(kind, KINDS, n=1)
            hint = f"; did you mean {close[0]}?" if close else ""
            self.fail(f"expected one of {', '.join(KINDS)}{hint}")
        self.position += 1
        return kind

    def arguments(self, kind: str) -> dict[str, float]:
        names = list(dict.fromkeys([*_SETTINGS.get(kind, []), *KINDS[kind], "amplitude"]))
        values: dict[str, float] = {}
        if not self.accept("(") or self.accept(")"):
            return values
        while not values or self.accept(","):
            named = self.tokens[self.position + 1][0] == "="
            name = self.token if named else next((n for n in names if n not in values), "")
            if name not in names or name in values:
                self.fail(f"{kind} takes {', '.join(names)}, each at most once")
            self.position += 2 * named
            values[name] = self.number(name)
        self.expect(")")
        return values

    def number(self, name: str) -> float:
        if not re.fullmatch(_NUMBER, self.token, re.ASCII) or math.isinf(float(self.token)):
            self.fail(f"expected a number for {name}")
        value = float(self.token)
        if name == "depth" and not (value.is_integer() and 1 <= value <= MAX_DEPTH):
            self.fail(f"depth must be a whole number from 1 to {MAX_DEPTH}")
        if name != "origin" and value <= 0:
            self.fail(f"{name} must be positive")
        self.position += 1
        return value
