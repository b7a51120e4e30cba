"""What is drawn is compared with the result table, in which every curve has values of its own."""

import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from reproduce.experiments.weber.measure_natural_shift import compare
from reproduce.figures.saving import tidy
from reproduce.figures.weber import (
    any_shift,
    label_shifts,
    measured_radius,
    mixtures,
    natural_shift,
    slack,
    wasserstein,
)
from reproduce.figures.weber.figure_job import Material, caveat_notes, figure_job
from reproduce.files import write_json
from reproduce.results import write_result

pytestmark = pytest.mark.slow

RADII = [0, 0.1, 0.2, 1]
POINTS = {
    "kind": np.array(["subsampled", "removed", "unseen"]),
    "radius": np.array([0.1, 0.2, 0.3]),
    "error": np.array([0.11, 0.12, 0.13]),
    "jsd": np.array([0.21, 0.22, 0.23]),
    "auc": np.array([0.31, 0.32, 0.33]),
}
OF_LOSSES = {"gramian": "any", "sharp": "any", "label": "label"}
COVERS = {
    "error": OF_LOSSES,
    "jsd": OF_LOSSES,
    "auc": {"released": "none", "gramian": "any", "sharp": "any"},
}


def result(seed=0, **unavailable):
    rng = np.random.default_rng(seed)
    metrics = {
        metric: {
            "estimate": rng.uniform(0.1, 0.2),
            "bounds": {
                name: {"lower": rng.uniform(0, 0.1, 4), "upper": rng.uniform(0.2, 0.4, 4)}
                | {"label": f"The {name} bound", "caption": f"About {name}.", "covers": covers}
                for name, covers in COVERS[metric].items()
            },
        }
        for metric in COVERS
        if metric not in unavailable
    }
    return {"n": 12_345, "radii": RADII, "metrics": metrics, "unavailable": unavailable}


def title(name="A model with quite a long name", **more):
    blank = {"dataset": None, "jsd_from": None, "caveats": []}
    return {"name": name, "model": name, "data": "Some data", **blank, **more}


def material(count=1, **names):
    titles = [title(f"Model {index}, with a long name", **names) for index in range(count)]
    return Material(titles, [[result(index)] for index in range(count)], [[POINTS]] * count)


def curve(x, y):
    return frozenset(zip(np.round(np.atleast_1d(x), 9), np.atleast_1d(y), strict=True))


def drawn(axes):
    return {curve(*line.get_data()) for line in axes.lines} - {frozenset()}


def shaded(axes):
    return [set(path.vertices[:, 1]) for area in axes.collections for path in area.get_paths()]


def bands(metric, names, sides=("lower", "upper"), radii=3, seed=0):
    bounds = result(seed)["metrics"][metric]["bounds"]
    return {curve(RADII[:radii], bounds[name][side][:radii]) for name in names for side in sides}


def measured(metric, reach):
    return curve([0, reach], [result()["metrics"][metric]["estimate"]] * 2)


@pytest.mark.parametrize(
    ("metric", "papers_bound", "ours"),
    [("error", "gramian", ["gramian", "sharp"]), ("auc", "released", COVERS["auc"])],
)
def test_any_shift_has_the_papers_bound_alone_and_then_all(metric, papers_bound, ours):
    drawings = any_shift.draw(material(), metrics=[metric])
    for drawing, names in zip(drawings, ([papers_bound], ours), strict=True):
        (axes,) = drawing.figure.axes
        assert drawn(axes) == {*bands(metric, names), measured(metric, 0.2)}
        assert axes.get_xlim()[1] == 0.2
        assert axes.get_title().endswith("Some data, n\xa0=\xa012,345")
        assert {name for name in COVERS[metric] if f"About {name}." in drawing.caption} == {*names}
        curves = tidy(drawing.numbers).groupby(["series", "side"])
        assert {curve(rows["radius"], rows["value"]) for _, rows in curves} == bands(metric, names)


def test_the_narrow_band_is_never_drawn_with_unseen_classes():
    papers, ours = label_shifts.draw(material(), metric="jsd")

    def points(rows):
        return curve(POINTS["radius"][rows], POINTS["jsd"][rows])

    (axes,) = papers.figure.axes
    assert drawn(axes) == {*bands("jsd", ["gramian"]), points([0, 1, 2]), measured("jsd", 0.5)}
    known, unseen = ours.figure.axes
    assert drawn(known) == {*bands("jsd", ["gramian", "sharp", "label"]), points([0, 1])}
    assert drawn(unseen) == {*bands("jsd", ["gramian", "sharp"]), points([2])}


def test_the_papers_ranges_are_kept_unless_a_curve_would_leave_them():
    """The ranges are those of make_figures_label_drift.py in the authors' code."""
    given = material(dataset="cifar10")
    (axes,) = label_shifts.papers_version(given, "error").figure.axes
    assert (axes.get_xlim()[1], axes.get_ylim()) == (0.3, (-0.02, 0.6))
    given.results[0][0]["metrics"]["error"]["bounds"]["gramian"]["upper"][2] = 0.9
    (axes,) = label_shifts.papers_version(given, "error").figure.axes
    assert axes.get_ylim()[1] > 0.9


def test_the_paper_puts_a_mixtures_auc_at_the_radius_of_a_pair():
    papers, ours = mixtures.draw(material(), metrics=["error", "auc"])
    pair = np.sqrt(1 - (1 - POINTS["radius"] ** 2) ** 2)
    assert drawn(papers.figure.axes[1]) == {
        *bands("auc", ["released"], ["lower"], radii=4),
        curve(pair, POINTS["auc"]),
        measured("auc", 1),
    }
    for axes, metric, side in zip(
        ours.figure.axes, ("error", "auc"), ("upper", "lower"), strict=True
    ):
        expected = bands(metric, ["gramian", "sharp"], [side], radii=4)
        assert drawn(axes) == {*expected, curve(POINTS["radius"], POINTS[metric])}


def test_quoted_bounds_are_rounded_outwards():
    table = result()
    table["metrics"]["error"]["bounds"]["sharp"]["upper"][1] = 0.5001
    table["metrics"]["auc"]["bounds"]["sharp"]["lower"][1] = 0.0999
    figure = any_shift.our_version(Material([title()], [[table]]), ["error", "auc"]).figure
    assert [axes.texts[-1].get_text() for axes in figure.axes] == ["≤ 0.501", "≥ 0.099"]


def test_a_stand_in_for_the_jsd_appears_under_its_own_name():
    given = Material(
        [title("Hard", jsd_from="Soft"), title("Soft")], [[result(jsd="no scores")], [result(1)]]
    )
    top, bottom = any_shift.papers_version(given, ["error", "jsd"]).figure.axes
    assert (top.get_title()[:4], bottom.get_title()[:4]) == ("Hard", "Soft")
    assert drawn(bottom) > bands("jsd", ["gramian"], seed=1)


def test_the_spread_over_seeds_is_shaded_and_each_seed_is_in_the_table():
    seeds = [result(seed) for seed in range(3)]
    drawing = any_shift.our_version(Material([title()], [seeds]), ["error"])
    uppers = [each["metrics"]["error"]["bounds"]["sharp"]["upper"][:3] for each in seeds]
    assert {*np.min(uppers, axis=0), *np.max(uppers, axis=0)} in shaded(drawing.figure.axes[0])
    assert set(np.ravel(uppers)) < set(tidy(drawing.numbers)["value"])


def test_slack_is_a_median_with_its_range_and_a_missing_metric_is_a_labelled_gap():
    table = {
        "metric": np.full(6, "error"),
        "method": np.full(6, "sharp"),
        "n": np.repeat([10, 100], 3),
        "slack": np.array([9.0, 3, 4, 2, 1, 8]),
    }
    given = Material([title()], [[result(jsd="no scores")]], [[table]])
    error, gap = slack.draw(given, radius=0.1)[0].figure.axes
    assert drawn(error) == {curve([10, 100], [4, 2])}
    assert shaded(error) == [{3, 9, 1, 8}]
    assert not gap.lines
    assert "no scores" in gap.texts[0].get_text()


def test_measured_radii_are_drawn_against_the_true_ones():
    first, second, third = (
        {"n": 5, "true": [0, 1], "measured": [[0, 0, 0], [1, 0, top]]} for top in (0.3, 0.4, 0.5)
    )
    table = {"mixtures": [{"labelled": first, "unlabelled": second}], "gaussians": [third]}
    (drawing,) = measured_radius.draw(Material([title()], [[table]]))
    for axes, tops in zip(drawing.figure.axes, ([1, 0.3, 0.4], [1, 0.5]), strict=True):
        assert drawn(axes) == {curve([0, 1], [0, top]) for top in tops}


def test_figure_5_overlays_the_released_curves_and_gives_each_network_a_corrected_panel():
    released = ["gramian", "cranko_released", "sinha_released", "mean_loss"]
    corrected = ["gramian", "cranko", "sinha", "sharp", "worst_translation"]
    rng = np.random.default_rng(0)
    networks = [
        {"depth": depth, "width": width, "translations": [0, 4]}
        | {name: rng.random(2) for name in released + corrected}
        for depth, width in ((2, 4), (2, 8), (2, 16), (5, 4))
    ]
    papers, ours = wasserstein.draw(Material([], [[{"n": 5, "networks": networks}]]))
    for drawing, names, panels in [
        (papers, released, [[0, 1, 2], [0, 3]]),
        (ours, corrected, [[0], [1], [2], [0], [3]]),
    ]:
        for axes, shown in zip(drawing.figure.axes, panels, strict=True):
            expected = {curve([0, 4], networks[index][name]) for index in shown for name in names}
            assert drawn(axes) == expected


def test_figure_14_draws_each_models_two_errors_and_their_distance():
    source, target = ([np.arange(100) < k for k in counts] for counts in ((10, 20), (15, 40)))
    table = compare(source, target, 0.99) | {"models": ["a", "b"]}
    (drawing,) = natural_shift.draw(Material([title(shifted_data="New")], [[table]]))
    top, bottom = (curve(*axes.collections[-1].get_offsets().T) for axes in drawing.figure.axes)
    assert top == curve([0.1, 0.2], [0.15, 0.4])
    assert bottom == curve([0.1, 0.2], table["distance"])
    curves = table["curves"]
    assert {curve(curves["error"], each) for each in curves["sharp"]} < drawn(
        drawing.figure.axes[0]
    )


@pytest.mark.parametrize(
    ("version", "option", "count"),
    [
        (label_shifts.papers_version, "error", 1),
        (label_shifts.our_version, "error", 4),
        (mixtures.papers_version, ["error", "auc"], 2),
        (any_shift.our_version, ["error", "jsd"], 4),
    ],
)
def test_no_label_overlaps_another_or_leaves_the_figure(version, option, count):
    figure = version(material(count), option).figure
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.get_layout_engine().execute(figure)
    # Unlike the layout engine's, these boxes hold the whole length of each label.
    boxes = [part.get_tightbbox(renderer) for part in [*figure.axes, *figure.legends]]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert all(0.6 < axes.bbox.height / axes.bbox.width < 1.4 for axes in figure.axes)


def captions_of(folder, results, more_results=()):
    pictures = [folder / "papers.png", folder / "ours.png"]
    figure_job(any_shift.draw)(
        headings=["Theirs.", "Ours."],
        titles=[title("$x^$", caveats=[["Data", "Few rows."]])],
        options={"metrics": ["error"]},
        scale_note="Demo.",
        mark="",
        results=results,
        more_results=more_results,
        points=[],
        more_points=[],
        png=pictures,
    )
    return [picture.with_suffix(".caption.txt").read_text() for picture in pictures]


def test_each_caption_holds_the_caveats_and_every_seed(tmp_path):
    for seed in (3, 5):
        write_result(tmp_path / f"{seed}.json", result(seed), seed=seed, confidence=0.995)
    captions = captions_of(tmp_path, [tmp_path / "3.json"], [tmp_path / "5.json"])
    for caption, heading in zip(captions, ("Theirs.", "Ours."), strict=True):
        assert caption.startswith(f"{heading}\n\n")
        assert "seeds.\n\nData: Few rows.\n\nDemo.\n\nSeeds 3, 5." in caption


def test_a_result_table_of_an_earlier_version_is_still_drawn(tmp_path):
    table = result()
    for band in table["metrics"]["error"]["bounds"].values():
        del band["label"], band["caption"], band["covers"]
    write_json(tmp_path / "old.json", table | {"confidence": 0.99})
    assert "99% confidence" in captions_of(tmp_path, [tmp_path / "old.json"])[1]
    series = {line.split(",")[3] for line in (tmp_path / "ours.csv").read_text().splitlines()}
    assert series & {"gramian", "sharp", "label"} == {"gramian", "sharp"}


def test_caveats_are_grouped():
    titles = [
        {"caveats": [["A on X", "Tuned."], ["X", "Small."]]},
        {"caveats": [["B on X", "Tuned."], ["X", "Small."]]},
        {"caveats": []},
    ]
    assert list(caveat_notes(titles)) == ["A on X; B on X: Tuned.", "X: Small."]
