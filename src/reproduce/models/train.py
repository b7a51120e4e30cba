"""Train one model, resuming from its last finished epoch.

The weights are those of the last step. Nothing here reads a test row.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import cross_entropy

from reproduce.datasets.examples import Examples, read_examples
from reproduce.files import atomic, write_json
from reproduce.job import JobError, progress, run
from reproduce.models.batches import count_batches, load_batches, shuffled_batches
from reproduce.models.checkpoint import Checkpoint, History, fingerprint
from reproduce.models.classifier import Classifier, Inputs, build_classifier
from reproduce.models.devices import Device, choose_device
from reproduce.models.recipe import Recipe
from reproduce.models.state_files import plain_copies
from reproduce.seeds import seed_for


class Trainer:
    """Each epoch draws its randomness from the seed and its number, so none is carried over."""

    def __init__(
        self, classifier: Classifier, examples: Examples, recipe: Recipe, device: Device, seed: int
    ) -> None:
        device.place(classifier.network)
        self.classifier = classifier
        self.examples = examples
        self.recipe = recipe
        self.device = device
        self.seed = seed
        self.lengths = classifier.lengths(examples) if classifier.lengths else None
        self.optimizer = recipe.make_optimizer(classifier.network)
        self.scaler = torch.GradScaler(device.name, enabled=device.mixed_precision)

    def fit(self, checkpoint: Checkpoint) -> History:
        state = (self.classifier.network, self.optimizer, self.scaler)
        history = checkpoint.restore(*state)
        self.classifier.network.train()
        for epoch in range(len(history), self.recipe.epochs):
            history.append(self._run_epoch(epoch))
            checkpoint.save(*state, history)
            print(", ".join(f"{name} {value:.4g}" for name, value in history[-1].items()))
        return history

    def _run_epoch(self, epoch: int) -> dict[str, float]:
        recipe, count = self.recipe, len(self.examples)
        rng = np.random.default_rng(seed_for(self.seed, "batch order", epoch))
        augmentation_seed = seed_for(self.seed, "augmentation", epoch)
        torch.manual_seed(seed_for(self.seed, "dropout", epoch))
        batches = shuffled_batches(count, recipe.batch_size, rng, self.lengths)
        encode = self.classifier.encode_for_training
        loader = load_batches(self.examples, batches, encode, self.device, augmentation_seed)
        steps = count_batches(count, recipe.batch_size)
        bar = progress(loader, f"Epoch {epoch + 1} of {recipe.epochs}")
        totals = torch.zeros(2, device=self.device.name)
        for step, (inputs, labels) in enumerate(bar, start=epoch * steps):
            rate = recipe.rate_at(step, recipe.epochs * steps)
            totals += self._step(inputs, self.device.send(labels), rate)
        loss, accuracy = (total / count for total in totals.tolist())
        if not math.isfinite(loss):
            raise JobError(f"the loss is {loss} in epoch {epoch + 1}: lower the learning_rate")
        return {"epoch": epoch + 1, "loss": loss, "accuracy": accuracy, "learning_rate": rate}

    def _step(self, inputs: Inputs, labels: Tensor, rate: float) -> Tensor:
        """Update the weights; return the batch's summed loss and its count of right answers."""
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        with self.device.autocast(), self.device.repeatable_attention():
            logits = self.classifier.logits({k: self.device.send(v) for k, v in inputs.items()})
        loss = cross_entropy(logits.float(), labels)
        self.optimizer.zero_grad()
        self.scaler.scale(loss).backward()
        if limit := self.recipe.max_gradient_norm:
            self.scaler.unscale_(self.optimizer)
            torch.nn.utils.clip_grad_norm_(self.classifier.network.parameters(), limit)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        return torch.stack([loss.detach() * len(labels), (logits.argmax(1) == labels).sum()])


def _subset(examples: Examples, rows: int | None, seed: int) -> Examples:
    if rows is None:
        return examples
    if rows > len(examples):
        raise JobError(f"training.rows is {rows}, but the split has only {len(examples)} rows")
    rng = np.random.default_rng(seed_for(seed, "training subset"))
    return examples.take(rng.permutation(len(examples))[:rows])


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
    initial: Path | None = None,
    base: Path | None = None,
    device: str = "cpu",
    gpus: int = 0,
    threads: int = 1,
) -> None:
    """Train from ``initial`` weights, if any. ``code`` is a stamp of the code that trains."""
    target = choose_device(device, gpus, threads)
    recipe = Recipe(**training)
    split = _subset(read_examples(examples), recipe.rows, seed)
    torch.manual_seed(seed_for(seed, "initial weights"))
    classifier = build_classifier(family, options, split, initial, base=base, new_head=True)
    sources = [examples, code, *filter(None, [initial, base])]
    key = fingerprint([family, options, training, seed], sources)
    # Not an output of the rule: Snakemake deletes those before it starts a job again.
    checkpoint = Checkpoint(weights.with_name("checkpoint.safetensors"), key)
    print(f"Training on {len(split)} rows, on {target.name}")
    write_json(history, Trainer(classifier, split, recipe, target, seed).fit(checkpoint))
    with atomic(weights) as temporary:
        save_file(plain_copies(classifier.network.state_dict()), temporary)
    checkpoint.path.unlink()


if __name__ == "__main__":
    run(main)
