"""The network's operations in torch, which gives their gradients."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from htmlparse_spiders.extraction.body.network import Inputs, Layers, Tensor, run
from training.batches import batch_of


class TrainedLayers(Layers):
    """Makes each weight when the network first asks for it."""

    join = staticmethod(torch.cat)

    def scores(self, pages: Sequence[Inputs], dropouts: Sequence[float]) -> list[Tensor]:
        """What `run` gives for the pages laid end to end, each with its own rate of dropout."""
        # A layer has a row for each group or for each block, so their number tells which.
        sizes = [len(page.above) for page in pages], [len(page.weight) for page in pages]
        self._page_of_row = {sum(its): torch.repeat_interleave(torch.tensor(its)) for its in sizes}
        self._stays = 1 - torch.tensor(dropouts)[:, None]
        return run(self, batch_of(pages))

    def take(self, values: Tensor, rows: Tensor, axis: int) -> Tensor:
        return values.index_select(axis, rows.flatten()).unflatten(axis, rows.shape)

    def linear(self, name: str, width: int, parts: Sequence[Tensor]) -> Tensor:
        values = self.join(parts, 1) if len(parts) > 1 else parts[0]
        if name not in self.weights:
            scale = 0.7 * values.shape[1] ** -0.5
            self.weights[name] = (scale * torch.randn(values.shape[1], width)).requires_grad_()
        return values @ (self.weights[name] * _gain(name))

    def hidden(self, name: str, width: int, parts: Sequence[Tensor]) -> Tensor:
        # One mask a page: it has many like blocks, which would average separate ones out.
        masks = (torch.rand(len(self._stays), width) < self._stays) / self._stays
        values = self.linear(name, width, parts).relu()
        return values * masks.index_select(0, self._page_of_row[len(values)])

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
