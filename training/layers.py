"""The network's operations in torch, which gives their gradients."""

import torch
from torch.nn import functional

from htmlparse_spiders.extraction.body.network import Layers, Tensor


class TrainedLayers(Layers):
    """Makes each weight when the network first asks for it."""

    tanh = staticmethod(torch.tanh)

    def __init__(self, dropout: float) -> None:
        super().__init__({})
        self.dropout = dropout

    def join(self, parts: list[Tensor], axis: int = 1) -> Tensor:
        return torch.cat(parts, axis) if len(parts) > 1 else parts[0]

    def take(self, values: Tensor, rows: Tensor) -> Tensor:
        return values.index_select(0, rows)

    def linear(self, name: str, width: int, parts: list[Tensor]) -> Tensor:
        values = self.join(parts)
        if name not in self.weights:
            scale = 0.7 * values.shape[1] ** -0.5
            self.weights[name] = (scale * torch.randn(values.shape[1], width)).requires_grad_()
            self.weights[f"{name}_bias"] = torch.zeros(width, requires_grad=True)
        return torch.addmm(self.weights[f"{name}_bias"], values, self.weights[name])

    def hidden(self, name: str, width: int, parts: list[Tensor]) -> Tensor:
        # One mask for all rows: a page has many like blocks, which would average separate ones out.
        mask = functional.dropout(torch.ones(width), self.dropout)
        return self.linear(name, width, parts).relu() * mask

    def running(self, values: Tensor) -> Tensor:
        return functional.pad(values, (0, 0, 1, 0)).cumsum(0)

    def pooled(self, values: Tensor, keys: Tensor) -> Tensor:
        return torch.zeros_like(values).index_add(0, keys, values).index_select(0, keys)
