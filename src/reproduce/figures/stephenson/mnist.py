"""Flipped MNIST predictions, their distances, and the accuracy over the hyperparameter grid."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from reproduce.figures.saving import save
from reproduce.figures.stephenson import panels
from reproduce.figures.style import GREEN, MUTED, new_figure
from reproduce.files import read_json
from reproduce.job import run


def audit_figure(results: panels.Case) -> Figure:
    """A row for each pictured flip, above the distances and accuracies of all of them."""
    flips = results["flips"]
    pictured = [flip for flip in flips if "image" in flip]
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
    panels.draw_histogram(test, results["distances"]["wasserstein"])
    found = sum(flip["verdict"] == "non-robust" for flip in flips)
    test.set(xlabel="2-Wasserstein distance from k₀", ylabel="Kernels (%)")
    test.set_title(f"{found:,} of {len(flips):,} predictions are non-robust", weight="bold")
    _draw_other_images(axes[-1, -1], results)

    kernels = [
        Patch(color=panels.ORIGINAL, label="NNGP kernel k₀"),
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


def _draw_other_images(axes: Axes, results: panels.Case) -> None:
    changed = [100 * flip["others_changed"] for flip in results["flips"]]
    axes.hist(changed, bins=20, range=(0, max(5, *changed)), color=panels.ALTERNATIVE)
    axes.set(title="What else each warp changes", ylabel="Kernels")
    others = results["flips"][0]["other_images"]
    axes.set_xlabel(f"Predictions changed, of {others:,} other images (%)")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.grid(visible=False, axis="x")


def accuracy_figure(results: panels.Case) -> Figure:
    """Both accuracies against the distance from k₀, and maps of the grid."""
    grid = results["grid"]
    weights, biases = grid["weight_variances"], grid["bias_variances"]
    distances = np.asarray(grid["wasserstein"])
    train, test = (100 * np.asarray(grid[f"{split}_accuracy"]) for split in ("train", "test"))
    figure, ((summary, *maps),) = new_figure(1, 3, height=2.55)

    for label, values, colour in (("Training", train, MUTED), ("Test", test, GREEN)):
        summary.plot(distances.ravel(), values.ravel(), "o", color=colour, markersize=2.5)
        summary.annotate(label, (0, values.max()), (0, 4), textcoords="offset points", color=colour)
    summary.set(xlabel="2-Wasserstein distance from k₀", ylabel="Accuracy (%)", ymargin=0.12)

    colourings = [("Test accuracy (%)", test, "viridis"), ("Distance from k₀", distances, "Greys")]
    for panel, (title, values, colours) in zip(maps, colourings, strict=True):
        mesh = panel.pcolormesh(weights, biases, values.T, cmap=colours, rasterized=True)
        figure.colorbar(mesh, location="top", label=title, ticks=MaxNLocator(4), format="%.4g")
        panel.plot(*results["hyperparameters"], "*", color=panels.ORIGINAL, mec="white", ms=9)
        panel.set(xlabel="Weight variance", ylabel="Bias variance")
        panel.set_xticks(np.linspace(weights[0], weights[-1], 3))
        panel.set_yticks(np.linspace(biases[0], biases[-1], 3))
        panel.grid(visible=False)
    return figure


def main(*, results: Path, png: list[Path], notes: list[str]) -> None:
    """Draw the flips, their six histograms, and the grid's accuracy, in that order."""
    stored = read_json(results)
    side = len(stored["grid"]["weight_variances"])
    setting = (
        f"MNIST, with the NNGP kernel of 20 ReLU layers trained on {stored['train_images']:,} "
        f"digits: {stored['test_accuracy']:.2%} right on {stored['test_images']:,} test images. "
        f"Other hyperparameters: a {side} × {side} grid."
    )
    figures = [
        (audit_figure(stored), f"{setting} Colours of g(x) − x span ±0.5 of the pixel range."),
        (panels.distances_figure({"MNIST, one warped kernel for each image": stored}), setting),
        (accuracy_figure(stored), f"{setting} The star marks the audited kernel, k₀."),
    ]
    for (figure, note), path in zip(figures, png, strict=True):
        save(figure, path, caption=[note, *notes], results=[results])


if __name__ == "__main__":
    run(main)
