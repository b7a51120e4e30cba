"""Hand a result over: as text or JSON on standard output, and as an HTML file."""

import json
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from shiftcert.cli.terms import as_flags
from shiftcert.errors import InputError
from shiftcert.reports.saving import check_report_path, write_report


def answer(function: Callable[..., Any], files: Sequence[str], keywords: dict[str, Any]) -> Any:
    """Call a command's function on its files, hand over the result, and return it."""
    as_json, report = keywords.pop("as_json"), keywords.pop("report")
    if files.count("-") > 1:
        raise InputError("only one of the files can be standard input")
    if report is not None:
        check_report_path(report, [Path("/dev/stdin" if name == "-" else name) for name in files])

    # Only the options that the user set, so that the function's defaults serve for the rest.
    context, typed = click.get_current_context(), click.core.ParameterSource.COMMANDLINE
    given = {
        name: keywords[name] for name in keywords if context.get_parameter_source(name) == typed
    }
    result = function(*files, **given)

    if report is not None:  # It comes first, so that nothing is printed by a run that then fails.
        from shiftcert.reports.page import render_html

        command = shlex.join(["shiftcert", *context.obj])
        write_report(report, render_html(result.describe(), result.sources, command, as_flags))
    if as_json:
        print(json.dumps(_with_flags(result.to_dict()), indent=2, allow_nan=False))
    else:
        from shiftcert.reports.terminal import render_text

        sys.stdout.write(render_text(result.describe(), as_flags))
    return result


def _with_flags(result: Any) -> Any:
    if isinstance(result, Mapping):
        return {
            key: [*map(as_flags, value)] if key == "notes" else _with_flags(value)
            for key, value in result.items()
        }
    return [*map(_with_flags, result)] if isinstance(result, list) else result
