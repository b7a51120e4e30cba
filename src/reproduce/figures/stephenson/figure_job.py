"""What every GP figure does around its drawing: read results, add the paper's number, save."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from reproduce.figures.saving import Series, save
from reproduce.figures.stephenson.panels import Case
from reproduce.files import read_json


class Drawn(NamedTuple):
    figure: Figure
    caption: list[str]
    numbers: Sequence[Series] = ()
    shows_repeats: bool = False


def figure_job(draw: Callable[[Case, list[Case]], Iterable[Drawn]]) -> Callable[..., None]:
    """A ``main`` that gives ``draw`` an experiment's results, and those of any other seeds."""

    def main(
        *,
        results: Path,
        repeats: list[Path],
        png: list[Path],
        headings: list[str],
        notes: list[str],
        mark: str,
    ) -> None:
        first, *others = map(read_json, [results, *repeats])
        for drawn, path, heading in zip(draw(first, others), png, headings, strict=True):
            save(
                drawn.figure,
                path,
                caption=[heading, *drawn.caption, *notes],
                numbers=drawn.numbers,
                results=[results, *repeats] if drawn.shows_repeats else [results],
                mark=mark,
            )

    return main
