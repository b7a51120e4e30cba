# Which models each figure shows, where their files are, and what they are called.

import re

from reproduce.planning.model_entries import is_left_out

RESULTS = f"{DATA}/results"
EXPERIMENTS = SETTINGS["experiments"]
PAPERS_LAST_FIGURE = 11


def models_in(*figures):
    """The models that any of these figures shows, each once."""
    shown = (model for figure in figures for model in PANELS.get(figure, []))
    return list(dict.fromkeys(shown))


def with_lenders(models):
    """These models, and those whose JSD stands in for one of theirs."""
    lenders = {MODELS[model].get("jsd_from") for model in models} - {None, *models}
    return [*models, *sorted(m for m in lenders if not is_left_out(MODELS[m], SETTINGS))]


GENERIC_MODELS = with_lenders(models_in("fig01"))
MIXTURE_MODELS = models_in("fig04", "fig11")
CERTIFIED_MODELS = list(dict.fromkeys([*models_in(*PANELS), *GENERIC_MODELS]))

# A scale with no published collections gets one that needs no download.
DIGITS_SHIFT = {
    "title": "MNIST at 8 × 8",
    "shifted_title": "UCI digits",
    "caveat": (
        "Small scikit-learn classifiers were trained on MNIST digits, reduced as the UCI digits "
        "were. Other people wrote those, and the reduction adds to the shift."
    ),
}
COLLECTIONS = NATURAL_SHIFTS
if "natural_shifts" not in EXPERIMENTS and not {"mnist", "digits"} & set(SETTINGS["skip"]):
    COLLECTIONS = {"digits": DIGITS_SHIFT}


def predictions_of(model, suffix=""):
    """All seeds share the outputs of a model that is not trained here."""
    return f"{DATA if model in TRAINED else FIRST_DATA}/predictions/{model}{suffix}.npz"


def certificates_of(models):
    return [f"{RESULTS}/certificates/{model}.json" for model in models]


def collection_folder(wildcards):
    data = FIRST_DATA if wildcards.collection in NATURAL_SHIFTS else DATA
    return f"{data}/predictions/collections/{wildcards.collection}"


def model_title(name):
    """How figures name a model and its data, and the caveats of both as (subject, text)."""
    model = MODELS[name]
    data = SETTINGS["datasets"].get(model.get("dataset"), {})
    data_title = model.get("data_title") or data["title"]
    subjects = (f"{model['title']} ({data_title})", model), (data_title, data)
    # The paper's data set that this model fills, whatever a user has put in its place.
    fills = [key for key, value in EXPERIMENTS.get("paper_models", {}).items() if value == name]
    return {
        "name": name,
        "dataset": fills[0] if fills else model.get("published", model).get("dataset"),
        "is_papers": bool(fills),
        "model": model["title"],
        "data": data_title,
        "jsd_from": model.get("jsd_from"),
        "caveats": [(subject, item["caveat"]) for subject, item in subjects if "caveat" in item],
    }


def collection_title(entry):
    caveats = [(entry["shifted_title"], entry["caveat"])] if "caveat" in entry else []
    return {"data": entry["title"], "shifted_data": entry["shifted_title"], "caveats": caveats}


FIGURE_PLANS = {}


def add_figure(
    name,
    shows,
    *,
    drawing,
    results,
    models=(),
    titles=(),
    points=(),
    points_of_other_seeds=True,
    options=None,
):
    """Have figures.smk draw a figure. A figure without results is left out of the run.

    `name` starts with its target, such as fig03, and `shows` is its title. `drawing` is a module
    whose `draw` gets the JSON `results`, the Parquet `points`, the `titles` (or those of the
    `models`) and the `options`.
    """
    figure = name[:5]
    if not re.fullmatch(r"fig\d\d_\w+", name) or figure in FIGURE_PLANS:
        sys.exit(f"{name}: start a figure's name with a number of its own, as in fig15_accuracy")
    FIGURE_PLANS[figure] = {
        "name": name,
        "shows": shows,
        "drawing": drawing,
        "models": list(models),
        "titles": [*titles, *map(model_title, models)],
        "results": list(results),
        "points": list(points),
        "more_points": other_seeds(*points) if points_of_other_seeds else [],
        "options": options or {},
    }


def figure_versions(plan):
    """Each version's name, with its words in the report's menu and the heading of its caption."""
    name, shows, number = plan["name"], plan["shows"], int(plan["name"][3:5])
    if number > PAPERS_LAST_FIGURE:
        return {name: (shows, f"Figure {number}, which is not in the paper. {shows}.")}
    return {
        name: (shows, f"Figure {number} of Weber et al. 2022. {shows}."),
        f"{name}_ours": (f"{shows} (ours)", f"Figure {number} with our bounds. {shows}."),
    }


def check_listed_figures():
    for figure, models in PANELS.items():
        for model in models:
            if model not in FIGURE_PLANS.get(figure, {}).get("models", []):
                sys.exit(f"models.{model}.figures: {figure} is not a figure that shows models")


def refuse_empty_figure(figure):
    return lambda wildcards: sys.exit(
        f"{figure} has no panels: no model lists it under `figures`, or `skip` removed them all."
    )
