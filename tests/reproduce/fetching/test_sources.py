import re

import pytest

from reproduce.fetching.sources import read_sources
from reproduce.job import JobError
from reproduce.planning import settings

SOURCES = read_sources(settings.ROOT / "data/sources.yaml")


@pytest.mark.parametrize("name", SOURCES)
def test_each_source_can_be_downloaded_or_given(name):
    source = SOURCES[name]
    assert bool(source.addresses and source.files) != bool(source.setting)
    assert all(re.fullmatch(r"https?://.+/", address) for address in source.addresses)
    for checksum in source.files.values():
        assert re.fullmatch(r"md5:[0-9a-f]{32}|sha256:[0-9a-f]{64}", checksum)


def sources_at(scale):
    datasets = settings.load({"scale": scale})["datasets"].values()
    return {source for dataset in datasets for source in dataset["sources"]}


def test_paper_scale_names_no_sample_and_demo_scale_no_source():
    assert not [source for source in sources_at("paper") if source.endswith("_sample")]
    assert not sources_at("demo")


def test_no_part_in_the_real_mirror_counts_as_a_full_set(mirror):
    for name in ("cifar10", "yelp", "imagenet_validation", "imagenet_train"):
        assert not SOURCES[name].mirrored_copy(mirror)


@pytest.mark.parametrize("text", ["", "a: [", "a: {title: only}"])
def test_a_bad_table_is_named(tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(JobError, match=r"mine\.yaml is not a table of sources"):
        read_sources(tmp_path / "mine.yaml")


def test_a_users_table_adds_to_the_shipped_one(tmp_path):
    entry = "{title: Mine, publisher: Me, page: none, terms: none, folder: mine}"
    (tmp_path / "mine.yaml").write_text(f"mnist: {entry}\nparts: {entry}")
    sources = read_sources(tmp_path / "mine.yaml")
    assert set(sources) == {*SOURCES, "parts"}
    assert sources["mnist"].title == "Mine"
