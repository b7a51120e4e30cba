"""Read a scikit-learn model through its own kernel, whatever that is."""

from typing import Any

import numpy as np

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array, as_observations
from shiftcert.gp.plain import PlainModel, Translation


def read_sklearn(source: Any) -> PlainModel:
    if not hasattr(source, "X_train_"):
        raise InputError("the scikit-learn model is not fitted; call its fit(x, y) first")
    x, normalised = as_observations(source.X_train_, source.y_train_)
    kernel, alpha = source.kernel_, np.ravel(source.alpha)
    mean, scale = float(np.ravel(source._y_train_mean)[0]), float(np.ravel(source._y_train_std)[0])

    def white(points: Array) -> Array:
        """With two arguments scikit-learn leaves that out, wherever in the kernel it is."""
        blocks = np.array_split(points, len(points) // 128 + 1)
        return np.concatenate([np.diag(kernel(b) - kernel(b, b)) for b in blocks]).clip(0)

    def translate() -> Translation:
        from shiftcert.gp.kernels import from_sklearn  # Needs torch.

        return from_sklearn.translate(kernel, x.shape[1])

    # As in scikit-optimize, which takes the noise out of `kernel_` once it has fitted.
    if not np.allclose(np.square(source.L_).sum(1), kernel.diag(x) + alpha, 1e-5, 0):
        raise InputError("the model's kernel_ or alpha is not the one that it was fitted with")
    return PlainModel(
        x,
        mean + scale * normalised,
        gram=lambda points: kernel(points, points),
        noise=white(x) + alpha,
        mean=lambda points: np.full(len(points), mean),
        scale=scale,
        description=str(kernel),
        noise_at=lambda points: white(points) + alpha.mean(),
        column_names=tuple(getattr(source, "feature_names_in_", ())),
        translate=translate,
    )
