"""Time a model's steps with the paper's settings, and project its hours at paper scale."""

import resource
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from reproduce.datasets.examples import Examples, read_examples
from reproduce.files import write_json
from reproduce.job import run
from reproduce.models.batches import Rows, ordered_batches
from reproduce.models.classifier import Classifier, build_classifier
from reproduce.models.devices import Device, choose_device
from reproduce.models.predict import logits_by_batch
from reproduce.models.recipe import Recipe
from reproduce.models.trainer import Trainer


@dataclass(frozen=True)
class Trial:
    """How many steps are left untimed, how many are timed, and by what the batch is divided."""

    warm_up: int
    timed: int
    shrink: int = 1

    def batch_size(self, papers: int) -> int:
        return max(2, papers // self.shrink)

    def fill(self, sample: Examples, batch_size: int) -> Examples:
        """The sample's rows, over and over, until there are enough for every step."""
        return sample.take(np.arange((self.warm_up + self.timed) * batch_size) % len(sample))


# The warm-up uses up the batches that the loaders prepare in advance.
FULL = Trial(warm_up=20, timed=80)
# For a model that needs a GPU and has none. One full step could take minutes and 10 GB.
BRIEF = Trial(warm_up=1, timed=2, shrink=8)


def main(
    *,
    test: Path,
    family: str,
    options: dict[str, Any],
    paper: dict[str, Any],
    machine: dict[str, Any],
    timing: Path,
    train: Path | None = None,
    initial: Path | None = None,
    base: Path | None = None,
    threads: int = 1,
) -> None:
    """``paper`` holds the model's settings and its numbers of rows at that scale."""
    device = choose_device(machine["device"], machine["gpus"], threads, machine["deterministic"])
    trial = BRIEF if paper["gpu"] and device.name == "cpu" else FULL
    sample = read_examples(train or test)
    classifier = build_classifier(family, options, sample, initial, base=base, new_head=bool(train))
    stages = {}
    if train:
        recipe = Recipe(**paper["training"])
        size = trial.batch_size(recipe.batch_size)
        seconds = _time_training(classifier, sample, recipe, size, device, trial)
        rows = recipe.rows or paper["training_rows"]
        stages["training"] = _stage(seconds, size, rows and rows * recipe.epochs)
    size = trial.batch_size(paper["batch_size"])
    seconds = _time_prediction(classifier, read_examples(test), size, device, trial)
    stages["prediction"] = _stage(seconds, size, paper["predicted_rows"])
    result = {"device": _describe(device, threads), "peak_gigabytes": _peak_bytes(device) / 1e9}
    write_json(timing, result | {"smaller_batches": trial.shrink > 1, "stages": stages})


def _stage(seconds: float, batch_size: int, rows: int | None) -> dict[str, Any]:
    hours = seconds * rows / batch_size / 3600 if rows else None
    return {"step_seconds": seconds, "batch_size": batch_size, "hours": hours}


def _time_training(
    classifier: Classifier,
    sample: Examples,
    recipe: Recipe,
    size: int,
    device: Device,
    trial: Trial,
) -> float:
    recipe = replace(recipe, epochs=1, batch_size=size)
    trainer = Trainer(classifier, trial.fill(sample, size), recipe, device, seed=0)
    batches = [batch.rows for batch in trainer.batches()]
    seconds = _step_seconds(trainer.steps(), device, trial)
    return seconds * _text_factor(classifier, sample, batches[trial.warm_up :])


def _time_prediction(
    classifier: Classifier, sample: Examples, size: int, device: Device, trial: Trial
) -> float:
    examples = trial.fill(sample, size)
    lengths = classifier.lengths(examples) if classifier.lengths else None
    batches = ordered_batches(len(examples), size, lengths)
    seconds = _step_seconds(logits_by_batch(classifier, examples, batches, device), device, trial)
    return seconds * _text_factor(classifier, sample, batches[trial.warm_up :])


def _step_seconds(steps: Iterator[object], device: Device, trial: Trial) -> float:
    """The mean time of a step, with the loading of its batch."""
    clock = []
    for count in (trial.warm_up, trial.timed):
        for _ in islice(steps, count):
            pass
        if device.name != "cpu":  # a GPU works through a queue
            torch.accelerator.synchronize()
        clock.append(time.perf_counter())
    return (clock[1] - clock[0]) / trial.timed


def _text_factor(classifier: Classifier, sample: Examples, timed: Sequence[Rows]) -> float:
    """How much longer the sample's mean text is than the mean of those that were timed."""
    if classifier.lengths is None:
        return 1.0
    lengths = np.array(classifier.lengths(sample))
    return float(lengths.mean() / lengths[np.concatenate(timed) % len(sample)].mean())


def _describe(device: Device, threads: int) -> str:
    if device.name == "cuda":
        return torch.cuda.get_device_name()
    if device.name == "mps":
        return "Apple's GPU"
    return "one CPU core" if threads == 1 else f"{threads} CPU cores"


def _peak_bytes(device: Device) -> int:
    """On the GPU if there is one. Apple's tells only what it holds now, its cache included."""
    if device.name == "cuda":
        return torch.cuda.max_memory_reserved()
    if device.name == "mps":
        return torch.mps.driver_allocated_memory()
    unit = 1 if sys.platform == "darwin" else 1024
    return unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    run(main)
