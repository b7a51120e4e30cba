"""What a model family is given, and what it returns.

A family is a module in ``reproduce.models.families`` with ``build(blueprint, **options)``.
"""

import importlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from torch import Tensor, nn

from reproduce.datasets.examples import Examples
from reproduce.files import read_json
from reproduce.job import JobError
from reproduce.models.class_names import file_columns
from reproduce.models.state_files import load_weights

Inputs = dict[str, Tensor]
Encoder = Callable[[Examples], Inputs]


@dataclass(frozen=True)
class Blueprint:
    """The task that a family builds a network for.

    ``examples`` is the training split, or just the first test row if the network will only
    predict. ``pretrained`` is a folder in the layout of the Hugging Face hub. With ``new_head``
    its output layer is sized for our classes, to be trained.
    """

    examples: Examples
    pretrained: Path | None = None
    new_head: bool = False

    def require_kind(self, *kinds: str) -> None:
        if self.examples.kind not in kinds:
            raise JobError(
                f"this family reads {' or '.join(kinds)} inputs, "
                f"but the data set holds {self.examples.kind} inputs"
            )

    def pretrained_folder(self) -> Path:
        if self.pretrained is None:
            raise JobError(
                "this family needs `weights`: a hub name, or a folder with config.json. "
                "Beside a file of weights, give that as `base`."
            )
        if not (self.pretrained / "config.json").is_file():
            raise JobError(f"{self.pretrained} has no config.json")
        if not any(self.pretrained.glob("*.safetensors")):
            raise JobError(f"{self.pretrained} has no .safetensors file; pickles are not read")
        return self.pretrained

    def refuse_pretrained(self) -> None:
        if self.pretrained is not None:
            raise JobError(f"this family reads one .safetensors or .pt file, not {self.pretrained}")


@dataclass(frozen=True)
class Classifier:
    """A network with its preprocessing.

    Encoders run in loader processes, so they must not be closures. ``columns`` holds the
    network's output for each class, if the orders differ. ``lengths`` is given for text.
    """

    network: nn.Module
    encode: Encoder
    encode_for_training: Encoder
    columns: list[int] | None = None
    lengths: Callable[[Examples], list[int]] | None = None

    def logits(self, inputs: Inputs) -> Tensor:
        """One row per example and one column per class, in the order of the data set."""
        outputs = self.network(*inputs.values()) if len(inputs) == 1 else self.network(**inputs)
        logits = outputs if isinstance(outputs, Tensor) else outputs.logits
        return logits if self.columns is None else logits[:, self.columns]


def build_classifier(
    family: str,
    options: dict[str, Any],
    examples: Examples,
    weights: Path | None = None,
    *,
    base: Path | None = None,
    new_head: bool = False,
) -> Classifier:
    """Build a family's network from ``weights``: a hub folder, a file, or nothing.

    A file holds the whole state. ``base`` is the hub folder that gives it an architecture.
    """
    if weights is not None and not weights.exists():
        raise JobError(f"the weights {weights} do not exist")
    if weights is None or weights.is_dir():
        return _build(family, Blueprint(examples, weights, new_head), options)
    settings = {name: value for name, value in options.items() if name != "outputs"}
    classifier = _build(family, Blueprint(examples, base, new_head=True), settings)
    load_weights(classifier.network, weights)
    published = read_json(base / "config.json").get("id2label", {}) if base else {}
    names = [published[key] for key in sorted(published, key=int)]
    return replace(
        classifier, columns=file_columns(examples.classes, names, options.get("outputs"))
    )


def _build(family: str, blueprint: Blueprint, options: dict[str, Any]) -> Classifier:
    build = importlib.import_module(f"reproduce.models.families.{family}").build
    try:
        inspect.signature(build).bind(blueprint, **options)
    except TypeError as error:
        known = ", ".join(list(inspect.signature(build).parameters)[1:])
        raise JobError(f"the options of family {family} are {known}: {error}") from error
    classifier: Classifier = build(blueprint, **options)
    return classifier
