"""A second source of seeds, for grids too small to show a rhythm: plain patches of one size, evenly spaced."""

from __future__ import annotations

import cv2
import numpy as np

from ..pictures import Floats
from .edges import Level
from .seeds import STRETCH, Seed

_MOST_PATCHES = 1500
_MOST_SEEDS = 5


def patch_seeds(level: Level) -> list[Seed]:
    """Seeds from the sizes of patch that recur most."""
    grey = level.grey
    calm = np.zeros(grey.shape, np.uint8)
    calm[:-1, :-1] = cv2.max(cv2.absdiff(grey[:-1, 1:], grey[:-1, :-1]), cv2.absdiff(grey[1:, :-1], grey[:-1, :-1])) < 4
    stats = cv2.connectedComponentsWithStats(calm, connectivity=4)[2][1:].astype(float)
    widths, heights, areas = stats[:, 2:].T
    squarish = (np.minimum(widths, heights) >= 4) & (np.maximum(widths / heights, heights / widths) < STRETCH)
    stats = stats[squarish & (areas > 0.4 * widths * heights)]
    stats = stats[np.argsort(-stats[:, 4])[:_MOST_PATCHES]]
    sizes, centres = stats[:, 2:4], stats[:, :2] + stats[:, 2:4] / 2
    reach = 2.1 * sizes[:, None] + 2
    alike = (np.abs(sizes[:, None] - sizes) <= 1 + 0.12 * sizes[:, None]).all(2)
    touching = alike & (np.abs(centres[:, None] - centres) < reach).all(2)
    seeds, left = [], touching.sum(1) >= 3
    while left.any():
        members = touching[np.flatnonzero(left)[0]].copy()
        while (wider := touching[members].any(0) | members).sum() > members.sum():
            members = wider
        left &= ~members
        if members.sum() >= 4 and (seed := _seed(centres[members], np.median(sizes[members], 0), level.scale)):
            seeds.append(seed)
    return sorted(seeds, key=lambda seed: -seed.weight)[:_MOST_SEEDS]


def _seed(centres: Floats, size: Floats, scale: int) -> Seed | None:
    pitch = []
    for axis in (0, 1):
        steps = np.diff(np.sort(centres[:, axis]))
        steps = steps[steps > 0.8 * size[axis]]
        if not len(steps):
            return None
        pitch.append(float(steps[steps < 1.15 * steps.min() + 1].mean()) * scale)
    (x, y), (width, height) = centres.min(0) * scale - np.array(pitch) / 2, np.ptp(centres, axis=0) * scale + pitch
    box = float(x), float(y), float(width), float(height)
    if min(pitch) < 7 or max(pitch) > STRETCH * min(pitch):
        return None
    return Seed((pitch[0], pitch[1]), box, box, len(centres) * pitch[0] ** 0.5)
