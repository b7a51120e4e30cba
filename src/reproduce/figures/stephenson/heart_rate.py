"""Whether a heart-rate alarm depends on the kernel: two patients, and the verdicts on all."""

from collections.abc import Iterator, Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reproduce.figures.stephenson import distances, panels, spectral
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.style import INK, MUTED, new_figure
from reproduce.job import run

TRENDS = ("rising", "falling", "other")


def _name(case: panels.Case) -> str:
    return f"{'Simulated patient' if case['simulated'] else 'Patient'} {case['patient']}"


def verdicts_figure(cases: Sequence[panels.Case], repeats: Sequence[panels.Case]) -> Figure:
    """One row for each patient, grouped by trend and ordered by the fitted kernel's forecast."""
    groups = {trend: [case for case in cases if case["trend"] == trend] for trend in TRENDS}
    groups = {trend: group for trend, group in groups.items() if group}
    labels = ["Heart rate (bpm)", "Change in spectrum, ε", "Distance / cut-off"]
    labels += ["Certified factor"] * ("certificate" in cases[0])
    figure, axes = new_figure(
        len(groups),
        len(labels),
        height=1.0 + 0.135 * len(cases) + 0.35 * len(groups),
        sharex="col",
        sharey="row",
        height_ratios=[len(group) + 0.4 for group in groups.values()],
    )
    again = [case for repeat in repeats for case in repeat["cases"]]
    for (trend, group), row in zip(groups.items(), axes, strict=True):
        _draw_patients(row, sorted(group, key=lambda case: case["baseline"]), again)
        row[0].set_title(trend.capitalize(), loc="left", weight="bold")
    for panel, label in zip(axes[-1], labels, strict=True):
        panel.set_xlabel(label)
    for panel in axes[-1, 1:]:
        panel.set_xscale("log")
        panels.label_logarithms(panel.xaxis)
    handles = _verdict_handles(cases) + panels.repeat_handles(repeats)
    panels.add_legend(figure, handles, columns=4)
    return figure


def _draw_patients(
    axes: Sequence[Axes], group: Sequence[panels.Case], again: Sequence[panels.Case]
) -> None:
    rates, sizes, margins, *certified = axes
    for row, case in enumerate(group):
        rates.plot([case["last_bpm"], case["baseline"]], [row, row], color="0.8", linewidth=1)
        rates.plot(case["last_bpm"], row, "o", color=INK, markersize=2.5)
        rates.plot(case["baseline"], row, "D", color=panels.ORIGINAL, markersize=3.5)
        colour = panels.ALTERNATIVE if case["verdict"] == "non-robust" else MUTED
        marker = "o" if case["reached"] else "x"
        sizes.plot(case["size"], row, marker, color=colour, markersize=4)
        margins.plot(panels.relative_distance(case), row, marker, color=colour, markersize=4)
        for other in again:
            if other["patient"] == case["patient"]:
                margins.plot(panels.relative_distance(other), row, **panels.REPEAT_STYLE)
    rates.set_yticks(
        range(len(group)), [_name(c) if c["simulated"] else c["patient"] for c in group]
    )
    rates.set_ylim(-0.7, len(group) - 0.3)
    rates.axvline(group[0]["threshold"], **panels.THRESHOLD_STYLE)
    margins.axvline(1, **panels.CUTOFF_STYLE)
    margins.set_title(f"{panels.count_non_robust(group)} of {len(group)} non-robust", loc="left")
    for panel in certified:
        factors = [case["certificate"]["max_factor"] for case in group]
        required = group[0]["certificate"]["required"]
        panel.plot(factors, range(len(group)), "o", color=panels.CERTIFIED, markersize=4)
        panel.axvline(required, **panels.CUTOFF_STYLE)
        passed = sum(factor >= required for factor in factors)
        panel.set_title(f"{passed} of {len(group)} certified at {required:g}", loc="left")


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


def draw(results: panels.Case, repeats: list[panels.Case]) -> Iterator[Drawn]:
    """The pictured patients, their six histograms, and the verdicts on all."""
    cases = results["cases"]
    first = cases[0]
    pictured = sorted(
        (case for case in cases if "posteriors" in case),
        key=lambda case: TRENDS.index(case["trend"]),
    )
    titled = {
        f"{_name(case)}, {case['trend']}, n = {len(case['observed']['x'])}": case
        for case in pictured
    }
    source = "Simulated patients" if first["simulated"] else "PhysioNet/CinC Challenge 2019"
    setting = (
        f"{source}; a Matérn-5/2 plus squared-exponential GP. The alarm sounds if the 95% "
        f"posterior quantile, {results['hours_ahead']:g} hours after the last reading, reaches "
        f"{first['threshold']:g} bpm."
    )
    judged = [panels.describe_test(first), panels.CERTIFICATE_CAPTION * ("certificate" in first)]
    audits = spectral.draw(
        titled,
        x="Hours since admission",
        y="Heart rate (bpm)",
        frequency="Angular frequency (radians per hour)",
    )
    chosen = "The first patient of each trend is shown, whatever the verdict."
    yield Drawn(audits, [f"{setting} {chosen}", spectral.CAPTION, *judged])
    yield Drawn(distances.draw(titled), [setting, distances.CAPTION])
    key = (
        "ε is the least relative change in spectral density that changes the decision. The records "
        "were mostly chosen for how they end, so the shares describe no population."
    )
    yield Drawn(verdicts_figure(cases, repeats), [setting, key, *judged], shows_repeats=True)


if __name__ == "__main__":
    run(figure_job(draw))
