"""What every certificate figure does around its drawing: read results, write a caption, save."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from matplotlib.figure import Figure
from numpy.typing import NDArray

from reproduce.figures.saving import Series, save
from reproduce.files import read_json
from reproduce.results import read_points

T = TypeVar("T")
Title = dict[str, Any]  # as model_title in workflow/rules/panels.smk gives it
Result = dict[str, Any]
Table = dict[str, NDArray[Any]]

SPREAD = "The lines and points are those of the first seed, and shading spans all seeds."


@dataclass(frozen=True)
class Material:
    """All that a figure is drawn from. Each result and table of points comes once for each seed."""

    titles: list[Title]
    results: list[list[Result]]
    points: list[list[Table]] = field(default_factory=list)


@dataclass(frozen=True)
class Drawing:
    """A picture, the sentences that say how to read it, and the numbers that it draws."""

    figure: Figure
    caption: str
    numbers: list[Series]


def figure_job(draw: Callable[..., Iterable[Drawing]]) -> Callable[..., None]:
    """The ``main`` of a kind of figure.

    ``draw`` takes the material and the figure's options. It gives one drawing, or for a figure of
    the paper two: the paper's version, and then ours.
    """

    def main(
        *,
        headings: list[str],
        titles: list[Title],
        options: dict[str, Any],
        scale_note: str,
        mark: str,
        results: list[Path],
        more_results: list[Path],
        points: list[Path],
        more_points: list[Path],
        png: list[Path],
    ) -> None:
        records = _by_seed(read_json, results, more_results)
        tables = _by_seed(read_points, points, more_points)
        drawings = draw(Material(titles, records, tables), **options)
        for drawing, heading, path in zip(drawings, headings, png, strict=True):
            save(
                drawing.figure,
                path,
                caption=[heading, drawing.caption, *caveat_notes(titles), scale_note],
                numbers=drawing.numbers,
                results=[*results, *more_results, *points, *more_points],
                mark=mark,
            )

    return main


def about_seeds(material: Material) -> str:
    """For the caption of a figure that shades the spread over seeds."""
    return SPREAD if len(material.results[0]) > 1 else ""


def sentences(*parts: str) -> str:
    """The parts that are not empty, each once."""
    return " ".join(part for part in dict.fromkeys(parts) if part)


def _by_seed(read: Callable[[Path], T], first: list[Path], more: list[Path]) -> list[list[T]]:
    return [
        [read(each) for each in (path, *more[index :: len(first)])]
        for index, path in enumerate(first)
    ]


def caveat_notes(titles: list[Title]) -> Iterator[str]:
    """Each caveat once, after the models or data sets to which it applies."""
    subjects: dict[str, list[str]] = {}
    for title in titles:
        for subject, caveat in title["caveats"]:
            subjects.setdefault(caveat, []).append(subject)
    for caveat, names in subjects.items():
        distinct = list(dict.fromkeys(names))
        everywhere = len(distinct) == len(titles) > 1
        yield f"{'All panels' if everywhere else '; '.join(distinct)}: {caveat}"
