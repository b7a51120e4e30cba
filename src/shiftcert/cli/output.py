"""Hand a result over: as text or JSON on standard output, and as an HTML file."""

import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from shiftcert.cli.terms import as_flags
from shiftcert.reports.saving import check_report_path, write_report


@dataclass(frozen=True)
class Output:
    """Where the result goes. ``arguments`` are those of the command line."""

    as_json: bool
    report: Path | None
    arguments: Sequence[str]

    @classmethod
    def taken_from(cls, options: dict[str, Any], inputs: Sequence[str]) -> "Output":
        """Remove ``--json`` and ``--report`` from the options of a command with these inputs."""
        output = cls(options.pop("as_json"), options.pop("report"), click.get_current_context().obj)
        if output.report is not None:
            paths = [Path("/dev/stdin" if name == "-" else name) for name in inputs]
            check_report_path(output.report, paths)
        return output

    def show(self, result: Any) -> None:
        """The report comes first, so that nothing is printed by a run that then fails."""
        if self.report is not None:
            from shiftcert.reports.page import render_html

            command = shlex.join(["shiftcert", *self.arguments])
            page = render_html(result.describe(), result.sources, command, as_flags)
            write_report(self.report, page)
        if self.as_json:
            print(json.dumps(_with_flags(result.to_dict()), indent=2, allow_nan=False))
        else:
            from shiftcert.reports.terminal import render_text

            sys.stdout.write(render_text(result.describe(), as_flags))


def _with_flags(result: Any) -> Any:
    if isinstance(result, Mapping):
        return {
            key: [*map(as_flags, value)] if key == "notes" else _with_flags(value)
            for key, value in result.items()
        }
    return [*map(_with_flags, result)] if isinstance(result, list) else result
