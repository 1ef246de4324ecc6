"""Muon (Keller Jordan and others, 2024): momentum whose step is made orthogonal.

It trains the network's matrices in a fraction of the steps that Adam needs. torch's own version
works in bfloat16, which most CPUs are slow at.
"""

import torch

_MOMENTUM = 0.9
_POLYNOMIAL = (3.4445, -4.775, 2.0315)
_ITERATIONS = 4


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[torch.Tensor], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "decay": decay})
        self._momenta = [torch.zeros_like(matrix) for matrix in matrices]

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for matrix, momentum in zip(group["params"], self._momenta, strict=True):
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM))
            # Scaled to the size of Adam's step, so that one learning rate serves both.
            matrix.mul_(1 - group["lr"] * group["decay"])
            matrix.sub_(direction, alpha=group["lr"] * 0.2 * len(matrix) ** 0.5)


def _orthogonal(tall: torch.Tensor) -> torch.Tensor:
    """The matrix with its singular values brought near 1, by Newton-Schulz iteration."""
    linear, cubic, quintic = _POLYNOMIAL
    tall = tall / (tall.norm() + 1e-7)
    for _ in range(_ITERATIONS):
        gram = tall.T @ tall
        tall = tall.addmm(tall, gram.addmm(gram, gram, beta=cubic, alpha=quintic), beta=linear)
    return tall
