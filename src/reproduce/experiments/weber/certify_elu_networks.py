"""Upper bounds on the JSD loss under a translation by δ: two by Hellinger, two by Wasserstein."""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.weber.bounds import METHODS
from reproduce.files import read_json
from reproduce.job import JobError, run
from reproduce.results import write_result
from shiftcert import certify_losses
from shiftcert.radii import hellinger_of_gaussians

# The lines "as released" are drawn for comparison, and are not bounds.
BOUNDS = (*METHODS, "cranko", "sinha")
# The truth is the population's and a bound is the sample's, so at the run's own confidence a
# correct bound can miss. At this one a miss is a fault.
CHECK_CONFIDENCE = 1 - 1e-9


def main(*, measurements: Path, confidence: float, seed: int, bounds: Path) -> None:
    networks = read_json(measurements)["networks"]
    for network in networks:
        refuse_faults(bounds_of(network, CHECK_CONFIDENCE))
    found = [bounds_of(network, confidence) for network in networks]
    result = {"n": len(networks[0]["losses"]), "confidence": confidence, "networks": found}
    write_result(bounds, result, seed=seed, confidence=confidence)


def bounds_of(network: dict[str, Any], confidence: float) -> dict[str, Any]:
    """A translation has W₁ = W₂ = ‖δ‖, and the Hellinger radius of Eq. 52."""
    losses, lengths = np.array(network["losses"]), np.array(network["translations"])
    radii = hellinger_of_gaussians(lengths)
    # The loss and its surrogate φ_γ both lie in [0, 1].
    hoeffding = np.sqrt(-np.log1p(-confidence) / (2 * len(losses)))
    mean, released = losses.mean(), network["released"]

    def dual(constants: dict[str, Any]) -> Any:
        return constants["mean_surrogate"] + hoeffding + constants["smoothness"] * lengths**2

    return {
        **{key: value for key, value in network.items() if key != "losses"},
        "mean_loss": mean,
        **{
            method: certify_losses(losses, confidence=confidence, method=method).upper(radii)
            for method in METHODS
        },
        "cranko": mean + hoeffding + network["lipschitz"] * lengths,
        "cranko_released": mean + hoeffding + released["lipschitz"] * lengths**2,
        "sinha": dual(network),
        "sinha_released": dual(released),
    }


def refuse_faults(network: dict[str, Any]) -> None:
    for name in BOUNDS:
        margin = np.min(network[name] - np.array(network["worst_translation"]))
        if not margin >= 0:
            raise JobError(
                f"For {network['depth']} layers of {network['width']} units, the {name} bound lies "
                f"{-margin:.6f} below the true loss under some translation, which chance cannot "
                "explain."
            )


if __name__ == "__main__":
    run(main)
