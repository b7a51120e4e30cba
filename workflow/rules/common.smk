# The settings and the few names that every rule file uses.

import os
import sys
from pathlib import Path

ROOT = Path(str(workflow.current_basedir)).parents[1]
# Also when another checkout is installed, or none is.
sys.path.insert(0, str(ROOT / "src"))

from reproduce.job import JobError
from reproduce.planning import settings

try:
    settings.check_flags(workflow.config_settings.config)
    SETTINGS = settings.load(config)
except JobError as error:
    sys.exit(f"The configuration is not valid:\n{error}")

FIRST_DATA = f"data/{SETTINGS['scale']}"
DATA, FIGURES = FIRST_DATA, f"figures/{SETTINGS['scale']}"
# Of several seeds, all but the first have a folder of their own; see seeds.smk.
if "repeat" in SETTINGS:
    DATA, FIGURES = (f"{folder}/seeds/{SETTINGS['seed']}" for folder in (DATA, FIGURES))
PANELS = settings.panels(SETTINGS)


def other_seeds(*paths):
    """These paths of DATA in the folder of each further seed, seed by seed."""
    seeds = [] if "repeat" in SETTINGS else SETTINGS["seeds"][1:]
    return [f"{DATA}/seeds/{seed}{path.removeprefix(DATA)}" for seed in seeds for path in paths]


include: "figure_files.smk"
