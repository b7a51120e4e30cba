"""Lets a result print itself, show itself in a notebook, and write its report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from shiftcert.evaluation.predictions import Origin
from shiftcert.reports.document import Document
from shiftcert.reports.saving import check_report_path, write_report

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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

        check_report_path(Path(path), [each for source in self.sources for each in source.paths])
        write_report(Path(path), render_html(self.describe(), self.sources))

    def __bool__(self) -> bool:
        """True only if it passed, so that ``assert result`` is a gate."""
        passed = getattr(self, "passed", None)
        if passed is None:
            raise TypeError("nothing was required, so this result is neither true nor false")
        return bool(passed)

    def __repr__(self) -> str:
        from shiftcert.reports.terminal import render_text

        return render_text(self.describe()).rstrip()

    def _repr_html_(self) -> str:
        from shiftcert.reports.page import render_html

        return render_html(self.describe(), self.sources, whole_page=False)
