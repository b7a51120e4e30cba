"""The list of commands. Each imports the library only when it runs, which keeps --help quick."""

import sys
from collections.abc import Sequence

import click

import shiftcert
from shiftcert.cli.certify import certify
from shiftcert.cli.compare import compare
from shiftcert.cli.example import example
from shiftcert.cli.gp import audit_gp, certify_gp
from shiftcert.cli.monitor import monitor
from shiftcert.cli.versus import versus


@click.group(
    commands=[certify, versus, monitor, compare, certify_gp, audit_gp, example],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(shiftcert.__version__, message="shiftcert %(version)s")
def _app() -> None:
    """Does this result still hold if my assumptions are a little wrong?

    \b
    Try it:  shiftcert example | shiftcert certify -

    \b
    Exit status:
      0  done
      1  not passed, or the GP's decision is non-robust
      2  bad input or usage
      3  stopped without an answer
    """


def invoke(arguments: Sequence[str]) -> None:
    """Not Click's own ``main``, which turns an interrupt or a closed pipe into the status 1."""
    try:
        with _app.make_context("shiftcert", list(arguments), obj=list(arguments)) as context:
            _app.invoke(context)
    except click.UsageError as error:
        error.show()
        raise SystemExit(error.exit_code) from error
    except click.exceptions.Exit:  # after --help or --version
        pass
    finally:
        sys.stdout.flush()  # An answer that cannot be delivered is no answer.
