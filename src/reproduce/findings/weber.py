"""The claims of Weber et al. 2022, each judged from the result tables by a fixed criterion."""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.files import read_json
from reproduce.findings import weber_extensions
from reproduce.findings.certified import RADIUS, Model, Result, span
from reproduce.findings.finding import Finding, Outcome, graded, write_findings
from reproduce.job import run
from reproduce.results import read_points

PAPER = "Weber et al. 2022"
LEAD_KEPT = 0.5
TIGHT_GAP = 0.1
SMALL_CHANGE = 0.05
NEARLY_ALL = 0.95
BASELINES = ("sinha", "cranko")
NON_VACUOUS = (
    f"At radius {RADIUS}, the Gramian bound keeps at least half of a model's measured lead over "
    "a uniform guess. Qualified if only some bounds do"
)


def main(
    *,
    panels: dict[str, list[str]],
    titles: dict[str, dict[str, Any]],
    shifted_titles: list[str],
    certificates: list[Path],
    mixtures: list[Path],
    wasserstein: Path,
    coverage: Path,
    natural_shifts: list[Path],
    findings: Path,
) -> None:
    models = {
        path.stem: Model(titles[path.stem]["model"], titles[path.stem]["data"], read_json(path))
        for path in certificates
    }

    def shown(*figures: str) -> list[Model]:
        names = dict.fromkeys(name for figure in figures for name in panels.get(figure, []))
        return [models[name] for name in names]

    networks, misses = read_json(wasserstein)["networks"], read_json(coverage)
    rows = [
        imagenet(shown("fig01")),
        non_vacuous(shown("fig01"), ("error", "jsd"), "the error and the JSD loss", "1"),
        non_vacuous(shown("fig02"), ("auc",), "the AUC", "2"),
        quite_tight([(models[path.stem], read_points(path)) for path in mixtures]),
        tighter(networks),
        baselines_loosen(networks),
        agnostic(networks),
        corollary_holds(misses),
        auc_bound_holds(misses),
        weber_extensions.sharp_holds(misses),
        weber_extensions.sharp_is_tighter(list(models.values())),
        weber_extensions.label_shift(shown("fig03", "fig06", "fig07", "fig08", "fig09", "fig10")),
        weber_extensions.radius_carries_over(
            dict(zip(shifted_titles, map(read_json, natural_shifts), strict=True))
        ),
    ]
    write_findings(findings, rows, results=[*certificates, wasserstein, coverage, *natural_shifts])


def imagenet(models: list[Model]) -> Finding:
    row = PAPER, "The certificate is non-vacuous at ImageNet's scale", "1, 4.1", "1"
    large = [
        model
        for model in models
        if model.has("error") and model.result["classes"] >= 1000 and model.result["n"] >= 50_000
    ]
    if not large:
        measured = "No model ran on 1,000 classes and 50,000 examples"
        return Finding(*row, measured, NON_VACUOUS, Outcome.UNTESTED)
    model = min(large, key=lambda each: each.lead_kept("error"))
    kept, bound = model.lead_kept("error"), model.percent("gramian", RADIUS)
    error = f"{model.estimate('error'):.1%}"
    measured = (
        f"{model.name}, n = {model.result['n']:,}: error {error}, at most {bound} at radius "
        f"{RADIUS}, which keeps {kept:.0%} of its lead over guessing"
    )
    conclusion = (
        f"Weber et al.'s certificate is {'' if kept >= LEAD_KEPT else 'not '}informative at full "
        f"size: on {model.result['n']:,} {model.data} images, {model.name}'s error of {error} "
        f"stays below {bound} under any shift of radius {RADIUS}."
    )
    return Finding(*row, measured, NON_VACUOUS, graded(reproduced=kept >= LEAD_KEPT), conclusion)


def non_vacuous(models: list[Model], metrics: tuple[str, ...], noun: str, figure: str) -> Finding:
    row = PAPER, f"Certificates on {noun} are non-vacuous", "4.1", figure
    cases = [(model.lead_kept(m), model) for model in models for m in metrics if model.has(m)]
    if not cases:
        return Finding(*row, "No such model ran", NON_VACUOUS, Outcome.UNTESTED)
    kept = np.array([share for share, _ in cases])
    measured = (
        f"At radius {RADIUS}, {np.sum(kept >= LEAD_KEPT)} of {len(kept)} keep half of the lead "
        f"over guessing ({span(kept, '.0%')}; least on {cases[kept.argmin()][1].data})"
    )
    outcome = graded(reproduced=kept.min() >= LEAD_KEPT, qualified=kept.max() >= LEAD_KEPT)
    return Finding(*row, measured, NON_VACUOUS, outcome)


def quite_tight(sweeps: list[tuple[Model, Result]]) -> Finding:
    row = PAPER, "On coloured MNIST the error's and the AUC's bounds are quite tight", "4.1", "4"
    criterion = f"Each Gramian bound is within {TIGHT_GAP} of every mixture. Qualified if one is"
    sweeps = [(model, sweep) for model, sweep in sweeps if {"error", "auc"} <= sweep.keys()]
    if not sweeps:
        return Finding(*row, "No such model ran", criterion, Outcome.UNTESTED)

    def gap(metric: str, certificate: str, radii_of: Any = np.asarray) -> float:
        return max(
            np.abs(
                model.bound(metric, certificate, radii_of(sweep["radius"])) - sweep[metric]
            ).max()
            for model, sweep in sweeps
        )

    gaps = gap("error", "gramian"), gap("auc", "gramian")
    released = gap("auc", "released", lambda radii: radii * np.sqrt(2 - radii**2))  # Eq. 27
    measured = (
        f"Largest gap to a mixture: {gaps[0]:.2f} for the error, {gaps[1]:.2f} for the AUC "
        f"({released:.2f} as released)"
    )
    outcome = graded(reproduced=max(gaps) <= TIGHT_GAP, qualified=min(gaps) <= TIGHT_GAP)
    return Finding(*row, measured, criterion, outcome)


def tighter(networks: list[Result]) -> Finding:
    def share_lower(rival: str) -> float:
        # The first translation is none at all, where every bound is a bound on the mean.
        lower = [np.less(network["gramian"], network[rival])[1:] for network in networks]
        return float(np.mean(lower))

    sinha, cranko = shares = [share_lower(rival) for rival in BASELINES]
    measured = (
        f"Below Sinha et al.'s at {sinha:.0%} of translations, and Cranko et al.'s at {cranko:.0%} "
        f"(as released: {share_lower('sinha_released'):.0%}, {share_lower('cranko_released'):.0%})"
    )
    return Finding(
        *(PAPER, "It is considerably tighter than Wasserstein certificates", "4, 4.2", "5"),
        measured,
        f"Below each corrected bound at {NEARLY_ALL:.0%} of the networks' translations. Qualified "
        "if at most of them",
        graded(reproduced=min(shares) >= NEARLY_ALL, qualified=min(shares) > 0.5),
    )


def _families(networks: list[Result]) -> list[list[Result]]:
    """Those that differ in width alone, and in depth alone; ``networks`` are sorted by size."""
    return [[n for n in networks if n[fixed] == networks[0][fixed]] for fixed in ("depth", "width")]


def baselines_loosen(networks: list[Result]) -> Finding:
    row = PAPER, "Both Wasserstein bounds become loose as networks grow", "4.2", "5"
    criterion = (
        f"From the smallest network to the largest, what a translation of 1 adds to each corrected "
        f"bound rises by over {SMALL_CHANGE}. Qualified if so for some bound, or as released"
    )
    families = dict(zip(("width", "depth"), _families(networks), strict=True))
    if min(map(len, families.values())) < 2:
        return Finding(*row, "Too few networks", criterion, Outcome.UNTESTED)

    def cost(network: Result, bound: str) -> float:
        return float(np.interp(1, network["translations"], network[bound]) - network[bound][0])

    def loosening(suffix: str) -> dict[str, list[str]]:
        return {
            bound: [
                size
                for size, (first, *_, last) in families.items()
                if cost(last, bound + suffix) - cost(first, bound + suffix) > SMALL_CHANGE
            ]
            for bound in BASELINES
        }

    def words(sizes: dict[str, list[str]]) -> str:
        sinha, cranko = (" and ".join(sizes[bound]) or "neither" for bound in BASELINES)
        return f"Sinha et al.'s with {sinha}, Cranko et al.'s with {cranko}"

    corrected, released = loosening(""), loosening("_released")
    outcome = graded(
        reproduced=all(len(sizes) == 2 for sizes in corrected.values()),
        qualified=any([*corrected.values(), *released.values()]),
    )
    measured = f"As released: {words(released)}. With true norms: {words(corrected)}"
    return Finding(*row, measured, criterion, outcome)


def agnostic(networks: list[Result]) -> Finding:
    row = PAPER, "The Gramian bound is virtually agnostic to the architecture", "4.2", "5"
    criterion = (
        f"It moves by at most {SMALL_CHANGE} with width and with depth. Qualified if with one"
    )
    families = _families(networks)
    if min(map(len, families)) < 2:
        return Finding(*row, "Too few networks", criterion, Outcome.UNTESTED)
    moves = [np.ptp([network["gramian"] for network in each], axis=0).max() for each in families]
    measured = (
        f"It moves by {moves[0]:.2f} with width and {moves[1]:.2f} with depth; the networks' own "
        f"losses are {span([network['mean_loss'] for network in networks], '.2f')}"
    )
    outcome = graded(reproduced=max(moves) <= SMALL_CHANGE, qualified=min(moves) <= SMALL_CHANGE)
    return Finding(*row, measured, criterion, outcome)


def corollary_holds(coverage: Result) -> Finding:
    allowed, case = 1 - coverage["confidence"], coverage["error"]
    printed, in_code = case["miss_rates"]["printed"], case["miss_rates"]["gramian"]
    measured = (
        f"As printed it misses {printed:.0%} of the time (error {case['error']}, "
        f"n = {case['n']:,}, radius {case['radius']}); the form in the authors' code "
        f"{'holds' if in_code <= allowed else 'fails too'}"
    )
    return Finding(
        *(PAPER, "Corollary 3.1 holds at its confidence", "3.1", "1"),
        measured,
        f"The exact chance of a miss is at most {allowed:.6g}",
        graded(reproduced=printed <= allowed),
    )


def auc_bound_holds(coverage: Result) -> Finding:
    case, level = coverage["auc"], f"{100 * coverage['confidence']:.10g}%"
    released = case["misses"]["printed"] / case["trials"]
    holds = case["p_values"]["printed"] >= weber_extensions.SIGNIFICANCE
    return Finding(
        *(PAPER, "The AUC's bound holds at its confidence", "4", "2"),
        f"As released it misses in {released:.0%} of {case['trials']:,} trials "
        f"({case['per_class']:,} a class, radius 0); corrected, in {case['misses']['gramian']:,}",
        f"A binomial test at {weber_extensions.SIGNIFICANCE:g} does not reject that confidence",
        graded(reproduced=holds),
        ""
        if holds
        else f"Their released {level} bound on the AUC misses {released:.0%} of the time in a "
        "simulation at radius 0, since it counts pairs as independent.",
    )


if __name__ == "__main__":
    run(main)
