"""Flipped MNIST predictions, their distances, and the accuracy over the hyperparameter grid."""

from collections.abc import Iterator, Sequence

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from reproduce.figures.stephenson import distances, grid, panels
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.stephenson.panels import Numbers, labelled
from reproduce.figures.style import new_figure
from reproduce.job import run


def audit_figure(results: panels.Case, repeats: Sequence[panels.Case]) -> tuple[Figure, Numbers]:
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
    numbers: Numbers = []
    for row, (flip, (*pictures, outputs)) in enumerate(zip(pictured, axes, strict=False), start=1):
        _draw_images(pictures, flip)
        numbers += labelled(_draw_outputs(outputs, flip), panel=f"outputs for image {row}")
    for picture, title in zip(axes[0], ("Image x", "Warped, g(x)", "g(x) − x"), strict=False):
        picture.set_title(title)
    axes[-2, -1].set_xlabel("Digit")

    for unused in axes[-1, :3]:
        unused.remove()
    test = figure.add_subplot(axes[0, 0].get_gridspec()[-1, :3])
    moved = [flip["distances"]["wasserstein"] for flip in flips]
    histogram = panels.draw_histogram(test, results["distances"]["wasserstein"] | {"value": moved})
    numbers += labelled(histogram, panel="distances")
    found = panels.count_non_robust(flips)
    test.set_xlabel("2-Wasserstein distance from k₀")
    test.set_title(f"{found:,} of {len(flips):,} predictions are non-robust", weight="bold")
    numbers += labelled(_draw_other_images(axes[-1, -1], flips), panel="other images changed")

    kernels = [
        Patch(
            color=panels.ORIGINAL,
            label=f"NNGP kernel k₀, on {results['train_images']:,} MNIST digits",
        ),
        Patch(color=panels.ALTERNATIVE, label="Warped kernels k₁"),
    ]
    panels.add_legend(figure, [*kernels, *panels.histogram_handles()])
    return figure, numbers


def _draw_images(axes: list[Axes], flip: panels.Case) -> None:
    image, warped = np.asarray(flip["image"]), np.asarray(flip["warped_image"])
    axes[0].imshow(image, cmap="gray_r", vmin=0, vmax=1)
    axes[1].imshow(warped, cmap="gray_r", vmin=0, vmax=1)
    axes[2].imshow(warped - image, cmap="RdBu_r", vmin=-0.5, vmax=0.5)
    for picture in axes:
        picture.set(xticks=[], yticks=[])
        picture.spines[:].set(visible=True, color="0.8")


def _draw_outputs(axes: Axes, flip: panels.Case) -> Numbers:
    digits = list(range(len(flip["outputs"])))
    outputs = {
        "series": ["original"] * len(digits) + ["alternative"] * len(digits),
        "x": digits + digits,
        "y": flip["outputs"] + flip["warped_outputs"],
    }
    style = {"palette": panels.KERNEL_COLOURS, "saturation": 1, "errorbar": None, "legend": False}
    sns.barplot(outputs, x="x", y="y", hue="series", ax=axes, **style)
    axes.set(xlabel="", yticks=[-0.1, 0.4, 0.9], ylabel="Output")
    axes.set_title(
        f"True digit {flip['label']}: predicted {flip['prediction']} under k₀, "
        f"{flip['warped_prediction']} under k₁"
    )
    return [outputs]


def _draw_other_images(axes: Axes, flips: Sequence[panels.Case]) -> Numbers:
    changed = [100 * flip["others_changed"] for flip in flips]
    span = (0, max(5, *changed))
    sns.histplot(x=changed, bins=20, binrange=span, color=panels.ALTERNATIVE, alpha=1, ax=axes)
    axes.set(title="What else each warp changes", ylabel="Kernels")
    others = flips[0]["other_images"]
    axes.set_xlabel(f"Predictions changed, of {others:,} other images (%)")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.grid(visible=False, axis="x")
    return [{"series": "alternative", "x": changed}]


def draw(results: panels.Case, repeats: list[panels.Case]) -> Iterator[Drawn]:
    """The flips, their six histograms, and the grid's accuracy."""
    side = len(results["grid"]["weight_variances"])
    setting = (
        f"The NNGP of 20 ReLU layers is trained on {results['train_images']:,} MNIST digits, and "
        f"gets {results['test_accuracy']:.2%} of {results['test_images']:,} test images right. "
        f"The other hyperparameters are a {side} × {side} grid."
    )
    key = (
        "For each test image, a warp g of the kernel's inputs moves the prediction one digit down "
        "(0 goes to 1); the outputs come from a fresh exact posterior. Colours of g(x) − x span "
        "±0.5 of the pixel range. A prediction is non-robust if its warped kernel is no further "
        "from k₀ than 95% of the grid."
    )
    figure, numbers = audit_figure(results, repeats)
    yield Drawn(figure, [setting, key], numbers, shows_repeats=True)
    title = f"MNIST, NNGP on {results['train_images']:,} digits: one warped kernel for each image"
    yield distances.draw({title: results}, setting)
    yield grid.draw(results, setting)


if __name__ == "__main__":
    run(figure_job(draw))
