# Figure 13: the measured radius, on shifts whose true radius is known.

# That is unknown for a user's two files.
RECOLOURED_MODELS = [model for model in MIXTURE_MODELS if "predictions" not in MODELS[model]]


rule measure_radii:
    input:
        predictions=[predictions_of(model) for model in RECOLOURED_MODELS],
        flipped=[predictions_of(model, ".flipped") for model in RECOLOURED_MODELS],
        code=code("reproduce.experiments.weber.measure_radii", env="analysis"),
    output:
        radii=f"{RESULTS}/measured_radii.json",
    log:
        f"{DATA}/logs/measure_radii/all.log",
    priority: LONG
    conda:
        environment
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        **arguments(settings=EXPERIMENTS["measured_radius"], **RUN),
    shell:
        JOB


add_figure(
    "fig13_measured_radius",
    "The measured radius against the true one",
    drawing="reproduce.figures.weber.measured_radius",
    models=RECOLOURED_MODELS,
    results=[f"{RESULTS}/measured_radii.json"],
)
