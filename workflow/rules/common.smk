# The settings and the few names that every rule file uses.

import os
import sys
from pathlib import Path

ROOT = Path(workflow.basedir)
# Also when another checkout is installed, or none is.
sys.path.insert(0, str(ROOT / "src"))

from reproduce.planning import settings
from reproduce.planning.calls import JOB, arguments
from reproduce.planning.stamps import CodeStamps, stamped

try:
    settings.check_flags(workflow.config_settings.config)
    SETTINGS = settings.load(config)
except settings.SettingsError as error:
    sys.exit(f"The configuration is not valid:\n{error}")

DATA = f"data/{SETTINGS['scale']}"
FIGURES = f"figures/{SETTINGS['scale']}"
PANELS = settings.panels(SETTINGS)

code = CodeStamps(ROOT / "src", ROOT / "envs", Path("data/.stamps"))


def environment(wildcards, input):
    """The conda environment that a rule's `code` input names."""
    return str(ROOT / "envs" / f"{stamped(input.code).env}.yaml")
