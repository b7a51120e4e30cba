# The rehearsal is paper.yaml with these cuts. reproduce.planning.rehearsal cuts the models.

# The rows of each data set, where `other` stands for all that are not named.
rows:
  other: {train: 512, test: 40}
  imagenet: {test: 12}
  mnist: {train: 2000, test: 1000}
  coloured_mnist: {train: 2000, test: 1000}

# What changes in a data set of which the mirror holds only a sample.
samples:
  imagenet: {title: ImageNet sample, sources: [imagenet_sample]}
  imagenet_pair:
    title: ImageNet sample, animal vs artefact
    sources: [imagenet_sample]
    options:
      hold_out: true
      groups:
        - {name: animal, first: n01440764, last: n02655020}
        - {name: artefact, first: n02666196, last: n04613696}
  cifar10: {sources: [cifar10_sample]}
  cifar10_bird_horse: {sources: [cifar10_sample]}
  yelp: {title: Yelp sample, sources: [yelp_sample], options: {hold_out: true}}

experiments:
  scale_note: A rehearsal on a few rows and steps, which says nothing about the paper's claims.
  label_shifts: 2000
  wasserstein:
    training: {points: 512, epochs: 1}
    test_points: 500
  slack: {sizes: [100, 1000], repeats: 2}
  measured_radius: {radii: [0, 0.5], gaussian_sizes: [1000], repeats: 2}
  coverage: {trials: 100}

gp:
  scale_note: A rehearsal with few restarts and samples, which says nothing about the paper's claims.
  synthetic: {data_sets: 1, shifts: [-1, 1], restarts: 2, samples: 20, pictured_samples: 20}
  heart_rate:
    per_trend: {rising: 1, falling: 1, other: 1}
    restarts: 2
    samples: 20
    pictured_samples: 20
  co2: {fit_restarts: 1, restarts: 1, samples: 20}
  mnist: {test_images: 100, flips: 2, flips_per_job: 1, grid_side: 2, grid_points_per_job: 2}
  calibration:
    problems: [line, mauna_loa, coast, step, impedance]
    rows: [50, 300]
    decisions: 4
    refit_rows: 50
    audited: 1
    samples: 20
