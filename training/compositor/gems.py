"""Boards of orbs, gems and sweets: full or shaped, with special pieces, blockers and islands."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from cellvision.arrays import Mask, Picture
from cellvision.board import UNKNOWN
from cellvision.locating.outputs import BLOCKER, CELL, HOLE

from ..canvas import pick
from . import paint, tiles
from .effects import adorned, animated, any_motion
from .stock import Stock
from .tiles import Drawing, Pair, Tiles, in_cell


def gems(random: Generator, stock: Stock, shape: Pair, pitch: Pair) -> Drawing:
    count, number = int(random.integers(4, 8)), int(random.integers(len(stock.pieces)))
    pieces, forms = stock.pieces[number], stock.specials[number]
    orbs = number % 4 == 0
    if random.random() < 0.4:
        pieces = forms = tiles.any_pieces(random, stock, 7, letters=False)
        if random.random() < 0.2:  # pale ones
            pieces = forms = [cv2.addWeighted(each, 0.5, paint.inked(each[..., 3], 235.0), 0.5, 0) for each in pieces]
        orbs = random.random() < 0.2
    elif random.random() < 0.2:
        pieces = forms = _namesakes(random, stock, pieces)
    elif random.random() < 0.15:  # balls, and one kind that is square
        square = Tiles(random, (32, 32), plain=random.random() < 0.6).of(
            pick(random, (paint.vivid(random), 240.0 * np.ones(3)))
        )
        pieces = forms = [square, *tiles.disc(random, paint.distinct(random, 6))]
    elif random.random() < 0.1:  # of glass
        pieces = forms = [
            cv2.convertScaleAbs(each, alpha=0.6) for each in tiles.disc(random, paint.distinct(random, 7))
        ]
    elif random.random() < 0.1:  # flat tiles
        cut = Tiles(random, (32, 32), spaced=True)
        pieces = forms = [cut.of(colour) for colour in paint.distinct(random, 7)]
    if random.random() < 0.15:  # painted art is less even than drawn art
        pieces, forms = ([_painted(n + number, each) for n, each in enumerate(some)] for some in (pieces, forms))
    index = random.choice(count, shape, p=random.dirichlet([pick(random, (50, 50, 5, 1))] * count))
    for _ in range(2 * (random.random() < 0.8)):  # a board at rest has few lines of three
        for lines in (index, index.T):
            lined = (lines[1:-1] == lines[2:]) & (lines[1:-1] == lines[:-2])
            lines[1:-1][lined] = random.integers(count, size=lined.sum())
    labels = index.astype("U4")
    special = random.random(shape) < pick(random, (0, 0, 0.03, 0.08, 0.2))
    special |= _pattern(random, shape, rim=True) & (random.random() < 0.15)
    index += 7 * special * pick(random, (random.integers(1, 3, shape), 2))
    size = random.uniform(0.9, 1.04) if orbs else random.uniform(0.6, 1.02)
    faces = [in_cell(sprite, pitch, size) for sprite in (*pieces[:7], *forms[:7])]
    alike = pick(random, (None, int(random.integers(1 << 30))))  # one form for every kind, or one each
    faces += [
        adorned(np.random.default_rng(alike or random), stock, face) if special.any() else face for face in faces[:7]
    ]
    places, shaped = tiles.whole(shape), not orbs and min(shape) > 4 and random.random() < 0.45
    if shaped:
        for _ in range(pick(random, (0, 0, 1, 1, 2))):
            slab = Tiles(random, (48, 48), spaced=True).of(
                pick(random, (paint.any_colour(random), paint.vivid(random)))
            )
            slab = tiles.grained(random, pick(random, (slab, slab, pick(random, stock.blockers))), 0.3)
            emblem = pick(
                random, (None, pick(random, stock.sprites), pick(random, stock.blockers), pick(random, pieces))
            )
            slab = in_cell(emblem, (48, 48), random.uniform(0.5, 0.9), slab)
            faces.append(paint.resized(slab, *pitch))
            blocked = _pattern(random, shape, rim=True)
            index[blocked], places[blocked] = len(faces) - 1, BLOCKER
        if pieces is not forms and random.random() < 0.15:  # ingredients
            faces.append(in_cell(pick(random, stock.sprites), pitch, size))
            blocked = random.random(shape) < 0.025
            index[blocked], places[blocked] = len(faces) - 1, BLOCKER
        holes = _pattern(random, shape) | (_pattern(random, shape) & (random.random() < 0.3))
        if all(edge.any() for edge in (~holes[0], ~holes[-1], ~holes[:, 0], ~holes[:, -1])):
            index[holes], places[holes] = -1, HOLE
        labels[places != tiles.whole((1, 1))] = "none"
    ground = paint.any_colour(random) * pick(random, (1, 1, 0.4, 0.25))
    cut, opacity = Tiles(random, pitch, plain=random.random() < 0.7), pick(random, (1, 1, 1, random.uniform(0.4, 0.9)))
    opacity *= shaped or random.random() < 0.8
    tones = ground, paint.near(random, ground, 6, 40) if random.random() < 0.5 else ground
    slots = [*(cut.of(tone, opacity=opacity) for tone in tones), tiles.sheet((1, 1), pitch)]
    glaze = pick(random, (paint.near(random, ground, 20, 140), random.uniform(190, 255, 3)))
    slots.append(Tiles(random, pitch).of(glaze, opacity=random.uniform(0.6, 1)))
    jelly = _pattern(random, shape, rim=True) & (random.random() < 0.2)
    image = paint.tiled(slots, np.where(places == HOLE, 2, np.where(jelly, 3, np.indices(shape).sum(0) % 2)))
    if not shaped and random.random() < 0.25:
        tiles.rule(image, pitch, paint.near(random, ground, 10, 90), min(pitch) * random.uniform(0.02, 0.06))
    if shaped and random.random() < 0.5:
        tiles.outline_regions(
            image, pitch, places == HOLE, paint.any_colour(random), min(pitch) * random.uniform(0.03, 0.12)
        )
    restless = (places == CELL) & (random.random(shape) < pick(random, (0, 0, 0, 0, 0.03, 0.1, 1)))
    motion = any_motion(random)
    for cell in map(tuple, np.argwhere(restless).tolist()):
        faces.append(animated(random, faces[index[cell]], motion))
        index[cell] = len(faces) - 1
    layer = paint.tiled([*faces, slots[2]], index)
    for column in random.integers(-1, shape[1], pick(random, (0,) * 9 + (1, 3))) if not shaped else ():
        rows, column = int(random.integers(2, shape[0] + 3)), max(column, 0)
        falling = layer[: rows * pitch[1], column * pitch[0] :][:, : pitch[0]]
        falling[:], labels[:rows, column] = np.roll(falling, round(pitch[1] * random.uniform(0.22, 0.78)), 0), UNKNOWN
    paint.paste(image, cv2.convertScaleAbs(layer, alpha=pick(random, (1,) * 11 + (random.uniform(0.35, 0.8),))), 0, 0)
    for r, c in random.integers(shape, size=(pick(random, (0,) * 15 + (1, 4)), 2)):  # cells in the dark
        dark = image[r * pitch[1] :, c * pitch[0] :][: pitch[1], : pitch[0], :3]
        dark[:], labels[r, c] = dark * random.uniform(0.1, 0.45), UNKNOWN
    if random.random() < 0.2:
        image = tiles.grained(random, image, 0.12)
    if random.random() < 0.15:
        light = np.where(random.random(shape) < pick(random, (0, 0, 0.1)), 1, random.uniform(0.25, 0.7))
        image = paint.lit(
            image, cv2.resize(light.astype("f4"), image.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        )
    frame = (
        "portraits" if orbs and random.random() < 0.6 else pick(random, ("any", "any", "any", "page", "page", "none"))
    )
    frame = "none" if (places == HOLE).any() else frame
    return Drawing(image, pitch, "orbs", places, ground, labels=labels, frame=frame, spares=faces[:14])


def _painted(seed: int, sprite: Picture) -> Picture:
    """A piece with blotches of light and shade, which are the same for the same seed."""
    random = np.random.default_rng(seed)
    blotches = paint.noise(random, *sprite.shape[1::-1], random.uniform(2, 10))
    return paint.lit(sprite, (0.85 + 0.2 * blotches).clip(0, 1))


def _namesakes(random: Generator, stock: Stock, pieces: list[Picture]) -> list[Picture]:
    """Flat pieces, of which some share a colour and differ in their outline or their emblem."""
    colours = [paint.vivid(random) * (strength := random.uniform(0.3, 1)) + 240 * (1 - strength) for _ in pieces]
    colours = [pick(random, (colour, colour, colours[0])) for colour in colours]
    if np.ptp([each[..., 3].mean() for each in pieces]) > 25:
        return [paint.inked(each[..., 3], colour) for each, colour in zip(pieces, colours, strict=True)]
    ink = pick(random, (255.0, 30.0))
    emblems = [paint.inked(pick(random, stock.glyphs)[sign], ink) for sign in random.permutation(list("AOX47#T"))]
    return [
        in_cell(emblem, each.shape[1::-1], 0.5, paint.inked(each[..., 3], colour))
        for each, colour, emblem in zip(pieces, colours, emblems, strict=False)
    ]


def _pattern(random: Generator, shape: Pair, *, rim: bool = False) -> Mask:
    """Cells as a level's designer picks them: corners, a bay, a moat, a wall or scattered ones, often mirrored."""
    rows, columns = np.indices(shape)
    down, across = np.minimum(rows, shape[0] - 1 - rows), np.minimum(columns, shape[1] - 1 - columns)
    deep, wide = random.integers(1, 4, 2)
    patches = tiles.blots(random, shape, random.uniform(0.05, 0.35), 2)
    patterns = [
        (down < deep) & (across < wide),
        down + across < deep,
        (rows < deep) & (across > wide),
        (columns >= shape[1] - wide) & (down >= deep),
        rows % (deep + 2) == deep + 1,
        across == across.max(),
        (down > deep) & (across > wide),
        patches,
        patches[rows, across],
        patches[down, across],
    ]
    if rim:
        patterns += [
            rows >= shape[0] - deep,
            across < 1,
            (across < 1) | (rows == shape[0] - 1),
            rows < min(deep, 2),
            columns > shape[1] / 2,
        ]
    return np.asarray(pick(random, patterns))
