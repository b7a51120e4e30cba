$schema: https://json-schema.org/draft/2020-12/schema
description: The experiments of Stephenson et al. 2022; see docs/gp-experiments.md.
type: object
additionalProperties: false
required: [scale_note, synthetic, heart_rate, co2, mnist]
$defs:
  count: {type: integer, minimum: 1}
  restarts:
    description: Starting points of the search for an alternative kernel.
    $ref: "#/$defs/count"
  resampling:
    description: How the other hyperparameters of the histogram are drawn.
    enum: [laplace, bootstrap, jittered-bootstrap, parametric]
  samples:
    description: How many are drawn.
    type: integer
    minimum: 20
  pictured_samples:
    description: How many are drawn for the pictured cases, if not as many as for the others.
    $ref: "#/$defs/samples"
properties:
  scale_note:
    description: Added to every caption; empty at paper scale.
    type: string
  synthetic:
    type: object
    additionalProperties: false
    required: [data_sets, shifts, restarts, resampling, samples]
    properties:
      data_sets:
        description: How many are audited beside the one that matches the paper's.
        $ref: "#/$defs/count"
      shifts:
        description: Thresholds, in posterior standard deviations from the mean, beside the pictured 0.5.
        type: array
        uniqueItems: true
        items: {type: number, not: {const: 0}}
      restarts: {$ref: "#/$defs/restarts"}
      resampling: {$ref: "#/$defs/resampling"}
      samples: {$ref: "#/$defs/samples"}
      pictured_samples: {$ref: "#/$defs/pictured_samples"}
  heart_rate:
    type: object
    additionalProperties: false
    required: [patients, restarts, resampling, samples]
    properties:
      patients: {enum: [physionet, simulated]}
      per_trend:
        description: The most patients of a trend to audit; by default all.
        type: object
        propertyNames: {enum: [rising, falling, other]}
        additionalProperties: {type: integer, minimum: 0}
      restarts: {$ref: "#/$defs/restarts"}
      resampling: {$ref: "#/$defs/resampling"}
      samples: {$ref: "#/$defs/samples"}
      pictured_samples: {$ref: "#/$defs/pictured_samples"}
  co2:
    type: object
    additionalProperties: false
    required: [record, train_before, year, threshold, fit_restarts, restarts, resampling, samples]
    properties:
      record: {enum: [scripps, statsmodels]}
      train_before: {type: integer, minimum: 1961}
      year:
        description: The year whose highest monthly mean is compared with the threshold.
        type: integer
        minimum: 1961
        maximum: 2100
      threshold: {description: In ppm., type: number, exclusiveMinimum: 0}
      fit_restarts: {$ref: "#/$defs/count"}
      restarts: {$ref: "#/$defs/restarts"}
      resampling: {$ref: "#/$defs/resampling"}
      samples: {$ref: "#/$defs/samples"}
  mnist:
    type: object
    additionalProperties: false
    required: [train_images, test_images, flips, flips_per_job, grid_side, grid_points_per_job]
    properties:
      train_images: {type: integer, minimum: 10, maximum: 3000, multipleOf: 10}
      test_images: {type: integer, minimum: 2}
      flips: {$ref: "#/$defs/count"}
      flips_per_job: {$ref: "#/$defs/count"}
      grid_side: {type: integer, minimum: 2}
      grid_points_per_job: {$ref: "#/$defs/count"}
  calibration:
    description: Our own experiment, which is left out if this is.
    type: object
    additionalProperties: false
    required: [problems, rows, decisions, refit_rows, audited_rows, audited, samples]
    properties:
      problems:
        type: array
        minItems: 1
        uniqueItems: true
        items:
          enum: [line, waves, mauna_loa, sunspots, branin, ripple, coast, ishigami, friedman, diabetes,
                 gramacy_lee, step, chirp, el_nino, franke, terrain, impedance, schools,
                 doctor_visits, robot_arm]
      rows:
        description: Each problem gives a model of each of these sizes that its data reach.
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: integer, minimum: 10, maximum: 3000}
      decisions:
        description: Of each kind, for each model. All go through the certificate and the z-score.
        type: integer
        minimum: 1
        maximum: 300
      refit_rows:
        description: Held-back models of up to this size are also refitted with other kernels.
        $ref: "#/$defs/count"
      audited_rows:
        description: Held-back models of up to this size also go through the two audits.
        $ref: "#/$defs/count"
      audited:
        description: How many of the decisions of each kind are audited.
        $ref: "#/$defs/count"
      samples: {$ref: "#/$defs/samples"}
