"""The margin that the certificate needs, each check's alarms, and how it foretells a flip."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from reproduce.figures.stephenson import panels
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.style import BLUE, GREEN, GREY, ORANGE, VERMILION, new_figure
from reproduce.job import run

CHECKS = {
    "paper": "Paper's test",
    "audit": "Our audit",
    "certificate": "Certificate",
    "z": "z-score",
}
CHECK_COLOURS = {"paper": VERMILION, "audit": ORANGE, "certificate": BLUE, "z": GREEN}
HALVES = {"tuning": "Tuning models", "held_back": "Held-back models"}
HALF_COLOURS = {"tuning": GREY, "held_back": BLUE}
SOLID_SD = 5
LABEL_STYLE: dict[str, Any] = {"size": 6.5, "ha": "right", "va": "center"}


def needed_margins(results: panels.Case) -> pd.DataFrame:
    """For each model, the median over its solid decisions of how far the bound reaches."""
    decisions = pd.DataFrame(results["decisions"])
    solid = decisions[decisions["kind"] == "solid"]
    margins = solid.groupby(["model", "problem"], as_index=False)["reach"].median()
    models = pd.DataFrame(results["models"]).rename(columns={"name": "model"})
    return models.merge(margins)[["problem", "title", "half", "n", "degrees_of_freedom", "reach"]]


def alarm_shares(results: panels.Case, kind: str) -> pd.DataFrame:
    """On the held-back models, for each check and number of rows."""
    sizes = {m["name"]: m["n"] for m in results["models"] if m["half"] == "held_back"}
    alarms = pd.DataFrame(
        [
            (check, sizes[decision["model"]], decision["alarms"][check])
            for check in CHECKS
            for decision in results["decisions"]
            if decision["model"] in sizes and decision["kind"] == kind
            if check in decision["alarms"]
        ],
        columns=["check", "n", "alarm"],
    )
    grouped = alarms.sort_values("n", kind="stable").groupby(["check", "n"], sort=False)["alarm"]
    shares = grouped.agg(alarms="sum", decisions="size").reset_index()
    shares["percent"] = 100 * shares["alarms"] / shares["decisions"]
    order = shares["check"].map(list(CHECKS).index).argsort(kind="stable")
    return shares.iloc[order].reset_index(drop=True)


def _draw_margins(by_rows: Axes, by_freedom: Axes, results: panels.Case) -> panels.Numbers:
    margins = needed_margins(results)
    shared = {"data": margins, "y": "reach", "hue": "half", "palette": HALF_COLOURS}
    lines = {"units": "problem", "estimator": None, "marker": "o", "markersize": 4, "lw": 0.8}
    sns.lineplot(x="n", ax=by_rows, legend=False, **shared, **lines)
    sns.scatterplot(x="degrees_of_freedom", ax=by_freedom, legend=False, s=16, **shared)
    for model in margins[margins["reach"] > SOLID_SD].itertuples():
        place = (model.degrees_of_freedom, model.reach)
        by_freedom.annotate(model.title, place, (-5, 0), textcoords="offset points", **LABEL_STYLE)
    for axes in (by_rows, by_freedom):
        axes.axhline(SOLID_SD, **panels.THRESHOLD_STYLE)
        axes.set(xscale="log", ylim=(0, 1.1 * max(SOLID_SD, margins["reach"].max())))
    sizes = sorted(set(margins["n"]))
    by_rows.set_xticks(sizes, [f"{size:,}" for size in sizes])
    by_rows.minorticks_off()
    by_rows.set(xlabel="Rows", ylabel="Margin needed (posterior sd)")
    by_freedom.set(xlabel="Effective degrees of freedom of the fit", ylabel="")
    panels.label_logarithms(by_freedom.xaxis)
    by_rows.set_title("(a) What the certificate needs, by size", weight="bold")
    by_freedom.set_title("(b) The same, by the fit's complexity", weight="bold")
    return panels.labelled([margins.to_dict("list")], panel="a, b")


def _draw_alarms(
    axes: Axes, kind: str, results: panels.Case, repeats: Sequence[panels.Case]
) -> pd.DataFrame:
    shares = alarm_shares(results, kind)
    labels = [f"{CHECKS[row.check]}, {row.n:,} rows" for row in shares.itertuples()]
    if labels:
        colours = {"hue": "check", "palette": CHECK_COLOURS, "saturation": 1, "legend": False}
        sns.barplot(shares, x="percent", y=labels, ax=axes, **colours)
    for row in shares.itertuples():
        axes.text(104, row.Index, f"{row.alarms} of {row.decisions}", size=6.5, va="center")
    for repeat in repeats:
        others = alarm_shares(repeat, kind)
        axes.plot(others["percent"], others.index, **panels.REPEAT_STYLE)
    axes.axvline(100 * results["targets"][kind], **panels.CUTOFF_STYLE)
    axes.set(xlim=(0, 100), xticks=[0, 50, 100], xlabel="Alarms (%)")
    axes.grid(visible=False, axis="y")
    return shares


def _draw_aucs(axes: Axes, results: panels.Case) -> panels.Numbers:
    """On the decisions that all four checks saw, and on all that had refits."""
    numbers: panels.Numbers = []
    for name, flips in results["flips"].items():
        for check in (check for check in CHECKS if check in flips["auc"]):
            auc, low, high = flips["auc"][check]
            row = len(numbers)
            axes.plot([low, high], [row, row], color=CHECK_COLOURS[check])
            axes.plot(auc, row, "o", color=CHECK_COLOURS[check], markersize=4)
            axes.text(1.04, row, f"{auc:.2f}", size=6.5, va="center")
            numbers.append({"among": name, "check": check, "auc": auc, "low": low, "high": high})
    labels = [f"{CHECKS[row['check']]}, {row['among']}" for row in numbers]
    axes.set_yticks(range(len(labels)), labels)
    axes.axvline(0.5, color="0.6", linewidth=0.7)
    axes.set(xlim=(0, 1), xticks=[0, 0.5, 1], ylim=(max(len(labels), 1) - 0.5, -0.5), xlabel="AUC")
    axes.set_title("(e) Foretelling a flip", weight="bold")
    return panels.labelled(numbers, panel="e")


def _caption(results: panels.Case) -> list[str]:
    audited, every = results["flips"]["audited"], results["flips"]["all"]
    return [
        "Solid decisions interpolate, with a threshold 5 or 10 posterior standard deviations (sd) "
        "away. Fragile ones extrapolate, with a threshold 0.5 or 1 sd away. Panels (a) and (b) "
        "show how far away a threshold amid the data must be, to be certified at a factor of "
        f"{results['factor']:g}. Each point is the median for one model, and a line joins the "
        "models of one problem.",
        "Panels (c) to (e) use the held-back models, which informed no default. An alarm is a "
        "verdict of non-robust, a decision that is not certified, or a z-score under "
        f"{results['z_limit']}. The z-score tells solid from fragile by construction. The paper's "
        "test reshapes the spectrum where there is one input, and warps the inputs otherwise. The "
        "two audits are slow, so they run on the smallest models only.",
        "Panel (e) asks how well each check ranks the mixed decisions that a refit flips. A refit "
        "takes another standard kernel, and loses at most 3 nats of marginal likelihood. Refits "
        f"flip {audited['flipped']} of the {audited['decisions']:,} audited decisions, and "
        f"{every['flipped']} of all {every['decisions']:,}. The 95% intervals resample problems.",
    ]


def draw(results: panels.Case, repeats: list[panels.Case]) -> Iterator[Drawn]:
    figure, _ = new_figure(height=4.9)
    figure.clear()
    top, bottom = figure.subfigures(2, squeeze=False)[:, 0]
    by_rows, by_freedom = top.subplots(1, 2, sharey=True)
    solid, fragile, aucs = bottom.subplots(1, 3)
    numbers = _draw_margins(by_rows, by_freedom, results)
    for axes, letter, kind in ((solid, "c", "solid"), (fragile, "d", "fragile")):
        shares = _draw_alarms(axes, kind, results, repeats)
        axes.set_title(f"({letter}) {kind.capitalize()} decisions", weight="bold")
        numbers += panels.labelled([shares.to_dict("list")], panel=letter)
    fragile.tick_params(labelleft=False)
    numbers += _draw_aucs(aucs, results)
    handles = [
        *(
            Line2D([], [], label=label, color=HALF_COLOURS[half], marker="o", ms=4, lw=0.8)
            for half, label in HALVES.items()
        ),
        Line2D([], [], label="Nearest solid threshold", **panels.THRESHOLD_STYLE),
        Line2D([], [], label="Target", **panels.CUTOFF_STYLE),
        *panels.repeat_handles(repeats),
    ]
    panels.add_legend(figure, handles)
    yield Drawn(figure, _caption(results), numbers, shows_repeats=True)


if __name__ == "__main__":
    run(figure_job(draw))
