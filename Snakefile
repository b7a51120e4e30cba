# raw data → models → predictions → result tables → figures. See docs/architecture.md.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/execution.smk"
include: "workflow/rules/fetch.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/predict.smk"
include: "workflow/rules/certify.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/gp.smk"
include: "workflow/rules/seeds.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/tracking.smk"
include: "workflow/rules/rehearsal.smk"
include: "workflow/rules/guards.smk"


rule all:
    default_target: True
    input:
        CERTIFICATE_FIGURES,
        GP_FIGURES,
        FINDINGS,
        WANDB_RECEIPTS,
        COSTS,


rule certificate_figures:
    input:
        CERTIFICATE_FIGURES,


rule gp_figures:
    input:
        GP_FIGURES,
