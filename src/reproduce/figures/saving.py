"""A figure's four files: PDF, PNG, its numbers as CSV, and its caption."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from reproduce.figures.style import VERMILION
from reproduce.files import atomic
from reproduce.results import Provenance

# One curve or set of points: each column's values, or one value that all of its rows share.
Series = Mapping[str, Any]


def save(
    figure: Figure,
    png: Path,
    *,
    caption: Iterable[str],
    numbers: Iterable[Series],
    results: Iterable[Path],
    mark: str,
) -> None:
    """Write ``png`` and the other files beside it. The same figure gives the same bytes.

    Args:
        caption: Paragraphs, of which the first is the heading. Empty and repeated ones are left
            out. It ends with what the ``results`` that were drawn record of their own making.
        numbers: All that the figure draws. The series are stacked into one tidy table.
        mark: A word to print across the picture, or "" for none.
    """
    # Laid out once, for speed and so that both formats agree.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    if mark:
        _draw_mark(figure, mark)
    with atomic(png.with_suffix(".pdf")) as temporary:
        figure.savefig(temporary, format="pdf", dpi=300, metadata={"CreationDate": None})
    with atomic(png) as temporary:
        figure.savefig(temporary, format="png", dpi=200)
    with atomic(png.with_suffix(".csv")) as temporary:
        tidy(numbers).to_csv(temporary, index=False, float_format="%.8g")
    paragraphs = filter(None, dict.fromkeys([*caption, str(Provenance.of(results))]))
    with atomic(png.with_suffix(".caption.txt")) as temporary:
        temporary.write_text("\n\n".join(map(_plain, paragraphs)) + "\n", encoding="utf-8")


def tidy(numbers: Iterable[Series]) -> pd.DataFrame:
    """One row for each point. A series leaves empty the columns that only others have."""
    frames = []
    for series in numbers:
        is_one_point = all(np.ndim(value) == 0 for value in series.values())
        frames.append(pd.DataFrame(series, index=[0] if is_one_point else None))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _draw_mark(figure: Figure, mark: str) -> None:
    figure.text(
        0.5,
        0.5,
        mark.upper(),
        size=7 * figure.get_figwidth(),
        weight="bold",
        color=VERMILION,
        alpha=0.3,
        rotation=15,
        ha="center",
        va="center",
    )


def _plain(text: str) -> str:
    """The report reads a caption as a Jinja template of reStructuredText; disarm both."""
    return re.sub(r"[\\*`|]|_\b|(?<={)[{%#]|^\W", r"\\\g<0>", " ".join(text.split()))
