import hashlib
import io
import tarfile
import zipfile
from pathlib import Path

import pytest
import yaml

from reproduce.fetching import fetch
from reproduce.job import JobError

CIFAR_BATCHES = [*(f"data_batch_{number}.bin" for number in range(1, 6)), "test_batch.bin"]
ARCHIVES = {
    "cifar10": ("cifar-10-binary.tar.gz", "cifar-10-batches-bin", CIFAR_BATCHES),
    "yelp": ("yelp_review_full_csv.tgz", "yelp_review_full_csv", ["test.csv", "train.csv"]),
    "snli": ("snli_1.0.zip", "snli_1.0", ["snli_1.0_test.jsonl"]),
}


def archive_of(source):
    name, folder, members = ARCHIVES[source]
    paths = [f"{folder}/{member}" for member in (*members, "readme.txt")]
    buffer = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(buffer, "w") as zipped:
            for path in paths:
                zipped.writestr(path, "")
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
            for path in paths:
                tar.addfile(tarfile.TarInfo(path))
    return buffer.getvalue()


@pytest.fixture
def fetched(table):
    def run(source, given=None):
        output = Path("data/raw") / source
        fetch.main(table=table, source=source, output=output, given=given)
        return sorted(path.name for path in output.iterdir())

    return run


@pytest.fixture
def stock(table, tmp_path, monkeypatch):
    """Put a file in a mirror of the test's own."""
    monkeypatch.setenv("SHIFTCERT_DATA_MIRROR", str(tmp_path / "mirror"))

    def put(name, content=b""):
        path = tmp_path / "mirror" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    return put


@pytest.mark.parametrize("source", ARCHIVES)
def test_the_publishers_archive_is_downloaded_and_unpacked(fetched, publisher, source):
    name, _, members = ARCHIVES[source]
    publisher.answers[name] = [archive_of(source)]
    assert fetched(source) == members


@pytest.mark.parametrize("source", ARCHIVES)
def test_the_publishers_archive_in_the_mirror_is_used_first(fetched, stock, publisher, source):
    name, _, members = ARCHIVES[source]
    stock(f"{source}/{name}", archive_of(source))
    assert fetched(source) == members
    assert not publisher.requests


def test_a_sample_never_stands_for_the_full_set(fetched, stock):
    stock("yelp/yelp_review_full_5000.csv")
    assert fetched("yelp_sample") == ["yelp_review_full_5000.csv"]
    with pytest.raises(JobError, match="HTTP 404"):
        fetched("yelp")
    assert not Path("data/raw/yelp").exists()


def test_without_a_mirror_a_sample_shares_the_full_sets_download(fetched, publisher):
    publisher.answers["yelp_review_full_csv.tgz"] = [archive_of("yelp")]
    assert fetched("yelp_sample") == fetched("yelp") == ["test.csv", "train.csv"]
    assert len(publisher.requests) == 1


def test_a_file_that_is_saved_where_the_failure_says_is_used(fetched):
    with pytest.raises(JobError) as failure:
        fetched("snli")
    Path(str(failure.value).split()[-1].rstrip(".")).write_bytes(archive_of("snli"))
    assert fetched("snli") == ["snli_1.0_test.jsonl"]


def test_half_a_copy_is_not_used(fetched, stock, publisher):
    stock("cifar10/test-00000-of-00001.parquet")
    publisher.answers["cifar-10-binary.tar.gz"] = [archive_of("cifar10")]
    assert fetched("cifar10_sample") == CIFAR_BATCHES


def test_only_files_that_the_mirror_lacks_are_downloaded(fetched, stock, table, publisher):
    first, *others = yaml.safe_load(table.read_text())["heart_rate"]["files"]
    for name in others:
        stock(f"heart_rate/{name}")
    publisher.answers[first] = [b"HR|ICULOS"]
    assert len(fetched("heart_rate")) == 30
    assert publisher.requests == [first]


def test_a_mirrored_file_must_match_the_publishers_checksum(fetched, stock, table):
    sources = yaml.safe_load(table.read_text())
    sources["snli"]["files"]["snli_1.0.zip"] = f"md5:{hashlib.md5(b'other').hexdigest()}"
    table.write_text(yaml.safe_dump(sources))
    stock("snli/snli_1.0.zip", archive_of("snli"))
    with pytest.raises(JobError, match=r"snli_1\.0\.zip is damaged"):
        fetched("snli")


@pytest.mark.parametrize("prefix", [" ", "*", " ./"])
def test_a_copy_must_match_the_mirrors_own_checksums(fetched, stock, prefix):
    name = "yelp/yelp_review_full_5000.csv"
    stock("SHA256SUMS", f"{hashlib.sha256(b'whole').hexdigest()} {prefix}{name}\n".encode())
    stock(name, b"whole")
    assert fetched("yelp_sample")
    stock(name, b"who")
    with pytest.raises(JobError, match="is damaged"):
        fetched("yelp_sample")


def test_the_users_imagenet_wins_over_the_mirrors_sample(fetched, stock, tmp_path):
    sample = stock("imagenet/val_sample_1300.tar")
    (own := tmp_path / "own").mkdir()
    (own / "precious").touch()
    for given, expected in [(own, own), (None, sample)]:
        fetched("imagenet_sample", given)
        assert Path("data/raw/imagenet_sample/images").resolve() == expected
    assert (own / "precious").exists()


def test_missing_imagenet_names_its_setting(fetched, stock, tmp_path):
    stock("imagenet/val_sample_1300.tar")
    with pytest.raises(JobError, match=r"set imagenet\.validation"):
        fetched("imagenet_validation")
    with pytest.raises(JobError, match=r"imagenet\.train: .* does not exist"):
        fetched("imagenet_train", tmp_path / "typo")


def test_published_files_keep_their_folders(fetched, table, publisher):
    """Each model of this source has a scores.npy and a targets.npy."""
    names = yaml.safe_load(table.read_text())["expected_cost"]["files"]
    publisher.answers = {name: [name.encode()] for name in names}
    fetched("expected_cost")
    assert all(Path("data/raw/expected_cost", name).read_text() == name for name in names)
