datasets:
  imagenet:
    title: ImageNet-1k
    reader: imagenet
    sources: [imagenet_validation]
    splits: [test]
    rows: {test: 50000}
  imagenet_pair:
    title: ImageNet, ouzel vs stove
    reader: imagenet
    sources: [imagenet_validation, imagenet_train]
    splits: [train, test]
    rows: {test: 100}
    training_rows: 2600 # at most
    options:
      fewest_training_images: 732 # every class of ILSVRC 2012 has 732 to 1,300
      groups:
        - {name: water ouzel, first: n01601694, last: n01601694}
        - {name: stove, first: n04330267, last: n04330267}
    caveat: The validation set has only 50 images of each class.
  cifar10:
    title: CIFAR-10
    reader: cifar10
    sources: [cifar10]
    splits: [train, test]
    rows: {train: 50000, test: 10000}
  yelp:
    title: Yelp
    reader: yelp
    sources: [yelp]
    splits: [train, test]
    rows: {test: 2000}
    training_rows: 650000
    caveat: >-
      2,000 reviews drawn at random from the test set of Zhang et al.'s Yelp Review Full. The paper
      follows Lin et al. (2017), so its reviews are probably another sample of Yelp's.
  cifar10_bird_horse:
    title: CIFAR-10, bird vs horse
    reader: cifar10
    sources: [cifar10]
    splits: [train, test]
    rows: {train: 10000, test: 2000}
    options: {classes: [bird, horse]}
  snli:
    title: SNLI
    reader: snli
    sources: [snli]
    splits: [test]
    rows: {test: 9824}
    caveat: >-
      The 176 of the 10,000 test pairs that have no gold label are left out. Pairs share premises,
      about three to each, so they are not independent.
  mnist:
    title: MNIST
    reader: mnist
    sources: [mnist]
    splits: [train, test]
    rows: {train: 60000, test: 10000}
  coloured_mnist:
    title: Coloured MNIST
    reader: coloured_mnist
    sources: [mnist]
    splits: [train, test, flipped]
    rows: {train: 60000, test: 10000}

# docs/models.md says what the authors' code tells of each model, and where we depart from it.
models:
  imagenet_efficientnet_b7:
    title: EfficientNet-B7
    dataset: imagenet
    figures: [fig01, fig09, fig10]
    least_accuracy: 0.82
    accuracy_source: The README of EfficientNet in tensorflow/tpu reports 84.4%.
    caveat: >-
      timm's weights, where the authors load torchvision's. They may have been selected on these
      validation images.
    family: timm
    weights: timm/tf_efficientnet_b7.aa_in1k
    weights_megabytes: 267
    batch_size: 16
    shards: 10
    gpu: true
    resources: {threads: 8, mem_mb: 16000, runtime: 30}
  # The authors' code trains none of the nine CIFAR-10 networks, so this recipe is ours.
  cifar10_densenet121:
    <<: &cifar
      dataset: cifar10
      family: torchvision
      training:
        epochs: 100
        batch_size: 128
        optimizer: sgd
        learning_rate: 0.1
        weight_decay: 0.0005
        warmup: 0.05
      least_accuracy: 0.88
      accuracy_source: huyvnphan/PyTorch_CIFAR10 reports 92.4% to 94.1% for these architectures.
      batch_size: 256
      gpu: true
      resources: &cifar_resources {threads: 8, mem_mb: 12000, runtime: 480}
    title: DenseNet-121
    figures: [fig01, fig03, fig08]
    options:
      <<: &small_pictures {size: 32, augmentation: shift_flip}
      architecture: densenet121
      skip_downsampling: 2
  yelp_bert:
    title: BERT
    dataset: yelp
    figures: [fig01, fig03, fig08]
    least_accuracy: 0.62
    accuracy_source: >-
      Sun et al. 2019, arXiv:1905.05583, report 70.6% for BERT-base with further pretraining. We
      allow for its absence, and for a test set of 2,000.
    family: transformers_text
    weights: google-bert/bert-base-uncased
    revision: 86b5e0934494bd15c9632b12f734a8a67f723594
    weights_megabytes: 441
    options: {max_tokens: 512}
    training:
      epochs: 2
      batch_size: 16
      learning_rate: 0.00002
      weight_decay: 0.01
      max_gradient_norm: 1
    batch_size: 32
    gpu: true
    resources: {threads: 4, mem_mb: 16000, runtime: 720}
  snli_deberta:
    title: DeBERTa-v3-base
    dataset: snli
    figures: [fig01, fig09, fig10]
    least_accuracy: 0.88
    accuracy_source: The model's repository reports 91.5% on the AllNLI development set.
    caveat: >-
      Published weights, trained on SNLI and MultiNLI. Their publisher may have selected them on
      the validation or test set.
    family: transformers_text
    weights: cross-encoder/nli-deberta-v3-base
    revision: 6c749ce3425cd33b46d187e45b92bbf96ee12ec7
    weights_megabytes: 746
    batch_size: 128
    gpu: true
    resources: {threads: 4, mem_mb: 8000, runtime: 30}

  ouzel_stove_resnet152:
    title: ResNet-152
    dataset: imagenet_pair
    figures: [fig02]
    least_accuracy: 0.66
    accuracy_source: >-
      We know of no published accuracy. Guessing gets 66 of the 100 images right less than once in
      1,000 times.
    family: torchvision
    options:
      architecture: resnet152
      size: 224
      crop_fraction: 0.875
      augmentation: crop_flip
      arguments: {zero_init_residual: true}
    training:
      <<: &authors_recipe # the defaults of their train_vanilla.py
        epochs: 90
        batch_size: 256
        optimizer: sgd
        nesterov: false
        learning_rate: 0.1
        weight_decay: 0.0001
        warmup: 0
        step_epochs: 30
      # A quarter of their batch and rate, to fit one GPU.
      batch_size: 64
      learning_rate: 0.025
    gpu: true
    resources: {threads: 8, mem_mb: 16000, runtime: 240}
  bird_horse_resnet110:
    title: ResNet-110
    dataset: cifar10_bird_horse
    figures: [fig02]
    least_accuracy: 0.85
    accuracy_source: >-
      The ResNet-110 of modestyachts/CIFAR-10.1 gets 93.5% of all ten classes right. Ours trains on
      a fifth of the images.
    family: cifar_resnet
    options:
      depth: 110
      augmentation: shift_flip
      normalisation: {mean: [0.4914, 0.4822, 0.4465], std: [0.2023, 0.1994, 0.2010]}
    training: *authors_recipe
    batch_size: 256
    gpu: true
    resources: *cifar_resources

  cifar10_densenet169:
    <<: *cifar
    title: DenseNet-169
    figures: [fig06]
    options: {<<: *small_pictures, architecture: densenet169, skip_downsampling: 2}
  cifar10_googlenet:
    <<: *cifar
    title: GoogLeNet
    figures: [fig06]
    options: {<<: *small_pictures, architecture: googlenet, skip_downsampling: 3}
  cifar10_inception_v3:
    <<: *cifar
    title: Inception-V3
    figures: [fig06]
    options: {<<: *small_pictures, architecture: inception_v3, skip_downsampling: 3}
  cifar10_mobilenet_v2:
    <<: *cifar
    title: MobileNet-V2
    figures: [fig06]
    options: {<<: *small_pictures, architecture: mobilenet_v2, skip_downsampling: 2}
  cifar10_resnet18:
    <<: *cifar
    title: ResNet-18
    figures: [fig06]
    options: {<<: *small_pictures, architecture: resnet18, skip_downsampling: 2}
  cifar10_resnet50:
    <<: *cifar
    title: ResNet-50
    figures: [fig06]
    options: {<<: *small_pictures, architecture: resnet50, skip_downsampling: 2}
  cifar10_vgg11:
    <<: *cifar
    title: VGG11-BN
    figures: [fig07]
    options: {<<: *small_pictures, architecture: vgg11_bn, linear_head: true}
  cifar10_vgg19:
    <<: *cifar
    title: VGG19-BN
    figures: [fig07]
    options: {<<: *small_pictures, architecture: vgg19_bn, linear_head: true}

  coloured_mnist_mlp:
    title: MLP (256, 256)
    dataset: coloured_mnist
    figures: [fig04, fig11]
    least_accuracy: 0.99
    accuracy_source: The colour alone gives the label, so a network that has learnt makes no error.
    family: mlp
    options: {hidden: [256, 256]}
    training: {epochs: 5, batch_size: 128, learning_rate: 0.001}
    resources: {mem_mb: 3000}

experiments:
  scale_note: ""
  paper_models:
    imagenet: imagenet_efficientnet_b7
    cifar10: cifar10_densenet121
    yelp: yelp_bert
    snli: snli_deberta
    imagenet_pair: ouzel_stove_resnet152
    cifar10_bird_horse: bird_horse_resnet110
    coloured_mnist: coloured_mnist_mlp
  label_shifts: 100000
  natural_shifts:
    imagenet:
      title: ImageNet-1k
      shifted_title: ImageNetV2
      caveat: Recht et al. published these predictions on their matched-frequency test set.
      reader: imagenet_v2
      sources: [imagenet_v2]
    cifar10:
      title: CIFAR-10
      shifted_title: CIFAR-10.1
      caveat: Recht et al. published these predictions on version 6 of their test set.
      reader: cifar10_1
      sources: [cifar10_1, label_errors]
  wasserstein:
    networks:
      - {depth: 2, width: 4, penalty: 2}
      - {depth: 2, width: 8, penalty: 20}
      - {depth: 2, width: 16, penalty: 20}
      - {depth: 2, width: 32, penalty: 20}
      - {depth: 5, width: 4, penalty: 20}
      - {depth: 10, width: 4, penalty: 20}
      - {depth: 20, width: 4, penalty: 20}
    training: {points: 5000, epochs: 10, batch_size: 512, learning_rate: 0.01, inner_steps: 20}
    test_points: 5000
  slack: {radius: 0.1, sizes: [100, 300, 1000, 3000, 10000, 30000, 100000], repeats: 15}
  measured_radius:
    radii: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
    gaussian_sizes: [1000, 10000]
    repeats: 15
  coverage: {trials: 4000}

gp:
  scale_note: ""
  synthetic:
    data_sets: 10
    shifts: [-2, -1, -0.5, 0.5, 1, 2]
    restarts: 40
    resampling: jittered-bootstrap
    samples: 500
  heart_rate: {patients: physionet, restarts: 25, resampling: jittered-bootstrap, samples: 500}
  co2:
    record: scripps
    train_before: 2004
    year: 2019
    threshold: 415
    fit_restarts: 10
    restarts: 5
    resampling: laplace
    samples: 500
  mnist:
    train_images: 1000
    test_images: 10000
    flips: 1000
    flips_per_job: 25
    grid_side: 30
    grid_points_per_job: 30
  calibration:
    problems: [line, waves, mauna_loa, sunspots, branin, ripple, coast, ishigami, friedman, diabetes,
               gramacy_lee, step, chirp, el_nino, franke, terrain, impedance, schools, doctor_visits,
               robot_arm]
    rows: [50, 250, 1000]
    decisions: 200
    refit_rows: 1000
    audited_rows: 50
    audited: 32
    samples: 200
