# Which models each figure shows, where their files are, and what they are called.

from reproduce.planning.model_entries import is_left_out

RESULTS = f"{DATA}/results"
EXPERIMENTS = SETTINGS["experiments"]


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
# Figure 13 needs the true radius, which is unknown for a user's two files.
RECOLOURED_MODELS = [model for model in MIXTURE_MODELS if "predictions" not in MODELS[model]]
CERTIFIED_MODELS = list(dict.fromkeys([*models_in(*PANELS), *GENERIC_MODELS]))

# A scale with no published collections gets one that needs no download.
DIGITS_SHIFT = {
    "title": "MNIST at 8 × 8",
    "shifted_title": "UCI digits",
    "caveat": (
        "Small scikit-learn classifiers, trained on this scale's MNIST digits after reducing them "
        "as the UCI digits were. Other people wrote those, and the reduction adds to the shift."
    ),
}
COLLECTIONS = NATURAL_SHIFTS
if "natural_shifts" not in EXPERIMENTS and not {"mnist", "digits"} & set(SETTINGS["skip"]):
    COLLECTIONS = {"digits": DIGITS_SHIFT}


def predictions_of(model, suffix=""):
    """All seeds share the outputs of a model that is not trained here."""
    return f"{DATA if model in TRAINED else FIRST_DATA}/predictions/{model}{suffix}.npz"


def collection_folder(wildcards):
    data = FIRST_DATA if wildcards.collection in NATURAL_SHIFTS else DATA
    return f"{data}/predictions/collections/{wildcards.collection}"


def model_title(name):
    """How figures name a model and its data, and the caveats of both as (subject, text)."""
    model = MODELS[name]
    data = SETTINGS["datasets"].get(model.get("dataset"), {})
    data_title = model.get("data_title") or data["title"]
    subjects = (f"{model['title']} ({data_title})", model), (data_title, data)
    return {
        "name": name,
        "model": model["title"],
        "data": data_title,
        "jsd_from": model.get("jsd_from"),
        "caveats": [(subject, item["caveat"]) for subject, item in subjects if "caveat" in item],
    }


def collection_title(entry):
    caveats = [(entry["shifted_title"], entry["caveat"])] if "caveat" in entry else []
    return {"data": entry["title"], "shifted_data": entry["shifted_title"], "caveats": caveats}


def figure_contents(figure, kind):
    """A figure's titles, its results and its tables of points. No results: nothing to show."""
    if kind == "wasserstein":
        return [], [f"{RESULTS}/wasserstein/bounds.json"], []
    if kind == "measured_radius":
        return [*map(model_title, RECOLOURED_MODELS)], [f"{RESULTS}/measured_radii.json"], []
    if kind == "natural_shift":
        results = [f"{RESULTS}/natural_shifts/{name}.json" for name in COLLECTIONS]
        return [*map(collection_title, COLLECTIONS.values())], results, []
    models = GENERIC_MODELS if figure in ("fig01", "fig12") else models_in(figure)
    results = [f"{RESULTS}/certificates/{model}.json" for model in models]
    points = [f"{RESULTS}/{kind}/{model}.parquet" for model in models if kind != "any_shift"]
    return [*map(model_title, models)], results, points


def refuse_empty_figure(figure):
    return lambda wildcards: sys.exit(
        f"{figure} has no panels: no model lists it under `figures`, or `skip` removed them all."
    )
