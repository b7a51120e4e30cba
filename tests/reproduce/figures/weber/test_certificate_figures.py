import itertools
from importlib import import_module

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from reproduce.figures.figure_job import caveat_notes
from reproduce.figures.weber import (
    fig01_generic_shift,
    fig03_label_shift,
    fig05_wasserstein,
    fig12_slack,
)
from reproduce.figures.weber.panels import Panel, panel_job
from reproduce.files import write_json

# Every line has a value of its own, which tells what was drawn.
UPPER = {
    "error": {"gramian": 0.61, "sharp": 0.5001, "label": 0.41},
    "jsd": {"gramian": 0.62, "sharp": 0.52, "label": 0.42},
    "auc": {"gramian": 0.63, "sharp": 0.53},
}
POINTS = {
    "kind": np.array(["subsampled", "removed", "unseen"]),
    "radius": np.array([0.1, 0.2, 0.3]),
    "error": np.array([0.11, 0.12, 0.13]),
    "jsd": np.array([0.21, 0.22, 0.23]),
    "auc": np.array([0.31, 0.32, 0.33]),
}


def result(**unavailable):
    metrics = {
        metric: {
            "estimate": 0.3,
            "bounds": {
                name: {"upper": [top] * 3, "lower": [0.0999] * 3} for name, top in tops.items()
            },
        }
        for metric, tops in UPPER.items()
        if metric not in unavailable
    }
    sizes = {"n": 12_345, "confidence": 0.995, "radii": [0, 0.1, 1]}
    return sizes | {"metrics": metrics, "unavailable": unavailable}


def panel(points=POINTS, **unavailable):
    return Panel("A model with quite a long name", "Some data", result(**unavailable), points)


def heights(axes):
    return {float(y) for line in axes.lines for y in np.atleast_1d(line.get_ydata())}


@pytest.mark.parametrize(
    ("module", "metrics", "certificates"),
    [
        ("fig01_generic_shift", ["error", "jsd"], 2),
        ("fig02_auc", ["auc"], 2),
        ("fig03_label_shift", ["error"], 3),
        ("fig04_coloured_mnist", ["error", "auc"], 2),
        ("fig06_architectures", ["error"], 3),
        ("fig07_more_architectures", ["error"], 3),
        ("fig08_label_shift_jsd", ["jsd"], 3),
        ("fig09_more_data_jsd", ["jsd"], 3),
        ("fig10_more_data_error", ["error"], 3),
        ("fig11_coloured_mnist_jsd", ["jsd"], 2),
    ],
)
def test_each_figure_draws_its_metric_with_both_certificates(module, metrics, certificates):
    figure = import_module(f"reproduce.figures.weber.{module}").draw([panel()])
    for axes, metric in zip(figure.axes, metrics, strict=True):
        measured = {0.3} if module < "fig03" else set(POINTS[metric])
        assert heights(axes) == {*list(UPPER[metric].values())[:certificates], 0.0999, *measured}
        assert ("each class" in axes.get_xlabel()) == (metric == "auc")
    assert figure.axes[0].get_title().endswith("Some data, n\xa0=\xa012,345")


def test_unseen_classes_have_a_colour_of_their_own():
    (axes,) = fig03_label_shift.draw([panel()]).axes
    colours = {y: line.get_color() for line in axes.lines for y in line.get_ydata()}
    assert colours[0.11] == colours[0.12] != colours[0.13]


def test_quoted_bounds_are_rounded_outwards():
    error = fig01_generic_shift.draw([panel()]).axes[0]
    auc = import_module("reproduce.figures.weber.fig02_auc").draw([panel()]).axes[0]
    assert error.texts[-1].get_text() == "≤ 0.501"
    assert auc.texts[-1].get_text() == "≥ 0.099"


def test_a_missing_metric_is_a_labelled_gap():
    slack = {
        "metric": np.repeat(["error", "jsd"], 4),
        "method": np.tile(["gramian", "sharp"], 4),
        "radius": np.full(8, 0.1),
        "n": np.tile([10, 10, 100, 100], 2),
    } | {name: np.repeat([0.1, np.nan], 4) for name in ("least", "median", "most")}
    for module in (fig01_generic_shift, fig12_slack):
        drawn, gap = module.draw([panel(slack, jsd="no scores")]).axes
        assert drawn.lines
        assert not gap.lines
        assert gap.texts[0].get_text() == "Not available: no scores."


@pytest.mark.parametrize("count", range(1, 9))
def test_panels_and_legend_neither_overlap_nor_leave_the_figure(count):
    figure = fig03_label_shift.draw([panel()] * count)
    canvas = FigureCanvasAgg(figure)
    figure.get_layout_engine().execute(figure)
    assert len(figure.axes) == count
    parts = [*figure.axes, *figure.legends]
    boxes = [part.get_tightbbox(canvas.get_renderer()) for part in parts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert all(0.7 < axes.bbox.height / axes.bbox.width < 1.4 for axes in figure.axes)


def test_figure_5_varies_width_in_one_row_and_depth_in_the_other():
    curves = {name: [0.1, 0.2] for name in fig05_wasserstein.CURVES} | {"translations": [0, 4]}
    networks = [curves | {"depth": d, "width": w} for d, w in ((2, 4), (2, 8), (2, 16), (5, 4))]
    figure = fig05_wasserstein.draw([], [{"n": 5, "networks": networks}], [])
    assert [axes.get_title().splitlines()[0] for axes in figure.axes] == [
        f"ELU, depth {d}, width {w}" for d, w in ((2, 4), (2, 8), (2, 16), (2, 4), (5, 4))
    ]


def test_the_job_prints_the_confidence_the_scale_and_the_caveats(tmp_path):
    figures = []

    def draw(panels):
        figures.append(fig01_generic_shift.draw(panels))
        return figures[0]

    write_json(tmp_path / "model.json", result())
    panel_job(draw)(
        titles=[{"model": "$x^$", "data": "Data", "caveats": [["Data", "Few rows."]]}],
        results=[tmp_path / "model.json"],
        points=[],
        scale_note="Demo.",
        pdf=tmp_path / "figure.pdf",
        png=tmp_path / "figure.png",
    )
    notes = "Each bound holds with 99.5% confidence. Demo.\nData: Few rows."
    assert figures[0].texts[0].get_text() == notes


def test_caveats_are_grouped_and_long_ones_point_to_the_report():
    titles = [
        {"caveats": [["A on X", "Tuned."], ["X", "Small."]]},
        {"caveats": [["B on X", "Tuned."], ["X", "Small."]]},
        {"caveats": [["Y", "Long. " * 50]]},
    ]
    assert list(caveat_notes(titles)) == [
        "A on X; B on X: Tuned.",
        "X: Small.",
        "Y: See the caveat in the report.",
    ]
