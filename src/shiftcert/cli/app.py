"""The list of commands. Each imports the library only when it runs, which keeps --help quick."""

from typing import Annotated

import typer

import shiftcert
from shiftcert.cli.certify import certify
from shiftcert.cli.compare import compare
from shiftcert.cli.example import example
from shiftcert.cli.gp import SeveralPointsCommand, audit_gp, certify_gp
from shiftcert.cli.monitor import monitor
from shiftcert.cli.versus import versus

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(short_help="Bound a model's metric under drift, and gate on it.")(certify)
app.command(short_help="Ask if a candidate model beats the baseline.")(versus)
app.command(short_help="Follow a deployed model's metric without labels.")(monitor)
app.command(short_help="Measure how far the data has drifted, at least.")(compare)
app.command(
    "certify-gp",
    cls=SeveralPointsCommand,
    short_help="Bound a GP's decision over all nearby kernels.",
)(certify_gp)
app.command(
    "audit-gp",
    cls=SeveralPointsCommand,
    short_help="Ask if another kernel would change a GP's decision.",
)(audit_gp)
app.command(short_help="Print an example file of predictions.")(example)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"shiftcert {shiftcert.__version__}")
        raise typer.Exit


@app.callback()
def _describe(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Does this result still hold if my assumptions are a little wrong?

    \b
    Try it:  shiftcert example | shiftcert certify -

    \b
    Exit status:
      0  done
      1  not certified, or the GP's decision is non-robust
      2  bad input or usage
      3  stopped without an answer
    """
