"""Flipped MNIST predictions, their distances, and the accuracy over the hyperparameter grid."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from reproduce.figures.stephenson import distances, grid, panels
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.style import new_figure
from reproduce.job import run


def audit_figure(results: panels.Case, repeats: Sequence[panels.Case]) -> Figure:
    """A row for each pictured flip, above the distances and accuracies of every seed's flips."""
    flips = [flip for seed in (results, *repeats) for flip in seed["flips"]]
    pictured = [flip for flip in results["flips"] if "image" in flip]
    figure, axes = new_figure(
        len(pictured) + 1,
        4,
        height=2.3 + 1.15 * len(pictured),
        width_ratios=[1, 1, 1, 3],
        height_ratios=[1] * len(pictured) + [1.35],
    )
    for flip, (*pictures, outputs) in zip(pictured, axes, strict=False):
        _draw_images(pictures, flip)
        _draw_outputs(outputs, flip)
    for picture, title in zip(axes[0], ("Image x", "Warped, g(x)", "g(x) − x"), strict=False):
        picture.set_title(title)
    axes[-2, -1].set_xlabel("Digit")

    for unused in axes[-1, :3]:
        unused.remove()
    test = figure.add_subplot(axes[0, 0].get_gridspec()[-1, :3])
    moved = [flip["distances"]["wasserstein"] for flip in flips]
    panels.draw_histogram(test, results["distances"]["wasserstein"] | {"value": moved})
    found = panels.count_non_robust(flips)
    test.set(xlabel="2-Wasserstein distance from k₀", ylabel="Kernels (%)")
    test.set_title(f"{found:,} of {len(flips):,} predictions are non-robust", weight="bold")
    _draw_other_images(axes[-1, -1], flips)

    kernels = [
        Patch(
            color=panels.ORIGINAL,
            label=f"NNGP kernel k₀, on {results['train_images']:,} MNIST digits",
        ),
        Patch(color=panels.ALTERNATIVE, label="Warped kernels k₁"),
    ]
    panels.add_legend(figure, [*kernels, *panels.histogram_handles()])
    return figure


def _draw_images(axes: list[Axes], flip: panels.Case) -> None:
    image, warped = np.asarray(flip["image"]), np.asarray(flip["warped_image"])
    axes[0].imshow(image, cmap="gray_r", vmin=0, vmax=1)
    axes[1].imshow(warped, cmap="gray_r", vmin=0, vmax=1)
    axes[2].imshow(warped - image, cmap="RdBu_r", vmin=-0.5, vmax=0.5)
    for picture in axes:
        picture.set(xticks=[], yticks=[])
        picture.spines[:].set(visible=True, color="0.8")


def _draw_outputs(axes: Axes, flip: panels.Case) -> None:
    digits = np.arange(len(flip["outputs"]))
    axes.bar(digits - 0.2, flip["outputs"], 0.4, color=panels.ORIGINAL)
    axes.bar(digits + 0.2, flip["warped_outputs"], 0.4, color=panels.ALTERNATIVE)
    axes.set(xticks=digits, yticks=[-0.1, 0.4, 0.9], ylabel="Output")
    axes.set_title(
        f"True digit {flip['label']}: predicted {flip['prediction']} under k₀, "
        f"{flip['warped_prediction']} under k₁"
    )
    axes.grid(visible=False, axis="x")


def _draw_other_images(axes: Axes, flips: Sequence[panels.Case]) -> None:
    changed = [100 * flip["others_changed"] for flip in flips]
    axes.hist(changed, bins=20, range=(0, max(5, *changed)), color=panels.ALTERNATIVE)
    axes.set(title="What else each warp changes", ylabel="Kernels")
    others = flips[0]["other_images"]
    axes.set_xlabel(f"Predictions changed, of {others:,} other images (%)")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.grid(visible=False, axis="x")


def draw(results: panels.Case, repeats: list[panels.Case]) -> Iterator[Drawn]:
    """The flips, their six histograms, and the grid's accuracy."""
    side = len(results["grid"]["weight_variances"])
    setting = (
        f"MNIST, with the NNGP kernel of 20 ReLU layers trained on {results['train_images']:,} "
        f"digits: {results['test_accuracy']:.2%} right on {results['test_images']:,} test images. "
        f"The other hyperparameters are a {side} × {side} grid."
    )
    key = (
        "For each test image, a warp g of the kernel's inputs moves the prediction one digit down "
        "(0 goes to 1); the outputs come from a fresh exact posterior. Colours of g(x) − x span "
        "±0.5 of the pixel range. A prediction is non-robust if its warped kernel is no further "
        "from k₀ than 95% of the grid."
    )
    yield Drawn(audit_figure(results, repeats), [setting, key], shows_repeats=True)
    title = f"MNIST, NNGP on {results['train_images']:,} digits: one warped kernel for each image"
    yield Drawn(distances.draw({title: results}), [setting, distances.CAPTION])
    yield Drawn(grid.draw(results), [setting, grid.CAPTION])


if __name__ == "__main__":
    run(figure_job(draw))
