"""Upper bounds on the JSD loss under a translation by δ: two by Hellinger, two by Wasserstein."""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.weber.evaluations import METHODS
from reproduce.files import read_json, write_json
from reproduce.job import run
from shiftcert import certify_losses
from shiftcert.radii import hellinger_of_gaussians


def main(*, measurements: Path, confidence: float, bounds: Path) -> None:
    networks = read_json(measurements)
    write_json(
        bounds,
        {
            "n": len(networks[0]["losses"]),
            "confidence": confidence,
            "networks": [bounds_of(network, confidence) for network in networks],
        },
    )


def bounds_of(network: dict[str, Any], confidence: float) -> dict[str, Any]:
    """A translation has W₁ = W₂ = ‖δ‖, and the Hellinger radius of Eq. 52."""
    losses, lengths = np.array(network["losses"]), np.array(network["translations"])
    radii = hellinger_of_gaussians(lengths)
    # The loss and its surrogate φ_γ both lie in [0, 1].
    hoeffding = np.sqrt(-np.log1p(-confidence) / (2 * len(losses)))
    mean = losses.mean()
    return {
        **{key: value for key, value in network.items() if key != "losses"},
        "mean_loss": mean,
        **{
            method: certify_losses(losses, confidence=confidence, method=method).upper(radii)
            for method in METHODS
        },
        "cranko": mean + hoeffding + network["lipschitz"] * lengths,
        "cranko_as_released": mean + hoeffding + network["lipschitz"] * lengths**2,
        "sinha": network["mean_surrogate"] + hoeffding + network["smoothness"] * lengths**2,
    }


if __name__ == "__main__":
    run(main)
