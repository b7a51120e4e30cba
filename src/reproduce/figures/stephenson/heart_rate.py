"""Whether a heart-rate alarm depends on the kernel: two patients, and the verdicts on all."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reproduce.figures.saving import save
from reproduce.figures.stephenson import panels
from reproduce.figures.style import INK, MUTED, new_figure
from reproduce.files import read_json
from reproduce.job import run

TRENDS = ("rising", "falling", "other")


def _name(case: panels.Case) -> str:
    return f"{'Simulated patient' if case['simulated'] else 'Patient'} {case['patient']}"


def verdicts_figure(cases: Sequence[panels.Case]) -> Figure:
    """One row for each patient, grouped by trend and ordered by the fitted kernel's forecast."""
    groups = {trend: [case for case in cases if case["trend"] == trend] for trend in TRENDS}
    groups = {trend: group for trend, group in groups.items() if group}
    figure, axes = new_figure(
        len(groups),
        3,
        height=1.0 + 0.135 * len(cases) + 0.35 * len(groups),
        sharex="col",
        sharey="row",
        width_ratios=[1.3, 1, 1],
        height_ratios=[len(group) + 0.4 for group in groups.values()],
    )
    for (trend, group), (rates, sizes, distances) in zip(groups.items(), axes, strict=True):
        group.sort(key=lambda case: case["baseline"])
        for row, case in enumerate(group):
            rates.plot([case["last_bpm"], case["baseline"]], [row, row], color="0.8", linewidth=1)
            rates.plot(case["last_bpm"], row, "o", color=INK, markersize=2.5)
            rates.plot(case["baseline"], row, "D", color=panels.ORIGINAL, markersize=3.5)
            colour = panels.ALTERNATIVE if case["verdict"] == "non-robust" else MUTED
            marker = "o" if case["reached"] else "x"
            sizes.plot(case["size"], row, marker, color=colour, markersize=4)
            distances.plot(panels.relative_distance(case), row, marker, color=colour, markersize=4)
        names = [_name(case) if case["simulated"] else case["patient"] for case in group]
        rates.set_yticks(range(len(group)), names)
        rates.set_ylim(-0.7, len(group) - 0.3)
        rates.axvline(group[0]["threshold"], **panels.THRESHOLD_STYLE)
        distances.axvline(1, **panels.CUTOFF_STYLE)
        found = sum(case["verdict"] == "non-robust" for case in group)
        rates.set_title(trend.capitalize(), loc="left", weight="bold")
        distances.set_title(f"{found} of {len(group)} non-robust", loc="left")
    axes[-1, 0].set_xlabel("Heart rate (bpm)")
    labels = ("Change in spectral density, ε", "2-Wasserstein distance / cut-off")
    for panel, label in zip(axes[-1, 1:], labels, strict=True):
        panel.set(xlabel=label, xscale="log")
        panels.label_logarithms(panel.xaxis)
    panels.add_legend(figure, _verdict_handles(cases), columns=4)
    return figure


def _verdict_handles(cases: Sequence[panels.Case]) -> list[Artist]:
    markers = [
        ("Last reading", "o", INK, 2.5),
        ("95% quantile under k₀", "D", panels.ORIGINAL, 3.5),
        ("Non-robust", "o", panels.ALTERNATIVE, 4),
        ("Not found", "o", MUTED, 4),
    ]
    handles: list[Artist] = [
        Line2D([], [], label=label, marker=marker, color=colour, markersize=size, linestyle="")
        for label, marker, colour, size in markers
    ]
    handles += [
        Line2D([], [], label="Alarm", **panels.THRESHOLD_STYLE),
        Line2D([], [], label="Cut-off", **panels.CUTOFF_STYLE),
    ]
    if not all(case["reached"] for case in cases):
        handles.append(panels.unreached_handle())
    return handles


def main(*, results: Path, png: list[Path], notes: list[str]) -> None:
    """Draw the pictured patients, their six histograms, and the verdicts, in that order."""
    stored = read_json(results)
    cases = stored["cases"]
    pictured = sorted(
        (case for case in cases if "posteriors" in case),
        key=lambda case: TRENDS.index(case["trend"]),
    )
    source = "Simulated records" if cases[0]["simulated"] else "PhysioNet/CinC Challenge 2019"
    setting = (
        f"{source}. The alarm sounds if the 95% posterior quantile, {stored['hours_ahead']:g} "
        f"hours after the last reading, reaches {cases[0]['threshold']:g} bpm. "
        f"Other hyperparameters: {cases[0]['resampling']}."
    )
    titled = {
        f"{_name(case)}, {case['trend']}, n = {len(case['observed']['x'])}": case
        for case in pictured
    }
    audits = panels.spectral_figure(
        titled,
        x="Hours since admission",
        y="Heart rate (bpm)",
        frequency="Angular frequency (radians per hour)",
    )
    key = f"Bands hold 90%; diamonds mark the quantiles that are compared. {panels.READ_THE_DRAWS}"
    figures = [
        (audits, f"{setting} {key}"),
        (panels.distances_figure(titled), setting),
        (verdicts_figure(cases), setting),
    ]
    for (figure, note), path in zip(figures, png, strict=True):
        save(figure, path, caption=[note, *notes], results=[results])


if __name__ == "__main__":
    run(main)
