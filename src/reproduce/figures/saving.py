"""A figure's three files: PDF, PNG, and the caption that ``snakemake --report`` also shows."""

import re
from collections.abc import Iterable
from pathlib import Path

from matplotlib.figure import Figure

from reproduce.files import atomic
from reproduce.results import Provenance


def save(figure: Figure, png: Path, *, caption: Iterable[str], results: Iterable[Path]) -> None:
    """Write ``png`` and the other two files beside it. The same figure gives the same bytes.

    ``caption`` holds paragraphs; empty and repeated ones are left out. It ends with what the
    ``results`` that were drawn record of their own making.
    """
    # Laid out once, for speed and so that both formats agree.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    with atomic(png.with_suffix(".pdf")) as temporary:
        figure.savefig(temporary, format="pdf", dpi=300, metadata={"CreationDate": None})
    with atomic(png) as temporary:
        figure.savefig(temporary, format="png", dpi=200)
    paragraphs = filter(None, dict.fromkeys([*caption, str(Provenance.of(results))]))
    with atomic(png.with_suffix(".caption.txt")) as temporary:
        temporary.write_text("\n\n".join(map(_plain, paragraphs)) + "\n", encoding="utf-8")


def _plain(text: str) -> str:
    """The report reads a caption as a Jinja template of reStructuredText; disarm both."""
    return re.sub(r"[\\*`|]|_\b|(?<={)[{%#]|^\W", r"\\\g<0>", " ".join(text.split()))
