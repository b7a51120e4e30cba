from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from reproduce.job import JobError
from reproduce.models import merge_shards, predict, train
from shiftcert.readers import read_predictions

CLUSTERS = [5, 5, 0, 2, 2, 2, 1]


@pytest.fixture
def image_job(job, save, digits):
    train.main(**job)
    return {
        "examples": save(digits.take(slice(300, 1400))),
        "family": job["family"],
        "options": job["options"],
        "batch_size": 48,
        "trained": job["weights"],
    }


@pytest.fixture
def text_job(save, pairs, small_bert):
    return {
        "examples": save(replace(pairs, clusters=np.array(CLUSTERS))),
        "family": "transformers_text",
        "options": {},
        "batch_size": 2,
        "initial": small_bert,
    }


def write_shards(job, folder, count):
    paths = [folder / f"shard{shard}.npz" for shard in range(1, count + 1)]
    for shard, path in enumerate(paths, start=1):
        predict.main(**job, shard=shard, shards=count, predictions=path)
    return paths


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("kind", ["image_job", "text_job"])
def test_shards_merge_to_the_bytes_of_one_job(request, tmp_path, kind, count):
    job = request.getfixturevalue(kind)
    predict.main(**job, predictions=tmp_path / "one.npz")
    shards = write_shards(job, tmp_path, count)
    merge_shards.main(shards=shards, examples=job["examples"], predictions=tmp_path / "all.npz")
    assert (tmp_path / "all.npz").read_bytes() == (tmp_path / "one.npz").read_bytes()


@pytest.mark.parametrize("shards", [1, 2])
def test_a_model_below_its_least_accuracy_leaves_no_predictions(image_job, tmp_path, shards):
    predict.main(**image_job, predictions=tmp_path / "free.npz")
    free = np.load(tmp_path / "free.npz")
    accuracy = np.mean(free["logits"].argmax(axis=1) == free["labels"].astype(int))
    output = tmp_path / "my_model.npz"
    if shards == 1:
        write = partial(predict.main, **image_job, predictions=output)
    else:
        parts = write_shards(image_job, tmp_path, shards)
        write = partial(
            merge_shards.main, shards=parts, examples=image_job["examples"], predictions=output
        )
    with pytest.raises(JobError, match="my_model"):
        write(least_accuracy=accuracy + 0.001)
    assert not output.exists()
    write(least_accuracy=accuracy)
    assert output.exists()


@pytest.mark.parametrize("chosen", [[0, 1], [0, 1, 1], [0, 1, 2, 2]])
def test_merging_refuses_missing_or_repeated_rows(text_job, tmp_path, chosen):
    shards = write_shards(text_job, tmp_path, 3)
    with pytest.raises(JobError, match="each of the 7 rows"):
        merge_shards.main(
            shards=[shards[position] for position in chosen],
            examples=text_job["examples"],
            predictions=tmp_path / "all.npz",
        )


def test_refuses_more_shards_than_batches(text_job, tmp_path):
    with pytest.raises(JobError, match="4 batches, too few for 5 shards"):
        predict.main(**text_job, shards=5, predictions=tmp_path / "out.npz")


def test_text_keeps_file_order_and_maps_outputs_by_name(text_job, pairs, small_bert, tmp_path):
    """Against the Transformers pipeline, one pair at a time."""
    from transformers import pipeline

    predict.main(**text_job, predictions=tmp_path / "out.npz")
    result = np.load(tmp_path / "out.npz", allow_pickle=False)
    classify = pipeline("text-classification", str(small_bert), device="cpu")
    for (premise, hypothesis), logits in zip(pairs.inputs, result["logits"], strict=True):
        rows = classify(
            {"text": premise, "text_pair": hypothesis}, top_k=None, function_to_apply="none"
        )
        expected = {row["label"].lower(): row["score"] for row in rows}
        assert dict(zip(result["classes"], logits, strict=True)) == pytest.approx(
            expected, abs=1e-4
        )
    assert result["labels"].tolist() == [pairs.classes[label] for label in pairs.labels]
    assert result["cluster"].tolist() == CLUSTERS


@pytest.mark.parametrize("first_class", [0, 1])
def test_the_commands_reader_takes_classes_that_count_from_one(
    image_job, save, digits, tmp_path, first_class
):
    """As Yelp's stars do. Without rows of the first class, positions would pass for names."""
    kept = digits.take(np.flatnonzero(digits.labels >= first_class))
    image_job["examples"] = save(replace(kept, classes=tuple(map(str, range(1, 11)))))
    predict.main(**image_job, predictions=tmp_path / "out.npz")
    stored = read_predictions(tmp_path / "out.npz").rows["label"].to_physical()
    assert stored.to_list() == kept.labels.tolist()


def test_a_users_checkpoint_predicts_as_our_own(image_job, tmp_path):
    predict.main(**image_job, predictions=tmp_path / "ours.npz")
    image_job["initial"] = image_job.pop("trained")
    predict.main(**image_job, predictions=tmp_path / "theirs.npz")
    assert (tmp_path / "ours.npz").read_bytes() == (tmp_path / "theirs.npz").read_bytes()


def test_refuses_logits_that_are_not_finite(image_job, tmp_path):
    weights = load_file(image_job["trained"]) | {"0.scale": torch.tensor([float("nan")])}
    save_file(weights, tmp_path / "broken.safetensors")
    image_job["trained"] = tmp_path / "broken.safetensors"
    with pytest.raises(JobError, match="not finite in 1100 rows"):
        predict.main(**image_job, predictions=tmp_path / "out.npz")
    assert not (tmp_path / "out.npz").exists()
