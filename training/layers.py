"""The network's operations in torch, which gives their gradients."""

import torch
from torch.nn import functional

from htmlparse_spiders.extraction.body.network import Layers, Tensor

EMBEDDING_WIDTHS = {"names": 16, "words": 8}


class TrainedLayers(Layers):
    """Makes each weight when the network first asks for it."""

    tanh = staticmethod(torch.tanh)

    def __init__(self, vocabulary_sizes: dict[str, int], dropout: float) -> None:
        self.dropout = dropout
        self.weights = {
            name: (0.02 * torch.randn(vocabulary_sizes[name] + 1, width)).requires_grad_()
            for name, width in EMBEDDING_WIDTHS.items()
        }
        for table in self.weights.values():
            table.data[0] = 0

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

    def embed(self, name: str, rows: Tensor, edges: Tensor) -> Tensor:
        known = rows > 0
        kept_before = functional.pad(known.cumsum(0), (1, 0))
        return self.bags(self.weights[name], rows[known], kept_before[edges])

    def bags(self, values: Tensor, rows: Tensor, edges: Tensor) -> Tensor:
        bag = torch.repeat_interleave(edges.diff())
        sums = values.new_zeros(len(edges) - 1, values.shape[1])
        return sums.index_add(0, bag, values.index_select(0, rows))

    def running(self, values: Tensor) -> Tensor:
        return functional.pad(values, (0, 0, 1, 0)).cumsum(0)

    def pooled(self, values: Tensor, keys: Tensor) -> Tensor:
        return torch.zeros_like(values).index_add(0, keys, values).index_select(0, keys)
