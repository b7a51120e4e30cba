"""The NNGP's accuracy over a grid of its two hyperparameters."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.ticker import MaxNLocator

from reproduce.figures.stephenson import panels
from reproduce.figures.stephenson.figure_job import Drawn
from reproduce.figures.style import GREEN, MUTED, new_figure

CAPTION = (
    "The panels give the accuracy at each point of the grid, and that point's distance from the "
    "audited kernel k₀. A star marks k₀."
)


def draw(results: panels.Case, setting: str) -> Drawn:
    """Both accuracies against the distance from k₀, and maps of the grid."""
    grid = results["grid"]
    weights, biases = grid["weight_variances"], grid["bias_variances"]
    points = pd.DataFrame(
        {
            "weight_variance": np.repeat(weights, len(biases)),
            "bias_variance": np.tile(biases, len(weights)),
            "distance": np.ravel(grid["wasserstein"]),
            "training_percent": 100 * np.ravel(grid["train_accuracy"]),
            "test_percent": 100 * np.ravel(grid["test_accuracy"]),
        }
    )
    figure, ((summary, *maps),) = new_figure(1, 3, height=2.75)
    counts = f"{results['train_images']:,} training and {results['test_images']:,} test images"
    figure.suptitle(f"NNGP on MNIST, {counts}", size=8, weight="bold")

    for split, colour in {"training": MUTED, "test": GREEN}.items():
        style = {"color": colour, "s": 8, "linewidth": 0, "label": split.capitalize()}
        sns.scatterplot(points, x="distance", y=f"{split}_percent", ax=summary, **style)
    sns.move_legend(summary, "center right", frameon=True, handletextpad=0)
    summary.set(xlabel="2-Wasserstein distance from k₀", ylabel="Accuracy (%)")

    colourings = [
        ("Test accuracy (%)", "test_percent", "viridis"),
        ("Distance from k₀", "distance", "Greys"),
    ]
    for panel, (title, column, palette) in zip(maps, colourings, strict=True):
        values = points.pivot_table(column, index="bias_variance", columns="weight_variance")
        colours = sns.color_palette(palette, as_cmap=True)
        mesh = panel.pcolormesh(weights, biases, values, cmap=colours, rasterized=True)
        figure.colorbar(mesh, location="top", label=title, ticks=MaxNLocator(4), format="%.4g")
        panel.plot(*results["hyperparameters"], "*", color=panels.ORIGINAL, mec="white", ms=9)
        panel.set(xlabel="Weight variance", ylabel="Bias variance")
        panel.set_xticks(np.linspace(weights[0], weights[-1], 3))
        panel.set_yticks(np.linspace(biases[0], biases[-1], 3))
        panel.grid(visible=False)
    return Drawn(figure, [setting, CAPTION], [dict(points.items())])
