"""Stop the run if a bound of Figure 5 lies below the true loss under some translation."""

from pathlib import Path

import numpy as np

from reproduce.files import read_json, write_json
from reproduce.job import JobError, run

# The line "cranko_as_released" is drawn for comparison and is not a bound.
BOUNDS = ("gramian", "sharp", "cranko", "sinha")


def main(*, bounds: Path, check: Path) -> None:
    """Write each bound's least margin over the truth, if none is negative."""
    result = read_json(bounds)
    margins = []
    for network in result["networks"]:
        shape = {"depth": network["depth"], "width": network["width"]}
        for name in BOUNDS:
            margin = np.subtract(network[name], network["worst_translation"])
            worst = margin.argmin()
            if not margin[worst] >= 0:
                raise JobError(
                    f"{bounds}: for {shape['depth']} layers of {shape['width']} units, the {name} "
                    f"bound {network[name][worst]:.6f} lies below the true loss "
                    f"{network['worst_translation'][worst]:.6f} under a translation of "
                    f"{network['translations'][worst]:g}. A correct bound does so with "
                    f"probability at most {1 - result['confidence']:.3g}."
                )
            margins.append(shape | {"bound": name, "least_margin": margin[worst]})
    write_json(check, margins)


if __name__ == "__main__":
    run(main)
