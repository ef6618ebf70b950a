"""The fast path for a board that stays in place: name only the cells that changed, from the looks already named."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..board import UNKNOWN, Board, Point
from ..geometry.lattice import Lattice, cut
from ..pictures import Crops, Floats, Ints, Picture
from .looks import SPOT, group, thumbnails
from .space import squared_distances

_SAME = 3.0  # levels, root mean square, within which a crop has a known look
_NOISE = 2  # levels by which a pixel may change unnoticed
_MOST_LOOKS = 400


@dataclass(frozen=True, eq=False)
class Track:
    """A reading of a lattice, with the pixels that it was made from."""

    lattice: Lattice
    labels: Ints  # (rows, columns) of str objects
    confidence: Floats
    crops: Crops
    pixels: Picture  # a copy of the board and half a cell around it
    size: tuple[int, ...]  # of the whole picture
    looks: Floats  # thumbnails of the looks named so far
    names: list[tuple[str, float]]  # their labels and confidence
    centres: list[list[Point]]

    @classmethod
    def start(
        cls,
        picture: Picture,
        lattice: Lattice,
        crops: Crops,
        labels: Ints,
        confidence: Floats,
        earlier: Track | None = None,
    ) -> Track:
        leaders = group(crops).leaders
        leaders = leaders[labels.ravel()[leaders] != UNKNOWN]
        looks = thumbnails(crops[leaders])
        names = list(zip(labels.ravel()[leaders].tolist(), confidence.ravel()[leaders].tolist(), strict=True))
        if earlier is not None and earlier.lattice is lattice and len(looks):
            kept = np.flatnonzero(_gaps(earlier.looks, looks).min(1) > 2 * _SAME)[: max(_MOST_LOOKS - len(looks), 0)]
            looks, names = np.vstack([looks, earlier.looks[kept]]), names + [earlier.names[index] for index in kept]
        pixels = picture[_window(lattice)].copy()
        return cls(
            lattice, labels.astype(object), confidence, crops, pixels, picture.shape, looks, names, lattice.centres
        )

    def board(self, game: str) -> Board:
        centres = [list(row) for row in self.centres]
        return Board(
            game,
            self.labels.tolist(),
            self.confidence.tolist(),
            centres,
            self.lattice.box,
            crops=self.crops,
            _memory=self,
        )

    def changes(self, picture: Picture) -> tuple[Ints, bool]:
        """Which cells changed, and whether much of the margin on any side did, as when the board moves or grows."""
        rows, columns = window = _window(self.lattice)
        difference = cv2.absdiff(picture[window], self.pixels)
        height, width = difference.shape[:2]
        ys = np.r_[0, (self.lattice.ys.round() - rows.start).clip(0, height), height].astype(int)
        xs = np.r_[0, (self.lattice.xs.round() - columns.start).clip(0, width), width].astype(int)
        flat = difference.reshape(height, -1)
        bands = np.zeros((len(ys) - 1, 3 * width + 1), np.uint8)
        for band, top, bottom in zip(bands, ys, ys[1:], strict=False):
            if bottom > top:
                np.max(flat[top:bottom], 0, out=band[:-1])
        changed = (np.maximum.reduceat(bands, 3 * xs[:-1], 1) > _NOISE) & (np.diff(xs) > 0)
        margins = changed[0], changed[-1], changed[:, 0], changed[:, -1]
        return changed[1:-1, 1:-1], any(margin.mean() > 0.7 for margin in margins)

    def followed(self, picture: Picture, changed: Ints) -> Track | None:
        """The reading of a new picture, if every changed cell has a look that was named before."""
        rows, columns = np.nonzero(changed)
        crops, labels, confidence = self.crops, self.labels.copy(), self.confidence.copy()
        if not len(rows):
            return self
        if not len(self.looks) or (self.labels == UNKNOWN).mean() > 0.1:
            return None
        xs, ys = self.lattice.xs, self.lattice.ys
        if len(rows) * 8 > changed.size:
            fresh = self.lattice.cut(picture)[changed.ravel()]
        else:
            fresh = cut(picture, np.stack([xs[columns], ys[rows], np.diff(xs)[columns], np.diff(ys)[rows]], 1))
        gaps = _gaps(small := thumbnails(fresh), self.looks)
        if gaps.min(1).max() > _SAME or np.abs(small - self.looks[gaps.argmin(1)]).max() > SPOT * _SAME:
            return None
        for row, column, look in zip(rows, columns, gaps.argmin(1), strict=True):
            labels[row, column], confidence[row, column] = self.names[look]
        crops = crops.copy()
        crops[changed.ravel()] = fresh
        return replace(
            self, labels=labels, confidence=confidence, crops=crops, pixels=picture[_window(self.lattice)].copy()
        )


def _window(lattice: Lattice) -> tuple[slice, slice]:
    rows, columns = (
        slice(max(int(lines[0] - pitch / 2), 0), int(lines[-1] + pitch / 2))
        for lines, pitch in zip((lattice.ys, lattice.xs), lattice.pitch[::-1], strict=True)
    )
    return rows, columns


def _gaps(these: Floats, those: Floats) -> Floats:
    gaps: Floats = np.sqrt(squared_distances(these - 128, those - 128) / those.shape[1])
    return gaps
