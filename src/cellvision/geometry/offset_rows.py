"""A hexagonal lattice. Each row lies half a pitch to the side of the last.

A *place* is (row, half-column), counted from any one member. Its two numbers are both even or both odd.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Mask

Place = tuple[int, int]

STEPS = ((0, -2), (0, 2), (-1, -1), (-1, 1), (1, -1), (1, 1))  # to the six neighbours


@dataclass(frozen=True)
class OffsetRows:
    """A lattice with no edges. (x, y) is the centre of place (0, 0), and `rise` the distance between rows."""

    x: float
    y: float
    pitch: float
    rise: float

    def centres(self, places: Ints) -> Floats:
        """The (n, 2) points (x, y) of n places."""
        centres: Floats = np.reshape(places, (-1, 2))[:, ::-1] * (self.pitch / 2, self.rise) + (self.x, self.y)
        return centres

    def from_place(self, row: int, half: int) -> OffsetRows:
        """The lattice with this place as (0, 0). If one number is odd and one even, the rows swap their offsets."""
        return OffsetRows(self.x + half * self.pitch / 2, self.y + row * self.rise, self.pitch, self.rise)

    def within(self, left: float, top: float, right: float, bottom: float) -> Ints:
        """The (n, 2) places whose centres lie in a rectangle, row by row."""
        rows = np.arange(math.ceil((top - self.y) / self.rise), math.floor((bottom - self.y) / self.rise) + 1)
        halves = np.arange(math.ceil(2 * (left - self.x) / self.pitch), 2 * (right - self.x) // self.pitch + 1)
        places = np.stack(np.meshgrid(rows, halves, indexing="ij"), axis=-1).reshape(-1, 2).astype(int)
        return np.asarray(places[places.sum(axis=1) % 2 == 0])

    def nearest(self, points: Floats) -> tuple[Ints, Floats]:
        """The (n, 2) places nearest to n points, and each point's distance from its place, in pitches."""
        rows = np.round((points[:, 1] - self.y) / self.rise)
        halves = 2 * np.round((points[:, 0] - self.x) / self.pitch - rows / 2) + rows
        places = np.column_stack([rows, halves]).astype(int)
        return places, np.hypot(*(points - self.centres(places)).T) / self.pitch

    def fitted(self, places: Ints, points: Floats) -> OffsetRows:
        """The least-squares lattice for points at these places. A spacing that they leave open is kept or scaled."""
        rows, halves = (places - places.mean(axis=0)).T
        pitch = 2 * float(halves @ points[:, 0] / (halves @ halves)) if halves.any() else self.pitch
        rise = float(rows @ points[:, 1] / (rows @ rows)) if rows.any() else self.rise * pitch / self.pitch
        x, y = (points - places[:, ::-1] * (pitch / 2, rise)).mean(axis=0).tolist()
        return OffsetRows(x, y, pitch, rise)


def places_in(which: Mask, shifted: int | None) -> Ints:
    """The (n, 2) places of the cells in a (rows, columns) mask. The first row is 0 or 1, as its offset calls for.

    Rows whose number is `shifted`, modulo 2, lie half a cell to the right. With None they are square.
    """
    rows, columns = np.nonzero(which)
    return np.asarray(np.c_[rows + (shifted == 0), 2 * columns + (rows % 2 == shifted)])


def touching(places: Iterable[Place]) -> list[list[Place]]:
    """The connected components of a set of places, the largest first."""
    left, found = set(places), []
    while left:
        left.remove(first := min(left))
        found.append(cluster := [first])
        for row, half in cluster:
            near = sorted(left.intersection((row + down, half + across) for down, across in STEPS))
            left.difference_update(near)
            cluster += near
    return sorted(found, key=len, reverse=True)
