# Change these here, or for one run: snakemake --cores all --config scale=demo seed=1

# paper: the papers' data and models; needs a GPU and your ImageNet folders.
# rehearsal: every job of paper, on a few rows; it measures what paper would cost.
# laptop: whole test sets, mostly from published outputs. demo: minutes, and no download.
scale: paper
seed: 0
# Several, as in [0, 1, 2], repeat all that depends on the seed. The first then replaces `seed`.
seeds: []
# Each side of each certificate holds with this probability.
confidence: 0.99
# auto, cpu, cuda or mps.
device: auto
# On a GPU, false allows faster kernels, with which a seed no longer fixes the last digits.
deterministic: true
# Weights that took a GPU are kept when the code changes, but for the models that are named here.
retrain: []

# ImageNet may not be redistributed. Give a folder or an archive for each.
imagenet:
  validation: null
  train: null
# A folder that is searched before any download. The default is $SHIFTCERT_DATA_MIRROR.
mirror: null
# Data sets to leave out, with their panels: [imagenet, imagenet_pair]
skip: []

# "off", offline or online.
wandb: "off"
wandb_project: shiftcert

# Your own models, each a new panel: see docs/models.md.
models: {}
