"""The network's operations in torch, which gives their gradients."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from htmlparse_spiders.extraction.body.network import Layers, Tensor


class TrainedLayers(Layers):
    """Makes each weight when the network first asks for it."""

    join = staticmethod(torch.cat)

    def __init__(self, dropout: float) -> None:
        super().__init__({})
        self.dropout = dropout

    def take(self, values: Tensor, rows: Tensor, axis: int) -> Tensor:
        return values.index_select(axis, rows.flatten()).unflatten(axis, rows.shape)

    def linear(self, name: str, width: int, parts: Sequence[Tensor]) -> Tensor:
        values = self.join(parts, 1) if len(parts) > 1 else parts[0]
        if name not in self.weights:
            scale = 0.7 * values.shape[1] ** -0.5
            self.weights[name] = (scale * torch.randn(values.shape[1], width)).requires_grad_()
        return values @ (self.weights[name] * _gain(name))

    def hidden(self, name: str, width: int, parts: Sequence[Tensor]) -> Tensor:
        # One mask for all rows: a page has many like blocks, which would average separate ones out.
        mask = functional.dropout(torch.ones(width), self.dropout)
        return self.linear(name, width, parts).relu() * mask

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: each.detach().numpy() * _gain(name) for name, each in self.weights.items()}

    def chance(self, logits: Tensor) -> Tensor:
        return (2 * logits).sigmoid()

    def running(self, values: Tensor) -> Tensor:
        return functional.pad(values, (0, 0, 1, 0)).cumsum(0)

    def pooled(self, values: Tensor, keys: Tensor) -> Tensor:
        sums = torch.zeros(keys.numel()).index_add(
            0, keys.flatten(), values.expand(-1, 2).flatten()
        )
        return self.take(sums, keys, 0)


def _gain(name: str) -> float:
    """A block hears the sum of many groups' messages, so each must be slow to grow."""
    return 0.3 if name.startswith("down") else 1.0
