import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from reproduce.job import JobError

RNG = np.random.default_rng(0)
IMAGES = RNG.integers(256, size=(60, 32, 32, 3), dtype=np.uint8)
LABELS = np.concatenate([RNG.permutation(np.arange(50) % 10), np.arange(10)])
TEST = range(50, 60)


@pytest.fixture
def binary(tmp_path):
    """The publisher's records: a label, then 1,024 red, green and blue bytes, row by row."""
    (folder := tmp_path / "binary").mkdir()
    names = [*(f"data_batch_{number}.bin" for number in range(1, 6)), "test_batch.bin"]
    for row, (image, label) in enumerate(zip(IMAGES, LABELS, strict=True)):
        with (folder / names[row // 10]).open("ab") as file:
            file.write(
                bytes([label]) + b"".join(image[:, :, plane].tobytes() for plane in range(3))
            )
    return folder


def write_parquet(folder, name, rows):
    images = []
    for row in rows:
        Image.fromarray(IMAGES[row]).save(png := io.BytesIO(), "PNG")
        images.append({"bytes": png.getvalue(), "path": None})
    folder.mkdir(exist_ok=True)
    pq.write_table(pa.table({"img": images, "label": LABELS[list(rows)]}), folder / name)
    return folder


@pytest.fixture
def parquet(tmp_path):
    write_parquet(tmp_path / "hub", "train-00000-of-00001.parquet", range(50))
    return write_parquet(tmp_path / "hub", "test-00000-of-00001.parquet", TEST)


@pytest.mark.parametrize("layout", ["binary", "parquet"])
def test_each_layout_gives_the_images_in_order(prepared, request, layout):
    images = prepared("cifar10", "test", request.getfixturevalue(layout))
    np.testing.assert_array_equal(images.inputs, IMAGES[TEST])
    np.testing.assert_array_equal(images.labels, LABELS[TEST])


def test_a_part_of_the_set_trains_on_the_same_rows_as_the_whole(prepared, binary, tmp_path):
    first_three = np.concatenate([np.flatnonzero(label == LABELS)[:3] for label in range(10)])
    more_birds = np.flatnonzero(LABELS[:50] == 2)[3:]
    write_parquet(tmp_path / "part", "train-00000-of-00002.parquet", sorted(first_three))
    part = write_parquet(tmp_path / "part", "train-00001-of-00002.parquet", more_birds)
    whole, partial = (prepared("cifar10", "train", f, rows={"train": 30}) for f in (binary, part))
    np.testing.assert_array_equal(whole.inputs, partial.inputs)
    assert set(map(bytes, whole.inputs)) == set(map(bytes, IMAGES[first_three]))
    assert whole.labels.tolist() != sorted(whole.labels)


def test_bird_and_horse_are_the_publishers_classes_2_and_7(prepared, binary):
    pair = prepared("cifar10", "test", binary, classes=["bird", "horse"])
    np.testing.assert_array_equal(pair.inputs, IMAGES[[52, 57]])
    assert pair.labels.tolist() == [0, 1]


def test_damaged_or_absent_files_are_named(prepared, binary, parquet, tmp_path):
    (binary / "test_batch.bin").write_bytes(bytes(3000))
    (parquet / "test-00000-of-00001.parquet").write_text("version https://git-lfs")
    for folder, message in [
        (binary, "from .*binary: "),
        (parquet, "from .*hub: .*Parquet"),
        (tmp_path, "no b"),
    ]:
        with pytest.raises(JobError, match=message):
            prepared("cifar10", "test", folder)


@pytest.mark.slow
def test_real_test_labels_equal_cleanlabs(from_mirror, mirror):
    expected = np.load(mirror / "predictions/cifar10_test_cleanlab.npz")["labels"]
    images = from_mirror("cifar10", "test", scale="paper", sources=["cifar10_sample"])
    np.testing.assert_array_equal(images.labels, expected)
