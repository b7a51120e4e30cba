# The rules that seeds.smk repeats for a further seed.


include: "common.smk"
include: "execution.smk"
include: "fetch.smk"
include: "train.smk"
include: "predict.smk"
include: "certify.smk"
include: "experiments.smk"
include: "gp.smk"
