"""Give a model its trained weights: those that are kept already, or else train or resume."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file

from reproduce import trainings
from reproduce.datasets.examples import Examples, read_examples
from reproduce.files import atomic, write_json
from reproduce.job import JobError, run
from reproduce.models.checkpoint import Checkpoint
from reproduce.models.classifier import build_classifier
from reproduce.models.devices import choose_device
from reproduce.models.recipe import Recipe
from reproduce.models.state_files import plain_copies
from reproduce.models.trainer import Trainer
from reproduce.seeds import seed_for
from reproduce.trainings import CHECKPOINT, HISTORY, VERSION_0_2, WEIGHTS, Training


def main(
    *,
    examples: Path,
    family: str,
    options: dict[str, Any],
    training: dict[str, Any],
    seed: int,
    code: Path,
    weights: Path,
    history: Path,
    kept_code: str | None = None,
    initial: Path | None = None,
    base: Path | None = None,
    device: str = "cpu",
    gpus: int = 0,
    threads: int = 1,
    deterministic: bool = True,
) -> None:
    """Train from ``initial`` weights, if any. ``code`` is a stamp of the code that trains.

    A training that ``kept_code`` began, with the same settings and inputs, serves instead. The
    trainings lie beside the folder of ``weights`` and ``history``, which get copies.
    """
    model, recipe = weights.parents[1], Recipe(**training)
    split = _subset(read_examples(examples), recipe.rows, seed)
    starting_weights = [path for path in (initial, base) if path]
    chosen = Training(
        {"family": family, "options": options, "training": training, "seed": seed},
        trainings.fingerprint(split.digest(), starting_weights),
        code.read_text(),
    )
    if kept_code:
        kept = replace(chosen, code=kept_code)
        if kept_code == VERSION_0_2:
            _adopt(model, kept, [examples, *starting_weights])
        if trainings.has_weights(kept.folder(model)):
            chosen = kept

    folder = chosen.folder(model)
    if (folder / WEIGHTS).exists():
        print(f"Using the weights that are kept in {folder}")
    else:
        target = choose_device(device, gpus, threads, deterministic)
        torch.manual_seed(seed_for(seed, "initial weights"))
        classifier = build_classifier(family, options, split, initial, base=base, new_head=True)
        trainer = Trainer(classifier, split, recipe, target, seed)
        print(f"Training on {len(split)} rows, on {target.name}, in {folder}")
        chosen.begin(model)
        write_json(folder / HISTORY, trainer.fit(Checkpoint(folder / CHECKPOINT)))
        with atomic(folder / WEIGHTS) as temporary:
            save_file(plain_copies(classifier.network.state_dict()), temporary)
        (folder / CHECKPOINT).unlink()
    trainings.copy(folder / HISTORY, history)
    trainings.copy(folder / WEIGHTS, weights)


def _subset(examples: Examples, rows: int | None, seed: int) -> Examples:
    if rows is None:
        return examples
    if rows > len(examples):
        raise JobError(f"training.rows is {rows}, but the split has only {len(examples)} rows")
    rng = np.random.default_rng(seed_for(seed, "training subset"))
    return examples.take(rng.permutation(len(examples))[:rows])


def _adopt(model: Path, training: Training, sources: list[Path]) -> None:
    """Take up what version 0.2 left in the model's folder, finished or not."""
    folder = training.folder(model)
    if not (folder / WEIGHTS).exists():
        trainings.adopt_weights(model, training, sources)
    if not trainings.has_weights(folder):
        key = Checkpoint(model / CHECKPOINT).metadata().get("key", "")
        trainings.adopt_checkpoint(model, training, sources, key)


if __name__ == "__main__":
    run(main)
