"""A document as one HTML file that needs no network and runs no script."""

import base64
import datetime
import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import jinja2
import matplotlib as mpl

from shiftcert.evaluation.predictions import Origin
from shiftcert.reports.document import Document, printable
from shiftcert.version import __version__


def render_html(
    document: Document,
    sources: Sequence[Origin],
    command: str = "",
    spell: Callable[[str], str] = str,
    *,
    whole_page: bool = True,
) -> str:
    """The page, with what a reviewer needs to repeat it: the sources' hashes, command and version.

    ``spell`` rewrites the options that sentences name.
    """
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("shiftcert.reports", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(spell(str(value))),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html.jinja").render(
        document=document,
        picture=_picture(document),
        hashes=[(source.name, source.digest) for source in sources if source.digest],
        command=command,
        date=datetime.date.today().isoformat(),
        version=__version__,
        whole_page=whole_page,
    )


def _picture(document: Document) -> str:
    """SVG in base 64. Its text is left to the browser, which has fonts for every script."""
    svg = io.BytesIO()
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "shiftcert"}
    with mpl.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        document.draw().savefig(svg, format="svg", metadata={"Date": None})
    return base64.b64encode(svg.getvalue()).decode()
