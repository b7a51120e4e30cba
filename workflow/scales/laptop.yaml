datasets:
  imagenet:
    title: ImageNet sample
    reader: imagenet
    sources: [imagenet_sample]
    splits: [test]
    rows: {test: 1300}
    caveat: >-
      1,300 of the 50,000 validation images, so many classes are absent. A mirror's sample is
      resized to 227 x 227 and easier than the full set; from your own folder they are drawn at
      random.
  imagenet_pair:
    title: ImageNet, animal vs artefact
    reader: imagenet
    sources: [imagenet_sample, imagenet_second_sample]
    splits: [train, test]
    rows: {train: 800, test: 1000}
    options:
      hold_out: true
      groups:
        - {name: animal, first: n01440764, last: n02655020} # classes 0 to 397
        - {name: artefact, first: n02666196, last: n04613696} # classes 398 to 915
    caveat: >-
      A stand-in for the paper's two classes: validation images of 398 animal and 518 artefact
      classes, split at random. A mirror's samples are resized and easier than the full set.
  cifar10:
    title: CIFAR-10
    reader: cifar10
    sources: [cifar10_sample]
    splits: [train, test]
    rows: {train: 30000, test: 10000}
    caveat: The whole test set; training draws on the first 3,000 of each class's 5,000 images.
  yelp:
    title: Yelp sample
    reader: yelp
    sources: [yelp_sample]
    splits: [train, test]
    rows: {train: 3000, test: 2000}
    options: {hold_out: true}
    caveat: >-
      5,000 reviews of Yelp Review Full, split at random; the 2,000 held out are not the official
      test set.
  cifar10_bird_horse:
    title: CIFAR-10, bird vs horse
    reader: cifar10
    sources: [cifar10_sample]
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

models:
  # Others' published outputs, on whole test sets.
  imagenet_efficientnet_b3:
    title: EfficientNet-B3
    data_title: ImageNet-1k
    figures: [fig01, fig10]
    jsd_from: cifar100_repvgg
    caveat: >-
      Published predictions, in place of the paper's EfficientNet-B7. They hold only the top class,
      so they give no JSD. The network may have been selected on these validation images.
    published:
      dataset: imagenet
      reader: reliability_diagrams
      sources: [reliability_diagrams]
      model: efficientnet_b3a
  cifar100_repvgg:
    title: RepVGG-A2
    data_title: CIFAR-100
    figures: [fig09]
    caveat: >-
      Ferrer's published logits. CIFAR-100 is not in the paper; it shows the JSD with many classes,
      which the published ImageNet predictions cannot.
    published:
      <<: &ferrer {reader: expected_cost, sources: [expected_cost]}
      dataset: cifar100
      model: cifar100_repvgg_a2
  cifar10_repvgg:
    title: RepVGG-A2
    data_title: CIFAR-10
    figures: [fig01, fig03, fig08]
    caveat: >-
      Ferrer's published logits, in place of the paper's DenseNet-121. The network may have been
      selected on these test images.
    published: &ferrer_cifar10 {<<: *ferrer, dataset: cifar10, model: cifar10_repvgg_a2}
  bird_horse_resnet20:
    title: ResNet-20
    data_title: CIFAR-10, bird vs horse
    figures: [fig02]
    caveat: >-
      Two of the ten logits that Ferrer published, in place of the paper's ResNet-110 trained on
      the two classes alone.
    published:
      <<: *ferrer
      dataset: cifar10_bird_horse
      model: cifar10_resnet-20
      classes: [bird, horse]
  imdb_cleanlab:
    title: Cross-validated classifier
    data_title: IMDB
    figures: [fig02]
    caveat: >-
      Northcutt et al.'s published probabilities, in place of the paper's two ImageNet classes. They
      are cross-validated, so they come from several fits and not from one fixed model.
    published: {dataset: imdb, reader: label_errors, sources: [label_errors], model: imdb}
  imagenet_resnet152:
    title: ResNet-152
    data_title: ImageNet-1k
    figures: []
    caveat: Recht et al.'s published predictions.
    published: {dataset: imagenet, reader: imagenet_v2, sources: [imagenet_v2], model: resnet152}

  # For each network of the paper's Figures 6 and 7, the published one nearest in design.
  cifar10_densenet_bc100:
    title: DenseNet-BC-100
    data_title: CIFAR-10
    figures: [fig06]
    caveat: Recht et al.'s published predictions, in place of the paper's DenseNet-169.
    published: &recht_cifar10
      dataset: cifar10
      reader: cifar10_1
      sources: [cifar10_1, label_errors]
      model: densenet_BC_100_12
  cifar10_resnext29_4x64:
    title: ResNeXt-29 (4x64d)
    data_title: CIFAR-10
    figures: [fig06]
    caveat: Recht et al.'s published predictions, in place of the paper's GoogLeNet.
    published: {<<: *recht_cifar10, model: resnext_29_4x64d}
  cifar10_resnext29_8x64:
    title: ResNeXt-29 (8x64d)
    data_title: CIFAR-10
    figures: [fig06]
    caveat: Recht et al.'s published predictions, in place of the paper's Inception-V3.
    published: {<<: *recht_cifar10, model: resnext_29_8x64d}
  cifar10_nas:
    title: NAS network
    data_title: CIFAR-10
    figures: [fig06]
    caveat: Recht et al.'s published predictions, in place of the paper's MobileNet-V2.
    published: {<<: *recht_cifar10, model: nas}
  cifar10_resnet20:
    title: ResNet-20
    data_title: CIFAR-10
    figures: [fig06]
    caveat: Ferrer's published logits, in place of the paper's ResNet-18.
    published: {<<: *ferrer_cifar10, model: cifar10_resnet-20}
  cifar10_resnet56:
    title: ResNet-56
    data_title: CIFAR-10
    figures: [fig06]
    caveat: Recht et al.'s published predictions, in place of the paper's ResNet-50.
    published: {<<: *recht_cifar10, model: resnet_basic_56}
  cifar10_vgg15:
    title: VGG15-BN
    data_title: CIFAR-10
    figures: [fig07]
    caveat: Recht et al.'s published predictions, in place of the paper's VGG11-BN.
    published: {<<: *recht_cifar10, model: vgg_15_BN_64}
  cifar10_vgg19_bn:
    title: VGG19-BN
    data_title: CIFAR-10
    figures: [fig07]
    caveat: Ferrer's published logits; the paper's architecture, but not its weights.
    published: {<<: *ferrer_cifar10, model: cifar10_vgg19_bn}

  # Run here.
  imagenet_resnet50:
    title: ResNet-50, pretrained
    dataset: imagenet
    optional: true
    figures: [fig01, fig09, fig10]
    caveat: >-
      A stand-in for the paper's larger network. Its published weights may have been selected on
      these validation images.
    family: timm
    weights: timm/resnet50.a1_in1k
    revision: 767268603ca0cb0bfe326fa87277f19c419566ef
    weights_megabytes: 102
    batch_size: 4
    shards: 2
  cifar10_resnet18_tuned:
    title: ResNet-18, fine-tuned
    dataset: cifar10
    figures: [fig03, fig08]
    caveat: Not in the paper. Pretrained on ImageNet and fine-tuned at 64 pixels.
    family: timm
    weights: timm/resnet18.a1_in1k
    revision: 491b427b45c94c7fb0e78b5474cc919aff584bbf
    weights_megabytes: 47
    options: {size: 64}
    training: {epochs: 1, rows: 20000, batch_size: 32, learning_rate: 0.002, weight_decay: 0.01}
    batch_size: 32
  yelp_minilm:
    title: MiniLM-L6, fine-tuned
    dataset: yelp
    figures: [fig01, fig03, fig08]
    caveat: A six-layer stand-in for the paper's network; its top four layers were fine-tuned.
    family: transformers_text
    weights: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    weights_megabytes: 92
    options:
      max_tokens: 192
      # Drawing dropout's masks is slow on a CPU, and two epochs hardly overfit.
      arguments: {attention_probs_dropout_prob: 0, hidden_dropout_prob: 0}
    training:
      epochs: 2
      batch_size: 16
      learning_rate: 0.0001
      weight_decay: 0.01
      max_gradient_norm: 1
      frozen: [bert.embeddings, bert.encoder.layer.0, bert.encoder.layer.1]
    batch_size: 8
    resources: {mem_mb: 3000}
  snli_deberta_small:
    title: DeBERTa-v3-small
    dataset: snli
    figures: [fig01, fig09, fig10]
    caveat: >-
      Published weights, trained on SNLI and MultiNLI. Their publisher may have selected them on
      the validation or test set.
    family: transformers_text
    weights: cross-encoder/nli-deberta-v3-small
    revision: fa2804872c3b4bd748f38c0185cc85775361e735
    weights_megabytes: 576
    batch_size: 64
    shards: 2
    resources: {mem_mb: 3000}
  coloured_mnist_mlp:
    title: MLP (256, 256)
    dataset: coloured_mnist
    figures: [fig04, fig11]
    family: mlp
    options: {hidden: [256, 256]}
    training: {epochs: 1, batch_size: 128, learning_rate: 0.001}

  # Too briefly trained for a figure. They show that each of the paper's architectures runs:
  # ask for data/laptop/predictions/<name>.npz.
  imagenet_pair_resnet18:
    title: ResNet-18, fine-tuned
    dataset: imagenet_pair
    figures: []
    caveat: >-
      A stand-in for the paper's deeper network, fine-tuned at 112 pixels from published weights
      that may have been selected on these validation images.
    family: timm
    weights: timm/resnet18.a1_in1k
    revision: 491b427b45c94c7fb0e78b5474cc919aff584bbf
    weights_megabytes: 47
    options: {size: 112}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.001, weight_decay: 0.01}
    batch_size: 16
  bird_horse_resnet110:
    title: ResNet-110, brief training
    dataset: cifar10_bird_horse
    figures: []
    caveat: Trained for one pass over 2,000 images.
    family: cifar_resnet
    options: {depth: 110, augmentation: none}
    training: {epochs: 1, rows: 2000, batch_size: 16, learning_rate: 0.003}
    batch_size: 32

  cifar10_densenet121:
    <<: &brief_cifar
      dataset: cifar10
      figures: []
      caveat: >-
        Trained from scratch for one pass over at most 12,000 images, with the ImageNet
        stem, so far less accurate than in the paper.
      family: torchvision
    title: DenseNet-121, brief training
    options: {architecture: densenet121, size: 32}
    training: {epochs: 1, rows: 6400, batch_size: 32, learning_rate: 0.001}
  cifar10_densenet169:
    <<: *brief_cifar
    title: DenseNet-169, brief training
    options: {architecture: densenet169, size: 32}
    training: {epochs: 1, rows: 4800, batch_size: 32, learning_rate: 0.001}
  cifar10_googlenet:
    <<: *brief_cifar
    title: GoogLeNet, brief training
    options: {architecture: googlenet, size: 32}
    training: {epochs: 1, rows: 8000, batch_size: 32, learning_rate: 0.001}
  cifar10_inception_v3:
    <<: *brief_cifar
    title: Inception-V3, brief training
    # The smallest picture that the stock network accepts.
    options: {architecture: inception_v3, size: 75}
    training: {epochs: 1, rows: 3200, batch_size: 32, learning_rate: 0.0005}
  cifar10_mobilenet_v2:
    <<: *brief_cifar
    title: MobileNet-V2, brief training
    options: {architecture: mobilenet_v2, size: 32}
    training: {epochs: 1, rows: 12000, batch_size: 32, learning_rate: 0.002}
  cifar10_resnet18:
    <<: *brief_cifar
    title: ResNet-18, brief training
    options: {architecture: resnet18, size: 32, arguments: {zero_init_residual: true}}
    training: {epochs: 1, rows: 6400, batch_size: 32, learning_rate: 0.001}
  cifar10_resnet50:
    <<: *brief_cifar
    title: ResNet-50, brief training
    options: {architecture: resnet50, size: 32, arguments: {zero_init_residual: true}}
    training: {epochs: 1, rows: 3200, batch_size: 32, learning_rate: 0.001}
  cifar10_vgg11:
    <<: &brief_vgg
      dataset: cifar10
      figures: []
      caveat: >-
        Trained from scratch for one pass over a few thousand images, so far less accurate than in
        the paper.
      family: torchvision
    title: VGG11-BN, brief training
    options: {architecture: vgg11_bn, size: 32, linear_head: true}
    training: {epochs: 1, rows: 3200, batch_size: 32, learning_rate: 0.0003}
  cifar10_vgg19:
    <<: *brief_vgg
    title: VGG19-BN, brief training
    options: {architecture: vgg19_bn, size: 32, linear_head: true}
    training: {epochs: 1, rows: 2400, batch_size: 24, learning_rate: 0.0002}

experiments:
  scale_note: Drawn at laptop scale.
  label_shifts: 100000
  natural_shifts:
    imagenet:
      title: ImageNet-1k
      shifted_title: ImageNetV2
      caveat: Predictions published by Recht et al., on their matched-frequency test set.
      reader: imagenet_v2
      sources: [imagenet_v2]
    cifar10:
      title: CIFAR-10
      shifted_title: CIFAR-10.1
      caveat: Predictions published by Recht et al., on version 6 of their test set.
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
    repeats: 5
  coverage: {trials: 4000}

gp:
  scale_note: "Laptop scale: the paper's data, with fewer restarts, samples and MNIST images."
  synthetic:
    data_sets: 10
    shifts: [-2, -1, -0.5, 0.5, 1, 2]
    restarts: 8
    resampling: jittered-bootstrap
    samples: 100
  heart_rate: {patients: physionet, restarts: 8, resampling: laplace, samples: 200}
  co2:
    record: scripps
    train_before: 2004
    year: 2019
    threshold: 415
    fit_restarts: 2
    restarts: 5
    resampling: laplace
    samples: 200
  mnist:
    train_images: 1000
    test_images: 2000
    flips: 20
    flips_per_job: 10
    grid_side: 5
    grid_points_per_job: 25
  calibration:
    models: [line, waves, nile, mauna_loa, branin, stackloss, friedman5, diabetes,
             forrester, kink, sunspots, engel, ripple, ishigami, cars, friedman10]
    audited: 8
    mixed: 50
    samples: 200
