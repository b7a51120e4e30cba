import pytest

from reproduce.datasets import prepare
from reproduce.datasets.examples import read_examples
from reproduce.fetching import fetch
from reproduce.planning import settings


@pytest.fixture
def prepared(tmp_path):
    """Run the preparing job and read back what it wrote."""

    def run(reader, split, *sources, rows=None, seed=0, **options):
        output = tmp_path / "prepared" / f"{split}.parquet"
        prepare.main(
            reader=reader,
            split=split,
            splits=["train", "test", "flipped"],
            sources=list(sources),
            rows=rows or {},
            options=options,
            seed=seed,
            output=output,
        )
        return read_examples(output)

    return run


@pytest.fixture
def from_mirror(mirror, prepared, tmp_path, monkeypatch):
    """Fetch a data set from the mirror, and prepare a split as a scale file describes it."""
    monkeypatch.setattr(fetch, "download", lambda *_: pytest.fail("the mirror lacks a file"))

    def run(name, split, scale="laptop", sources=None, rows=None):
        dataset = settings.load({"scale": scale})["datasets"][name]
        folders = [tmp_path / "raw" / source for source in sources or dataset["sources"]]
        for folder in folders:
            fetch.main(table=settings.ROOT / "data/sources.yaml", source=folder.name, output=folder)
        options = dataset.get("options", {})
        rows = dataset["rows"] if rows is None else rows
        return prepared(dataset["reader"], split, *folders, rows=rows, **options)

    return run
