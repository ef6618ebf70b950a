"""Boards of gems and bubbles for the network that tells the same piece, and its loss."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from cellvision.arrays import Floats, Ints, Picture
from cellvision.board import UNKNOWN
from cellvision.classify.clustering import cluster, thumbnails
from cellvision.deciding import pairs
from cellvision.deciding.layers import Layers
from cellvision.deciding.pairs import COVERED, GAME, NO_PIECE, PIECE, Inputs
from cellvision.deciding.pieces import located, places_of
from cellvision.deciding.similarity import Appearance

from ..canvas import pick
from ..compositor import mines, paint, tables
from ..compositor.bubbles import bubbles, honeycomb
from ..compositor.gems import gems
from ..compositor.scene import any_pitch, compose
from ..compositor.stock import Stock
from .located import cells_of, hidden_shares

_OTHERS = (tables.no_game, honeycomb) * 3 + (tables.wallpaper, tables.chess, tables.stones, tables.lettered)
_OTHERS += tables.well, tables.ruled, mines.tiled_mines, mines.plain_mines
_OTHER_SHARE, _STAINED_SHARE = 0.1, 0.2
_MOST_CROPS = 48, 48, 56, 96  # of a board, at one step
_RAMPS = (0.28, 0.63), (0.15, 0.5)  # see `hidden_shares`: for gems, and for bubbles
_WITHIN = (np.indices((16, 16), np.float32) + 0.5) / 16  # each pixel's place in its cell


@dataclass(frozen=True)
class Sample:
    """A board's n cells."""

    pixels: Picture  # (n, 16, 16, 3)
    index: Ints  # of each one's distinct crop
    places: Ints  # (n, 2), see `adjacency`
    located: Floats
    kinds: Ints  # -1 where there is no piece
    hidden: Floats  # see `hidden_shares`
    dealt: bool  # whether it is a game of pieces


def sample(random: Generator, stock: Stock) -> Sample:
    painter = pick(random, _OTHERS if random.random() < _OTHER_SHARE else (gems, gems, gems, bubbles, bubbles))
    rows, offset = int(random.integers(5, 10)), painter in (bubbles, honeycomb)
    shape = rows, pick(random, (rows, rows + 1, int(random.integers(5, 11)), int(random.integers(8, 11 + 7 * offset))))
    pitch = any_pitch(random, bubbles if offset else painter, paint.log_uniform(random, 17, 44))
    board = painter(random, stock, shape, pitch)
    scene = compose(random, stock, board, random.uniform(0.9, 1.4, 4), spoiled=0.25)
    cells, dealt = cells_of(random, scene, (0, 0, *shape)), painter not in _OTHERS
    labels = board.labels.ravel() if dealt else np.full(len(cells.crops), "none")
    hidden = hidden_shares(scene, (0, 0, *shape), _RAMPS[offset]).ravel()
    hidden[(labels == "none") | ((labels == "empty") & (hidden < 1))] = 0  # where no bubble could hide, none is
    hidden[labels == UNKNOWN] = 1
    kinds = np.array([int(label) if label.isdigit() else -1 for label in labels])
    pixels = thumbnails(cells.crops).astype(np.uint8).reshape(-1, 16, 16, 3)
    return Sample(pixels, cluster(cells.crops).index, places_of(cells), located(cells), kinds, hidden, dealt)


def _stained(random: Generator, sample: Sample) -> Sample:
    """The board under a stroke of ink or of thin paint that the locator has missed, as it does most."""
    (down, across), offset = sample.places.T.astype(np.float32), bool(sample.located[0, 3])
    start, end = random.uniform(0, (down.max() + 1, across.max() / 2 + 1), (2, 2)).astype(np.float32)
    end[0] += (start[0] - end[0]) * pick(random, (1, 0.9, 0.7, 0))
    ys, xs = down[:, None, None] + _WITHIN[0] - start[0], across[:, None, None] / 2 + _WITHIN[1] - start[1]
    rise, run = end - start
    along = ((ys * rise + xs * run) / (rise**2 + run**2 + 1e-3)).clip(0, 1)
    mask = (16 * (random.uniform(0.2, 0.8) - np.hypot(ys - along * rise, xs - along * run))).clip(0, 1)
    met, ink, strength = mask.any((1, 2)), paint.vivid(random), random.uniform(0.4, 1)
    ink = pick(random, (ink, np.where(ink > np.median(ink) - 1, ink.max(), ink)))  # a marker's takes out one colour
    ink, pixels, before = ink * 255 / ink.max(), sample.pixels.copy(), sample.pixels[met]
    after = pick(random, (before * ink / 255,) * 3 + (0.4 * before + 0.6 * ink,))
    pixels[met] = before + strength * mask[met, ..., None] * (after - before)
    shares = np.interp(0.75 * mask[:, 3:-3, 3:-3].mean((1, 2)), _RAMPS[offset], (0, 1))
    index = np.unique(np.where(met, -1 - np.arange(len(met)), sample.index), return_inverse=True)[1]
    return replace(sample, pixels=pixels, index=index, hidden=np.maximum(sample.hidden, shares * (sample.kinds >= 0)))


def _recoloured(random: Generator, pixels: Picture) -> Floats:
    """Crops with their channels exchanged, their hues turned a little, and in another light."""
    turn = cv2.Rodrigues(np.full(3, pick(random, (0.0, random.uniform(-0.3, 0.3)))))[0]
    mixing = turn @ np.eye(3)[random.permutation(3)] * random.uniform(0.7, 1)
    levels = 255 * (np.arange(256) / 255) ** paint.log_uniform(random, 0.8, 1.25)
    flat = cv2.LUT(cv2.transform(np.ascontiguousarray(pixels).reshape(-1, 16, 3), mixing), levels.astype(np.float32))
    return flat.reshape(pixels.shape)


def _varied(random: Generator, sample: Sample, size: int) -> tuple[Inputs, Ints]:
    """The inputs of a part of a board, turned over and in other colours, and the cells that its crops are of."""
    far = np.hypot(*((sample.places - pick(random, list(sample.places))) * (1, 0.5)).T)
    order = np.argsort(far + random.random(len(far)) + 99 * (sample.kinds < 0) * (random.random() < 0.1))
    chosen = order[np.sort(np.unique(sample.index[order], return_index=True)[1])[:size]]
    numbers = np.full(len(far), -1)
    numbers[sample.index[chosen]] = np.arange(size)
    kept = (index := numbers[sample.index]) >= 0
    counts, beside = np.bincount(index[kept]), pairs.adjacency(sample.places[kept], index[kept], size)
    if random.random() < 0.15:  # pieces that are known from an earlier frame lie nowhere
        beside[random.random(size) < 0.12] = 0
    pixels = np.rot90(sample.pixels[chosen], pick(random, (0, 0, 0, 1, 2, 3)), (1, 2))[:, :, :: pick(random, (1, -1))]
    seen = np.transpose([np.bincount(index[kept], each) / counts for each in sample.located[kept].T])
    counts = 1 + (counts - 1) * pick(random, (1, 1, 1, 2, 4))  # as on a larger board
    if random.random() < 0.1:  # the locator is less sure of real pictures
        odds = np.log((seen[:, :3] + 1e-3) / (1.001 - seen[:, :3])) * random.uniform(0.5, 1)
        seen[:, :3] = 1 / (1 + np.exp(-odds - random.normal(0, 1.2, odds.shape)))
    return Inputs.of(Appearance(_recoloured(random, pixels)), counts, seen, beside), chosen


def losses(random: Generator, layers: Layers, samples: list[Sample]) -> dict[str, torch.Tensor]:
    """The cross-entropies after each round. Boards with like numbers of crops are stacked, trimmed to the fewest."""
    totals = {"classes": 0, "same": 0, "game": 0, "earlier": 0}
    stained = (_stained(random, each) if random.random() < _STAINED_SHARE else each for each in samples)
    ordered = sorted(stained, key=lambda each: each.index.max())
    for stack in (ordered[start : start + 4] for start in range(0, len(ordered), 4)):
        size = min(stack[0].index.max() + 1, pick(random, _MOST_CROPS))
        inputs, chosen = zip(*(_varied(random, each, size) for each in stack), strict=True)
        kinds, hidden = (
            torch.from_numpy(np.array([getattr(each, name)[some] for each, some in zip(stack, chosen, strict=True)]))
            for name in ("kinds", "hidden")
        )
        stacked = (
            torch.from_numpy(np.array(each, np.float32))
            for each in zip(*(vars(each).values() for each in inputs), strict=True)
        )
        shown, dealt = (1 - hidden).float(), torch.tensor([float(each.dealt) for each in stack])
        targets = functional.one_hot(torch.where(kinds < 0, NO_PIECE, PIECE), 3) * shown[..., None]
        targets[..., COVERED] = 1 - shown
        targets *= dealt[:, None, None]
        same = (kinds[:, None] == kinds[..., None]).float()
        weights = shown * (kinds >= 0) / same.sum(2).sqrt()
        weights = weights[:, None] * weights[..., None] * (1 - torch.eye(kinds.shape[1]))
        for n, (classes, alike) in enumerate(reversed(pairs.logits(layers, Inputs(*stacked)))):
            entropy = (torch.xlogy(targets, targets) - targets * classes[..., :GAME].log_softmax(2)).sum() / 40
            pairing = functional.binary_cross_entropy_with_logits(alike, same, weights, reduction="sum") / 60
            game = functional.binary_cross_entropy_with_logits(classes[..., GAME].mean(1), dealt, reduction="sum") / 8
            last = {"classes": entropy, "same": pairing, "game": game}
            for key, loss in ({"earlier": 0.2 * (entropy + pairing)} if n else last).items():
                totals[key] = totals[key] + loss / len(samples)
    return totals
