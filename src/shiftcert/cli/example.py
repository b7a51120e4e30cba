"""``shiftcert example``."""

import gzip
import sys
from pathlib import Path

import click


@click.command(short_help="Print an example file of predictions.")
@click.argument("name", type=click.Choice(["digits", "source", "target"]), default="digits")
def example(name: str) -> None:
    """Print a CSV file of predictions, to try the other commands on.

    digits is a digit classifier's. source and target are for monitor and compare: forecasts of
    late flights from New York in 2013, to April and from May, without the last eight weeks' labels.
    """
    # A wheel holds a copy of the folder in the package; a checkout has it at its root.
    package = Path(__file__).parents[1]
    packaged = package / "examples"
    folder = packaged if packaged.is_dir() else package.parents[1] / "examples"
    if name == "digits":
        content = (folder / "predictions.csv").read_bytes()
    else:
        content = gzip.decompress((folder / f"flights-{name}.csv.gz").read_bytes())
    sys.stdout.write(content.decode())
