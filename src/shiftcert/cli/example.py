"""``shiftcert example``."""

import gzip
import sys
from pathlib import Path

import click


@click.command(short_help="Print an example file of predictions.")
@click.argument(
    "name", type=click.Choice(["digits", "source", "target", "sampled"]), default="digits"
)
def example(name: str) -> None:
    """Print a CSV file of predictions, to try the other commands on.

    digits is a digit classifier's. The others forecast late flights from New York in 2013. source
    runs to April. target has 800 flights a week from May, without the last eight weeks' labels.
    sampled has every flight from May, with labels for 300 a week that were drawn at random.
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
