"""The layers of a small network. One is written once over these: NumPy applies it, and PyTorch trains it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ..classify import archive
from ..io.files import shipped

Tensor = Any  # a NumPy array or a PyTorch tensor, with its channels along the last axis
FORMAT, NETWORKS = 1, ("minefield", "pieces", "walls")


@dataclass(frozen=True, eq=False)
class Layers:
    weights: dict[str, Tensor]
    xp: Any = np

    def dense(self, name: str, inputs: Tensor, size: int) -> Tensor:
        """An affine map to `size` channels."""
        flat = inputs.reshape(-1, inputs.shape[-1]) @ self.weights[name].T + self.weights[f"{name}.bias"]
        return flat.reshape(*inputs.shape[:-1], size)

    def rectified(self, name: str, inputs: Tensor, size: int) -> Tensor:
        return self.dense(name, inputs, size).clip(0)

    def joined(self, *parts: Tensor) -> Tensor:
        return self.xp.concatenate(parts, -1)

    def normalised(self, inputs: Tensor) -> Tensor:
        """The channels with a root mean square of 1."""
        return inputs * ((inputs * inputs).mean(-1)[..., None] + 1e-3) ** -0.5

    def sigmoid(self, logits: Tensor) -> Tensor:
        return 0.5 + 0.5 * self.xp.tanh(logits / 2)

    def log_sum(self, logits: Tensor) -> Tensor:
        """The logarithm of the sum of the odds, as one channel."""
        most = self.xp.amax(logits, -1)[..., None]
        return most + self.xp.log(self.xp.exp((logits - most).clip(-30)).sum(-1))[..., None]

    def softmax(self, logits: Tensor) -> Tensor:
        odds = self.xp.exp((logits - self.xp.amax(logits, -1)[..., None]).clip(-30))
        return odds / odds.sum(-1)[..., None]


@cache
def shipped_layers(stem: str) -> Layers:
    """Load `models/STEM.npz`, once."""
    _, weights = archive.read(shipped("models") / f"{stem}.npz", "network", FORMAT)
    return Layers({name: array.astype(np.float32) for name, array in weights.items()})
