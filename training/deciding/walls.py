"""Strips beside fields of bubbles for the network that places their walls, and its loss."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator

from cellvision.arrays import Floats, Picture
from cellvision.deciding.layers import Layers
from cellvision.games.bubbles.vision import walls
from cellvision.geometry.offset_rows import OffsetRows, places_in, touching
from cellvision.locating.outputs import CELL, OUTSIDE

from ..canvas import pick
from ..compositor.bubbles import bubbles
from ..compositor.paint import log_uniform
from ..compositor.scene import any_pitch, compose
from ..compositor.stock import Stock

_BLUR = 0.05  # pitches: the standard deviation of a target


@dataclass(frozen=True)
class Sample:
    """Both sides of one field."""

    strips: Picture
    counts: Floats
    offsets: Floats  # of the true walls, as `walls.OFFSETS` counts them


def sample(random: Generator, stock: Stock) -> Sample:
    shape = int(random.integers(8, 13)), pick(random, (8, int(random.integers(6, 12)), int(random.integers(8, 18))))
    board = bubbles(random, stock, shape, any_pitch(random, bubbles, log_uniform(random, 13, 26)))
    held, walled = board.places == CELL, board.frame not in ("page", "none")
    if not held.any() or (walled and held[:, [0, -1]].any(0).all() and random.random() < 0.5):
        return sample(random, stock)  # a field that touches both walls teaches little
    sides = pick(random, (np.zeros(2), random.uniform(0, 2, 2), *random.uniform(1, 12, (4, 2))))
    scene = compose(random, stock, board, np.array([sides[0], 0.7, sides[1], 0.7]), spoiled=0.1)  # too tight to slant
    (pitch, rise), (left, top), places = board.pitch, scene.matrix[:2, 2], places_in(held, board.shifted)
    if random.random() < 0.3:  # one of the sets that hang from the ceiling
        places = np.array(touching(map(tuple, places.tolist()))[0])
    middle, seen = places[:, 1].mean(), pitch * (1 + random.normal(0, walls.pitch_error(np.ptp(places[:, 1])) / 3))
    x = left + pitch / 2 + middle * (pitch - seen) / 2 + random.normal(0, 0.015 * pitch)
    lattice = OffsetRows(x, top + (board.shifted - 0.5) * rise, seen, rise)
    xs, right = lattice.centres(places)[:, 0], left + (shape[1] + 0.5 * (board.places != OUTSIDE).all()) * pitch
    strips, counts = zip(*(walls.strip(scene.picture, lattice, places, way) for way in (-1, 1)), strict=True)
    return Sample(np.array(strips), np.array(counts), np.array([xs.min() - left, right - xs.max()]) / seen)


def losses(random: Generator, layers: Layers, samples: list[Sample]) -> dict[str, torch.Tensor]:
    """The cross-entropy of the walls' places, on strips whose colours are exchanged and now and then inverted."""
    strips = np.concatenate([each.strips[..., [*random.permutation(3), 3, 4, 5]] for each in samples])
    turned = random.random(len(strips)) < 0.2
    strips[turned, ..., :3] = strips[turned, ..., 3:4] - np.minimum(strips[turned, ..., :3], strips[turned, ..., 3:4])
    inputs = walls.windows(strips, np.concatenate([each.counts for each in samples]))
    gaps = walls.OFFSETS - np.concatenate([each.offsets for each in samples])[:, None]
    targets = torch.from_numpy(-((gaps / _BLUR) ** 2) / 2).float().softmax(1)
    logs = walls.logits(layers, *map(torch.from_numpy, inputs)).log_softmax(1)
    return {"walls": (torch.xlogy(targets, targets) - targets * logs).sum(1).mean()}
