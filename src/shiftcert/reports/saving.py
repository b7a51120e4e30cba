"""Write a report whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from shiftcert.errors import InputError


def check_report_path(report: Path, inputs: Iterable[Path]) -> None:
    """Refuse a report that would replace data, or cannot be written."""
    if report.exists() and any(path.exists() and report.samefile(path) for path in inputs):
        cause = "it would overwrite the input"
    elif report.resolve().suffix.lower() not in (".html", ".htm"):
        cause = "the name, or that of the file that it links to, must end in .html"
    elif report.is_dir():
        cause = "this is a folder"
    elif not report.parent.is_dir():
        cause = f"there is no folder {report.parent}"
    elif not os.access(report if report.exists() else report.parent, os.W_OK):
        cause = "this is read-only"
    else:
        return
    raise InputError(f"`report={report}`: {cause}", option="report")


def write_report(path: Path, text: str) -> None:
    """A link, and the mode of a file that exists, are kept."""
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        temporary.touch()
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.write_text(text, encoding="utf-8")
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
