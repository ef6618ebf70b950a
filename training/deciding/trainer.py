"""Train one of the networks that weigh a whole board, on one core, and save its weights."""

from __future__ import annotations

import pickle
from collections import defaultdict
from pathlib import Path
from types import ModuleType

import cv2
import numpy as np
import torch

from cellvision.classify import archive
from cellvision.deciding.layers import FORMAT, Layers, Tensor

from ..compositor.stock import stock
from ..optimiser import Optimiser
from . import minefields, pieces, walls

# A network's samples and losses, how many boards it learns from, and its steps.
NETWORKS = {
    "minefield": (minefields, 60_000, 43_000),
    "pieces": (pieces, 70_000, 39_000),
    "walls": (walls, 30_000, 17_000),
}
_RATE, _BATCH, _CHUNK, _SAVED_EVERY = 3e-3, 16, 500, 250


class _Trainable(Layers):
    """Layers in PyTorch, whose weights are made when they are first asked for."""

    def dense(self, name: str, inputs: Tensor, size: int) -> Tensor:
        if name not in self.weights:
            layer = torch.nn.Linear(inputs.shape[-1], size)
            self.weights[name], self.weights[f"{name}.bias"] = layer.weight, layer.bias
        return torch.nn.functional.linear(inputs, self.weights[name], self.weights[f"{name}.bias"])


def chunk(kind: ModuleType, seed: int, number: int, folder: Path) -> list[object]:
    """Some samples, which are slow to make and so are kept in a folder."""
    if not (path := folder / f"{number}.pickle").exists():
        random = np.random.default_rng([seed, 5, number])
        folder.mkdir(parents=True, exist_ok=True)
        (draft := path.with_suffix(".part")).write_bytes(
            pickle.dumps([kind.sample(random, stock(seed)) for _ in range(_CHUNK)])
        )
        draft.replace(path)
    return pickle.loads(path.read_bytes())


def train(
    name: str, seed: int, checkpoint: Path, model: Path, steps: int | None = None, boards: int | None = None
) -> None:
    """Fit a network, going on from the checkpoint and its samples if they are there."""
    kind, usual_boards, usual_steps = NETWORKS[name]
    steps, boards = steps or usual_steps, boards or usual_boards
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(seed)
    samples = [each for n in range(boards // _CHUNK) for each in chunk(kind, seed, n, checkpoint.with_suffix(""))]
    saved = torch.load(checkpoint) if checkpoint.exists() else {"step": 0, "weights": {}}
    layers = _Trainable(saved["weights"], torch)
    kind.losses(np.random.default_rng(seed), layers, samples[:1])
    optimiser, totals = Optimiser(layers.weights.values(), _RATE, steps), defaultdict(float)
    for step in range(saved["step"] + 1, steps + 1):
        random = np.random.default_rng([seed, step])
        losses = kind.losses(random, layers, [samples[n] for n in random.integers(len(samples), size=_BATCH)])
        optimiser.descend(sum(losses.values()), step)
        for key, loss in losses.items():
            totals[key] += loss.item() / _SAVED_EVERY
        if step % _SAVED_EVERY == 0 or step == steps:
            torch.save({"step": step, "weights": layers.weights}, draft := checkpoint.with_suffix(".part"))
            draft.replace(checkpoint)
            print(name, step, *(f"{key} {total:.4f}" for key, total in totals.items()), flush=True)
            totals.clear()
    weights = {key: each.detach().numpy().astype(np.float16) for key, each in layers.weights.items()}
    archive.write(model, "network", FORMAT, {}, weights, overwrite=True, compressed=False)
