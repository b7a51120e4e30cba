"""Read any fitted model as arrays. Only a model that lives in torch makes this import it."""

from typing import Any

import numpy as np

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array, as_observations
from shiftcert.gp.plain import PlainModel


def as_plain(model: Any) -> PlainModel:
    """The model is left unchanged."""
    ancestors = {ancestor.__name__ for ancestor in type(model).__mro__}
    if isinstance(model, PlainModel):
        plain = model
    elif hasattr(model, "as_plain"):
        plain = model.as_plain()
    elif "GaussianProcessRegressor" in ancestors:
        plain = _read_sklearn(model)
    elif "ExactGP" in ancestors:
        from shiftcert.gp.reading.from_gpytorch import read_gpytorch

        plain = read_gpytorch(model)
    else:
        hint = "; pass its last step, with `at` transformed" if "Pipeline" in ancestors else ""
        raise InputError(
            "the model must be a fitted scikit-learn GaussianProcessRegressor, a GPyTorch ExactGP "
            f"or the result of gp.fit, not {type(model).__name__}{hint}"
        )
    if plain.y.ndim > 1:
        raise InputError("the model has several outputs; take one at a time")
    return plain


def check_columns(model: Any, at: Any) -> None:
    """Points are taken by position, so named ones must be named as in the model's training data."""
    given = getattr(at, "columns", at.index if hasattr(at, "iloc") else None)
    fitted = list(getattr(model, "feature_names_in_", ()))
    if (
        fitted
        and given is not None
        and any(isinstance(name, str) for name in given)
        and list(given) != fitted
    ):
        raise InputError(f"at has the columns {list(given)}, but the model was fitted to {fitted}")


def _read_sklearn(source: Any) -> PlainModel:
    if not hasattr(source, "X_train_"):
        raise InputError("the scikit-learn model is not fitted; call its fit(x, y) first")
    x, normalised, _ = as_observations(source.X_train_, source.y_train_)
    kernel, alpha = source.kernel_, np.ravel(source.alpha)
    mean, scale = float(np.ravel(source._y_train_mean)[0]), float(np.ravel(source._y_train_std)[0])

    def white(points: Array) -> Array:
        """With two arguments scikit-learn leaves that out, wherever in the kernel it is."""
        blocks = np.array_split(points, len(points) // 128 + 1)
        return np.concatenate([np.diag(kernel(b) - kernel(b, b)) for b in blocks]).clip(0)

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
    )
