"""The claims that a bound holds at its confidence, judged on problems whose truth is known."""

from reproduce.findings.finding import OURS, Finding, graded
from reproduce.findings.weber.certified import PAPER, Result

SIGNIFICANCE = 1e-4


def corollary_holds(coverage: Result) -> Finding:
    allowed, case = 1 - coverage["confidence"], coverage["error"]
    printed, in_code = case["miss_rates"]["printed"], case["miss_rates"]["gramian"]
    measured = (
        f"With a true error of {case['error']:.0%}, {case['n']:,} rows and a radius of "
        f"{case['radius']}, the printed bound is too low for {printed:.0%} of all samples. The "
        f"form in the authors' code {'holds' if in_code <= allowed else 'fails too'}, and it "
        "is the one that the figures draw."
    )
    return Finding(
        PAPER,
        "Corollary 3.1 holds at its confidence, as printed.",
        "§3.1",
        "",
        measured,
        f"The exact chance of a miss must be at most {allowed:.6g}, at any radius.",
        graded(reproduced=printed <= allowed),
    )


def auc_bound_holds(coverage: Result) -> Finding:
    case, level = coverage["auc"], f"{100 * coverage['confidence']:.10g}%"
    released = case["misses"]["printed"] / case["trials"]
    holds = case["p_values"]["printed"] >= SIGNIFICANCE
    measured = (
        f"We simulated {case['trials']:,} samples of {case['per_class']:,} rows a class, with no "
        f"shift. The bound of the authors' code was above the true AUC in {released:.0%} of them. "
        f"The corrected bound was above it in {case['misses']['gramian'] or 'none'} of them."
    )
    conclusion = (
        f"Their released {level} bound on the AUC is wrong in {released:.0%} of simulated samples, "
        "because it counts pairs of rows as independent."
    )
    return Finding(
        PAPER,
        "The bound on the AUC holds at its confidence.",
        "§4",
        "2",
        measured,
        f"A binomial test at a level of {SIGNIFICANCE:g} must not reject that confidence.",
        graded(reproduced=holds),
        "" if holds else conclusion,
    )


def sharp_holds(coverage: Result) -> Finding:
    rate, auc = coverage["error"]["miss_rates"]["sharp"], coverage["auc"]
    holds = rate <= 1 - coverage["confidence"] and auc["p_values"]["sharp"] >= SIGNIFICANCE
    return Finding(
        OURS,
        "The sharp bounds hold at their confidence.",
        "",
        "",
        f"The bound on the error misses with a chance of {rate:.2%}. The bound on the AUC missed "
        f"in {auc['misses']['sharp'] or 'none'} of {auc['trials']:,} simulated samples.",
        "They must pass the same two tests as the bounds of Weber et al.",
        graded(reproduced=holds),
    )
