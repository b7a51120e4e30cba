# Where the raw data comes from. docs/data.md explains the fields.
# Only a key that ends in _sample may list a copy that holds part of a data set.

mnist:
  title: MNIST
  publisher: LeCun, Cortes and Burges
  page: http://yann.lecun.com/exdb/mnist/
  terms: Not checked.
  folder: mnist
  addresses:
    - https://ossci-datasets.s3.amazonaws.com/mnist/
    - http://yann.lecun.com/exdb/mnist/
  files: # checksums as in torchvision
    train-images-idx3-ubyte.gz: md5:f68b3c2dcbeaaa9fbdd348bbdeb94873
    train-labels-idx1-ubyte.gz: md5:d53e105ee54ea40749a09fcbcd1e9432
    t10k-images-idx3-ubyte.gz: md5:9fb629c4189551a2d022fa330f9573f3
    t10k-labels-idx1-ubyte.gz: md5:ec29112dd5afa0611ce80d1b7f02629c

cifar10: &cifar10
  title: CIFAR-10
  publisher: Krizhevsky, Nair and Hinton, University of Toronto
  page: https://www.cs.toronto.edu/~kriz/cifar.html
  terms: Not checked.
  folder: cifar10
  addresses:
    - https://www.cs.toronto.edu/~kriz/
    - https://cave.cs.toronto.edu/kriz/
  files: # checksum as in TensorFlow Datasets
    cifar-10-binary.tar.gz: sha256:c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd
  members:
    - cifar-10-batches-bin/data_batch_1.bin
    - cifar-10-batches-bin/data_batch_2.bin
    - cifar-10-batches-bin/data_batch_3.bin
    - cifar-10-batches-bin/data_batch_4.bin
    - cifar-10-batches-bin/data_batch_5.bin
    - cifar-10-batches-bin/test_batch.bin
  copies:
    - &cifar10_hub [train-00000-of-00001.parquet, test-00000-of-00001.parquet]

cifar10_sample:
  <<: *cifar10
  copies:
    - - train-00000-of-00003.parquet
      - train-00001-of-00003.parquet
      - train-00002-of-00003.parquet
      - test-00000-of-00001.parquet
    - *cifar10_hub

snli:
  title: SNLI 1.0
  publisher: Bowman, Angeli, Potts and Manning, Stanford NLP Group
  page: https://nlp.stanford.edu/projects/snli/
  terms: CC BY-SA 4.0, as quoted by others.
  folder: snli
  addresses:
    - https://nlp.stanford.edu/projects/snli/
  files: # checksum as in TensorFlow Datasets
    snli_1.0.zip: sha256:afb3d70a5af5d8de0d9d81e2637e0fb8c22d1235c2749d83125ca43dab0dbd3e
  members:
    - snli_1.0/snli_1.0_test.jsonl
  copies:
    - [test-00000-of-00001.parquet]
    - [snli_1.0_test.jsonl]

yelp: &yelp
  title: Yelp Review Full
  publisher: Zhang, Zhao and LeCun, from the Yelp Dataset Challenge 2015; served by fast.ai
  page: https://www.yelp.com/dataset
  terms: Yelp's dataset agreement; not checked.
  folder: yelp
  addresses:
    - https://s3.amazonaws.com/fast-ai-nlp/
  files: # checksum as in FastAI.jl
    yelp_review_full_csv.tgz: sha256:56006b0a17a370f1e366504b1f2c3e3754e4a3dda17d3e718a885c552869a559
  members:
    - yelp_review_full_csv/train.csv
    - yelp_review_full_csv/test.csv

yelp_sample:
  <<: *yelp
  copies:
    - [yelp_review_full_5000.csv]

imagenet_validation: &imagenet
  title: ImageNet-1k validation images
  publisher: ImageNet, ILSVRC 2012 (Russakovsky et al.)
  page: https://image-net.org/
  terms: Non-commercial research and education only, as quoted by others.
  folder: imagenet
  setting: validation
  copies:
    - [val]
    - [ILSVRC2012_img_val.tar]

imagenet_train:
  <<: *imagenet
  title: ImageNet-1k training images
  setting: train
  copies:
    - [train]
    - [ILSVRC2012_img_train.tar]

imagenet_sample:
  <<: *imagenet
  copies:
    - [val_sample_1300.tar]
    - [val]
    - [ILSVRC2012_img_val.tar]

imagenet_second_sample:
  <<: *imagenet
  copies:
    - [val_one_per_class_1000.tar]
    - [val]
    - [ILSVRC2012_img_val.tar]

co2:
  title: Monthly CO2 at Mauna Loa, in the release of early 2021
  publisher: Scripps CO2 Program (Keeling, Walker, Piper and Bollenbacher)
  page: https://scrippsco2.ucsd.edu/data/primary-mauna-loa-co2-record/
  terms: CC BY 4.0, as quoted by others. Scripps asks for a citation.
  folder: co2
  addresses: # the copy that Stephenson et al. read; Scripps serves only its latest revision
    - https://raw.githubusercontent.com/checkGP/checkGP/c62143941644729ccfb85e0299ce7b4ca8810041/data/
  files:
    maunaloa.csv: sha256:e7b8add8d519c29306b074d54f5084caacfbfa65d02c2ec15f43c5c745453051
  copies:
    - [monthly_in_situ_co2_mlo_2021.csv]
    - [monthly_in_situ_co2_mlo.csv]

heart_rate:
  title: PhysioNet/CinC Challenge 2019, 30 patients of training set A
  publisher: Reyna et al., PhysioNet
  page: https://physionet.org/content/challenge-2019/1.0.0/
  terms: Open access; PhysioNet asks for a citation. Licence not checked.
  folder: heart_rate
  addresses:
    - https://physionet.org/files/challenge-2019/1.0.0/training/training_setA/
    - https://physionet-open.s3.amazonaws.com/challenge-2019/1.0.0/training/training_setA/
  files: # the publisher's checksums are not known
    p000001.psv: null
    p000002.psv: null
    p000003.psv: null
    p000004.psv: null
    p000005.psv: null
    p000006.psv: null
    p000009.psv: null
    p000105.psv: null
    p000129.psv: null
    p000191.psv: null
    p000197.psv: null
    p000279.psv: null
    p000387.psv: null
    p000557.psv: null
    p000692.psv: null
    p001390.psv: null
    p001573.psv: null
    p001741.psv: null
    p001830.psv: null
    p002352.psv: null
    p002553.psv: null
    p002802.psv: null
    p002855.psv: null
    p003768.psv: null
    p004411.psv: null
    p005095.psv: null
    p006241.psv: null
    p006345.psv: null
    p007878.psv: null
    p008084.psv: null
