$schema: https://json-schema.org/draft/2020-12/schema
description: The sizes of the experiments on certificates.
type: object
additionalProperties: false
required: [scale_note, label_shifts, wasserstein, slack, measured_radius, coverage]
patternProperties:
  "^fig[0-9]{2}$": {description: The settings of an experiment that you added., type: object}
properties:
  paper_models:
    description: >-
      For each of the paper's data sets that this scale has in full, the model of the paper's kind
      on which its claims are judged. Any other model is a stand-in.
    type: object
    propertyNames:
      enum: [imagenet, cifar10, yelp, snli, imagenet_pair, cifar10_bird_horse, coloured_mnist]
    additionalProperties: {type: string}
  natural_shifts:
    description: By data set, published predictions of many models on its test set and a new one.
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [title, shifted_title, reader, sources]
      properties:
        title: {type: string}
        shifted_title: {type: string}
        caveat: {type: string}
        reader: {enum: [imagenet_v2, cifar10_1]}
        sources: {type: array, minItems: 1, items: {type: string}}
  scale_note:
    description: Put in each figure's caption. Empty at the papers' own scale.
    type: string
  label_shifts:
    description: Random label distributions for each model, a third of each kind.
    type: integer
    minimum: 3
  wasserstein:
    type: object
    additionalProperties: false
    required: [networks, training, test_points]
    properties:
      networks:
        type: array
        minItems: 1
        items:
          type: object
          additionalProperties: false
          required: [depth, width, penalty]
          properties:
            depth: {description: Hidden layers., type: integer, minimum: 1}
            width: {description: Units in each., type: integer, minimum: 1}
            penalty: {description: γ in training., type: number, exclusiveMinimum: 0}
      training:
        type: object
        additionalProperties: false
        required: [points, epochs, batch_size, learning_rate, inner_steps]
        properties:
          points: {type: integer, minimum: 1}
          epochs: {type: integer, minimum: 1}
          batch_size: {type: integer, minimum: 1}
          learning_rate: {type: number, exclusiveMinimum: 0}
          inner_steps: {type: integer, minimum: 0}
      test_points: {type: integer, minimum: 2}
  slack:
    description: Figure 12.
    type: object
    additionalProperties: false
    required: [radius, sizes, repeats]
    properties:
      radius: {type: number, minimum: 0, exclusiveMaximum: 1}
      sizes: {type: array, minItems: 2, uniqueItems: true, items: {type: integer, minimum: 2}}
      repeats: {type: integer, minimum: 1}
  measured_radius:
    description: Figure 13.
    type: object
    additionalProperties: false
    required: [radii, gaussian_sizes, repeats]
    properties:
      radii:
        type: array
        minItems: 2
        uniqueItems: true
        items: {type: number, minimum: 0, exclusiveMaximum: 1}
      gaussian_sizes:
        type: array
        minItems: 1
        maxItems: 3
        uniqueItems: true
        items: {type: integer, minimum: 20}
      repeats: {type: integer, minimum: 1}
  coverage:
    description: The simulation of the AUC bounds' miss rates.
    type: object
    additionalProperties: false
    required: [trials]
    properties:
      trials: {type: integer, minimum: 1}
