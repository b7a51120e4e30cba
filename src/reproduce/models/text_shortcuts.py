"""Skip the work of a text classifier that cannot reach its logits, which stay the same."""

from functools import partial
from typing import Any

from torch import Tensor, nn


def skip_unused_work(network: Any) -> None:
    """Only for architectures whose insides the tests compare with the plain network."""
    if network.config.model_type not in ("bert", "deberta-v2"):
        return
    layers = network.base_model.encoder.layer
    layers[-1].attention.output.register_forward_pre_hook(_first_token_only)
    if getattr(network.config, "relative_attention", False):
        for layer in layers:
            attention = layer.attention.self
            hook = partial(_near_positions_only, attention.pos_ebd_size)
            attention.register_forward_pre_hook(hook, with_kwargs=True)


def _first_token_only(_: nn.Module, states: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """The output layer reads the first token, and after the last attention no other affects it."""
    return tuple(state[:, :1] for state in states)


def _near_positions_only(
    full_span: int, attention: Any, inputs: tuple[Tensor, ...], keywords: dict[str, Any]
) -> tuple[tuple[Tensor, ...], dict[str, Any]]:
    """DeBERTa scores each token against 512 relative positions, of which short texts have few."""
    tokens = inputs[0].shape[1]
    # Beyond half the span, distances are put in buckets.
    span = attention.pos_ebd_size = tokens if tokens <= full_span // 2 else full_span
    near = keywords["rel_embeddings"][full_span - span : full_span + span]
    return inputs, keywords | {"rel_embeddings": near}
