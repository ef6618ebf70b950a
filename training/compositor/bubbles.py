"""Fields of bubbles in offset rows, full or sparse, with their shooters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from cellvision.arrays import Floats, Picture
from cellvision.locating.outputs import CELL, HOLE, OUTSIDE

from ..canvas import pick
from . import backdrops, paint, tiles
from .effects import animated, any_motion
from .stock import Stock
from .tiles import Drawing, Pair

_USUAL = 35 + 200 * np.indices((2, 2, 2)).reshape(3, -1).T  # the corners of the cube of colours


def honeycomb(random: Generator, stock: Stock, shape: Pair, pitch: Pair) -> Drawing:
    """Icons or swatches in offset rows, as on a watch. Few of them are alike."""
    balls, size = tiles.disc(random, list(random.uniform(0, 255, (60, 3)))), pick(random, (0, 0.5, 0.7))
    icons = [tiles.in_cell(pick(random, stock.sprites), (32, 32), size, ball) if size else ball for ball in balls]
    return replace(bubbles(random, stock, shape, pitch, icons), game="none", labels=None)


def bubbles(random: Generator, stock: Stock, shape: Pair, pitch: Pair, icons: Sequence[Picture] = ()) -> Drawing:
    (rows, columns), (width, rise), shifted = shape, pitch, int(random.integers(2))
    offsets, short = (np.arange(rows) % 2 == shifted) * 0.5, random.random() < 0.55
    places = np.full(shape, HOLE)
    places[offsets > 0, -1] = OUTSIDE if short else HOLE
    depth = random.uniform(0.25, 0.9) * rows + pick(random, (0, 0, 1, 2)) * paint.noise(random, columns, 1, 2)
    held = np.indices(shape)[0] < np.maximum(depth, 2)
    if random.random() < 0.45:  # only what hangs from the ceiling stays
        held &= ~tiles.blots(random, shape, random.uniform(0.1, 0.6), pick(random, (1, 2, 3)))
        held[0] |= random.random() < 0.4
        held[:3, columns // 2] = True
        parts = cv2.connectedComponents(held.astype(np.uint8))[1]
        held &= np.isin(parts, parts[0])
    elif random.random() < 0.6:  # chains, and bars across them
        held[1:], bars = False, pick(random, (0, 0, 0, 3, 5))
        held[0] &= random.random(columns) < pick(random, (0, 1, random.random()))
        for c in random.integers(columns, size=random.integers(1, 4)).tolist():
            for r in range(int(random.uniform(0.3, 0.9) * rows) + 1):
                held[r, max(c, 0) : c + 1 + (random.random() < 0.3)] = True
                c = int(np.clip(c + random.integers(2) - (offsets[r] == 0), 0, columns - 2))
                held[r] |= r % 2 == 0 and r < bars
    if random.random() < 0.25:  # a figure that stands clear of the walls
        halves, (before, after) = 2 * (np.arange(columns) + offsets[:, None]), random.integers(0, columns - 2, 2)
        held &= (halves >= before) & (halves < 2 * columns - 1 - pick(random, (before, after)))
    if random.random() < 0.08:  # the last few
        held[:] = False
        held[: int(random.integers(1, 3)), int(random.integers(columns - 1)) :][:, : int(random.integers(1, 3))] = True
    held[1:] &= random.random(shape)[1:] >= pick(random, (0, 0.04, 0.1))  # gaps with bubbles all round
    places[(held | bool(icons)) & (places == HOLE)] = CELL
    count = int(random.integers(3, 9))
    colours = paint.distinct(random, count)
    if random.random() < 0.3:  # most games have some of these, each beside a colour that ink would turn into it
        colours = list(random.permutation(np.clip(random.normal(_USUAL, 18), 0, 255))[:count])
    sprites = pick(random, (tiles.disc(random, colours),) * 5 + (pick(random, stock.pieces[::4]),))
    if random.random() < 0.13:  # marks for the colour-blind, which may be all that tells two kinds apart
        shared = pick(random, (0, 0.25, 0.25, 1))
        balls = tiles.disc(random, [colours[0] if random.random() < shared else colour for colour in colours])
        glyphs, ink = pick(random, stock.glyphs), pick(random, (10.0, 250.0))
        marks = (paint.inked(glyphs[sign], ink) for sign in random.permutation(list("AOXHS4T#")))
        sprites = [tiles.in_cell(mark, (32, 32), 0.45, ball) for mark, ball in zip(marks, balls, strict=False)]
    side = max(round(width * random.uniform(0.84, 1.04)), 3)
    coarse = pick(random, (None, None, 12, 16))
    sprites = [
        cv2.resize(paint.resized(each, coarse, coarse), (side, side), interpolation=cv2.INTER_NEAREST)
        if coarse
        else paint.resized(each, side, side)
        for each in icons or sprites
    ]
    gap = round(width * pick(random, (0, random.uniform(-0.13, 0.1), random.uniform(-0.05, 0.3))))  # up to each wall
    top = max(round((width - rise) / 2), 0)
    size = round((columns + 0.5 * (not short)) * width) + 2 * gap, rows * rise + max(width - rise, 0)
    image, ground = np.zeros((size[1], size[0], 4), np.uint8), paint.any_colour(random)
    behind = pick(random, ("plain", "plain", "picture", "picture", "picture", "picture", "chequer", "chequer", "clear"))
    if behind == "chequer":
        square = max(round(width * pick(random, (0.5, 1, 1, 2, 2, random.uniform(0.5, 2)))), 2)
        cut = tiles.Tiles(random, (square, square), plain=random.random() < 0.4)
        tones = (
            ground,
            pick(random, (paint.near(random, ground, 12, 70), paint.vivid(random) * random.uniform(0.2, 0.7))),
        )
        squares = [tiles.grained(random, cut.of(tone), pick(random, (0, 0.2))) for tone in tones]
        paint.paste(
            image, paint.tiled(squares, np.indices((size[1] // square + 1, size[0] // square + 1)).sum(0) % 2), 0, 0
        )
    elif behind == "picture":
        paint.paste(image, backdrops.scenery(random, stock, *size, width), 0, 0)
        for _ in range(pick(random, (0, 1, 2, 4))):  # a mascot, a logo or a title
            figure = pick(
                random, (pick(random, stock.sprites), paint.inked(pick(random, stock.words), paint.vivid(random)))
            )
            figure = paint.scaled(figure, width * random.uniform(1, 5))
            paint.centre(image, cv2.convertScaleAbs(figure, alpha=random.uniform(0.3, 1)), *random.uniform(0, size))
    elif behind == "plain":
        paint.fill(image, (0, 0, *size), ground)
    if behind != "clear" and random.random() < 0.18:  # a pattern of dots, diamonds or hatching
        step = max(round(width * paint.log_uniform(random, 0.3, 1.2)), 3)
        far = np.abs(np.indices(size[::-1]) % step / step - 0.5)
        far, reach = pick(random, (np.hypot(*far), far.sum(0))), random.uniform(0.2, 0.5)
        motif = (far < reach) & (far > pick(random, (0, 0, reach - 0.12)))
        paint.paste(image, paint.inked(255 * motif.astype(np.uint8), paint.near(random, ground, 20, 110), 0.6), 0, 0)
    if random.random() < 0.2:  # lettering, twigs or cracks behind some of the rows
        paint.paste(
            image, _line_art(random, size[0], width, ground), 0, width * random.uniform(-1.5, pick(random, (0, 5)))
        )
    index, slots = random.integers(len(sprites), size=shape), random.random() < 0.06
    restless, motion = pick(random, (0, 0, 0.05, 0.1, 0.2, 1)), any_motion(random) * (1, 0.3, 0.3, 1, 1)
    for r, c in np.argwhere(places != OUTSIDE if slots else places == CELL).tolist():
        x, y = gap + (c + 0.5 + offsets[r]) * width, top + (r + 0.5) * rise
        if places[r, c] == CELL:
            sprite = sprites[index[r, c]]
            paint.centre(image, animated(random, sprite, motion) if random.random() < restless else sprite, x, y)
        else:
            cv2.circle(image, (int(x), int(y)), side // 2, (128, 128, 128, 255))
    if not (icons or held[-3:].any()):
        gun, metal = (
            (size[0] // 2, round(size[1] - width * random.uniform(0, 0.9))),
            (*paint.any_colour(random).tolist(), 255),
        )
        tip = np.add(gun, (random.normal(0, 0.7 * width), -width * random.uniform(0.8, 2))).astype(int).tolist()
        cv2.arrowedLine(image, gun, tip, metal, max(1, round(width * random.uniform(0.03, 0.3))), cv2.LINE_AA)
        cv2.circle(image, gun, round(width * random.uniform(0.1, 1)), metal, pick(random, (-1, 1, 2)), cv2.LINE_AA)
        paint.centre(image, sprites[0], *gun)
        paint.centre(image, sprites[1], gun[0] - width * random.uniform(1.2, 3), gun[1] + 0.3 * width)
    if coarse and random.random() < 0.3:  # an old screen, dark between its lines
        image[:: int(random.integers(2, 4)), :, :3] //= int(random.integers(2, 6))
        image[..., :3] = image[..., :3] * random.uniform(0.5, 1)
    frame = pick(random, ("pillars",) * 4 + ("needed",) * 3 + ("needed" if behind == "clear" else "any",))
    if behind in ("plain", "clear") and held[:2].all() and random.random() < 0.7:  # full rows need no walls
        frame = "page" if behind == "plain" else "none"
    labels = np.where(places == CELL, index.astype(str), "empty")
    return Drawing(
        image,
        pitch,
        "bubbles",
        places,
        ground,
        (gap, top),
        labels,
        shifted,
        frame,
        sprites,
    )


def _line_art(random: Generator, width: int, unit: int, ground: Floats) -> Picture:
    """A band of thin strokes and slivers, which may fade downwards."""
    mask = np.zeros((round(unit * random.uniform(2, 5)), width), np.uint8)
    pen, reach = max(round(unit * paint.log_uniform(random, 0.04, 0.2)), 1), unit * random.uniform(0.3, 1)
    for at in random.uniform(0, mask.shape[::-1], (round(mask.size / unit**2 * random.uniform(0.3, 1.2)), 2)):
        corners = (at + random.normal(0, reach, (3, 2))).astype(np.int32)
        cv2.polylines(mask, [corners], random.random() < 0.5, (int(random.integers(100, 256)),), pen, cv2.LINE_AA)
    fading = np.linspace(1, pick(random, (1, 0.1)), len(mask))[:, None]
    return paint.inked((mask * fading).astype(np.uint8), paint.near(random, ground, 40, 200))
