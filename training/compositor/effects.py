"""What a game does to one piece, and which leaves it the same kind: it moves, shines, or wears something."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from cellvision.arrays import Floats, Picture

from ..canvas import pick
from . import paint
from .stock import Stock


def any_motion(random: Generator) -> Floats:
    """How far a game's pieces turn in degrees, swell and stray as shares of their size, brighten, and sparkle."""
    return np.asarray((random.random(5) < 0.45) * random.random(5) * (pick(random, (15, 180)), 0.12, 0.06, 0.3, 1.5))


def animated(random: Generator, sprite: Picture, motion: Floats) -> Picture:
    """One frame of a sprite's animation."""
    (height, width), (turn, swell, stray, brighten, sparkle) = sprite.shape[:2], motion * random.uniform(-1, 1, 5)
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), turn, 1 + swell)
    matrix[:, 2] += stray * width * random.uniform(-1, 1, 2)
    frame = cv2.warpAffine(sprite, matrix, (width, height))
    frame = cv2.addWeighted(frame, 1 - abs(brighten), paint.inked(frame[..., 3], 255.0), abs(brighten), 0)
    if sparkle < -0.5:  # a gleam passes over it
        along = np.indices((height, width)).sum(0) / (height + width) - random.uniform(0.3, 0.7)
        paint.paste(frame, paint.inked(frame[..., 3] * (np.abs(along) < -0.08 * sparkle), 255.0), 0, 0)
    if sparkle > 0.3:
        at, size = (random.uniform(0.2, 0.8, 2) * (width, height)).astype(int).tolist(), int(0.4 * sparkle * width)
        cv2.drawMarker(frame, at, (255,) * 4, pick(random, (cv2.MARKER_CROSS, cv2.MARKER_STAR)), size, 1, cv2.LINE_AA)
    return frame


def adorned(random: Generator, stock: Stock, face: Picture) -> Picture:
    """A piece in its cell with a badge, a halo, stripes, a wrapper, a frame, a cage, ice or a light within."""
    (height, width), form = (
        face.shape[:2],
        pick(random, ("badge", "halo", "halo", "stripes", "wrapper", "frame", "cage", "cage", "star", "ice", "glow")),
    )
    cover, own = face[..., 3], 255 * face[..., :3].sum((0, 1)) / max(face[..., 3].sum(), 1)
    under, over = np.zeros_like(face), np.zeros_like(face)
    if form == "badge":
        badge = paint.scaled(pick(random, stock.sprites), height * random.uniform(0.3, 0.45))
        paint.centre(over, badge, *(0.5 + random.choice([-0.27, 0.27], 2)) * (width, height))
    elif form == "halo":
        halo = cv2.convertScaleAbs(cv2.GaussianBlur(cover, (0, 0), width * random.uniform(0.05, 0.15)), alpha=2.5)
        under = paint.inked(halo, pick(random, (255.0, own / 2 + 127, paint.vivid(random))))
        under = paint.lit(under, (1 + 0.25 * paint.noise(random, width, height, 2)).clip(0, 1))
        over = paint.inked(cover, 255.0, random.uniform(0, 0.45))
    elif form == "stripes":
        along = np.tensordot(pick(random, ((0, 1), (1, 0), (0.7, 0.7))), np.indices(cover.shape), 1) / width
        over = paint.inked(cover * (np.cos(along * random.uniform(18, 36)) > random.uniform(0, 0.6)), 255.0, 0.9)
    elif form == "wrapper":
        paint.fill(under, paint.grown((0, 0, width, height), -width * random.uniform(0.03, 0.14)), own, width / 8)
        under = paint.lit(under, 1 + 0.2 * paint.noise(random, width, height, 2))
        over = paint.inked(under[..., 3], own / 2 + 127, random.uniform(0.1, 0.45))
    elif form == "cage":
        bars, pen = np.zeros_like(cover), max(round(width * random.uniform(0.04, 0.13)), 1)
        cv2.drawMarker(bars, (width // 2, height // 2), (255,), int(random.integers(3)), width, pen, cv2.LINE_AA)
        cv2.rectangle(bars, (0, 0), (width - 1, height - 1), (255,), pen)
        over = paint.inked(bars, metal := pick(random, (paint.any_colour(random), random.uniform(10, 70, 3))))
        paint.paste(over, paint.inked(cv2.erode(bars, np.ones((pen, pen), np.uint8)), metal / 2 + 90, 0.5), 0, 0)
        under = paint.inked(np.full_like(cover, 255), metal, pick(random, (0, random.uniform(0.2, 0.8))))
    elif form == "ice":
        block = cv2.dilate(cover, np.ones((width // 10 + 1,) * 2, np.uint8)) | np.uint8(pick(random, (0, 255)))
        over = paint.inked(block, paint.vivid(random) * 0.3 + 170, random.uniform(0.2, 0.5))
        over = paint.lit(over, (1 + 0.2 * paint.noise(random, width, height, 4)).clip(0, 1))
    elif form == "glow":
        middle = cv2.GaussianBlur(cv2.erode(cover, np.ones((width // 5 + 1,) * 2, np.uint8)), (0, 0), width / 8)
        light = pick(random, (255.0, np.minimum(1.8 * own + 30, 255)))
        over = paint.inked(pick(random, (cover, np.minimum(middle, cover))), light, random.uniform(0.2, 0.6))
    elif form == "star":
        rays = np.zeros_like(cover)
        cv2.drawMarker(
            rays, (width // 2, height // 2), (255,), cv2.MARKER_CROSS, width, max(width // 14, 1), cv2.LINE_AA
        )
        over = paint.inked(
            cv2.convertScaleAbs(cv2.GaussianBlur(rays, (0, 0), width * random.uniform(0.03, 0.1)), alpha=1.8), 255.0
        )
    else:
        paint.bevel(over, (0, 0, width, height), max(width // 12, 1), *[paint.any_colour(random)] * 2)
    paint.paste(under, face, 0, 0)
    paint.paste(under, over, 0, 0)
    return under
