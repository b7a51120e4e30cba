datasets:
  yelp:
    title: Yelp sample
    reader: yelp
    sources: [yelp_sample]
    splits: [train, test]
    rows: {train: 3000, test: 2000}
    options: {hold_out: true}
    caveat: >-
      We split 5,000 reviews of Yelp Review Full at random, so the 2,000 that are held out are not
      the official test set.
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

# Panels stand in the order of their models here.
models:
  # Others' published outputs, on whole test sets.
  imagenet_efficientnet_b3:
    title: EfficientNet-B3
    data_title: ImageNet-1k
    figures: [fig01, fig10]
    least_accuracy: 0.8
    accuracy_source: The predictions in hollance/reliability-diagrams score 81.9%.
    jsd_from: cifar100_repvgg
    caveat: >-
      These are published predictions of a smaller EfficientNet than the paper's B7. They hold only
      the top class, so they give no JSD loss. The network may have been selected on these images.
    published:
      dataset: imagenet
      reader: reliability_diagrams
      sources: [reliability_diagrams]
      model: efficientnet_b3a
  cifar100_repvgg:
    title: RepVGG-A2
    data_title: CIFAR-100
    figures: [fig09]
    least_accuracy: 0.75
    accuracy_source: The logits in luferrer/expected_cost score 77.5%.
    caveat: >-
      Ferrer's published logits stand in for ImageNet's, to show the JSD loss with many classes.
      CIFAR-100 is not in the paper.
    published:
      <<: &ferrer {reader: expected_cost, sources: [expected_cost]}
      dataset: cifar100
      model: cifar100_repvgg_a2
  imdb_cleanlab:
    title: Cleanlab's classifier
    data_title: IMDB
    figures: [fig02]
    least_accuracy: 0.87
    accuracy_source: The probabilities in cleanlab/label-errors score 89.6%.
    caveat: >-
      Northcutt et al.'s published probabilities stand in for the paper's two ImageNet classes. They
      are cross-validated, so they come from several fits and not from one fixed model.
    published: {dataset: imdb, reader: label_errors, sources: [label_errors], model: imdb}
  bird_horse_resnet20:
    title: ResNet-20
    data_title: CIFAR-10, bird vs horse
    figures: [fig02]
    least_accuracy: 0.92
    accuracy_source: The logits in luferrer/expected_cost score 92.6% on all ten classes.
    caveat: >-
      Two of the ten logits that Ferrer published stand in for the paper's ResNet-110, which was
      trained on the two classes alone.
    published:
      <<: *ferrer
      dataset: cifar10_bird_horse
      model: cifar10_resnet-20
      classes: [bird, horse]
  cifar10_densenet121:
    <<: &cifar
      data_title: CIFAR-10
      caveat: >-
        Widmann, Lindsten and Zachariah published these probabilities, from the weights of
        huyvnphan/PyTorch_CIFAR10. They left the networks in training mode, in batches of 250, which
        lowers the accuracy and weakly couples the rows of a batch.
      least_accuracy: 0.88
      accuracy_source: huyvnphan/PyTorch_CIFAR10 reports 92.4% to 94.1% for these architectures.
    title: DenseNet-121
    figures: [fig01, fig03, fig08]
    published:
      <<: &widmann {dataset: cifar10, reader: calibration_paper, sources: [calibration_paper]}
      model: densenet121
  cifar10_densenet169:
    <<: *cifar
    title: DenseNet-169
    figures: [fig06]
    published: {<<: *widmann, model: densenet169}
  cifar10_googlenet:
    <<: *cifar
    title: GoogLeNet
    figures: [fig06]
    published: {<<: *widmann, model: googlenet}
  cifar10_inception_v3:
    <<: *cifar
    title: Inception-V3
    figures: [fig06]
    published: {<<: *widmann, model: inception_v3}
  cifar10_mobilenet_v2:
    <<: *cifar
    title: MobileNet-V2
    figures: [fig06]
    published: {<<: *widmann, model: mobilenet_v2}
  cifar10_resnet18:
    <<: *cifar
    title: ResNet-18
    figures: [fig06]
    published: {<<: *widmann, model: resnet18}
  cifar10_resnet50:
    <<: *cifar
    title: ResNet-50
    figures: [fig06]
    published: {<<: *widmann, model: resnet50}
  cifar10_vgg11:
    <<: *cifar
    title: VGG11-BN
    figures: [fig07]
    published: {<<: *widmann, model: vgg11_bn}
  cifar10_vgg19:
    <<: *cifar
    title: VGG19-BN
    figures: [fig07]
    published: {<<: *widmann, model: vgg19_bn}

  # Run here.
  yelp_minilm:
    title: MiniLM-L6
    dataset: yelp
    figures: [fig01, fig03, fig08]
    least_accuracy: 0.45
    accuracy_source: >-
      We know of no published accuracy. Our run with version 0.2.0 scored 55%; guessing scores 20%.
    caveat: This six-layer network stands in for the paper's BERT. Four layers are fine-tuned.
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
    least_accuracy: 0.85
    accuracy_source: The model's repository reports 90.0% on the AllNLI development set.
    caveat: >-
      The published weights were trained on SNLI and MultiNLI. Their publisher may have selected
      them on the validation or test set.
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
    least_accuracy: 0.99
    accuracy_source: The colour alone gives the label, so a network that has learnt makes no error.
    family: mlp
    options: {hidden: [256, 256]}
    training: {epochs: 1, batch_size: 128, learning_rate: 0.001}

experiments:
  scale_note: Drawn at laptop scale.
  paper_models:
    imagenet: imagenet_efficientnet_b3
    cifar10: cifar10_densenet121
    snli: snli_deberta_small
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
    repeats: 5
  coverage: {trials: 4000}

gp:
  scale_note: The laptop scale has fewer restarts, samples and MNIST images than the paper scale.
  synthetic:
    data_sets: 10
    shifts: [-2, -1, -0.5, 0.5, 1, 2]
    restarts: 8
    resampling: jittered-bootstrap
    samples: 100
    pictured_samples: 500
  heart_rate:
    patients: physionet
    per_trend: {other: 0} # the paper's claims are about rising and falling rates
    restarts: 8
    resampling: jittered-bootstrap
    samples: 100
    pictured_samples: 200
  co2:
    record: scripps
    train_before: 2004
    year: 2019
    threshold: 415
    fit_restarts: 2
    restarts: 5
    resampling: laplace
    samples: 100
  mnist:
    train_images: 1000
    test_images: 2000
    flips: 10
    flips_per_job: 10
    grid_side: 4
    grid_points_per_job: 16
  calibration:
    problems: [line, waves, mauna_loa, sunspots, branin, ripple, coast, ishigami, friedman, diabetes,
               gramacy_lee, step, chirp, el_nino, franke, terrain, impedance, schools, doctor_visits,
               robot_arm]
    rows: [50, 250, 1000]
    decisions: 40
    refit_rows: 250
    audited_rows: 50
    audited: 8
    samples: 100
