"""The training loop. The weights are those of the last step, and nothing here reads a test row."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from reproduce.datasets.examples import Examples
from reproduce.job import JobError, progress
from reproduce.models.batches import Batch, count_batches, load_batches, shuffled_batches
from reproduce.models.checkpoint import Checkpoint, History, Progress
from reproduce.models.classifier import Classifier, Inputs
from reproduce.models.devices import Device
from reproduce.models.recipe import Recipe
from reproduce.seeds import seed_for


class Trainer:
    """Each step draws its randomness from the seed and its number, so any step can be the first."""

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
        self.epoch_steps = count_batches(len(examples), recipe.batch_size)
        self.optimizer = recipe.make_optimizer(classifier.network)
        self.scaler = torch.GradScaler(device.name, enabled=device.mixed_precision)

    def fit(self, checkpoint: Checkpoint) -> History:
        state = (self.classifier.network, self.optimizer, self.scaler)
        done = checkpoint.restore(*state)
        steps = self.steps(len(done.history) * self.epoch_steps + done.steps)
        for epoch in range(len(done.history), self.recipe.epochs):
            totals = torch.tensor(done.totals, device=self.device.name)
            remaining = range(done.steps, self.epoch_steps)
            for step in progress(remaining, f"Epoch {epoch + 1} of {self.recipe.epochs}"):
                totals += next(steps)
                if checkpoint.is_due():
                    checkpoint.save(*state, Progress(done.history, step + 1, totals.tolist()))
            done = Progress([*done.history, self._summary(epoch, totals)])
            checkpoint.save(*state, done)
            print(", ".join(f"{name} {value:.4g}" for name, value in done.history[-1].items()))
        return done.history

    def batches(self, start: int = 0) -> Iterator[Batch]:
        """The batch of each step, from step ``start`` to the end of the last epoch."""
        count, size = len(self.examples), self.recipe.batch_size
        for epoch in range(start // self.epoch_steps, self.recipe.epochs):
            rng = np.random.default_rng(seed_for(self.seed, "batch order", epoch))
            batches = shuffled_batches(count, size, rng, self.lengths)
            for step, rows in enumerate(batches, start=epoch * self.epoch_steps):
                if step >= start:
                    yield Batch(rows, seed_for(self.seed, "augmentation", step))

    def steps(self, start: int = 0) -> Iterator[Tensor]:
        """Take each step in turn, and yield its summed loss and its count of right answers.

        One loader serves all epochs, so its processes start once.
        """
        self.classifier.network.train()
        encode = self.classifier.encode_for_training
        loader = load_batches(self.examples, self.batches(start), encode, self.device)
        for step, (inputs, labels) in enumerate(loader, start):
            self.device.seed(seed_for(self.seed, "dropout", step))
            yield self._step(inputs, self.device.send(labels), self._rate(step))

    def _rate(self, step: int) -> float:
        return self.recipe.rate_at(step, self.recipe.epochs * self.epoch_steps)

    def _step(self, inputs: Inputs, labels: Tensor, rate: float) -> Tensor:
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        with self.device.autocast(), self.device.training_attention():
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

    def _summary(self, epoch: int, totals: Tensor) -> dict[str, float]:
        loss, accuracy = (total / len(self.examples) for total in totals.tolist())
        if not math.isfinite(loss):
            raise JobError(f"the loss is {loss} in epoch {epoch + 1}: lower the learning_rate")
        rate = self._rate((epoch + 1) * self.epoch_steps - 1)
        return {"epoch": epoch + 1, "loss": loss, "accuracy": accuracy, "learning_rate": rate}
