"""How alike a board's crops are, in several aspects and at several tolerances. A network learns which to heed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Crops, Floats, Ints
from ..classify.clustering import thumbnails
from ..geometry.primitives import mean_colours, squared_distances

WHOLE, PATTERN, RIM, GROUND, SHAPE = range(5)  # aspects. A pattern is the whole less its mean colour
# Each kernel's aspect, and its Gaussian width in levels. The last takes in the whole board.
KERNELS = (WHOLE, 4), (WHOLE, 14), (PATTERN, 7), (RIM, 5), (RIM, 16), (GROUND, 9), (SHAPE, 15), (WHOLE, np.inf)

_DEPTHS = np.minimum.outer(*[np.minimum(np.arange(16), np.arange(16)[::-1])] * 2)
_FAINT = 30  # levels: fainter ink is not scaled up to a full shape
_MOST_SOURCES = 600  # crops that each is compared with


@dataclass(frozen=True, eq=False)
class Appearance:
    """Some distinct crops, at half their side."""

    pixels: Floats  # (n, 16, 16, 3)

    @classmethod
    def of(cls, crops: Crops) -> Appearance:
        return cls(thumbnails(crops).reshape(-1, 16, 16, 3))

    @cached_property
    def grounds(self) -> Floats:
        """The median colour of a ring within any bevel: (n, 3)."""
        return np.sort(self.pixels[:, _DEPTHS == 2], 1)[:, 22]

    @cached_property
    def _ink(self) -> Floats:
        return np.asarray(np.abs(self.pixels[:, 2:-2, 2:-2] - self.grounds[:, None, None]) @ np.full(3, 1 / 3, "f4"))

    @cached_property
    def shapes(self) -> Floats:
        """Each inner pixel's distance from the ground, as a share of the greatest: (n, 12, 12)."""
        return np.asarray(self._ink / np.maximum(self._ink.max((1, 2), keepdims=True), _FAINT))

    @property
    def summary(self) -> Floats:
        """The colours of ground and ink, the ink's contrast and coarse shape, and the light on each side: (n, 24)."""
        weights = self.shapes[..., None] ** 2 + 1e-4
        inks = mean_colours(weights * self.pixels[:, 2:-2, 2:-2]) / weights.mean((1, 2))
        grey = (self.pixels - self.grounds[:, None, None]) @ np.full(3, 1 / 3, "f4")
        sides = np.c_[grey[:, [0, 1, -2, -1], 3:-3].mean(2), grey[:, 3:-3, [0, 1, -2, -1]].mean(1)]
        coarse = self.shapes.reshape(-1, 3, 4, 3, 4).mean((2, 4)).reshape(-1, 9)
        contrast = np.log1p(self._ink.max((1, 2))) / 2 - 1
        return np.asarray(
            np.c_[self.grounds / 128 - 1, (inks - self.grounds) / 96, contrast, 2 * coarse, np.tanh(sides / 25)]
        )

    @property
    def step(self) -> int:
        """Every so many crops are compared with, which keeps a huge and noisy board quick."""
        return len(self.pixels) // _MOST_SOURCES + 1

    @cached_property
    def squares(self) -> Floats:
        """The mean squared differences from each crop to every `step`th, in levels: (aspects, n, n / step)."""
        inner = self.pixels[:, 1:-1, 1:-1] - 128
        views = inner, mean_colours(inner), self.pixels[:, _DEPTHS < 2][:, ::2] - 128, self.grounds, 100 * self.shapes
        whole, colour, *others = (
            squared_distances(flat := view.reshape(len(view), -1), flat[:: self.step]) / flat.shape[1] for view in views
        )
        return np.array([whole, np.maximum(whole - colour, 0), *others])

    def isolation(self, counts: Ints) -> Floats:
        """How far each crop is from the nearest other cell, as logarithms: whole, by pattern, by shape, and at the
        spot where their patterns differ most: (n, 4). `counts` are the cells that each crop stands for."""
        squares = self.squares[[WHOLE, PATTERN, SHAPE]]
        lone = np.flatnonzero(counts[:: self.step] == 1)
        squares[:, lone * self.step, lone] = 255**2
        gaps = (self.pixels - self.pixels[squares[1].argmin(1) * self.step])[:, 2:-2, 2:-2]
        spots = np.abs(gaps - mean_colours(gaps)[:, None, None]).max((1, 2, 3))
        return np.asarray(np.log1p(np.c_[np.sqrt(squares.min(2)).T, spots / 4]) / 2)

    @property
    def kernels(self) -> Floats:
        """The weight of every `step`th crop for each crop, with none for itself: (KERNELS, n, n / step)."""
        kernels = np.array([np.exp(np.maximum(self.squares[aspect] / -(width**2), -20)) for aspect, width in KERNELS])
        sources = np.arange(kernels.shape[2])
        kernels[:, sources * self.step, sources] = 0
        return kernels


def summed(values: Floats, index: Ints) -> Floats:
    """The sums of (cells, channels) values over each crop's cells: (crops, channels)."""
    order = np.argsort(index, kind="stable")
    return np.add.reduceat(values[order], np.searchsorted(index[order], np.arange(index.max() + 1)))


def pooled(values: Floats, index: Ints, kernels: Floats) -> Floats:
    """For each cell, the sums of `values` over the cells like it. Each kernel weighs its share of the channels.

    `values` are (cells, channels), and `index` is each cell's crop in `Appearance.kernels`.
    """
    (heads, crops, sources), sums = kernels.shape, summed(values, index)
    step = -(-crops // sources)
    others = kernels @ sums[::step].reshape(sources, heads, -1).swapaxes(0, 1)
    return np.asarray((sums + step * others.swapaxes(0, 1).reshape(crops, -1))[index])
