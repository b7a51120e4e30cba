"""A Gaussian process in torch: its posterior, its fit, and the uncertainty of that fit."""

import shiftcert.gp.kernels  # noqa: F401  Says how to install torch, if that is missing.
