"""The verdict on every patient's alarm, under each way to resample the hyperparameters."""

from collections.abc import Sequence

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reproduce.figures.stephenson import panels
from reproduce.figures.style import GREEN, MUTED, literal, new_figure

TRENDS = ("rising", "falling", "other")
VERDICT_COLOURS = {"non-robust": panels.ALTERNATIVE, "not-found": MUTED}
CAPTION = (
    "Each patient has one alternative kernel. Its 2-Wasserstein distance is divided by the 95th "
    "percentile of the distances of resampled kernels, so a value below 1 is non-robust. The "
    "records were chosen for how they end, and the shares describe no population."
)


def _table(seeds: Sequence[Sequence[panels.Case]]) -> pd.DataFrame:
    """One row for each patient and resampler. The first seed is repeat 0."""
    return pd.DataFrame(
        {
            "repeat": repeat,
            "patient": f"Simulated {case['patient']}" if case["simulated"] else case["patient"],
            "trend": case["trend"],
            "quantile_bpm": case["baseline"],
            "alarm_bpm": case["threshold"],
            "resampling": judgement["resampling"].split(" ", 1)[1],  # without their number
            "reached": judgement["reached"],
            "relative_distance": panels.relative_distance(judgement),
            "verdict": judgement["verdict"],
            "certified_factor": case["certificate"]["max_factor"],
            "required_factor": case["certificate"]["required"],
        }
        for repeat, cases in enumerate(seeds)
        for case in sorted(cases, key=lambda case: -case["baseline"])
        for judgement in panels.judgements(case)
    )


def draw(
    cases: Sequence[panels.Case], repeats: Sequence[panels.Case]
) -> tuple[Figure, panels.Numbers]:
    """One row for each patient, grouped by trend and ordered by the fitted kernel's forecast."""
    table = _table([cases, *(repeat["cases"] for repeat in repeats)])
    groups = [table[table["trend"] == trend] for trend in TRENDS if trend in set(table["trend"])]
    resamplers = list(table["resampling"].unique())
    figure, axes = new_figure(
        len(groups),
        len(resamplers) + 2,
        height=1.3 + 0.15 * len(cases) + 0.35 * len(groups),
        sharex="col",
        sharey="row",
        height_ratios=[group["patient"].nunique() + 0.4 for group in groups],
    )
    for group, (rates, *margins, factors) in zip(groups, axes, strict=True):
        patients = group.drop_duplicates("patient")
        _draw_rates(rates, patients)
        for panel, resampler in zip(margins, resamplers, strict=True):
            _draw_margins(panel, group[group["resampling"] == resampler])
        _draw_factors(factors, patients)
        rates.set_ylabel("Patient")
        rates.set_ylim(len(patients) - 0.3, -0.7)

    rates, *margins, factors = axes[-1]
    spread = table["relative_distance"]
    for panel, resampler in zip(margins, resamplers, strict=True):
        panel.set_xlabel(f"Distance / cut-off\n({literal(resampler, wrap=24)})")
        panel.set(xscale="log", xlim=(min(*spread, 1) / 1.5, max(*spread, 1) * 1.5))
    rates.set_xlabel("95% quantile under k₀ (bpm)")
    factors.set(xlabel="Certified factor", xscale="log")
    for panel in (*margins, factors):
        panels.label_logarithms(panel.xaxis)
    handles = [
        panels.marker_handle("Non-robust", "o", VERDICT_COLOURS["non-robust"]),
        panels.marker_handle("Not found", "o", VERDICT_COLOURS["not-found"]),
        Line2D([], [], label="Alarm", **panels.THRESHOLD_STYLE),
        Line2D([], [], label="Cut-off", **panels.CUTOFF_STYLE),
        *panels.unreached_handles(cases),
        *panels.repeat_handles(repeats),
    ]
    panels.add_legend(figure, handles)
    return figure, [dict(table.items())]


def _draw_rates(axes: Axes, patients: pd.DataFrame) -> None:
    sns.scatterplot(patients, x="quantile_bpm", y="patient", color=panels.ORIGINAL, ax=axes)
    axes.axvline(patients["alarm_bpm"].iloc[0], **panels.THRESHOLD_STYLE)
    axes.set_title(patients["trend"].iloc[0].capitalize(), loc="left", weight="bold")


def _draw_margins(axes: Axes, audits: pd.DataFrame) -> None:
    first, others = audits[audits["repeat"] == 0], audits[audits["repeat"] > 0]
    sns.scatterplot(
        first,
        x="relative_distance",
        y="patient",
        hue="verdict",
        palette=VERDICT_COLOURS,
        style="reached",
        markers={True: "o", False: "X"},
        legend=False,
        ax=axes,
    )
    if not others.empty:
        axes.plot(others["relative_distance"], others["patient"], **panels.REPEAT_STYLE)
    axes.axvline(1, **panels.CUTOFF_STYLE)
    found = (first["verdict"] == "non-robust").sum()
    axes.set_title(f"{found} of {len(first)} non-robust", loc="left")


def _draw_factors(axes: Axes, patients: pd.DataFrame) -> None:
    sns.scatterplot(patients, x="certified_factor", y="patient", color=GREEN, ax=axes)
    required = patients["required_factor"].iloc[0]
    axes.axvline(required, **panels.CUTOFF_STYLE)
    passed = (patients["certified_factor"] >= required).sum()
    axes.set_title(f"{passed} of {len(patients)} certified at {required:g}", loc="left")
