$schema: https://json-schema.org/draft/2020-12/schema
description: The models that fill the panels, by name. See docs/models.md.
type: object
propertyNames: {pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"}
additionalProperties:
  type: object
  if: {required: [predictions]}
  then: {$ref: "#/$defs/ready_predictions"}
  else:
    if: {required: [published]}
    then: {$ref: "#/$defs/published_outputs"}
    else: {$ref: "#/$defs/network"}

$defs:
  text: {type: string, minLength: 1}
  count: {type: integer, minimum: 1}
  least_accuracy:
    description: Below this accuracy on the test split, the run stops.
    type: number
    minimum: 0
    maximum: 1
  figures:
    type: array
    uniqueItems: true
    items: {type: string, pattern: "^fig[0-9]{2}$"}

  ready_predictions:
    additionalProperties: false
    required: [title, data_title, predictions, figures]
    properties:
      title: {$ref: "#/$defs/text"}
      data_title: {$ref: "#/$defs/text"}
      caveat: {$ref: "#/$defs/text"}
      predictions: {$ref: "#/$defs/text", description: A file that `shiftcert certify` reads.}
      flipped_predictions:
        $ref: "#/$defs/text"
        description: For Figures 4 and 11, the same model's outputs with the colours swapped.
      options:
        description: How to read the file; each is the command's flag of that name.
        type: object
        additionalProperties: false
        properties:
          label: {type: string}
          prediction: {type: string}
          score: {type: string}
          top_score: {type: string}
          probabilities: {type: [string, array]}
          logits: {type: [string, array]}
          cluster: {type: [string, boolean], description: 'By default, a column named so; false for none.'}
          classes: {type: array, items: {type: [string, integer]}}
          positive: {type: string}
          score_of: {type: [string, integer]}
          decimal: {enum: [".", ","]}
          ignore_case: {type: boolean}
          prediction_classes: {type: array}
          skip_label: {type: [string, integer, array]}
          sheet: {type: string}
      figures: {$ref: "#/$defs/figures"}
    if: {required: [figures], properties: {figures: {contains: {enum: [fig04, fig11]}}}}
    then: {required: [flipped_predictions]}

  published_outputs:
    additionalProperties: false
    required: [title, data_title, published, figures]
    properties:
      title: {$ref: "#/$defs/text"}
      data_title: {$ref: "#/$defs/text"}
      caveat: {$ref: "#/$defs/text"}
      figures:
        $ref: "#/$defs/figures"
        items: {not: {enum: [fig04, fig11]}}
      least_accuracy: {$ref: "#/$defs/least_accuracy"}
      accuracy_source: {$ref: "#/$defs/text", description: Why a lower accuracy is not credible.}
      jsd_from:
        $ref: "#/$defs/text"
        description: The model whose JSD stands in this one's column of Figures 1 and 12.
      published:
        type: object
        additionalProperties: false
        required: [dataset, reader, sources, model]
        properties:
          dataset: {$ref: "#/$defs/text", description: The name by which `skip` leaves it out.}
          reader:
            description: A function of reproduce.models.published.
            enum:
              - reliability_diagrams
              - calibration_paper
              - expected_cost
              - label_errors
              - imagenet_v2
              - cifar10_1
          sources: {type: array, minItems: 1, items: {type: string}}
          model: {$ref: "#/$defs/text", description: The publisher's name for it.}
          classes: {type: array, minItems: 2, uniqueItems: true, items: {type: [string, integer]}}

  network:
    additionalProperties: false
    required: [title, dataset, family, figures]
    if: {not: {required: [weights]}}
    then: {required: [training]}
    dependentRequired: {base: [weights]}
    properties:
      title: {$ref: "#/$defs/text"}
      dataset: {$ref: "#/$defs/text"}
      caveat: {$ref: "#/$defs/text"}
      figures: {$ref: "#/$defs/figures"}
      least_accuracy: {$ref: "#/$defs/least_accuracy"}
      accuracy_source: {$ref: "#/$defs/text", description: Why a lower accuracy is not credible.}
      family:
        description: A module in src/reproduce/models/families.
        enum: [mlp, cnn, cifar_resnet, torchvision, timm, transformers_image, transformers_text]
      weights:
        $ref: "#/$defs/text"
        description: A hub name (owner/model), a ./folder in the hub's layout, or a file.
      base:
        $ref: "#/$defs/text"
        description: The hub name or folder whose architecture a file of `weights` fills.
      weights_megabytes: {type: number, description: The download of a hub model.}
      revision:
        description: The commit of a hub model; its main branch by default.
        type: string
        minLength: 1
      options: {type: object, description: The keywords of the family's `build`.}
      training:
        type: object
        additionalProperties: false
        required: [epochs, learning_rate]
        properties:
          epochs: {$ref: "#/$defs/count"}
          learning_rate: {type: number, exclusiveMinimum: 0}
          batch_size: {type: integer, minimum: 2}
          optimizer: {enum: [adamw, sgd]}
          nesterov: {type: boolean}
          step_epochs: {$ref: "#/$defs/count"}
          weight_decay: {type: number, minimum: 0}
          warmup: {type: number, minimum: 0, exclusiveMaximum: 1}
          max_gradient_norm: {type: number, exclusiveMinimum: 0}
          rows: {type: integer, minimum: 2}
          frozen: {type: array, items: {type: string}}
      batch_size: {$ref: "#/$defs/count", description: For inference.}
      shards: {$ref: "#/$defs/count"}
      gpu: {type: boolean}
      resources:
        type: object
        additionalProperties: false
        properties:
          threads: {$ref: "#/$defs/count"}
          mem_mb: {$ref: "#/$defs/count"}
          runtime: {$ref: "#/$defs/count", description: Minutes.}
