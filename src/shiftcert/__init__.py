"""Does this result still hold if my assumptions are a little wrong?

Names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from shiftcert.errors import InputError
from shiftcert.version import __version__

if TYPE_CHECKING:
    from shiftcert import radii
    from shiftcert.api.certify import SignOff, certify_table
    from shiftcert.api.compare import Comparison, compare
    from shiftcert.api.gp import GpDecision, audit_gp, certify_gp
    from shiftcert.api.monitor import Monitoring, monitor
    from shiftcert.api.versus import Versus, versus
    from shiftcert.certificates.certificate import Breakdown, Certificate
    from shiftcert.certificates.certification import certify, certify_evaluation, certify_losses
    from shiftcert.drift.measurement import MeasuredShift, measure_shift
    from shiftcert.drift.unlabelled import TargetBound, bound_under_label_shift
    from shiftcert.radii import Radius
    from shiftcert.sample.evaluation import Evaluation, evaluate, evaluate_losses
    from shiftcert.sample.predictions import Predictions

__all__ = [
    "Breakdown",
    "Certificate",
    "Comparison",
    "Evaluation",
    "GpDecision",
    "InputError",
    "MeasuredShift",
    "Monitoring",
    "Predictions",
    "Radius",
    "SignOff",
    "TargetBound",
    "Versus",
    "__version__",
    "audit_gp",
    "bound_under_label_shift",
    "certify",
    "certify_evaluation",
    "certify_gp",
    "certify_losses",
    "certify_table",
    "compare",
    "evaluate",
    "evaluate_losses",
    "measure_shift",
    "monitor",
    "radii",
    "versus",
]

_EXPORTS = {
    "certificates.certificate": ("Breakdown", "Certificate"),
    "certificates.certification": ("certify", "certify_evaluation", "certify_losses"),
    "drift.measurement": ("MeasuredShift", "measure_shift"),
    "drift.unlabelled": ("TargetBound", "bound_under_label_shift"),
    "sample.evaluation": ("Evaluation", "evaluate", "evaluate_losses"),
    "sample.predictions": ("Predictions",),
    "radii": ("Radius",),
    "api.certify": ("SignOff", "certify_table"),
    "api.gp": ("GpDecision", "audit_gp", "certify_gp"),
    "api.compare": ("Comparison", "compare"),
    "api.monitor": ("Monitoring", "monitor"),
    "api.versus": ("Versus", "versus"),
}

if not TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name == "radii":
            return import_module("shiftcert.radii")
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"shiftcert.{module}"), name)
        raise AttributeError(f"module 'shiftcert' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
