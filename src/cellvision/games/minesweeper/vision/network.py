"""The model of a whole board: from each cell's scores, appearance and likeness to others, each label's probability.

One lone crop cannot tell hidden from empty, or a strange flag from a strange mine. In each round a cell hears its eight
neighbours, which is how the rules get in, and the cells that look like it, which is how a tile keeps one name.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from ....arrays import Floats, Ints
from ....board import SIDES, Side
from ....cells import Cells
from ....classify.clustering import Clusters
from ....deciding import covers
from ....deciding.layers import Layers, Tensor, shipped_layers
from ....deciding.similarity import KERNELS, Appearance, pooled, summed
from .kinds import EXPLODED, FLAG, HIDDEN, MINE, NONE, ZERO

# The outputs after the labels: two more classes, and the logit of this being Minesweeper at all.
COVERED, OUTSIDE, GAME = range(NONE, NONE + 3)
TRAINED_OUTSIDE = 0.02  # how often, in training, a side has a line of cells too many
_LEAST_SCORE = 0.15  # added to each of the classifier's, which bounds its say
_RARER = 0.35  # covers on screens than in training
_COMMONNESS = 0.3  # the power of a label's count on the board; the loss divides by about that
_ROUNDS, _STATE, _HIDDEN, _POOLED, _PASSED = 5, 64, 96, 6 * len(KERNELS), 15  # and channels
Pooling = Callable[[Tensor], Tensor]  # one of the methods of `Evidence`


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the network is told of n cells, row by row."""

    shape: tuple[int, int]
    scores: Floats  # (n, NONE + 1): the shipped classifier's
    taught: (
        Floats  # (n, NONE): for the label that a skin gives, 1 if the crop matches the lesson, and a half if it is near
    )
    traits: Floats  # (n, channels)
    index: Ints  # (n,): each cell's cluster
    kernels: Floats  # among the clusters

    @classmethod
    def of(cls, cells: Cells, clusters: Clusters, scores: Floats, novelty: Floats, taught: Floats) -> Evidence:
        """The last three arguments have a row for each cluster."""
        shape, index, appearance = (
            cells.lattice.shape,
            clusters.index,
            Appearance.of(cells.crops[clusters.representatives]),
        )
        own = np.c_[np.log(novelty + 0.2), appearance.summary, appearance.isolation(clusters.counts)]
        covered = cells.covered.ravel().clip(1e-3, 1 - 1e-3)
        beyond = [_beyond(shape, sides) for sides in (SIDES, () if cells.cut_assumed else cells.cut, cells.cut)]
        traits = np.c_[own[index], 2 * covered, np.log(covered / (1 - covered)) / 5, *beyond]
        return cls(shape, scores[index], taught[index], traits, index, appearance.kernels)

    @property
    def inputs(self) -> Floats:
        """(n, channels). The logarithms of the scores come first."""
        counts = pooled(np.ones((len(self.index), len(KERNELS)), np.float32), self.index, self.kernels)
        logs = np.log(self.scores + 1e-4) / 4 + 1
        return np.hstack([logs, 2 * self.scores, 3 * self.taught, self.traits, np.log(counts) / 3], dtype=np.float32)

    def alike(self, values: Floats) -> Floats:
        return pooled(values, self.index, self.kernels)

    def averaged(self, values: Floats) -> Floats:
        """The means of (n, channels) values over each cell's cluster."""
        counts = np.bincount(self.index)[:, None].astype(values.dtype)
        return np.asarray((summed(values, self.index) / counts)[self.index])

    def around(self, values: Floats) -> Floats:
        """The sums of (n, channels) values over each cell's eight neighbours."""
        block = partial(
            cv2.sepFilter2D, ddepth=-1, kernelX=np.ones(3), kernelY=np.ones(3), borderType=cv2.BORDER_CONSTANT
        )
        return np.asarray(block(values.reshape(*self.shape, -1)).reshape(values.shape) - values)


def _beyond(shape: tuple[int, int], sides: tuple[Side, ...]) -> Floats:
    """Whether each cell lies on one of some sides: (n,)."""
    rows, columns = np.indices(shape).reshape(2, -1)
    edges = rows == 0, rows == shape[0] - 1, columns == 0, columns == shape[1] - 1
    return np.asarray(sum((edge for side, edge in zip(SIDES, edges, strict=True) if side in sides), 0.0 * rows))


def logits(layers: Layers, inputs: Tensor, alike: Pooling, around: Pooling, averaged: Pooling) -> list[Tensor]:
    """The (n, GAME + 1) logits before the first round and after each. In the last, equal crops share their labels'."""
    state = layers.dense("state", layers.rectified("inputs", inputs, _HIDDEN), _STATE)
    counts = alike(layers.xp.ones_like(state[:, :_POOLED]))
    own, scores = layers.normalised(state), inputs[:, :NONE]
    result = [layers.dense("logits", layers.joined(own, scores), GAME + 1)]
    for n in range(_ROUNDS):
        seen = layers.joined(own, belief := layers.softmax(result[-1][:, :GAME]))
        sums = alike(layers.sigmoid(layers.dense(f"{n}.pooled", seen, _POOLED)))
        near = around(layers.joined(belief, layers.dense(f"{n}.passed", own, _PASSED) / 4))
        heard = layers.joined(seen, 2 * sums / counts - 1, layers.xp.log(sums + 0.03) / 3, near / 2)
        state = state + layers.dense(f"{n}.state", layers.rectified(f"{n}.hidden", heard, _HIDDEN), _STATE)
        own = layers.normalised(state)
        result.append(layers.dense(f"{n}.logits", layers.joined(own, scores), GAME + 1))
    labels = result[-1][:, :NONE]
    shared = averaged(labels)
    shared = shared - layers.log_sum(shared) + layers.log_sum(labels)  # whether it is a cell at all stays its own
    return [*result[:-1], layers.joined(shared, result[-1][:, NONE:])]


def probabilities(evidence: Evidence, covered: Floats) -> tuple[Floats, float]:
    """The shipped network's probability of each class, as (rows, columns, GAME), and its log odds of Minesweeper.

    They are corrected for three things that training overstates: a mistaken classifier, a cover, and a rare label.
    """
    layers, scores = shipped_layers("minefield"), evidence.scores.astype(float)
    last = logits(layers, evidence.inputs, evidence.alike, evidence.around, evidence.averaged)[-1].astype(float)
    scores[:, [ZERO, HIDDEN]] = scores[:, [ZERO, HIDDEN]].sum(1, keepdims=True)  # one crop cannot tell which
    scores[:, FLAG] += scores[:, MINE] + scores[:, EXPLODED]  # nor a strange flag from a mine
    last[:, :NONE] += (1 - covered.reshape(-1, 1)) * np.log1p(scores[:, :NONE] / (scores[:, [NONE]] + _LEAST_SCORE))
    last[:, COVERED] += covers.log_prior(covered, _RARER)
    bias = _COMMONNESS * np.log(layers.softmax(last[:, :GAME]).sum(0)[:NONE].clip(1))
    last[:, :GAME] += np.c_[np.tile(bias, (len(last), 1)), np.tile(bias[last[:, :NONE].argmax(1), None], 2)]
    return layers.softmax(last[:, :GAME]).reshape(*evidence.shape, GAME), float(last[:, GAME].mean())
