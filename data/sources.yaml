# Where the raw data comes from. docs/data.md explains the fields.
# Only a key that ends in _sample may list a copy that holds part of a data set.

mnist:
  title: MNIST
  publisher: LeCun, Cortes and Burges
  page: http://yann.lecun.com/exdb/mnist/
  terms: Not checked.
  folder: mnist
  megabytes: 12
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
  megabytes: 170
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
  megabytes: 95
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
  megabytes: 196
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

co2:
  title: Monthly CO2 at Mauna Loa, in the release of early 2021
  publisher: Scripps CO2 Program (Keeling, Walker, Piper and Bollenbacher)
  page: https://scrippsco2.ucsd.edu/data/primary-mauna-loa-co2-record/
  terms: CC BY 4.0, as quoted by others. Scripps asks for a citation.
  folder: co2
  megabytes: 0.1
  addresses: # the copy that Stephenson et al. read; Scripps serves only its latest revision
    - https://raw.githubusercontent.com/checkGP/checkGP/c62143941644729ccfb85e0299ce7b4ca8810041/data/
  files:
    maunaloa.csv: &maunaloa sha256:e7b8add8d519c29306b074d54f5084caacfbfa65d02c2ec15f43c5c745453051
  copies:
    - [monthly_in_situ_co2_mlo_2021.csv]
  checksums:
    monthly_in_situ_co2_mlo_2021.csv: *maunaloa

heart_rate:
  title: PhysioNet/CinC Challenge 2019, 30 patients of training set A
  publisher: Reyna et al., PhysioNet
  page: https://physionet.org/content/challenge-2019/1.0.0/
  terms: Open access; PhysioNet asks for a citation. Licence not checked.
  folder: heart_rate
  megabytes: 0.3
  addresses:
    - https://physionet.org/files/challenge-2019/1.0.0/training/training_setA/
    - https://physionet-open.s3.amazonaws.com/challenge-2019/1.0.0/training/training_setA/
  files: # checksums of three public copies that agree; the publisher's own were not seen
    p000001.psv: sha256:63f11ce1bf106141297aa1df4afc25ad30dfb0332ba8ae25dc72669f92fbc680
    p000002.psv: sha256:fe070c41ddcbc04213ee93d54657069aa5ff08ea51eafada496443cc9f380a1c
    p000003.psv: sha256:3d95af34c315ec42c81e3734df714faede149955edf72e50472fccfcdee5a594
    p000004.psv: sha256:0110a34c85fcd6749d3acc7382e4f0f9f0408ccaded4450f68e1cd674e07e4a6
    p000005.psv: sha256:dbd354e0a7c3c759f34b8decdbe43d766899b524ad8be50c5ac78e92447ac3ae
    p000006.psv: sha256:204cc0b7f800b2912ad650f72fa299c78479642d3c2a77214a6754efa467bd8d
    p000009.psv: sha256:e8ab3041c3bc120d2f37b1e071717afb4323c6661c42e0e91100d6599227673c
    p000105.psv: sha256:6b600b530b210421935aa0f743d1d1b1a12f39c3d30fd09f4846e7277a40eac6
    p000129.psv: sha256:b2ee80e83572eb9c6234ed0b7809670212702cc7bf0a4c6cd0beaecd63f828b2
    p000191.psv: sha256:01a2182fa26daed4160005e9cc63223ee60fcd383f4bd49cc60cda7833d35988
    p000197.psv: sha256:218a9c34f00a1c29c1988860b86e2380bc72319efadae60f0f15f805937cfa82
    p000279.psv: sha256:6b3ebcf1446dd3c9b46e9ee19b242433118a0a440470e03ad61c0fdc7a158e96
    p000387.psv: sha256:5b7619ece820f9257cd12840041a40dee5db6f91fc3a83eaf95c41ad5c6bec44
    p000557.psv: sha256:174a991e521ce7cf5e0d79778b1bc6ce5ba01f6345df053759992115114208d0
    p000692.psv: sha256:d408c75c127fe90ce514cd8d70bea456745e399bc33fc8a1f056f35a25a647e8
    p001390.psv: sha256:e0383089cdbd9f29e5dbc3f102329786751f50cefdff45cc3479cd9461d7583a
    p001573.psv: sha256:b7941c065542c9cc21c5dbd015aff9356c57d6859c48c2b224b30879186bbeba
    p001741.psv: sha256:0fc103de59a20bd7a13745383fc883dc8952e625302f5f3f2129c2e7ca6786d3
    p001830.psv: sha256:6c3974e4d005fd18113c4328cee5e279396cd5e762613195dec6c58fd1ecddbc
    p002352.psv: sha256:ee675017205a20543f17873aa4f8923b1955d47bd3afe7be0a56d9b96bfbba93
    p002553.psv: sha256:cdf99e721e8a26cda058145b6b65d3399e8f8fb7db45945f3229ca5b0de5b101
    p002802.psv: sha256:a1585213ffec209994ecf74588e7c867f6cb0e98c8d0e6f0ca907c05bb40489e
    p002855.psv: sha256:61932edf5421800c7af27f359fc039fc4672a5f1218a5e2d0668683ffbaaba8a
    p003768.psv: sha256:d49b9547143815128b6cbafdfbd9d7bf5c85d979d82835bc2a1007c5c511171b
    p004411.psv: sha256:48574e0e7ef1f16d766862ad4be5750e6080b7082404f898c3f8262d7482733f
    p005095.psv: sha256:f5c656c3c0c2d34f978f0bcff6af9f94d033208954e6f66d53b6e6e71f7ffc51
    p006241.psv: sha256:61ff39f078f4eedbe340519ece9033af5601064b6bf4d3532b9b018ea7290a3c
    p006345.psv: sha256:54b1a001888315d1feb93cb8578ead0094b5dc3a4224824bc180db3d14935c2e
    p007878.psv: sha256:9bd8a78af67a8bb8ccc279c7244b0039e68b5b4443f2840fa2d77ef79e47d226
    p008084.psv: sha256:5cd3a52a4ff79c49d139f661fd9f349af0179ab36d52a9b7dad44d99ec71afc0

# Others' model outputs, each at a fixed commit. reproduce.models.published reads them.

reliability_diagrams:
  title: EfficientNet-B3's predictions on ImageNet
  publisher: hollance/reliability-diagrams
  page: https://github.com/hollance/reliability-diagrams
  terms: MIT.
  folder: published/hollance/reliability-diagrams
  megabytes: 1.4
  addresses:
    - https://raw.githubusercontent.com/hollance/reliability-diagrams/e133f3d3a63356920c7d5cb7b032c3e03b38afb5/
  files:
    results/ImageNet_pytorch-image-models/efficientnet_b3a.csv: sha256:c8402811815716aef8e8312f4e1a9f71516c8f99d9102374d3da6a5cd1704ef9

calibration_paper:
  title: Probabilities of nine networks on CIFAR-10
  publisher: Widmann, Lindsten and Zachariah
  page: https://github.com/devmotion/CalibrationPaper
  terms: No licence is stated.
  folder: published/devmotion/CalibrationPaper
  megabytes: 11.4
  addresses:
    - https://raw.githubusercontent.com/devmotion/CalibrationPaper/a164e8ba0f37ea6cdd8f04a34abe43ed06b87a66/
  files:
    experiments/data/PyTorch-CIFAR10/densenet121.csv: sha256:618b47ef01f22e3e82b5e4bacc78d2b2818211c7c52db1b5723b251f08739a18
    experiments/data/PyTorch-CIFAR10/densenet169.csv: sha256:f0fa59a709adeab3ec4fe7d06cc1166c1a44df2a1a60534f25cad385386bfa15
    experiments/data/PyTorch-CIFAR10/googlenet.csv: sha256:e24cbae2961fba7a4242b050e971d0f53a14cbbc0d6715a23b757b72e9ca6033
    experiments/data/PyTorch-CIFAR10/inception_v3.csv: sha256:101f0ea51e6c1bcda358262df0aa07e021846c42f26b5a16bd86512b3759a415
    experiments/data/PyTorch-CIFAR10/labels.csv: sha256:8c005c49438094954d09bcf8e440c937a877a5554f97302e05b747b3845b2ed9
    experiments/data/PyTorch-CIFAR10/mobilenet_v2.csv: sha256:83900137295ba171bdcafb873e4bb4e14a59afe3e5a383b7a07d3f2b4769e7cf
    experiments/data/PyTorch-CIFAR10/resnet18.csv: sha256:b516c06c0f541c991daf435580a61274f69d46049a33d7f26ccb90efd1cf0fc2
    experiments/data/PyTorch-CIFAR10/resnet50.csv: sha256:047813dc70800932725428fcb41159f165193102dcda95463c8d732b1e86775c
    experiments/data/PyTorch-CIFAR10/vgg11_bn.csv: sha256:aa95286cacd62cc3b38414430c4324b66c61290080702e4ac21aefef699860a8
    experiments/data/PyTorch-CIFAR10/vgg19_bn.csv: sha256:cec0f2b7bf64634b2bdfb7028241aeda3acd13d602da8b793dac2a54d94550a1

expected_cost:
  title: Logits of two networks, on CIFAR-10 and CIFAR-100
  publisher: Ferrer
  page: https://github.com/luferrer/expected_cost
  terms: MIT.
  folder: published/luferrer/expected_cost
  megabytes: 4.6
  addresses:
    - https://raw.githubusercontent.com/luferrer/expected_cost/96253fe48a4ab0f5934b252fb38351bd1838aa14/
  files:
    notebooks/data/cifar100_repvgg_a2/scores.npy: sha256:3c9235e51b7fab6b84bd89bf0af521be836b626c86b1dc90137684f7f338e394
    notebooks/data/cifar100_repvgg_a2/targets.npy: sha256:6733e17ae0c7762bdb5b8b9fefcee04bf0f295c667542386b0045e081b3fecc7
    notebooks/data/cifar10_resnet-20/scores.npy: sha256:885787701a30e8d15c1108c40f4dccce9714d54c3a94583b33b16b6bf63999fa
    notebooks/data/cifar10_resnet-20/targets.npy: sha256:66f9a58d50e4ddc50e1fc698ea759325fedd091ae85b67ddf9d092ac5eabb65c

label_errors:
  title: Probabilities on IMDB, and CIFAR-10's test labels
  publisher: Northcutt, Athalye and Mueller
  page: https://github.com/cleanlab/label-errors
  terms: Apache-2.0.
  folder: published/cleanlab/label-errors
  megabytes: 0.5
  addresses:
    - https://raw.githubusercontent.com/cleanlab/label-errors/6d5d6b31a13216290afc40e5c6319399c4d15c06/
  files:
    cross_validated_predicted_probabilities/imdb_test_set_pyx.npy: sha256:0ff95c853bbe5060a8321a534d2bacadee32974f87810791df37d594765e3fa7
    original_test_labels/cifar10_test_set_original_labels.npy: sha256:8fba587d5b11011df52b2a20eb4a272eeaf20c2d162554059f714d4b78d23aed
    original_test_labels/imdb_test_set_original_labels.npy: sha256:f489eda3b18f3cdb66877809ca0768ac99facebbdad57114e4162b02c08169c4

imagenet_v2:
  title: Predictions of 12 networks on ImageNet and ImageNetV2
  publisher: Recht, Roelofs, Schmidt and Shankar
  page: https://github.com/modestyachts/ImageNetV2
  terms: MIT.
  folder: published/modestyachts/ImageNetV2
  megabytes: 33
  addresses:
    - https://raw.githubusercontent.com/modestyachts/ImageNetV2/0b0c3fe89058e4c7ee2348938b3f4f706a931bf3/
  files:
    data/datasets/imagenet-validation-original.json: sha256:c0f9da0fb7817e9707efedbc655d2b3f5ba31c201a3e13e37edcbd9076a81072
    data/datasets/imagenetv2-b-33.json: sha256:ca1ebce4c2f450835a8640ed447304d3d4318647f3930d7ba752b12ee692728d
    data/predictions/imagenet-validation-original/alexnet.npy: sha256:e1e9e9752823785cc00c565769f10605a115f0d39a271cc1401c3b8aa0233c93
    data/predictions/imagenet-validation-original/densenet169.npy: sha256:b7fdf2e1cd2d525bbed4a73aa5183a3ebeb9d150a8e70b00fdd59ed11737b260
    data/predictions/imagenet-validation-original/inception_v3.npy: sha256:389d83c3cc5439eae818fbf14f18e5a2f5c2e0fca942bed6888b331a30684753
    data/predictions/imagenet-validation-original/mobilenet_v1_tf.npy: sha256:99799147d9872c37c8a5d19ddd5e6870ceeee3f5710c73109d6194a3600f8922
    data/predictions/imagenet-validation-original/nasnetalarge.npy: sha256:06aaf1ff924c2432af2381e7241ac2ae7d3057866b1c7677e4f64fdb40c929f9
    data/predictions/imagenet-validation-original/pnasnet_large_tf.npy: sha256:ef51fac58af4b0ce881ac3ca372a87b75eea4ac4c8e9894c80965a99058752d4
    data/predictions/imagenet-validation-original/resnet152.npy: sha256:b280d06e11d393ad852beadb1dcd2153b46b015d30176ab42d402e8a34996682
    data/predictions/imagenet-validation-original/resnet18.npy: sha256:472f777ce8d201d89fb50ce6d459705a09e4f55ad76772f6401f04336f06e284
    data/predictions/imagenet-validation-original/resnet50.npy: sha256:f126fd3328dcabd8df237b7f1aab8be428bb8dc46eaffcbd474924dd37b24007
    data/predictions/imagenet-validation-original/senet154.npy: sha256:add3d669b87ff63ec2011b5febd07a56319f5b9c22517a987f3bb301fa818c00
    data/predictions/imagenet-validation-original/squeezenet1_1.npy: sha256:41cd733340106e95d0c3cc473f69bd5ec5155df4aff960315fb9de72800afe6d
    data/predictions/imagenet-validation-original/vgg19_bn.npy: sha256:a13f58d59a29e631c09e98310c2133668db46be5e2732d3fb8a4deadb41a64dc
    data/predictions/imagenetv2-b-33/alexnet.npy: sha256:b5a2645409d5eefedb5074e9da21aca73a31189fa04c271236093866886c0aa0
    data/predictions/imagenetv2-b-33/densenet169.npy: sha256:248c991d2b0a761b3b11a33aaa80faceee4e90389858f4d834c245582e84761b
    data/predictions/imagenetv2-b-33/inception_v3.npy: sha256:548fa40880a3d6362cc9b95bb5d10c8a385eff531a33300ca2a57cf89bd08554
    data/predictions/imagenetv2-b-33/mobilenet_v1_tf.npy: sha256:2ab06af942a8a0476ede0ac3b22629b071479810cfa88836cff7ffa75be541c1
    data/predictions/imagenetv2-b-33/nasnetalarge.npy: sha256:f790cee3d9e3f84221c9ba6783308288fd86af7d4d4eda5c37b59a8fb5c627af
    data/predictions/imagenetv2-b-33/pnasnet_large_tf.npy: sha256:18a467bab41c4a64e733ce9ffba950f057508b40722c885436bbb3e0814608c8
    data/predictions/imagenetv2-b-33/resnet152.npy: sha256:6a22ec5a70ca057225b48ac8ab554af2a4150afb79f31ce26c7e868302ce2398
    data/predictions/imagenetv2-b-33/resnet18.npy: sha256:6b8f54c156339b438975a17b570e68ce69a73d378ea1d91c9df1b5d83fd75cf0
    data/predictions/imagenetv2-b-33/resnet50.npy: sha256:e2af23c64607ae4ef20007c323ea6bdc3b5c52b8124f592247850944b081a507
    data/predictions/imagenetv2-b-33/senet154.npy: sha256:4d9ae525341f7af798fe447f58404248b52198513d4f34b2e834662aed8f9abd
    data/predictions/imagenetv2-b-33/squeezenet1_1.npy: sha256:4f30a3bcc93504e9cecd31f7d24797549225de0d0942cf516836f9ed77d12b8e
    data/predictions/imagenetv2-b-33/vgg19_bn.npy: sha256:525e6b79f374932b5d760e32f509a915f93a4ac395fae7fb1ead29d8f7d52f93

cifar10_1:
  title: Predictions of 29 models on CIFAR-10 and CIFAR-10.1
  publisher: Recht, Roelofs, Schmidt and Shankar
  page: https://github.com/modestyachts/CIFAR-10.1
  terms: MIT, which excludes CIFAR-10.1's labels.
  folder: published/modestyachts/CIFAR-10.1
  megabytes: 1.6
  addresses:
    - https://raw.githubusercontent.com/modestyachts/CIFAR-10.1/d9982abb0bfc4846b8d13a11e66b887d946205d0/
  files:
    datasets/cifar10.1_v6_labels.npy: sha256:ae40beda001693674edc94d925ee8268cfe68905f8f9aff800c8dcdfcd6c9448
    model_predictions/original_predictions/alexnet_tf_ben_predictions.json: sha256:3c5251a7033db81bcb653062c57471d04713d9bb34b0668d8c79fd5332b41f94
    model_predictions/original_predictions/cudaconvnet_predictions.json: sha256:87045a28e8f6ba958c1a7278c3bff74f59e725707d45a55bd9647e315438783b
    model_predictions/original_predictions/darc_predictions.json: sha256:15fb4c7eb37658aac399c27874c542638ff871f726442321ee635f85bca35336
    model_predictions/original_predictions/densenet_BC_100_12_predictions.json: sha256:6ae63cd25bda2cb1a0b1bbe156f48a262fed899a2b4fdfde4d8872babbe74e93
    model_predictions/original_predictions/nas_predictions.json: sha256:a21130caf330f4f5a1a0871b3ba67ca8b60b8904c4ca74cfab3c5988725b6c56
    model_predictions/original_predictions/pyramidnet_basic_110_270_predictions.json: sha256:a7bc0ceb9aaa3e3a388e876d941bccdb3637a33d1b17687b2822bdac76d80b8e
    model_predictions/original_predictions/pyramidnet_basic_110_84_predictions.json: sha256:e188b9201d21885ad71344b76fe99fc4eedb87c608d62ca1999f7f1f09bbdb82
    model_predictions/original_predictions/random_features_256k_aug_predictions.json: sha256:c6db9dfa9a54874b9652dd3e80628aaf0a4f51f28a8595e703333653b3a59f7c
    model_predictions/original_predictions/random_features_256k_no_aug_predictions.json: sha256:ae234adaa5fec4a9be3b17b81f4bb6d6ce8468fa1f7259ebce05f9453aa296c0
    model_predictions/original_predictions/random_features_32k_aug_predictions.json: sha256:4306ca5563a7d805298b56bb1a50e1265247a1144abd643119a3e59b1f4d3009
    model_predictions/original_predictions/random_features_32k_no_aug_predictions.json: sha256:9fbeebf8a5821a46a6bafa8c96e33a97346ea6ddf835a6deb9686f9ab44e5c68
    model_predictions/original_predictions/resnet_basic_110_predictions.json: sha256:784c647488d151fa56fa248cf1292373756c2cd0a18cd949366a477a44f7eb70
    model_predictions/original_predictions/resnet_basic_32_predictions.json: sha256:e14b921e88fbdee79deb797314bbe70d094594f56c0d6174af209c6d5963ae44
    model_predictions/original_predictions/resnet_basic_44_predictions.json: sha256:489f00f0a424f25d0ceb4e51665ac9c785d1875e6d8b138af9651a0dcdcebbed
    model_predictions/original_predictions/resnet_basic_56_predictions.json: sha256:db6bce01824ce3238c1c17eb2a5bb56aaec5e545fb7c8df54a3f4e828d9fb0c1
    model_predictions/original_predictions/resnet_preact_basic_110_predictions.json: sha256:4bfa980ebad632079b651afc1fc3da8e175e1285f00761172bdb64fc2393aac8
    model_predictions/original_predictions/resnet_preact_bottleneck_164_predictions.json: sha256:e6224ea8a3e1e62b42d4fcde734ea1a7bc9154993eea085e66d8d6534b0362cc
    model_predictions/original_predictions/resnetv2_tf_predictions.json: sha256:d19d05a7cfb4dce7c897023dc6bb2fafe92ee0e8b726e7e3ad01ef719d8f0c59
    model_predictions/original_predictions/resnext_29_4x64d_predictions.json: sha256:00e97fbd7243cf4fa448061c1ceb764dbafd0c8372e8a78bf99d98de90cf4b06
    model_predictions/original_predictions/resnext_29_8x64d_predictions.json: sha256:92dc72a0d29aad475134c5c2945ae84226936966d66ddb3a56daa3d25e7d8844
    model_predictions/original_predictions/shake_drop_predictions.json: sha256:e81b312535dd92b6076e8d905182103dbab0a78b79c7cbbaa0e6984e09892792
    model_predictions/original_predictions/shake_shake_26_2x32d_SSI_predictions.json: sha256:050f8d2132ff32fd4d096329d2bac8d250ed8fb27e52763d9d198eac41c3d827
    model_predictions/original_predictions/shake_shake_26_2x64d_SSI_cutout16_predictions.json: sha256:3718b7f57eed8724d06db390d1b0d6994b69f0d90318e0b5337d629aa0c2b822
    model_predictions/original_predictions/shake_shake_26_2x64d_SSI_predictions.json: sha256:a773bb42b22093463ed6f9ba174cf09a9597ec28f5da3c55e62551964f313f7e
    model_predictions/original_predictions/shake_shake_26_2x96d_SSI_predictions.json: sha256:4ff82506a22cd9e2e0423d06cb4d6ad960492fddb9351ddcdc4cb6b00ec5d16d
    model_predictions/original_predictions/vgg_15_BN_64_predictions.json: sha256:02f684971c8aef83c3a1b097acc7990d946549f79f4491f677fd2dab70e6002d
    model_predictions/original_predictions/wide_resnet_tf_predictions.json: sha256:2394c013c1eef59ecb27383de09aee4e71c72bfd303fbe7b19f1138077d966e9
    model_predictions/original_predictions/wrn_28_10_cutout16_predictions.json: sha256:0884875039bab87745570ac9fd98464a917cdde62f0df6a18484e6c8ae1c11c9
    model_predictions/original_predictions/wrn_28_10_predictions.json: sha256:c7260326039cfa44365fa763108acad43e0817d4a0b787e18254ee8e4c241683
    model_predictions/v6_predictions/alexnet_tf_ben_predictions.json: sha256:6c29bfb424cda31fcc5e01973015faa48bc592fecc6626853986e24abd6c86ba
    model_predictions/v6_predictions/cudaconvnet_predictions.json: sha256:1811c09e0e1b6a138df0efb606d5fd6eb3670a637c9615ca31758ace49548240
    model_predictions/v6_predictions/darc_predictions.json: sha256:d113166b3fe22064b97a956105a00a7d18990a41b9542d7ecf0b3b5dea414cad
    model_predictions/v6_predictions/densenet_BC_100_12_predictions.json: sha256:3382a889c4281cd99264b5948e4919c2fed741175052f57dff4ca2d3cac2428e
    model_predictions/v6_predictions/nas_predictions.json: sha256:bd54fcf87e473957518ab9db2c93779acfe9ebd079de210f15f11567b0dfc848
    model_predictions/v6_predictions/pyramidnet_basic_110_270_predictions.json: sha256:c675833799332ed943f3d75c70021fbe510c190b4fc629a4cec9c178f0e40dd1
    model_predictions/v6_predictions/pyramidnet_basic_110_84_predictions.json: sha256:d8430146a17c19182bf87523316bcd679af0f0d37fd25af885bad764e26cc1e2
    model_predictions/v6_predictions/random_features_256k_aug_predictions.json: sha256:033ea15e70e79b2887f86b768fec85a8038c7e09379a9153ecf8d54eccf8664f
    model_predictions/v6_predictions/random_features_256k_no_aug_predictions.json: sha256:c847abb251619ba46bad027918e9760d67253eb96e60a44bf477593f9f774e90
    model_predictions/v6_predictions/random_features_32k_aug_predictions.json: sha256:acb01a49124bc3f8f180413c5ee1a629716b591dc7b0bc22fae9cc9cee39f686
    model_predictions/v6_predictions/random_features_32k_no_aug_predictions.json: sha256:8fe2f11b759e0427867d99c716ea550c93f90106ad60ff8c47af5df436963114
    model_predictions/v6_predictions/resnet_basic_110_predictions.json: sha256:c6324358778cbd1cd01b73316c1e6d4f5d2b5ca3766dcfd4027ace2e33009a00
    model_predictions/v6_predictions/resnet_basic_32_predictions.json: sha256:9f307158b83ddc9fe43de1d2be4e7dcad07c20966c03f077889bd18acc2d133c
    model_predictions/v6_predictions/resnet_basic_44_predictions.json: sha256:0438f14b8648b62f53948c190b64a4b8d3330454fdf665fb7f4c419f6942f38c
    model_predictions/v6_predictions/resnet_basic_56_predictions.json: sha256:22dd6888985bb16e57f178a2ec80d038fec90ae16b553981c8e55c69d780d2d1
    model_predictions/v6_predictions/resnet_preact_basic_110_predictions.json: sha256:52e0e3dace8fd0524d505f13dc968b08570de4fc2bf8dd73b8e6ea905175516e
    model_predictions/v6_predictions/resnet_preact_bottleneck_164_predictions.json: sha256:2519e261401e84802728b45c7a197ad2473d77b681f47f07804d84bbe7e3959c
    model_predictions/v6_predictions/resnetv2_tf_predictions.json: sha256:30c76e9426344e29e3525c1b0368c5388d57f1b06c6bbd533ff9964074714fdf
    model_predictions/v6_predictions/resnext_29_4x64d_predictions.json: sha256:cc7fe23b72e10f2e2ce3ca932f39bd64d20cc3e96a554ba9be117294823b3ec1
    model_predictions/v6_predictions/resnext_29_8x64d_predictions.json: sha256:41b91fde11f65dba9a9d1c73a3f657e9a53cc51b07ec774ae312bd7ab659a153
    model_predictions/v6_predictions/shake_drop_predictions.json: sha256:e7cf77b61642fa68136414d3ae4e515f29d9a832e4e6eac64dcfc231c5a76629
    model_predictions/v6_predictions/shake_shake_26_2x32d_SSI_predictions.json: sha256:5a2232a8fbcb70555a2591e82dffa4c5dcce914bba9eafd833edec1e435406ba
    model_predictions/v6_predictions/shake_shake_26_2x64d_SSI_cutout16_predictions.json: sha256:d2fd5cacfca91e7ff45f2170c8f407eacd55c32928086179217d5537f4e18cb6
    model_predictions/v6_predictions/shake_shake_26_2x64d_SSI_predictions.json: sha256:703f7c20694c80f398a5dfa54a2fa6e538738e31c4cada6025574288d71e0f21
    model_predictions/v6_predictions/shake_shake_26_2x96d_SSI_predictions.json: sha256:fc2d90186d66ebdfa56d1327ea12e2b52e32da77014d680fbee1a277149459d0
    model_predictions/v6_predictions/vgg_15_BN_64_predictions.json: sha256:632c3cd8cad8a026790f6ea4e45be72f8c0ba4c0d1119a0d64ce9b8c71782224
    model_predictions/v6_predictions/wide_resnet_tf_predictions.json: sha256:a8687b77ccabcb4aeecf838b297c569dc79707c9691b3aa9d2b4a18fa00a47c5
    model_predictions/v6_predictions/wrn_28_10_cutout16_predictions.json: sha256:90dcdebe08c067275cf10438d52429dd697543e721bea4af7fcfba69eccb7420
    model_predictions/v6_predictions/wrn_28_10_predictions.json: sha256:9bb947e7d4d9c1d065b37b87204ec67b52f1b79b4784d89cd6ddbc3fa6b95f64
