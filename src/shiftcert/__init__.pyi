from . import radii
from .api.certify import certify_table
from .api.compare import compare
from .api.gp import audit_gp, certify_gp
from .api.monitor import monitor
from .api.versus import versus
from .certificates.certificate import Certificate
from .certificates.certification import certify, certify_evaluation, certify_losses
from .drift.distance import measure_shift
from .drift.label_shift import bound_under_label_shift
from .errors import InputError
from .evaluation.evaluation import Evaluation, evaluate
from .evaluation.predictions import Predictions
from .version import __version__

__all__ = [
    "Certificate",
    "Evaluation",
    "InputError",
    "Predictions",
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
    "measure_shift",
    "monitor",
    "radii",
    "versus",
]
