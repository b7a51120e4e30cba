"""The NNGP's accuracy over a grid of its two hyperparameters."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from reproduce.figures.stephenson import panels
from reproduce.figures.style import GREEN, MUTED, new_figure

CAPTION = "The accuracy at each point of the grid, and its distance from k₀, which a star marks."


def draw(results: panels.Case) -> Figure:
    """Both accuracies against the distance from k₀, and maps of the grid."""
    grid = results["grid"]
    weights, biases = grid["weight_variances"], grid["bias_variances"]
    distances = np.asarray(grid["wasserstein"])
    train, test = (100 * np.asarray(grid[f"{split}_accuracy"]) for split in ("train", "test"))
    figure, ((summary, *maps),) = new_figure(1, 3, height=2.75)
    counts = f"{results['train_images']:,} training and {results['test_images']:,} test images"
    figure.suptitle(f"NNGP on MNIST, {counts}", size=8, weight="bold")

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
