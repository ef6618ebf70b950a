"""What every kind of board is drawn with: tiles, the signs on them, the lines between them, and the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from cellvision.arrays import Floats, Ints, Labels, Picture
from cellvision.locating.outputs import CELL

from ..canvas import pick
from . import paint
from .stock import Stock

Pair = tuple[int, int]


@dataclass
class Drawing:
    """A board by itself, as a sprite. Its first cell's corner is at `origin`, and `pitch` is (width, height)."""

    image: Picture
    pitch: Pair
    game: str
    places: Ints  # (rows, columns): `CELL`, `HOLE`, `BLOCKER` or `OUTSIDE`
    ground: Floats  # a colour of the board's, which its frame may share
    origin: Pair = (0, 0)
    labels: Labels | None = None
    shifted: int | None = None  # in offset rows: 0 if the even rows lie half a cell to the right, 1 if the odd ones
    frame: str = "any"  # or "classic", "portraits", "pillars", "needed", "none", or "margin" or "page" of ground
    spares: Sequence[Picture] = field(default_factory=list)  # its tiles or pieces, for trays and buttons beside it


def whole(shape: Pair) -> Ints:
    return np.full(shape, CELL)


class Tiles:
    """One random cut of tile: its gap, corners, outline, bevel and shading. `of` gives it in a colour."""

    def __init__(self, random: Generator, pitch: Pair, *, plain: bool = False, spaced: bool = False) -> None:
        (width, height), side = pitch, min(pitch)
        self.gap = (
            0 if plain or (not spaced and random.random() < 0.4) else side * paint.log_uniform(random, 0.01, 0.11)
        )
        radius = side * pick(random, (0, 0, 0, 0.05, 0.1, 0.15, 0.25, 0.5)) * bool(self.gap)
        radius = min(radius, side / 2 - self.gap)
        xs, ys = (np.arange(n, dtype=np.float32) + 0.5 - n / 2 for n in pitch)
        dx, dy = np.abs(xs) - (width / 2 - self.gap - radius), np.abs(ys)[:, None] - (height / 2 - self.gap - radius)
        depth = radius - np.hypot(np.maximum(dx, 0), np.maximum(dy, 0)) - np.minimum(np.maximum(dx, dy), 0)
        self.cover = np.clip(depth + 0.5, 0, 1)
        self.rim = np.clip(side * paint.log_uniform(random, 0.02, 0.16) + 0.5 - depth, 0, 1)
        self.relief = 0 * depth
        if not plain:
            slope = np.sign(xs / width + ys[:, None] / height)
            self.relief -= self.rim * pick(random, (0, 0, slope, slope, 1, -1)) * paint.log_uniform(random, 10, 90)
            self.relief -= pick(random, (0, 0, 0, ys[:, None] / height, depth / side)) * random.normal(0, 45)

    def of(self, colour: Floats, *, flat: bool = False, opacity: float = 1.0, outline: Floats | None = None) -> Picture:
        face = np.clip(colour + (0 if flat else 1) * self.relief[..., None], 0, 255)
        if outline is not None:
            face += self.rim[..., None] * (outline - face)
        cover = self.cover[..., None] * opacity
        return np.concatenate([face * cover, 255 * cover], 2).astype(np.uint8)


def sheet(shape: Pair, pitch: Pair, colour: Floats | None = None) -> Picture:
    """A board's canvas, clear or in one colour."""
    canvas = np.zeros((shape[0] * pitch[1], shape[1] * pitch[0], 4), np.uint8)
    if colour is not None:
        paint.fill(canvas, (0, 0, canvas.shape[1], canvas.shape[0]), colour)
    return canvas


def in_cell(
    sprite: Picture | None, pitch: Pair, size: float = 1.0, under: Picture | None = None, aside: Floats | float = 0
) -> Picture:
    """A sprite in the middle of a cell, as high as `size` of its shorter side, on a tile or on nothing.

    `aside` moves it by shares of the cell.
    """
    tile = sheet((1, 1), pitch) if under is None else under.copy()
    if sprite is not None:
        paint.centre(tile, paint.scaled(sprite, size * min(pitch), 0.98 * pitch[0]), *np.multiply(pitch, 0.5 + aside))
    return tile


def written(glyphs: dict[str, Picture], text: str, ink: Floats) -> Picture:
    """The sprite of some digits or capitals."""
    space = np.zeros((32, 4), np.uint8)
    return paint.inked(np.hstack([part for sign in text for part in (glyphs[sign], space)][:-1]), ink)


def disc(random: Generator, colours: Sequence[Floats]) -> list[Picture]:
    """Balls or stones of one finish in each colour: flat, outlined, glossy or figured."""
    ys, xs = (np.indices((32, 32), np.float32) + 0.5) / 16 - 1
    far, spot = np.hypot(xs, ys), np.hypot(xs + 0.35, ys + 0.4)
    shade = 1.05 - pick(random, (0, 0, 0.25, 0.45)) * spot
    shade = np.where(far > random.uniform(0.8, 0.93), pick(random, (shade, shade, 0.1, 0.5)), shade)
    gloss = pick(random, (0, 0, 120, 220)) * np.exp(-((spot / random.uniform(0.15, 0.4)) ** 2))
    cover, figured = np.clip((1 - far) * 16 + 0.5, 0, 1)[..., None], random.random() < 0.4
    sprites = []
    for colour in colours:
        figure = np.where((paint.noise(random, 32, 32, 6) > 0.3) & (far < 0.65), 0.4, 1) if figured else 1
        face = np.clip(colour * (shade * figure)[..., None] + gloss[..., None], 0, 255)
        sprites.append(np.concatenate([face * cover, 255 * cover], 2).astype(np.uint8))
    return sprites


def any_pieces(random: Generator, stock: Stock, count: int, *, letters: bool = True) -> list[Picture]:
    """Sprites that belong together: gems, emoji and icons, balls, letters, or tiles with emblems."""
    kind = pick(random, ("gems", "sprites", "sprites", "balls", "emblems", "hues", "letters" if letters else "balls"))
    colours = paint.distinct(random, count)
    if kind == "gems":
        gems = pick(random, stock.pieces)
        return [gems[n % len(gems)] for n in range(count)]
    if kind == "balls":
        return disc(random, colours)
    if kind == "letters":
        glyphs = pick(random, stock.glyphs)
        return [paint.inked(glyphs[pick(random, list(glyphs))], colour) for colour in colours]
    sprites = [pick(random, stock.sprites) for _ in colours]
    if kind == "hues":  # one or two drawings, in each colour
        drawn = [
            pick(random, (each, pick(random, pick(random, stock.pieces)))) for each in sprites[: random.integers(1, 3)]
        ]
        return [_dyed(drawn[n % len(drawn)], colour) for n, colour in enumerate(colours)]
    if kind == "emblems":
        cut = Tiles(random, (32, 32), spaced=True)
        return [in_cell(sprite, (32, 32), 0.6, cut.of(colour)) for sprite, colour in zip(sprites, colours, strict=True)]
    return sprites


def _dyed(sprite: Picture, colour: Floats) -> Picture:
    grey, cover = sprite[..., :3].mean(2, keepdims=True), sprite[..., 3:]
    shades = (0.4 * cover / 255 + 0.6 * grey * cover.sum() / 255 / max(grey.sum(), 1)) * colour
    return np.concatenate([np.minimum(shades, cover).astype(np.uint8), cover], 2)


def rule(image: Picture, pitch: Pair, colour: Floats, width: float, every: int = 1, inset: float = 0) -> None:
    """Draw lines between cells, or with an `inset` of a half through their middles. Thin ones are drawn faint."""
    mask = np.zeros(image.shape[:2], np.uint8)
    left, top, thick = int(inset * pitch[0]), int(inset * pitch[1]), max(round(width), 1)
    inner = mask[top : len(mask) - top + bool(inset), left : mask.shape[1] - left + bool(inset)]
    for offset in range(-(thick // 2), thick - thick // 2):
        inner[offset % (every * pitch[1]) :: every * pitch[1]] = inner[
            :, offset % (every * pitch[0]) :: every * pitch[0]
        ] = 255
    paint.paste(image, paint.inked(mask, colour, min(width, 1)), 0, 0)


def outline_regions(image: Picture, pitch: Pair, regions: Ints, colour: Floats, width: float) -> None:
    """Draw lines where neighbouring cells differ in `regions`."""
    numbers = cv2.resize(regions.astype(np.uint8), image.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    pen = np.ones((max(round(width), 1) + 1,) * 2, np.uint8)
    edges = cv2.compare(cv2.dilate(numbers, pen), cv2.erode(numbers, pen), cv2.CMP_NE)
    paint.paste(image, paint.inked(edges, colour), 0, 0)


def chequered(image: Picture, shape: Pair, depth: float) -> Picture:
    odd = (1 - depth * (np.indices(shape).sum(0) % 2)).astype(np.float32)
    return paint.lit(image, cv2.resize(odd, image.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT))


def grained(random: Generator, image: Picture, depth: float = 0.06) -> Picture:
    """An image with the grain of wood, felt or stone, or with uneven light."""
    grain, stretch = paint.log_uniform(random, 2, 200), pick(random, (1, 1, 20))
    return paint.lit(
        image, 1 + np.float32(random.uniform(0.2, 1) * depth) * paint.noise(random, *image.shape[1::-1], grain, stretch)
    )


def blots(random: Generator, shape: Pair, share: float, grain: float = 3) -> Ints:
    """A mask of about that share of the cells, in patches."""
    field = paint.noise(random, shape[1], shape[0], grain)
    return np.asarray(field < np.quantile(field, share))
