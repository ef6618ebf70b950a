"""Cut out each card's index: the number or suit in its corner."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...board import Cell, Point
from ...geometry.columns import Columns
from ...geometry.lattice import cut
from ...pictures import Crops, Floats, Picture
from . import layout
from .tableau import Tableau, gains

COVERED = "covered"  # what the shipped model calls a corner that shows no index

_WINDOW = 32  # units around the corner in which the index is looked for
_SPREAD = 7.0  # units; about half of an index


def index_place(picture: Picture, tableau: Tableau) -> Point:
    """Where the cards' ink is centred, in units from their corners. This also makes up for columns found a bit off."""
    side = _WINDOW * layout.unit(tableau.columns)
    boxes = [(*layout.on_card(tableau.columns, cell), side, side) for cell in tableau.cells]
    corners = cut(picture, np.array(boxes), _WINDOW).astype(np.float32)
    ink = np.abs((corners - tableau.paper) * gains(tableau.paper))[..., :2].mean(axis=3)
    ink = (ink / (ink.max(axis=(1, 2), keepdims=True) + 1)) ** 2  # squared, so that thin lines count for little
    ys, xs = np.mgrid[:_WINDOW, :_WINDOW] + 0.5
    (x, y), shared = layout.INDEX, ink.mean(axis=0)
    for _ in range(6):
        weights = shared * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / (2 * _SPREAD**2)) + 1e-9
        x, y = float(np.average(xs, weights=weights)), float(np.average(ys, weights=weights))
    return x, y


def cut_indices(picture: Picture, columns: Columns, cells: Sequence[Cell], place: Point) -> Crops:
    """The crops of cards whose index lies at `place`."""
    left, top, width, height = layout.CROP
    size = width * layout.unit(columns), height * layout.unit(columns)
    boxes = [(*layout.on_card(columns, cell, place[0] + left, place[1] + top), *size) for cell in cells]
    return cut(picture, np.array(boxes))


def whitened(crops: Crops, paper: Floats) -> Crops:
    """The crops as the shipped model knows them: on white paper."""
    return np.asarray(np.clip(crops * gains(paper), 0, 255), np.uint8)
