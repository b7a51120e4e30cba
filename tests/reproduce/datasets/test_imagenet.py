import io
import shutil
import tarfile
import tracemalloc

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from reproduce.datasets import imagenet
from reproduce.datasets.examples import write_examples
from reproduce.datasets.request import Request
from reproduce.job import JobError

SYNSETS = [f"n{1_000_000 + 7 * code:08}" for code in range(1000)]
CODES = [827, 20, 999, 0, 20, 827]
STEMS = [f"ILSVRC2012_val_{number:08}" for number in range(1, 7)]
PAIR = [{"name": f"c{code}", "first": SYNSETS[code], "last": SYNSETS[code]} for code in (20, 827)]


def jpeg(width):
    Image.new("RGB", (width, 8)).save(buffer := io.BytesIO(), "JPEG")
    return buffer.getvalue()


JPEGS = [jpeg(width) for width in range(1, 7)]


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def pack(folder, name, form):
    return folder.parent / shutil.make_archive(folder.parent / name, form, folder)


def synset_folders(root):
    for synset in SYNSETS:
        (root / "val" / synset).mkdir(parents=True)
    for stem, code, content in zip(STEMS, CODES, JPEGS, strict=True):
        put(root / "val" / SYNSETS[code] / f"{stem}.JPEG", content)
    put(root / "val" / SYNSETS[0] / f"._{STEMS[3]}.JPEG", b"macOS leaves these")
    return root / "val"


def flat(folder):
    for stem, content in zip(STEMS, JPEGS, strict=True):
        put(folder / f"{stem}.JPEG", content)
    return folder


def devkit(root):
    """As torchvision reads it. ILSVRC ids are not in synset order, and inner nodes follow."""
    by_id = np.random.default_rng(0).permutation(SYNSETS).tolist()
    records = [(id_, synset, "word", "gloss", 0) for id_, synset in enumerate(by_id, 1)]
    fields = [
        (name, object) for name in ("ILSVRC2012_ID", "WNID", "words", "gloss", "num_children")
    ]
    data = root / "ILSVRC2012_devkit_t12/data"
    truth = "".join(f"{by_id.index(SYNSETS[code]) + 1}\n" for code in CODES)
    put(data / "ILSVRC2012_validation_ground_truth.txt", truth.encode())
    records.append((1001, "n00001740", "entity", "gloss", 2))
    savemat(data / "meta.mat", {"synsets": np.array(records, fields)[:, None]})
    return data.parent


def flat_with_devkit(root):
    devkit(root)
    return flat(root / "pictures")


def official_archives(root):
    with tarfile.open(root / "ILSVRC2012_devkit_t12.tar.gz", "w:gz") as tar:
        tar.add(folder := devkit(root), folder.name)
    shutil.rmtree(folder)
    return pack(flat(root / "pictures"), "ILSVRC2012_img_val", "tar")


def kaggle(root):
    labelled = [(stem, SYNSETS[code]) for stem, code in zip(STEMS, CODES, strict=True)]
    labelled += [(f"ILSVRC2012_val_{100 + n:08}", synset) for n, synset in enumerate(SYNSETS)]
    rows = "".join(f"{stem},{synset} 1 2 30 40 {synset} 5 6 7 8 \n" for stem, synset in labelled)
    put(root / "LOC_val_solution.csv", f"ImageId,PredictionString\n{rows}".encode())
    flat(root / "ILSVRC/Data/CLS-LOC/val")
    return root


VALIDATION_LAYOUTS = {
    "synset folders": synset_folders,
    "their parent": lambda root: synset_folders(root).parent,
    "as tar": lambda root: pack(synset_folders(root), "images", "tar"),
    "as tar.gz": lambda root: pack(synset_folders(root), "images", "gztar"),
    "as zip": lambda root: pack(synset_folders(root), "images", "zip"),
    "flat folder": flat_with_devkit,
    "official archives": official_archives,
    "their folder": lambda root: official_archives(root).parent,
    "kaggle": kaggle,
}


def training_folders(root):
    for code in (20, 827, 5):
        for number in range(3):
            name = f"{SYNSETS[code]}/{SYNSETS[code]}_{number}.JPEG"
            put(root / "train" / name, jpeg(10 * code + number))
    return root / "train"


def training_tars(root):
    for folder in list(training_folders(root).iterdir()):
        pack(folder, folder.name, "tar")
        shutil.rmtree(folder)
    return root / "train"


TRAINING_LAYOUTS = {
    "synset folders": training_folders,
    "synset tars": training_tars,
    "official archive": lambda root: pack(training_tars(root), "ILSVRC2012_img_train", "tar"),
}


@pytest.fixture
def root(tmp_path):
    (folder := tmp_path / "a/b/c/imagenet").mkdir(parents=True)
    return folder


@pytest.fixture
def source(tmp_path):
    def link(path):
        (folder := tmp_path / "raw" / path.name).mkdir(parents=True)
        (folder / "images").symlink_to(path)
        return folder

    return link


@pytest.mark.parametrize("layout", VALIDATION_LAYOUTS)
def test_every_validation_layout_gives_the_same_split(prepared, source, root, layout):
    images = prepared("imagenet", "test", source(VALIDATION_LAYOUTS[layout](root)))
    assert images.inputs == JPEGS
    assert images.labels.tolist() == CODES
    assert images.classes == tuple(SYNSETS)


@pytest.mark.parametrize("layout", TRAINING_LAYOUTS)
def test_a_pair_trains_on_training_images_and_tests_on_validation(prepared, source, root, layout):
    sources = source(flat_with_devkit(root)), source(TRAINING_LAYOUTS[layout](root))
    train, test = (prepared("imagenet", s, *sources, groups=PAIR) for s in ("train", "test"))
    expected = {
        jpeg(10 * code + n): label for label, code in enumerate((20, 827)) for n in range(3)
    }
    assert dict(zip(train.inputs, train.labels, strict=True)) == expected
    assert test.inputs == [JPEGS[row] for row in (0, 1, 4, 5)]
    assert (test.labels.tolist(), test.classes) == ([1, 0, 0, 1], ("c20", "c827"))


def test_held_out_images_land_in_one_split(prepared, source, root):
    images, options = source(synset_folders(root)), {"rows": {"test": 2}, "hold_out": True}
    train, test = (prepared("imagenet", split, images, **options) for split in ("train", "test"))
    assert sorted(train.inputs + test.inputs) == sorted(JPEGS)


def test_a_missing_synset_folder_is_refused_since_it_shifts_the_labels(prepared, source, root):
    (synset_folders(root) / SYNSETS[1]).rmdir()
    with pytest.raises(JobError, match="found 999 synsets"):
        prepared("imagenet", "test", source(root))


def test_swapped_folders_are_refused(prepared, source, root):
    swapped = source(training_folders(root)), source(synset_folders(root))
    for split, found in [("test", "a training image"), ("train", "a validation image")]:
        with pytest.raises(JobError, match=found):
            prepared("imagenet", split, *swapped, groups=PAIR)


def test_part_of_the_training_images_does_not_pass_for_all(prepared, source, root):
    train = source(training_folders(root))
    with pytest.raises(JobError, match="has 3 training images, but at least 732"):
        prepared("imagenet", "train", train, groups=PAIR, fewest_training_images=732)
    shutil.rmtree(root / "train" / SYNSETS[827])
    with pytest.raises(JobError, match="no image of the class c827"):
        prepared("imagenet", "train", train, groups=PAIR)


def test_flat_images_need_their_labels(prepared, source, root):
    images = source(flat(root / "pictures"))
    with pytest.raises(JobError, match=r"put ILSVRC2012_devkit_t12\.tar\.gz or"):
        prepared("imagenet", "test", images)
    devkit(root)
    put(root / "pictures/holiday.jpg", JPEGS[0])
    with pytest.raises(JobError, match="no label for holiday"):
        prepared("imagenet", "test", images)


def test_a_file_that_is_no_image_is_named(prepared, source, root):
    put(flat_with_devkit(root) / f"{STEMS[2]}.JPEG", b"")
    with pytest.raises(JobError, match=f"{STEMS[2]} of {SYNSETS[999]} is not an image"):
        prepared("imagenet", "test", source(root / "pictures"))


def test_a_cut_archive_is_refused(prepared, source, root):
    archive = official_archives(root)
    archive.write_bytes(archive.read_bytes()[:5000])
    with pytest.raises(JobError, match="whole tar"):
        prepared("imagenet", "test", source(archive))


def test_images_are_never_in_memory_all_at_once(source, root, monkeypatch):
    monkeypatch.setattr(imagenet, "ROWS_PER_GROUP", 10)
    size, count = 100_000, 200
    for number in range(count):
        put(root / SYNSETS[20] / f"{number}.JPEG", JPEGS[0].ljust(size))
    request = Request("test", [source(root)], {}, seed=0)
    tracemalloc.start()
    written = write_examples(root / "test.parquet", imagenet.read(request, PAIR[:1]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert written == count
    assert peak < size * count / 2


def test_real_labels_are_the_usual_class_indices(from_mirror, mirror):
    """The mirror's description gives 725 classes, and 20 as the water ouzel's index."""
    images = from_mirror("imagenet", "test", "paper", ["imagenet_sample"], rows={})
    words = (mirror / "imagenet/synset_words.txt").read_text().splitlines()
    assert images.classes == tuple(line.split()[0] for line in words)
    assert len(set(images.labels)) == 725
    ouzels = {path.read_bytes() for path in mirror.glob("imagenet/ouzel_vs_stove/n01601694/*")}
    assert set(images.take([image in ouzels for image in images.inputs]).labels) == {20}


def test_the_real_sample_is_refused_at_paper_scale_even_if_given_as_the_full_set(from_mirror):
    with pytest.raises(JobError, match="needs 50,000 examples, but the source has 1,300"):
        from_mirror("imagenet", "test", scale="paper", sources=["imagenet_sample"])
