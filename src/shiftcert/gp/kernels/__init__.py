"""Kernels that torch can differentiate: their formulas, their text, and their perturbations."""

from importlib.util import find_spec

if find_spec("torch") is None:
    raise ImportError(
        "fitting and auditing need torch, which comes with the [gp] extra: run pip install "
        "'.[gp]' in a clone of shiftcert (gp.certify on a fitted model does not need it)",
        name="torch",
    )
