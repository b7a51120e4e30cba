# The settings and the few names that every rule file uses.

import os
import sys
from pathlib import Path

ROOT = Path(str(workflow.current_basedir)).parents[1]
# Also when another checkout is installed, or none is.
sys.path.insert(0, str(ROOT / "src"))

from reproduce.planning import settings

try:
    settings.check_flags(workflow.config_settings.config)
    SETTINGS = settings.load(config)
except settings.SettingsError as error:
    sys.exit(f"The configuration is not valid:\n{error}")

DATA = f"data/{SETTINGS['scale']}"
FIGURES = f"figures/{SETTINGS['scale']}"
PANELS = settings.panels(SETTINGS)
