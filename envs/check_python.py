"""Stop `make install` at once where requirements.lock cannot be installed."""

import platform
import sys

if not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit("The pinned packages need Python 3.11 to 3.14. Name one: make PYTHON=python3.13")
if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
    sys.exit(
        "The pinned torch has no build for an Intel Mac, nor for an Intel Python on a newer one. "
        "`pip install .` still gives the shiftcert command."
    )
