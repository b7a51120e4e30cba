"""Lets a result print itself, show itself in a notebook, and write its report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from shiftcert.reports.document import Document

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Origin(NamedTuple):
    """Where data came from. A data frame has no hash."""

    name: str
    digest: str | None

    @classmethod
    def of(cls, opened: Any, *, hashed: bool = True) -> "Origin":
        """From an opened file or sample. Standard input can be hashed only while it is open."""
        return cls(opened.name, opened.sha256() if hashed else None)


class Shown:
    """A result that can `describe` itself. A dataclass that uses it needs ``repr=False``."""

    sources: Sequence[Origin]

    def describe(self) -> Document:
        raise NotImplementedError

    def plot(self) -> "Figure":
        """The report's picture."""
        return self.describe().draw()

    def save_report(self, path: str | Path) -> None:
        """Write one HTML file that needs no network."""
        from shiftcert.reports.page import render_html

        Path(path).write_text(render_html(self.describe(), self.sources), encoding="utf-8")

    def __repr__(self) -> str:
        from shiftcert.reports.terminal import render_text

        return render_text(self.describe()).rstrip()

    def _repr_html_(self) -> str:
        from shiftcert.reports.page import render_html

        return render_html(self.describe(), self.sources, whole_page=False)
