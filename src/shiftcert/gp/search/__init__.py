"""The audit: a search for a kernel that overturns a decision."""

import shiftcert.gp.kernels  # noqa: F401  Says how to install torch, if that is missing.
