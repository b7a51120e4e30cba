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

FIRST_DATA = f"data/{SETTINGS['scale']}"
DATA, FIGURES = FIRST_DATA, f"figures/{SETTINGS['scale']}"
# Of several seeds, all but the first have a folder of their own; see seeds.smk.
if "repeat" in SETTINGS:
    DATA, FIGURES = (f"{folder}/seeds/{SETTINGS['seed']}" for folder in (DATA, FIGURES))
if SETTINGS["as_published"]:
    FIGURES = f"{FIGURES}/as_published"
PANELS = settings.panels(SETTINGS)


def other_seeds(*paths):
    """These paths of DATA in the folder of each further seed, seed by seed."""
    seeds = [] if "repeat" in SETTINGS else SETTINGS["seeds"][1:]
    return [f"{DATA}/seeds/{seed}{path.removeprefix(DATA)}" for seed in seeds for path in paths]


def figure_files(name):
    return [f"{FIGURES}/{name}.{suffix}" for suffix in ("pdf", "png", "caption.txt")]


def figure_outputs(figures, *, category):
    """A plotting rule's outputs, from each figure's name to its number and what it shows."""
    outputs = {"pdf": [], "png": [], "caption": []}
    for name, (number, shows) in figures.items():
        pdf, png, caption = figure_files(name)
        labels = {"Figure": number, "Shows": shows}
        # Snakemake looks for a caption among the workflow's sources, unless its path is absolute.
        written = os.path.abspath(workflow.modifier.modify_path(caption, "output"))
        png = report(png, caption=written, category=category, labels=labels)
        for paths, path in zip(outputs.values(), (pdf, png, caption)):
            paths.append(path)
    return outputs
