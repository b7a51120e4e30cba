"""A Transformers classifier of texts or of pairs of texts, with its own tokenizer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from transformers import AutoModelForSequenceClassification, AutoTokenizer

from reproduce.datasets.examples import Examples
from reproduce.models.classifier import Blueprint, Classifier, Inputs
from reproduce.models.hub_models import load_network
from reproduce.models.text_shortcuts import skip_unused_work


@dataclass(frozen=True)
class TextEncoder:
    """Cut each example to ``max_tokens``, and pad a batch only to its longest."""

    tokenizer: Any
    max_tokens: int

    def __call__(self, examples: Examples) -> Inputs:
        return dict(self._tokenize(examples, padding=True, return_tensors="pt"))

    def lengths(self, examples: Examples) -> list[int]:
        # In pieces: the tokens of a whole training split would take gigabytes.
        pieces = (examples.take(slice(row, row + 4096)) for row in range(0, len(examples), 4096))
        return [len(tokens) for piece in pieces for tokens in self._tokenize(piece)["input_ids"]]

    def _tokenize(self, examples: Examples, **layout: Any) -> Any:
        columns = [list(texts) for texts in zip(*examples.inputs, strict=True)]
        return self.tokenizer(*columns, truncation=True, max_length=self.max_tokens, **layout)


def build(
    blueprint: Blueprint,
    max_tokens: int = 512,
    outputs: Sequence[str | int] | None = None,
    arguments: dict[str, Any] | None = None,
) -> Classifier:
    """``arguments`` replace settings of the model's config.json."""
    blueprint.require_kind("text")
    network, columns = load_network(
        AutoModelForSequenceClassification, blueprint, outputs, **arguments or {}
    )
    skip_unused_work(network)
    tokenizer = AutoTokenizer.from_pretrained(
        blueprint.pretrained, local_files_only=True, trust_remote_code=False
    )
    encode = TextEncoder(tokenizer, min(max_tokens, tokenizer.model_max_length))
    return Classifier(network, encode, encode, columns, encode.lengths)
