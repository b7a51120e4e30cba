"""The rehearsal's projections, on a clock that the test drives."""

import time

import pytest

from reproduce.files import read_json, write_json
from reproduce.models import costs, timing
from reproduce.models.classifier import Classifier

CPU = {"device": "cpu", "gpus": 0, "deterministic": True}
PAPER = {
    "training": {"epochs": 9, "batch_size": 32, "learning_rate": 0.01},
    "training_rows": 4000,
    "batch_size": 16,
    "predicted_rows": 1800,
}


@pytest.fixture
def clock(monkeypatch):
    """A row takes one second, or for text each of its tokens does."""
    now, logits = [0.0], Classifier.logits

    def slow(classifier, inputs):
        rows = len(next(iter(inputs.values())))
        now[0] += inputs["attention_mask"].sum().item() if classifier.lengths else rows
        return logits(classifier, inputs)

    monkeypatch.setattr(Classifier, "logits", slow)
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])


@pytest.mark.parametrize(("needs_gpu", "batch_sizes"), [(False, [32, 16]), (True, [4, 2])])
def test_hours_are_those_of_the_papers_rows(clock, save, digits, tmp_path, needs_gpu, batch_sizes):
    split, output = save(digits.take(slice(50))), tmp_path / "mlp.json"
    paper = PAPER | {"gpu": needs_gpu}
    timing.main(
        train=split, test=split, family="mlp", options={}, paper=paper, machine=CPU, timing=output
    )
    stages = read_json(output)["stages"].values()
    assert [stage["batch_size"] for stage in stages] == batch_sizes
    assert [stage["hours"] for stage in stages] == pytest.approx([9 * 4000 / 3600, 1800 / 3600])
    assert 0.05 < read_json(output)["peak_gigabytes"] < 50


def test_texts_are_projected_at_their_mean_length(clock, save, pairs, small_bert, tmp_path):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(small_bert)
    mean = sum(len(tokenizer(*pair)["input_ids"]) for pair in pairs.inputs) / len(pairs)
    timing.main(
        test=save(pairs),
        family="transformers_text",
        options={},
        initial=small_bert,
        paper=PAPER | {"gpu": True},
        machine=CPU,
        timing=tmp_path / "bert.json",
    )
    stages = read_json(tmp_path / "bert.json")["stages"]
    assert stages["prediction"]["hours"] == pytest.approx(1800 * mean / 3600)


def test_the_table_sums_the_hours_that_are_known(tmp_path):
    for name, hours in {"short": [1.5, 0.25], "long": [1200, 1], "unknown": [None, 3]}.items():
        steps = [{"step_seconds": 0.125, "batch_size": 64, "hours": each} for each in hours]
        stages = dict(zip(["training", "prediction"], steps, strict=True))
        measured = {"device": "A100", "peak_gigabytes": 4.26, "smaller_batches": False}
        write_json(tmp_path / f"timings/{name}.json", measured | {"stages": stages})
    table, total = tmp_path / "costs.md", tmp_path / "costs.json"
    costs.main(timings=sorted(tmp_path.glob("timings/*")), table=table, total=total)
    rows = [line.split("|")[1:-1] for line in table.read_text().splitlines() if "|" in line]
    assert [row[-1].strip() for row in rows[2:]] == ["1,201.00", "1.75", "?", "1,202.75"]
    assert read_json(total) == {"device": "A100", "hours": 1202.75}
