"""Whether a heart-rate alarm depends on the kernel: two patients, and the verdicts on all."""

from collections.abc import Iterator, Mapping

from matplotlib.figure import Figure

from reproduce.figures.stephenson import certified, distances, panels, patients, spectral
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.style import new_figure
from reproduce.job import run

HOURS, BPM = "Hours since admission", "Heart rate (bpm)"


def certified_figure(cases: Mapping[str, panels.Case]) -> tuple[Figure, panels.Numbers]:
    """Each patient's forecast, above the certified range of its quantile."""
    figure, axes = new_figure(2, len(cases), height=4.4)
    numbers: panels.Numbers = []
    for (title, case), (forecast, bound) in zip(cases.items(), axes.T, strict=True):
        decision = spectral.draw_decision(forecast, case)
        numbers += panels.labelled(decision, case=title, panel="posterior")
        numbers += panels.labelled(certified.draw_range(bound, case), case=title, panel="range")
        forecast.set_title(title, weight="bold")
        forecast.set(xlabel=HOURS, ylabel=BPM)
        bound.set_ylabel("95% quantile (bpm)")
    figure.align_ylabels()
    panels.add_legend(figure, certified.handles())
    return figure, numbers


def draw(results: panels.Case, repeats: list[panels.Case]) -> Iterator[Drawn]:
    """The pictured patients, their certificates and six histograms, and the verdicts on all."""
    cases = results["cases"]
    pictured = sorted(
        (case for case in cases if "posteriors" in case),
        key=lambda case: patients.TRENDS.index(case["trend"]),
    )
    first = pictured[0]
    who = "Simulated patient" if first["simulated"] else "Patient"
    titled = {
        f"{who} {case['patient']}, {case['trend']}, n = {len(case['observed']['x'])}": case
        for case in pictured
    }
    source = "simulated" if first["simulated"] else "from the PhysioNet/CinC Challenge 2019"
    setting = (
        f"The patients are {source}. Each has a GP with a Matérn-5/2 plus a squared-exponential "
        f"kernel. The alarm sounds if the 95% posterior quantile, {results['hours_ahead']:g} hours "
        f"after the last reading, reaches {first['threshold']:g} bpm."
    )
    chosen = (
        "The paper's appendix does not name its patients, so the first of each trend is shown, "
        "whatever the verdict. Nor does it say how the hyperparameters are resampled. The jittered "
        "bootstrap is the only resampler in the authors' code."
    )
    frequency = "Angular frequency (radians per hour)"
    figure, numbers = spectral.draw(titled, x=HOURS, y=BPM, frequency=frequency)
    key = f"{spectral.CAPTION} {panels.describe_test(first)}"
    yield Drawn(figure, [setting, key, chosen], numbers)
    figure, numbers = certified_figure(titled)
    yield Drawn(figure, [setting, certified.CAPTION], numbers)
    yield distances.draw(titled, f"{setting} The histograms hold {first['resampling']}.")
    figure, numbers = patients.draw(cases, repeats)
    yield Drawn(figure, [setting, patients.CAPTION, certified.CAPTION], numbers, shows_repeats=True)


if __name__ == "__main__":
    run(figure_job(draw))
