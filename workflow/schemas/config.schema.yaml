$schema: https://json-schema.org/draft/2020-12/schema
description: What a user may set in config.yaml or with --config.
type: object
additionalProperties: false
required: [scale, seed, confidence, device, imagenet, mirror, skip, wandb, wandb_project]
properties:
  scale: {type: string, pattern: "^[A-Za-z0-9_-]+$", not: {enum: [raw, gallery, manual]}}
  scale_file:
    description: A scale of your own, in place of workflow/scales/<scale>.yaml.
    type: string
  sources_file:
    description: A table of sources, whose entries add to those of data/sources.yaml or replace them.
    type: string
  seed: &seed {type: integer, minimum: 0, maximum: 2147483647}
  seeds: {type: array, uniqueItems: true, items: *seed}
  repeat: *seed # set by seeds.smk: the further seed for which the rules are being read
  confidence: {type: number, minimum: 0.5, exclusiveMaximum: 1}
  device: {enum: [auto, cpu, cuda, mps]}
  deterministic: {type: boolean}
  retrain: {type: array, items: {type: string}}
  imagenet:
    type: object
    additionalProperties: false
    properties:
      validation: {type: [string, "null"]}
      train: {type: [string, "null"]}
  mirror: {type: [string, "null"]}
  skip: {type: array, items: {type: string}}
  wandb: {enum: ["off", offline, online]}
  wandb_project: {type: string, minLength: 1}
  # Laid over the scale file's sections of the same names, which have schemas of their own.
  datasets: {type: object}
  models: {type: object}
  experiments: {type: object}
  gp: {type: object}
