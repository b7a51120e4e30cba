"""The claims of Section 4.2, which compares the Gramian bound with two Wasserstein bounds."""

from functools import partial

import numpy as np

from reproduce.findings.finding import Finding, Outcome, graded
from reproduce.findings.weber.certified import PAPER, RADIUS, Result, span

SMALL_CHANGE = 0.05
NEARLY_ALL = 0.95
BASELINES = ("sinha", "cranko")
TRANSLATION = np.sqrt(-8 * np.log(1 - RADIUS**2))  # its Hellinger distance is RADIUS, by Eq. 52
TOO_FEW = "Too few networks ran."


def tighter(networks: list[Result]) -> Finding:
    def share_lower(rival: str) -> float:
        # The first translation is none at all, where every bound is a bound on the mean.
        lower = [np.less(network["gramian"], network[rival])[1:] for network in networks]
        return float(np.mean(lower))

    sinha, cranko = share_lower("sinha"), share_lower("cranko")
    measured = (
        f"The Gramian bound is below that of Sinha et al. at {sinha:.0%} of the translations, and "
        f"below that of Cranko et al. at {cranko:.0%}. With the baselines as the authors' code "
        f"computes them, the shares are {share_lower('sinha_released'):.0%} and "
        f"{share_lower('cranko_released'):.0%}."
    )
    return Finding(
        PAPER,
        "The Gramian bound is considerably tighter than Wasserstein bounds.",
        "§4.2",
        "5",
        measured,
        f"It must be below each corrected baseline at {NEARLY_ALL:.0%} of the translations. The "
        "claim is qualified if it is below both at most of them.",
        graded(reproduced=min(sinha, cranko) >= NEARLY_ALL, qualified=min(sinha, cranko) > 0.5),
    )


def _families(networks: list[Result]) -> dict[str, list[Result]]:
    """Those that differ in width alone, and in depth alone; ``networks`` are sorted by size."""
    return {
        varied: [network for network in networks if network[fixed] == networks[0][fixed]]
        for varied, fixed in (("width", "depth"), ("depth", "width"))
    }


def baselines_loosen(networks: list[Result]) -> Finding:
    finding = partial(
        Finding,
        PAPER,
        "Both Wasserstein bounds become loose as networks grow.",
        "§4.2",
        "5",
        criterion=f"A translation of radius {RADIUS} must add over {SMALL_CHANGE} more to each "
        "corrected bound on the widest and the deepest network than on the smallest. The claim is "
        "qualified if that holds in some case, or only with the authors' code.",
    )
    families = _families(networks)
    if min(map(len, families.values())) < 2:
        return finding(measured=TOO_FEW, outcome=Outcome.UNTESTED)

    def cost(network: Result, bound: str) -> float:
        shifted = np.interp(TRANSLATION, network["translations"], network[bound])
        return float(shifted - network[bound][0])

    def loosens_with(bound: str) -> list[str]:
        return [
            size
            for size, (first, *_, last) in families.items()
            if cost(last, bound) - cost(first, bound) > SMALL_CHANGE
        ]

    def words(sinha: list[str], cranko: list[str]) -> str:
        first, second = (
            " and ".join(sizes) or "neither width nor depth" for sizes in (sinha, cranko)
        )
        return (
            f"the bound of Sinha et al. loosens with {first}, "
            f"and that of Cranko et al. with {second}"
        )

    corrected = [loosens_with(bound) for bound in BASELINES]
    released = [loosens_with(f"{bound}_released") for bound in BASELINES]
    measured = (
        f"With the authors' code, {words(*released)}. With the norms of the weights that the "
        f"networks apply, {words(*corrected)}."
    )
    outcome = graded(
        reproduced=all(len(sizes) == 2 for sizes in corrected),
        qualified=any([*corrected, *released]),
    )
    return finding(measured=measured, outcome=outcome)


def agnostic(networks: list[Result]) -> Finding:
    finding = partial(
        Finding,
        PAPER,
        "The Gramian bound is virtually agnostic to the architecture.",
        "§4.2",
        "5",
        criterion=f"It must move by at most {SMALL_CHANGE} with width and with depth. The claim is "
        "qualified if that holds for one of them.",
    )
    families = _families(networks).values()
    if min(map(len, families)) < 2:
        return finding(measured=TOO_FEW, outcome=Outcome.UNTESTED)
    moves = [np.ptp([network["gramian"] for network in each], axis=0).max() for each in families]
    measured = (
        f"The bound moves by {moves[0]:.2f} with width and by {moves[1]:.2f} with depth. It "
        "follows the networks' own losses, which are "
        f"{span([network['mean_loss'] for network in networks], '.2f')}."
    )
    outcome = graded(reproduced=max(moves) <= SMALL_CHANGE, qualified=min(moves) <= SMALL_CHANGE)
    return finding(measured=measured, outcome=outcome)
