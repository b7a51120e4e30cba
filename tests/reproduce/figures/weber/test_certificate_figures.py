"""What is drawn is compared with the result table, in which every curve has values of its own."""

import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from reproduce.experiments.weber.measure_natural_shift import compare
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


def result(seed=0, **unavailable):
    rng = np.random.default_rng(seed)
    metrics = {
        metric: {
            "estimate": rng.random(),
            "bounds": {
                name: {"lower": rng.uniform(0, 0.5, 4), "upper": rng.uniform(0.5, 1, 4)}
                for name in ("gramian", "sharp", "label", "released")
            },
        }
        for metric in ("error", "jsd", "auc")
        if metric not in unavailable
    }
    return {"n": 12_345, "radii": RADII, "metrics": metrics, "unavailable": unavailable}


def title(name="A model with quite a long name", **more):
    return {"name": name, "model": name, "data": "Some data", "caveats": [], **more}


def material(metrics, count=1, points=POINTS, **options):
    titles = [title(f"Model {index}, with quite a long name") for index in range(count)]
    results = [[result(index)] for index in range(count)]
    return Material(titles, results, [[points]] * count, metrics, **options)


def curve(x, y):
    return frozenset(zip(np.round(np.atleast_1d(x), 9), np.atleast_1d(y), strict=True))


def drawn(axes):
    return {curve(*line.get_data()) for line in axes.lines} - {frozenset()}


def shaded(axes):
    return [set(path.vertices[:, 1]) for area in axes.collections for path in area.get_paths()]


def bands(table, metric, names):
    bounds = table["metrics"][metric]["bounds"]
    return {curve(RADII, side) for name in names for side in bounds[name].values()}


@pytest.mark.parametrize("published", [False, True])
def test_any_shift_draws_each_metrics_bands_and_estimate(published):
    metrics = ["error", "jsd", "auc"]
    figure, _ = any_shift.draw(material(metrics, as_published=published))
    for axes, metric in zip(figure.axes, metrics, strict=True):
        expected = bands(result(), metric, ["released"] if published else ["gramian", "sharp"])
        assert drawn(axes) == {*expected, curve(0, result()["metrics"][metric]["estimate"])}
    assert figure.axes[0].get_title().endswith("Some data, n\xa0=\xa012,345")
    assert figure.axes[2].get_xlabel().endswith("a pair" if published else "each class")


@pytest.mark.parametrize("metric", ["error", "jsd"])
@pytest.mark.parametrize("published", [False, True])
def test_label_shifts_are_drawn_by_kind_inside_their_bands(metric, published):
    (axes,) = label_shifts.draw(material([metric], as_published=published))[0].axes
    names = ["released"] if published else ["gramian", "sharp", "label"]
    kinds = {curve(POINTS["radius"][rows], POINTS[metric][rows]) for rows in ([0, 1], [2])}
    assert drawn(axes) == bands(result(), metric, names) | kinds


def test_as_published_a_mixtures_auc_stands_at_the_radius_of_a_pair():
    for published, names in ((False, ["gramian", "sharp"]), (True, ["released"])):
        figure, _ = mixtures.draw(material(["error", "auc"], as_published=published))
        pair = np.sqrt(1 - (1 - POINTS["radius"] ** 2) ** 2) if published else POINTS["radius"]
        places = zip(figure.axes, ("error", "auc"), (POINTS["radius"], pair), strict=True)
        for axes, metric, radii in places:
            assert drawn(axes) == {*bands(result(), metric, names), curve(radii, POINTS[metric])}


def test_a_zoom_keeps_every_panels_band_in_one_common_range():
    figure, _ = label_shifts.draw(material(["error"], count=2, reach=0.2))
    tables = [result(seed)["metrics"]["error"]["bounds"] for seed in range(2)]
    ends = [
        side[2]
        for t in tables
        for name in ("gramian", "sharp", "label")
        for side in t[name].values()
    ]
    for axes in figure.axes:
        assert axes.get_xlim() == (0, 0.2)
        assert axes.get_ylim() == pytest.approx((min(ends) - 0.02, max(ends) + 0.02))


def test_quoted_bounds_are_rounded_outwards():
    table = result()
    table["metrics"]["error"]["bounds"]["sharp"]["upper"][1] = 0.5001
    table["metrics"]["auc"]["bounds"]["sharp"]["lower"][1] = 0.0999
    figure, _ = any_shift.draw(Material([title()], [[table]], metrics=["error", "auc"]))
    assert [axes.texts[-1].get_text() for axes in figure.axes] == ["≤ 0.501", "≥ 0.099"]


def test_a_stand_in_for_the_jsd_appears_under_its_own_name():
    titles = [title("Hard", jsd_from="Soft"), title("Soft")]
    results = [[result(jsd="no scores")], [result(1)]]
    top, bottom = any_shift.draw(Material(titles, results, metrics=["error", "jsd"]))[0].axes
    assert (top.get_title()[:4], bottom.get_title()[:4]) == ("Hard", "Soft")
    assert drawn(bottom) > bands(result(1), "jsd", ["gramian", "sharp"])


def test_the_spread_over_seeds_is_shaded():
    seeds = [result(seed) for seed in range(3)]
    (axes,) = any_shift.draw(Material([title()], [seeds], metrics=["error"]))[0].axes
    uppers = [each["metrics"]["error"]["bounds"]["sharp"]["upper"] for each in seeds]
    assert {*np.min(uppers, axis=0), *np.max(uppers, axis=0)} in shaded(axes)


def test_slack_is_drawn_and_a_missing_metric_is_a_labelled_gap():
    table = {
        "metric": np.repeat(["error", "jsd"], 4),
        "method": np.tile(["gramian", "sharp"], 4),
        "radius": np.full(8, 0.1),
        "n": np.tile([10, 10, 100, 100], 2),
    } | {name: np.arange(1, 9) * k for name, k in (("least", 1), ("median", 2), ("most", 9))}
    given = Material([title()], [[result(jsd="no scores")]], [[table]], ["error", "jsd"])
    error, gap = slack.draw(given)[0].axes
    assert drawn(error) == {curve([10, 100], [2, 6]), curve([10, 100], [4, 8])}
    assert shaded(error) == [{1, 3, 9, 27}, {2, 4, 18, 36}]
    assert not gap.lines
    assert gap.texts[0].get_text() == "Not available: no scores."


def test_measured_radii_are_drawn_against_the_true_ones():
    first, second, third = (
        {"n": 5, "true": [0, 1], "least": [0, 0], "median": [0, top], "most": [0, 1]}
        for top in (0.3, 0.4, 0.5)
    )
    table = {"mixtures": [{"labelled": first, "unlabelled": second}], "gaussians": [third]}
    figure, _ = measured_radius.draw(Material([title()], [[table]]))
    for axes, tops in zip(figure.axes, ([1, 0.3, 0.4], [1, 0.5]), strict=True):
        assert drawn(axes) == {curve([0, 1], [0, top]) for top in tops}


@pytest.mark.parametrize("published", [False, True])
def test_figure_5_overlays_the_networks_by_width_and_by_depth(published):
    released = ["gramian", "cranko_released", "sinha_released"]
    corrected = ["gramian", "cranko", "sinha", "sharp", "worst_translation"]
    rng = np.random.default_rng(0)
    networks = [
        {"depth": depth, "width": width, "translations": [0, 4]}
        | {name: rng.random(2) for name in released + corrected}
        for depth, width in ((2, 4), (2, 8), (2, 16), (5, 4))
    ]
    given = Material([], [[{"n": 5, "networks": networks}]], as_published=published)
    panels = itertools.product(
        [released] if published else [released, corrected], ([0, 1, 2], [0, 3])
    )
    for axes, (names, shown) in zip(wasserstein.draw(given)[0].axes, panels, strict=True):
        expected = {curve([0, 4], networks[index][name]) for index in shown for name in names}
        assert drawn(axes) == {*expected, curve([0, 1], [1, 1])}


def test_figure_14_draws_each_models_two_errors_and_their_distance():
    source, target = ([np.arange(100) < k for k in counts] for counts in ((10, 20), (15, 40)))
    table = compare(source, target, 0.99) | {"models": ["a", "b"]}
    figure, caption = natural_shift.draw(Material([title(shifted_data="New")], [[table]]))
    top, bottom = figure.axes
    assert curve([0.1, 0.2], [0.15, 0.4]) in drawn(top)
    assert {curve(table["curves"]["error"], each) for each in table["curves"]["sharp"]} < drawn(top)
    assert drawn(bottom) == {curve([0.1, 0.2], table["distance"])}
    assert f"in {table['carried']['covered']} of 2 pairs" in caption


@pytest.mark.parametrize(
    ("kind", "metrics", "count"),
    [
        *((label_shifts, ["error"], count) for count in (1, 3, 4, 7)),
        *((mixtures, ["error", "auc"], count) for count in (1, 2)),
        *((any_shift, ["error", "auc"], count) for count in (1, 4, 5)),
    ],
)
def test_no_label_overlaps_another_or_leaves_the_figure(kind, metrics, count):
    figure, _ = kind.draw(material(metrics, count))
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.get_layout_engine().execute(figure)
    assert len(figure.axes) == count * len(metrics)
    # Unlike the layout engine's, these boxes hold the whole length of each label.
    boxes = [part.get_tightbbox(renderer) for part in [*figure.axes, *figure.legends]]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert all(0.65 < axes.bbox.height / axes.bbox.width < 1.4 for axes in figure.axes)


def caption_of(folder, results, more_results=()):
    figure_job(any_shift.draw)(
        heading="Figure 1.",
        titles=[title("$x^$", caveats=[["Data", "Few rows."]])],
        metrics=["error", "jsd"],
        mark="",
        reach=1,
        scale_note="Demo.",
        results=results,
        more_results=more_results,
        points=[],
        more_points=[],
        png=folder / "figure.png",
    )
    return (folder / "figure.caption.txt").read_text()


def test_the_caption_holds_the_caveats_and_every_seed(tmp_path):
    for seed in (3, 5):
        write_result(tmp_path / f"{seed}.json", result(seed), seed=seed, confidence=0.995)
    caption = caption_of(tmp_path, [tmp_path / "3.json"], [tmp_path / "5.json"])
    assert (
        "all seeds.\n\nData: Few rows.\n\nDemo.\n\nSeeds 3, 5. Each bound holds with 99.5%"
        in caption
    )


def test_a_result_table_of_version_0_1_is_still_drawn(tmp_path):
    table = result()
    for metric in table["metrics"].values():
        del metric["bounds"]["released"]
    write_json(tmp_path / "old.json", table | {"confidence": 0.99})
    assert "Demo.\n\nEach bound holds with 99%" in caption_of(tmp_path, [tmp_path / "old.json"])


def test_caveats_are_grouped():
    titles = [
        {"caveats": [["A on X", "Tuned."], ["X", "Small."]]},
        {"caveats": [["B on X", "Tuned."], ["X", "Small."]]},
    ]
    assert list(caveat_notes(titles)) == ["A on X; B on X: Tuned.", "X: Small."]
