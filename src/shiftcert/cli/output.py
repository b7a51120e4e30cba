"""Hand a result over: as text or JSON on standard output, and as an HTML file."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from shiftcert.cli.terms import as_flags
from shiftcert.errors import InputError


@dataclass(frozen=True)
class Output:
    """Where the result goes. ``arguments`` are those of the command line."""

    as_json: bool
    report: Path | None
    arguments: Sequence[str]

    @classmethod
    def taken_from(cls, options: dict[str, Any], inputs: Sequence[str]) -> "Output":
        """Remove ``--json`` and ``--report`` from the options of a command with these inputs."""
        arguments = click.get_current_context().obj
        output = cls(options.pop("as_json"), options.pop("report"), arguments)
        output._check(inputs)
        return output

    def _check(self, inputs: Sequence[str]) -> None:
        """Refuse a report that cannot be written, or would replace data, before any work."""
        if self.report is None:
            return
        if self.report.exists() and any(_is_same_file(self.report, name) for name in inputs):
            raise InputError(f"--report {self.report} would overwrite the input")
        if self.report.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--report {self.report}: the name must end in .html")
        if self.report.is_dir():
            raise InputError(f"--report {self.report}: this is a folder")
        if self.report.exists() and not os.access(self.report, os.W_OK):
            raise InputError(f"--report {self.report}: this file is read-only")
        if not self.report.parent.is_dir():
            raise InputError(f"--report {self.report}: there is no folder {self.report.parent}")

    def show(self, result: Any) -> None:
        """The report comes first, so that nothing is printed by a run that then fails."""
        if self.report is not None:
            from shiftcert.reports.page import render_html

            command = shlex.join(["shiftcert", *self.arguments])
            _replace(self.report, render_html(result.describe(), result.sources, command, as_flags))
        if self.as_json:
            print(json.dumps(_with_flags(result.to_dict()), indent=2, allow_nan=False))
        else:
            from shiftcert.reports.terminal import render_text

            sys.stdout.write(render_text(result.describe(), as_flags))
        sys.stdout.flush()


def _with_flags(result: Any) -> Any:
    if isinstance(result, Mapping):
        return {
            key: [*map(as_flags, value)] if key == "notes" else _with_flags(value)
            for key, value in result.items()
        }
    return [*map(_with_flags, result)] if isinstance(result, list) else result


def _is_same_file(report: Path, name: str) -> bool:
    try:
        return os.path.samestat(report.stat(), os.fstat(0) if name == "-" else Path(name).stat())
    except OSError:
        return False


def _replace(path: Path, text: str) -> None:
    """Write the whole page or none of it, keeping a link and the mode of a file that exists."""
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        temporary.touch()
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.write_text(text, encoding="utf-8")
        temporary.replace(target)
    except OSError as error:
        raise InputError(f"--report {path}: {error.strerror}") from error
    finally:
        temporary.unlink(missing_ok=True)
