"""What every certificate figure does around its drawing: read results, write a caption, save."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from matplotlib.figure import Figure
from numpy.typing import NDArray

from reproduce.figures.saving import save
from reproduce.files import read_json
from reproduce.results import read_points

T = TypeVar("T")
Title = dict[str, Any]  # name, model, data, jsd_from, and caveats as (subject, text)
Result = dict[str, Any]
Table = dict[str, NDArray[Any]]

SPREAD = "Lines and points are the first seed's; shading or fainter points show all seeds."


@dataclass(frozen=True)
class Material:
    """All that a figure is drawn from. Each result and table of points comes once for each seed."""

    titles: list[Title]
    results: list[list[Result]]
    points: list[list[Table]] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)
    as_published: bool = False
    reach: float = 1.0  # the largest radius shown


def figure_job(draw: Callable[[Material], tuple[Figure, str]]) -> Callable[..., None]:
    """The ``main`` of a kind of figure, whose ``draw`` returns it and says how to read it."""

    def main(
        *,
        heading: str,
        titles: list[Title],
        metrics: list[str],
        mark: str,
        reach: float,
        scale_note: str,
        results: list[Path],
        more_results: list[Path],
        points: list[Path],
        more_points: list[Path],
        png: Path,
    ) -> None:
        records = _by_seed(read_json, results, more_results)
        tables = _by_seed(read_points, points, more_points)
        figure, legend = draw(Material(titles, records, tables, metrics, reach=reach))
        spread = SPREAD if more_results else ""
        caption = [f"{heading} {legend} {spread}", *caveat_notes(titles), scale_note]
        save(
            figure,
            png,
            caption=caption,
            numbers=[],
            results=[*results, *more_results, *points],
            mark=mark,
        )

    return main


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
        everywhere = len(distinct) == len(titles) > 2
        yield f"{'All panels' if everywhere else '; '.join(distinct)}: {caveat}"
