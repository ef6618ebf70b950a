"""The network that answers "are these two crops the same piece?", for gems, orbs and bubbles alike.

It sees a whole board's crops at once, as the answer depends on the rest: a stripe on one sweet in sixty is a special
form, and on ten it is another kind. In each round a crop hears those that look like it, and those that lie beside it,
which is how a stroke of a marker is told from a row of green bubbles. It also says which crops show no piece, which are
covered, and whether a game has dealt them at all.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.primitives import squared_distances
from .layers import Layers, Tensor
from .similarity import KERNELS, Appearance

PIECE, NO_PIECE, COVERED, GAME = range(4)

_ROUNDS, _STATE, _HIDDEN, _POOLED, _PASSED = 3, 96, 160, 6, 24  # and channels; `_POOLED` for each kernel
_METRICS, _AXES, _PAIRED = 6, 8, 12  # learnt distances, the dimensions of each, and the channels of a pair
_RADII = np.hypot(*(np.indices((8, 8)) - 3.5)).ravel()
_RINGS = np.array([ring / ring.sum() for ring in (_RADII < 1.6, _RADII < 3, _RADII > 3.5)], np.float32)
_STEPS = np.array([(0, -2), (0, 2), *((rise, run) for rise in (-1, 1) for run in range(-2, 3))])


def adjacency(places: Ints, index: Ints, count: int) -> Floats:
    """For each of `count` distinct crops, the share of its cells' neighbours that show each other one: (count, count).

    `places` are the cells' (row, half-column), which suits square and offset rows alike, and `index` has their crops.
    """
    places = places - places.min(0) + 2
    grid = np.full(places.max(0) + 3, count)
    grid[*places.T] = index
    pairs = index * (count + 1) + grid[*(places[:, None] + _STEPS).T]
    sums = np.bincount(pairs.ravel(), minlength=count * (count + 1)).reshape(count, -1)[:, :count]
    return np.asarray(sums / sums.sum(1, keepdims=True).clip(1), np.float32)


@dataclass(frozen=True)
class Inputs:
    """What the network is told of n distinct crops. In training, each array has an axis of boards in front."""

    patches: Tensor  # (n, 16, 48): squares of 4 pixels, in the board's own contrast
    colours: Tensor  # (n, 64, 6)
    traits: Tensor  # (n, channels)
    distances: Tensor  # (n, n, aspects)
    kernels: Tensor  # (KERNELS, n, n), times the counts
    beside: Tensor  # (n, n): see `adjacency`
    counts: Tensor  # (1, n): the cells that each crop stands for
    rings: Tensor  # (1, 3, 64): the weights of the colours in the core, the body and the corners

    @classmethod
    def of(cls, appearance: Appearance, counts: Ints, located: Floats, beside: Floats) -> Inputs:
        """`located` has the locator's probabilities for each crop: covered, hole, blocker, and of being bubbles."""
        n, middles = len(counts), appearance.pixels[:, 4:-4, 4:-4].reshape(-1, 3)
        contrast = float(middles.std()) + 10
        pixels = (appearance.pixels - np.full(len(middles), 1 / len(middles), "f4") @ middles) / np.float32(contrast)
        patches = pixels.reshape(n, 4, 4, 4, 12).swapaxes(2, 3).reshape(n, 16, 48)
        coarse = appearance.pixels[:, ::2, ::2] + appearance.pixels[:, 1::2, 1::2]
        grey = coarse @ np.full((3, 1), 1 / 3, np.float32)
        hues = 2 * coarse / (grey + 40) - 2
        colours = np.concatenate([pixels[:, ::2, ::2], hues], 3).reshape(n, 64, 6)
        odds = np.log((located + 0.003) / (1.003 - located)) / 4
        sizes = np.log([counts, np.full(n, counts.sum() / 50), np.full(n, contrast / 60)]).T
        planes = np.ascontiguousarray(coarse.reshape(n, 64, 3).swapaxes(1, 2)) / 255 - 1
        own = appearance.summary, planes.max(2), planes.min(2), appearance.isolation(counts)
        traits = np.hstack([*own, 2 * located, odds, sizes], dtype=np.float32)
        # Two more aspects, which another light leaves alone: the hues, and the figure that is drawn in them.
        figures = (inner := grey[:, 1:-1, 1:-1].reshape(n, -1)) - inner.mean(1, keepdims=True)
        views = 40 * hues[:, 2:-2, 2:-2].reshape(n, -1), 40 * figures / (figures.std(1, keepdims=True) + 6)
        unlit = [squared_distances(view, view) / view.shape[1] for view in views]
        distances = np.log(np.r_[appearance.squares * (60 / contrast) ** 2, unlit] + 4).transpose(1, 2, 0) / 3 - 1.5
        kernels = (appearance.kernels + np.eye(n, dtype=np.float32)) * (weights := counts[None].astype(np.float32))
        return cls(patches, colours, traits, distances, kernels, beside, weights, _RINGS[None])


def logits(layers: Layers, inputs: Inputs) -> list[tuple[Tensor, Tensor]]:
    """After each round, (n, 4) logits of `PIECE`, `NO_PIECE`, `COVERED` and `GAME`, and (n, n) of being the same."""
    xp, cells = layers.xp, inputs.traits.shape[:-1]
    shapes = layers.rectified("shapes", layers.rectified("patches", inputs.patches, 56), 24).reshape(*cells, -1)
    colours = (inputs.rings @ layers.rectified("colours", inputs.colours, 24)).reshape(*cells, -1)
    state = layers.dense(
        "state", layers.rectified("inputs", layers.joined(shapes, colours, inputs.traits), _HIDDEN), _STATE
    )
    same, own, result = inputs.kernels[..., 1, :, :], layers.normalised(state), []
    for n in range(_ROUNDS):
        values = layers.sigmoid(layers.dense(f"{n}.pooled", own, _POOLED * len(KERNELS))).reshape(*cells, -1, _POOLED)
        sums = (inputs.kernels @ values.swapaxes(-3, -2)).swapaxes(-3, -2).reshape(*cells, -1)
        sizes, passed = same.sum(-1)[..., None] + 0.1, layers.rectified(f"{n}.passed", own, _PASSED)
        heard = layers.joined(
            own,
            xp.log(sums + 0.03) / 2,
            same @ own / sizes,
            xp.log(sizes),
            inputs.beside @ passed,
            passed - passed.mean(-2)[..., None, :],
        )
        state = state + layers.dense(f"{n}.state", layers.rectified(f"{n}.hidden", heard, _HIDDEN), _STATE)
        own = layers.normalised(state)
        points = layers.dense(f"{n}.points", own, _METRICS * _AXES).reshape(*cells, _METRICS, _AXES).swapaxes(-3, -2)
        norms = (points * points).sum(-1)
        squares = (norms[..., None] + norms[..., None, :] - 2 * points @ points.swapaxes(-1, -2)).clip(0)
        gaps = layers.joined(xp.moveaxis(xp.log(squares + 0.3), -3, -1), inputs.distances)
        ends = layers.dense(f"{n}.ends", own, _PAIRED)
        pairs = (layers.dense(f"{n}.gaps", gaps, _PAIRED) + ends[..., None, :] + ends[..., None, :, :]).clip(0)
        result.append((layers.dense(f"{n}.classes", own, GAME + 1), 3 * layers.dense(f"{n}.same", pairs, 1)[..., 0]))
        same = layers.sigmoid(result[-1][1]) * inputs.counts
    return result
