import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(scope="session")
def mirror():
    folder = os.environ.get("SHIFTCERT_DATA_MIRROR")
    if not folder:
        pytest.skip("needs real data: set SHIFTCERT_DATA_MIRROR")
    return Path(folder)


@pytest.fixture
def job_command(tmp_path):
    """The command by which the workflow would call a module's `main` with these arguments."""

    def command(module, /, **arguments):
        log = tmp_path / "job.log"
        settings = json.dumps(arguments, default=str)
        return [sys.executable, "-m", "reproduce", module, log, settings, "{}"]

    return command
