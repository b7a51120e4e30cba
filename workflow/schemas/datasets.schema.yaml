$schema: https://json-schema.org/draft/2020-12/schema
description: The data sets of a scale, by name.
type: object
propertyNames: {pattern: "^[a-z0-9_]+$"}
additionalProperties:
  type: object
  additionalProperties: false
  required: [title, reader, sources, splits, rows]
  properties:
    title:
      description: What a panel calls the data.
      type: string
    reader:
      description: A module of reproduce.datasets with a function `read`.
      type: string
      pattern: "^[a-z0-9_]+$"
    sources:
      description: Keys of data/sources.yaml; none for data inside an installed package.
      type: array
      items: {type: string}
    splits:
      type: array
      items: {enum: [train, test, flipped]}
      contains: {const: test}
      uniqueItems: true
    rows:
      description: The exact size of each split. Without `train`, all training rows are used.
      type: object
      additionalProperties: false
      required: [test]
      properties:
        train: {type: integer, minimum: 1}
        test: {type: integer, minimum: 1}
    training_rows:
      description: How many there are, if `rows` has no `train`. The rehearsal projects from it.
      type: integer
      minimum: 1
    options:
      description: Keywords of the reader.
      type: object
    caveat:
      description: What a reader of the figures must know about this data.
      type: string
