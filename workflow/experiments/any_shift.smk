# Figures 1 and 2: each model's bounds under any shift.

add_figure(
    "fig01_generic_shift",
    "Error and JSD loss under any shift",
    drawing="reproduce.figures.weber.any_shift",
    models=GENERIC_MODELS,
    results=certificates_of(GENERIC_MODELS),
    options={"metrics": ["error", "jsd"]},
)
add_figure(
    "fig02_auc",
    "AUC under any shift",
    drawing="reproduce.figures.weber.any_shift",
    models=models_in("fig02"),
    results=certificates_of(models_in("fig02")),
    options={"metrics": ["auc"]},
)
