"""Each check's alarms on solid and fragile decisions, and how well it foretells a refit's flip."""

from collections.abc import Iterator, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from reproduce.figures.stephenson import panels
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.style import INK, ORANGE, PURPLE, new_figure
from reproduce.job import run

CHECKS = {"paper": "Paper's test", "audit": "Our audit", "certificate": "Certificate"}
KIND_COLOURS = {"solid": panels.ORIGINAL, "fragile": ORANGE}
HALVES = {"tuning": ("Tuning models", 0.45), "held_back": ("Held-back models", 1.0)}


def calibration_figure(results: panels.Case, repeats: Sequence[panels.Case]) -> Figure:
    """Every decision's certified factor, beside the shares of alarms and the AUCs."""
    figure, _ = new_figure(height=5)
    figure.clear()
    axes = figure.subplot_mosaic(
        [["factors", "solid"], ["factors", "fragile"], ["factors", "flips"]],
        width_ratios=[1.1, 1],
        height_ratios=[1, 1, 1.25],
    )
    _draw_factors(axes["factors"], results)
    for kind in KIND_COLOURS:
        _draw_alarms(axes[kind], kind, results, repeats)
    _draw_aucs(axes["flips"], results, repeats)
    handles = [
        *(
            Patch(color=colour, label=f"{k.capitalize()} decisions")
            for k, colour in KIND_COLOURS.items()
        ),
        *(
            Patch(color=INK, alpha=0.7 * alpha, lw=0, label=label)
            for label, alpha in HALVES.values()
        ),
        Line2D([], [], label="Default factor, or target", **panels.CUTOFF_STYLE),
        *panels.repeat_handles(repeats),
    ]
    panels.add_legend(figure, handles, columns=3)
    return figure


def _draw_factors(axes: Axes, results: panels.Case) -> None:
    models = sorted(results["models"], key=lambda m: (m["half"] != "tuning", m["inputs"]))
    for row, model in enumerate(models):
        for offset, (kind, colour) in zip((-0.14, 0.14), KIND_COLOURS.items(), strict=True):
            factors = [
                decision["max_factor"]
                for decision in results["decisions"]
                if (decision["model"], decision["kind"]) == (model["name"], kind)
            ]
            style: dict[str, Any] = {"color": colour, "alpha": HALVES[model["half"]][1], "mew": 0}
            axes.plot(factors, [row + offset] * len(factors), "o", markersize=3.6, **style)
    labels = [
        f"{m['title']}{' (simulated)' * m['simulated']}\n{m['inputs']}-D, n = {m['n']}"
        for m in models
    ]
    axes.set_yticks(range(len(models)), labels, size=6.5)
    axes.axhline(sum(model["half"] == "tuning" for model in models) - 0.5, color=INK, linewidth=0.5)
    axes.axvline(results["factor"], **panels.CUTOFF_STYLE)
    axes.set(xscale="log", ylim=(len(models) - 0.5, -0.5), xlabel="Certified factor")
    axes.set_title("The certificate on each model", weight="bold")
    panels.label_logarithms(axes.xaxis)


def _draw_alarms(
    axes: Axes, kind: str, results: panels.Case, repeats: Sequence[panels.Case]
) -> None:
    for offset, (half, (_, alpha)) in zip((-0.2, 0.2), HALVES.items(), strict=True):
        for row, check in enumerate(CHECKS if results["alarms"][half] else ()):
            counts = [seed["alarms"][half][check][kind] for seed in (results, *repeats)]
            share, *others = (100 * alarms / total for alarms, total in counts)
            axes.barh(row + offset, share, 0.38, color=KIND_COLOURS[kind], alpha=alpha, linewidth=0)
            axes.plot(others, [row + offset] * len(others), **panels.REPEAT_STYLE)
            axes.text(103, row + offset, "{} of {}".format(*counts[0]), size=6.5, va="center")
    axes.axvline(100 * results["targets"][kind], **panels.CUTOFF_STYLE)
    axes.set_yticks(range(len(CHECKS)), CHECKS.values())
    axes.set(xlim=(0, 100), ylim=(len(CHECKS) - 0.5, -0.5), xlabel="Alarms (%)")
    axes.set_title(f"{kind.capitalize()} decisions", weight="bold")
    axes.grid(visible=False, axis="y")


def _draw_aucs(axes: Axes, results: panels.Case, repeats: Sequence[panels.Case]) -> None:
    checks = CHECKS | {"z": "z-score"}
    flips = results["flips"]["audited"]
    for row, check in enumerate(checks if flips["auc"] else ()):
        auc, low, high = flips["auc"][check]
        axes.plot([low, high], [row, row], color=PURPLE)
        axes.plot(auc, row, "o", color=PURPLE)
        axes.text(1.03, row, f"{auc:.2f}", size=6.5, va="center")
        aucs = (repeat["flips"]["audited"]["auc"] for repeat in repeats)
        others = [other[check][0] for other in aucs if other]
        axes.plot(others, [row] * len(others), **panels.REPEAT_STYLE)
    axes.axvline(0.5, color="0.6", linewidth=0.7)
    axes.set_yticks(range(len(checks)), checks.values())
    axes.set(xlim=(0, 1), ylim=(len(checks) - 0.5, -0.5), xlabel="AUC for predicting a flip")
    title = f"Refits flip {flips['flipped']} of {flips['decisions']} mixed decisions"
    axes.set_title(title, weight="bold")


def draw(results: panels.Case, repeats: list[panels.Case]) -> Iterator[Drawn]:
    caption = [
        "Solid decisions interpolate, with a threshold 5 or 10 posterior standard deviations away; "
        "fragile ones extrapolate, with one 0.5 or 1 away. An alarm is a verdict of non-robust, or "
        f"a decision that is not certified at a factor of {results['factor']:g}. The paper's test "
        "is a warp of the inputs, judged by the 2-Wasserstein distance. The held-back models "
        "informed no default.",
        "The z-score tells solid from fragile by construction, so it is compared on mixed "
        "decisions: half of them extrapolate, and their thresholds are 0.25 to 4 standard "
        "deviations away. A refit takes another standard kernel and loses at most 3 nats of "
        "marginal likelihood. The AUCs pool all models, with 95% intervals from resampling them.",
    ]
    yield Drawn(calibration_figure(results, repeats), caption, shows_repeats=True)


if __name__ == "__main__":
    run(figure_job(draw))
