"""How far the rows run to each side: a small network places each wall, and the lattice and the shooter pair them.

The network sees a strip of the picture from the outermost bubble outwards, mirrored on the left, in blocks of a
half-column. Each block hears its neighbours, and all that lies nearer to the bubbles: a field ends at the first wall.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....arrays import Floats, Ints, Picture
from ....board import Box
from ....deciding.layers import Layers, Tensor, shipped_layers
from ....geometry.offset_rows import OffsetRows, Place
from ....locating.outputs import planes
from .shooter import Spots
from .view import ScaledView

BLOCKS, BLOCK, BANDS = 44, 7, 18  # a strip's half-columns, the pixels of each, and its rows of half a pitch
INSIDE = 4  # the blocks before the outermost bubble's centre
OFFSETS = ((np.arange(BLOCKS * BLOCK) + 0.5) / BLOCK - INSIDE) / 2  # in pitches from that centre
_ROUNDS, _STATE = 3, 48
_LEAST_PROBABILITY = 1e-5  # of a wall anywhere, as the network may be mistaken
_CENTRED, _EXPECTED = 5.0, 6.0  # log odds for a shooter in the middle, and for the expected width
_BOX_ERROR = 0.15  # pitches by which a box that was given may miss


@dataclass(frozen=True)
class Wall:
    """The log probability of a wall at each x of a view, which rises."""

    xs: Floats
    logs: Floats

    def at(self, xs: Floats) -> Floats:
        return np.asarray(np.interp(xs, self.xs, self.logs))

    @property
    def likeliest(self) -> float:
        return float(self.xs[self.logs.argmax()])


@dataclass(frozen=True)
class Span:
    rows: OffsetRows
    left: int  # the first half-column
    right: int  # and the last
    score: float

    @property
    def edges(self) -> tuple[float, float]:
        half = self.rows.pitch / 2
        return self.rows.x + (self.left - 1) * half, self.rows.x + (self.right + 1) * half


def strip(picture: Picture, rows: OffsetRows, places: Ints, way: int) -> tuple[Picture, Floats]:
    """The (BANDS, pixels, 6) planes to the left (-1) or right (1) of some bubbles, and counts that tell their shape."""
    inwards = (way * places[:, 1]).max() - way * places[:, 1]
    x, y = rows.centres(np.array([places[:, 0].min(), places[inwards.argmin(), 1]]))[0]
    across, down = way * rows.pitch / (4 * BLOCK), rows.pitch / 12
    matrix = np.array([[across, 0, x - (2 * INSIDE * BLOCK - 0.5) * across - 0.5], [0, down, y - 6 * down]])
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (2 * BLOCKS * BLOCK, 6 * BANDS)
    fine = planes(cv2.warpAffine(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA), matrix, size, flags=flags))
    coarse = [cv2.resize(255 * plane, (BLOCKS * BLOCK, BANDS), interpolation=cv2.INTER_AREA) for plane in fine]
    counts = *np.bincount(inwards, minlength=3)[:3], inwards.max(), np.ptp(places[:, 0]), len(places)
    return np.dstack(coarse).astype(np.uint8), np.log1p(counts)


def windows(strips: Picture, counts: Floats) -> tuple[Floats, Floats]:
    """The network's inputs for n strips: each block with 3 pixels to either side in each band, and its traits."""
    padded = np.pad(strips, ((0, 0), (0, 0), (3, 3), (0, 0)), "edge").astype(np.float32) / 85 - 1.5
    pixels = sliding_window_view(padded, BLOCK + 6, 2)[:, :, ::BLOCK].reshape(len(strips), BANDS, BLOCKS, -1)
    own = np.c_[np.eye(BLOCKS)[:, INSIDE - 2 : INSIDE + 4], np.log1p(np.arange(BLOCKS)) - 2]
    traits = np.dstack([np.tile(own, (len(strips), 1, 1)), np.tile(counts[:, None] / 2, (1, BLOCKS, 1))])
    return pixels, traits.astype(np.float32)


def logits(layers: Layers, pixels: Tensor, traits: Tensor) -> Tensor:
    """The (n, pixels) logits of the field's ending at each of `OFFSETS`."""
    xp, n, first = layers.xp, len(pixels), layers.rectified("pixels", pixels, 24)
    upright = layers.rectified("upright", layers.joined(first, abs(first - first.mean(1)[:, None])), 20)
    thirds = xp.moveaxis(upright.reshape(n, 3, -1, BLOCKS, 20).mean(2), 1, 2).reshape(n, BLOCKS, -1)
    state = layers.dense("state", layers.joined(thirds, first.mean(1), traits), _STATE)
    for number in range(_ROUNDS):
        own = layers.normalised(state)
        passed = xp.log(layers.sigmoid(layers.dense(f"{number}.passed", own, 8) - 2).cumsum(1) + 0.03)
        beside = (xp.roll(own, step, 1) for step in (-1, 1))
        heard = layers.joined(own, *beside, passed, own - own.mean(1)[:, None])
        state = state + layers.dense(f"{number}.state", layers.rectified(f"{number}.hidden", heard, 64), _STATE)
    return 3 * layers.dense("logits", layers.normalised(state), BLOCK).reshape(n, -1)


def walls_beside(view: ScaledView, rows: OffsetRows, places: list[Place], box: Box | None) -> list[Wall]:
    """The left and the right wall of some bubbles: the sides of a box that was given, or else as the network sees."""
    if box is not None:
        xs, sides = np.arange(view.width), view.inside([box[:2], (box[0] + box[2], 0)])[:, 0]
        return [Wall(xs, -(((xs - side) / rows.pitch / _BOX_ERROR) ** 2)) for side in sides]
    layers, centres = shipped_layers("walls"), rows.centres(np.array(places))[:, 0]
    strips, counts = zip(*(strip(view.picture, rows, np.array(places), way) for way in (-1, 1)), strict=True)
    left, right = np.log(
        layers.softmax(logits(layers, *windows(np.array(strips), np.array(counts)))) + _LEAST_PROBABILITY
    )
    reach = OFFSETS * rows.pitch
    return [Wall(centres.min() - reach[::-1], left[::-1]), Wall(centres.max() + reach, right)]


def span_of(rows: OffsetRows, places: list[Place], walls: list[Wall], spots: Spots, halves: tuple[int, ...]) -> Span:
    """The likeliest span of all pairs of walls and pitches. `halves` are the expected counts of half-columns."""
    low, high, outs = min(half for _, half in places), max(half for _, half in places), np.arange(BLOCKS - INSIDE)
    spans = []
    for stretched, cost in _stretches(rows, low, high):
        left, right = (stretched.x + edges * stretched.pitch / 2 for edges in (low - 1 - outs, high + 1 + outs))
        middles = np.r_[left[:0:-1] + right[0], left[0] + right] / 2
        centred = spots.centring(middles).max(axis=1, initial=0)[outs - outs[:, None] + len(outs) - 1]
        expected = np.isin(high - low + 1 + outs + outs[:, None], halves)
        scores = walls[0].at(left)[:, None] + walls[1].at(right) + _CENTRED * centred + _EXPECTED * expected - cost
        a, b = map(int, np.unravel_index(scores.argmax(), scores.shape))
        spans.append(Span(stretched, low - a, high + b, float(scores[a, b])))
    return max(spans, key=lambda span: span.score)


def pitch_error(halves: int) -> float:
    """The share by which a pitch may be out, if it was fitted to bubbles that lie so many half-columns apart."""
    return min(0.12 / halves, 0.06) if halves else 0.08


def _stretches(rows: OffsetRows, low: int, high: int) -> Iterator[tuple[OffsetRows, float]]:
    """Yield the lattice at each pitch that the bubbles leave possible, in hundredths, with its cost in log odds."""
    most = pitch_error(high - low)
    for step in range(-int(100 * most), int(100 * most) + 1):
        pitch = rows.pitch * (1 + step / 100)
        x = rows.x + (low + high) * (rows.pitch - pitch) / 4
        yield replace(rows, x=x, pitch=pitch), (step / 100 / most) ** 2
