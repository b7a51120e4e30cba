"""Another commit of this project, to measure against."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Any commit that runs with the installed packages.
BASELINE = os.environ.get("SHIFTCERT_BASELINE_COMMIT", "e8fd48d")


def check_out(commit: str, folder: Path) -> Path:
    archive = folder.with_suffix(".tar")
    subprocess.run(["git", "archive", "--output", archive, commit], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, folder)
    return folder


def command_of(checkout: Path) -> list[str]:
    """Its ``shiftcert`` command, byte-compiled as an installed one is."""
    subprocess.run([sys.executable, "-m", "compileall", "-q", checkout / "src"], check=True)
    return ["env", f"PYTHONPATH={checkout / 'src'}", sys.executable, "-m", "shiftcert"]
