"""What surrounds a board: borders, a window, bars of counters and buttons, coordinates, trays and other grids."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from cellvision.arrays import Floats, Picture
from cellvision.locating.outputs import HOLE

from ..canvas import pick
from . import backdrops, paint, tables, tiles
from .paint import Rect, grown
from .stock import Stock
from .tiles import Drawing


def surround(random: Generator, stock: Stock, canvas: Picture, board: Drawing, rect: Rect) -> None:
    """Paint the surroundings of a board that will lie in `rect`."""
    unit = float(np.sqrt(np.prod(board.pitch)))
    if board.frame == "classic":
        _classic(random, stock, canvas, board, rect, unit)
        return
    if board.frame == "pillars":
        _pillars(random, stock, canvas, board, rect, unit)
        return
    if board.frame == "none":
        if board.game == "orbs":
            if random.random() < 0.6:
                canvas[:] = backdrops.cartoon(random, stock, *canvas.shape[1::-1], unit)
            _bars(random, stock, canvas, board, grown(rect, 0.2 * unit), paint.any_colour(random), unit)
            if random.random() < 0.5:
                _dispensers(random, stock, canvas, board, rect)
        return
    if board.frame == "page":
        paint.fill(canvas, grown(rect, *unit * random.uniform(0, 8, 4)), board.ground)
        _bars(random, stock, canvas, board, grown(rect, unit * random.uniform(0, 1.5)), board.ground, unit)
        return
    page = pick(
        random, (paint.any_colour(random), paint.any_colour(random), board.ground, paint.near(random, board.ground))
    )
    widths = [
        max(round(unit * paint.log_uniform(random, 0.02, 0.7)), 1) for _ in range(pick(random, (0, 0, 1, 1, 1, 2, 3)))
    ]
    colours = [
        pick(random, (paint.any_colour(random), board.ground, paint.near(random, board.ground, 15, 120)))
        for _ in widths
    ]
    if board.frame == "margin":
        widths, colours = [round(unit * random.uniform(0, 1.2)), *widths[:1]], [board.ground, *colours[:1]]
    elif board.frame == "needed" and (not widths or np.abs(colours[0] - board.ground).max() < 15):
        widths, colours = (
            [max(round(unit * paint.log_uniform(random, 0.02, 0.5)), 1)],
            [paint.near(random, board.ground, 25, 200)],
        )
    framed = grown(rect, sum(widths))
    if random.random() < 0.7:
        sides = [unit * pick(random, (0, random.uniform(0, 1), random.uniform(0, 1), 9)) for _ in range(4)]
        window = grown(
            framed,
            sides[0],
            unit * random.uniform(0.6, 4),
            pick(random, sides[:2]),
            sides[2] + unit * pick(random, (0, 0, 1.5)),
        )
        _window(random, stock, canvas, window, page, unit)
    _bars(random, stock, canvas, board, framed, page, unit)
    radius = unit * pick(random, (0, 0, 0, 0.15, 0.4))
    for n in reversed(range(len(widths))):
        _border(random, stock, canvas, grown(rect, sum(widths[: n + 1])), widths[n], colours[n], radius, board)
    if board.game == "orbs" and random.random() < 0.08:
        _dispensers(random, stock, canvas, board, rect)
    if board.frame == "portraits":
        _portraits(random, stock, canvas, board, rect)
    elif random.random() < (0.45 if board.frame == "margin" else 0.12):
        _coordinates(
            random, stock, canvas, board, rect, paint.legible(random, colours[0] if board.frame == "margin" else page)
        )


def _pillars(random: Generator, stock: Stock, canvas: Picture, board: Drawing, rect: Rect, unit: float) -> None:
    """A pipe, a post or a wall of blocks on either side of a field, and a beam over it. Some are ragged, or fade."""
    if random.random() < 0.5:
        canvas[:] = backdrops.scenery(random, stock, *canvas.shape[1::-1], unit)
    elif random.random() < 0.3:
        paint.fill(canvas, (0, 0, *canvas.shape[1::-1]), board.ground)
    width, height = max(round(unit * paint.log_uniform(random, 0.1, 2)), 2), rect[3] - rect[1] + round(2 * unit)
    colour = pick(random, (paint.legible(random, board.ground), paint.any_colour(random), paint.vivid(random)))
    if random.random() < 0.4:
        blocks = tiles.Tiles(random, pitch := (width, max(round(unit * paint.log_uniform(random, 0.3, 2)), 2)))
        post = tiles.sheet((height // pitch[1] + 1, 1), pitch, colour / 3)
        paint.paste(post, np.tile(blocks.of(colour), (height // pitch[1] + 1, 1, 1)), 0, 0)
    else:
        shades = cv2.resize(random.uniform(0.4, 1.1, (1, int(random.integers(1, 6)))), (width, height))
        post = paint.lit(tiles.sheet((1, 1), (width, height), colour), shades.astype(np.float32))
    grain = paint.noise(random, width, len(post), unit * paint.log_uniform(random, 0.08, 0.6))
    post = paint.lit(post, 1 + np.float32(pick(random, (0, 0.1, 0.3))) * grain)
    post[np.arange(width) > width - 1 - pick(random, (0, 0, 0.1)) * unit * (grain + 1)] = 0
    fading = np.linspace(2, pick(random, (2, 2, 2, random.uniform(-2, 0.5))), len(post)).clip(0, 1)
    post = (post * fading[:, None, None]).astype(np.uint8)
    if random.random() < 0.7:
        paint.fill(canvas, (rect[0], rect[1] - width, rect[2], rect[1]), colour)
    paint.paste(canvas, post, rect[0] - width, rect[1] - unit)
    paint.paste(canvas, np.ascontiguousarray(post[:, :: pick(random, (1, -1, -1))]), rect[2], rect[1] - unit)
    if random.random() < 0.1:  # another player's field
        paint.paste(canvas, board.image, pick(random, (rect[2] + width, 2 * rect[0] - rect[2] - width)), rect[1])


def _window(random: Generator, stock: Stock, canvas: Picture, rect: Rect, page: Floats, unit: float) -> None:
    title = unit * paint.log_uniform(random, 0.3, 1.6)
    paint.fill(canvas, grown(rect, 1, title), paint.any_colour(random), pick(random, (0, 0, title / 3)))
    _widgets(random, stock, canvas, (rect[0], round(rect[1] - title), rect[2], rect[1]), page, [])
    paint.fill(canvas, rect, page)
    if random.random() < 0.25 and (parts := paint.clipped(canvas, rect)):
        area = canvas[parts[0]]
        area[:] = backdrops.scenery(random, stock, area.shape[1], len(area), unit)


def _border(
    random: Generator,
    stock: Stock,
    canvas: Picture,
    rect: Rect,
    width: int,
    colour: Floats,
    radius: float,
    board: Drawing,
) -> None:
    """Fill a rectangle, of which a rim of `width` will show: plain, bevelled, or with posts, studs or rivets on it."""
    paint.fill(canvas, rect, colour, min(radius, 2 * width))
    kind = random.random()
    if kind < 0.3:
        light, dark = random.permutation(
            [colour + (255 - colour) * random.uniform(0.3, 1), colour * random.uniform(0.2, 0.7)]
        )
        paint.bevel(canvas, rect, max(round(width * pick(random, (1, 0.5, 0.2))), 1), light, dark)
    elif kind < 0.42 and width > 2:
        stud = paint.scaled(pick(random, tiles.any_pieces(random, stock, 1)), width * random.uniform(0.7, 1.4))
        step, phase = pick(random, (1, 1, 0.5, random.uniform(0.3, 2))), pick(random, (0, 0.5))
        for axis in (0, 1):
            for along in np.arange(
                rect[axis] + width + phase * board.pitch[axis], rect[2 + axis], step * board.pitch[axis]
            )[:40]:
                for across in (rect[1 - axis] + width / 2, rect[3 - axis] - width / 2):
                    paint.centre(canvas, stud, *((along, across), (across, along))[axis])


def _bars(
    random: Generator, stock: Stock, canvas: Picture, board: Drawing, rect: Rect, page: Floats, unit: float
) -> None:
    """Bars above and below a framed board, and panels or other grids beside it."""
    for below in (False, True):
        gap = unit * pick(random, (0, 0.1, random.uniform(0, 1), random.uniform(0, 1)))
        for _ in range(pick(random, (0, 1, 1, 2) if below else (0, 1, 1, 1, 2, 2))):
            height = round(
                pick(
                    random,
                    (board.pitch[1], unit * paint.log_uniform(random, 0.35, 2.2), unit * random.uniform(0.4, 1.2)),
                )
            )
            top = round(rect[3] + gap if below else rect[1] - gap - height)
            bar, colour = (rect[0], top, rect[2], top + height), page
            if random.random() < 0.5:
                colour = pick(
                    random,
                    (paint.any_colour(random), paint.near(random, page), paint.near(random, board.ground, 15, 80)),
                )
                paint.fill(
                    canvas,
                    grown(bar, wide := pick(random, (0, 0, 9 * unit)), 0, wide, 0),
                    colour,
                    pick(random, (0, 0, height / 3)),
                )
            _widgets(random, stock, canvas, bar, colour, list(board.spares))
            gap += height + unit * random.uniform(0, 0.4)
    for left in (False, True):
        if random.random() < 0.3:
            width, gap, height = (
                unit * random.uniform(1.5, 5),
                unit * random.uniform(0.2, 1.5),
                unit * paint.log_uniform(random, 0.4, 1.6),
            )
            x = rect[0] - gap - width if left else rect[2] + gap
            for y in np.arange(rect[1], rect[3], height * random.uniform(1.05, 2))[:9]:
                _widgets(
                    random,
                    stock,
                    canvas,
                    (round(x), round(y), round(x + width), round(y + height)),
                    page,
                    list(board.spares),
                )
    if random.random() < (0.45 if board.game == "grid" else 0.12):
        size = [
            max(round(side * pick(random, (random.uniform(0.5, 0.93), random.uniform(1.1, 1.4)))), 6)
            for side in board.pitch
        ]
        other = tables.no_game(random, stock, (3, int(random.integers(3, 13))), (size[0], size[1])).image
        if board.game == "grid" and board.spares and random.random() < 0.6:  # a keyboard in the board's own colours
            keys = random.integers(len(board.spares), size=(3, board.places.shape[1] + int(random.integers(2, 7))))
            size = pick(random, (size, np.round(board.pitch * random.uniform((0.75, 0.7), (1.05, 1))).astype(int)))
            other = paint.resized(paint.tiled(board.spares, keys), *np.multiply(keys.shape[::-1], size))
            other[size[1] : 2 * size[1]] = np.roll(other[size[1] : 2 * size[1]], size[0] // 2, 1)
        gap = unit * random.uniform(0.4, 1.2)
        at = pick(
            random,
            (
                ((rect[0] + rect[2] - other.shape[1]) / 2, rect[3] + gap),
                (rect[2] + gap, rect[1] + random.uniform(0, 3) * unit),
            ),
        )
        paint.paste(canvas, other, *at)


def _widgets(
    random: Generator, stock: Stock, canvas: Picture, bar: Rect, ground: Floats, spares: list[Picture]
) -> None:
    """Fill a bar with words, buttons, counters, icons, and the board's own pieces."""
    if not paint.clipped(canvas, bar):
        return
    (x, top, right, bottom), ink = bar, paint.legible(random, ground)
    height, middle, spacing = bottom - top, (top + bottom) / 2, pick(random, (0.05, 0.3, 1, 3))
    kinds = pick(
        random,
        (
            ("word",),
            ("button",),
            ("icon",),
            ("key",),
            ("word", "button", "counter", "icon", "spare"),
            ("word", "counter", "spare"),
        ),
    )
    face, size, left = paint.near(random, ground, 10, 120), height * random.uniform(0.3, 0.7), 14
    x += round(height * random.uniform(0, spacing))
    while x < right - height and (left := left - 1):
        kind = pick(random, kinds)
        if kind in ("icon", "key") or (kind == "spare" and not spares):
            sign = paint.scaled(pick(random, stock.sprites), 1.3 * size)
        elif kind == "spare":
            sign = paint.scaled(pick(random, spares), height * random.uniform(0.5, 0.9))
        elif kind == "counter":
            sign = _counter(random, stock, 1.3 * size)
        else:
            sign = paint.inked(
                paint.scaled(pick(random, stock.words), size, right - x),
                paint.legible(random, face) if kind == "button" else ink,
            )
        width = height if kind == "key" else sign.shape[1] + round(0.4 * height)
        if kind in ("button", "key"):
            paint.fill(canvas, key := (x, top + 1, min(x + width, right), bottom - 1), face, spacing % 1 * height)
            paint.bevel(canvas, key, int(spacing > 0.5 or spacing < 0.1), face * 0.5 + 127, face * 0.5)
        paint.centre(canvas, sign, x + width / 2, middle)
        x += width + round(height * spacing * (1 if len(kinds) == 1 else random.uniform(0.3, 2)))


def _counter(random: Generator, stock: Stock, height: float) -> Picture:
    ink = pick(random, (np.array([0, 0, 255.0]), np.array([0, 0, 255.0]), paint.vivid(random)))
    digits = tiles.written(pick(random, stock.glyphs), f"{random.integers(pick(random, (100, 1000))):03}", ink)
    return paint.resized(
        tiles.in_cell(digits, (68, 40), 0.8, tiles.sheet((1, 1), (68, 40), ink * random.uniform(0, 0.2))),
        1.7 * height,
        height,
    )


def _classic(random: Generator, stock: Stock, canvas: Picture, board: Drawing, rect: Rect, unit: float) -> None:
    """A raised panel in the tiles' colour, with the board and a bar of two counters and a face sunk into it."""
    face = pick(random, (board.ground, board.ground, board.ground, paint.near(random, board.ground)))
    light, dark = face + (255 - face) * random.uniform(0.4, 1), face * random.uniform(0.4, 0.7)
    edge, margin, height = (
        max(round(unit * random.uniform(0.08, 0.2)), 1),
        unit * random.uniform(0.15, pick(random, (0.6, 0.6, 1))),
        unit * random.uniform(1.3, 2.6),
    )
    sunk = grown(rect, edge)
    bar = sunk[0], round(sunk[1] - margin - height), sunk[2], round(sunk[1] - margin)
    panel = grown(
        (sunk[0], bar[1], sunk[2], sunk[3]),
        margin + edge,
        margin + edge,
        far := margin + edge * int(random.integers(2)),
        far + unit * pick(random, (0, 0, 0, 1.5)),
    )
    page = paint.any_colour(random)
    if random.random() < 0.6:
        _window(random, stock, canvas, grown(panel, 0, 1.2 * unit), page, unit)
    _bars(random, stock, canvas, board, panel, page, unit)
    paint.fill(canvas, panel, face)
    paint.bevel(canvas, panel, edge, light, pick(random, (dark, face)))
    for hollow in (sunk, bar):
        paint.bevel(canvas, hollow, edge, dark, light)
    middle, size = (bar[1] + bar[3]) / 2, 0.68 * height
    for x in (bar[0] + 1.2 * size, bar[2] - 1.2 * size):
        paint.centre(canvas, _counter(random, stock, size), x, middle)
    button = tiles.in_cell(pick(random, stock.sprites), board.pitch, 0.65, board.spares[9])
    paint.centre(canvas, paint.scaled(button, size), (bar[0] + bar[2]) / 2, middle)


def _coordinates(random: Generator, stock: Stock, canvas: Picture, board: Drawing, rect: Rect, ink: Floats) -> None:
    glyphs, size, away = (
        pick(random, stock.glyphs),
        min(board.pitch) * random.uniform(0.22, 0.5),
        random.uniform(0.25, 0.7),
    )
    sides = pick(random, ((0, 1), (0, 3), (0, 1, 2, 3)))
    for side in sides:
        axis, names = 1 - side % 2, pick(random, ("ABCDEFGHJKLMNOPQRSTUVWXYZ", None)) if side % 2 else None
        across = rect[side] + (1 if side > 1 else -1) * away * board.pitch[side % 2]
        for n in range(min(board.places.shape[side % 2], 25)):
            sign = paint.scaled(tiles.written(glyphs, names[n] if names else str(n + 1), ink), size)
            along = rect[axis] + (n + 0.5) * board.pitch[axis]
            paint.centre(canvas, sign, *((along, across), (across, along))[axis])


def _dispensers(random: Generator, stock: Stock, canvas: Picture, board: Drawing, rect: Rect) -> None:
    """Machines that stand on the top of columns of gems, and are no cells."""
    width, height = board.pitch
    body = tiles.in_cell(None, (32, 32))
    paint.fill(
        body, (1, 0, 31, 48), pick(random, (paint.vivid(random), paint.any_colour(random))), random.uniform(4, 16)
    )
    paint.fill(body, (5, 4, 27, 26), paint.any_colour(random), random.uniform(4, 12))
    paint.fill(body, (0, 25, 32, 32), paint.vivid(random), 3)
    body = tiles.in_cell(pick(random, (*board.spares, *[pick(random, stock.sprites)] * 9)), (32, 32), 0.42, body)
    body, share = paint.resized(body, width, height * random.uniform(0.5, 1)), pick(random, (1, 1, 0.3))
    there = np.pad(board.places != HOLE, ((1, 0), (0, 0)))
    for r, c in np.argwhere(there[1:] & ~there[:-1] & (random.random(board.places.shape) < share)):
        paint.paste(canvas, body, rect[0] + c * width, rect[1] + r * height - len(body))


def _portraits(random: Generator, stock: Stock, canvas: Picture, board: Drawing, rect: Rect) -> None:
    """A team's portraits above a bar of health, often in line with the orbs."""
    unit = board.pitch[0]
    side, gap = round(unit * pick(random, (1, 1, 0.97, 1.17, 0.83))), unit * random.uniform(0.15, 0.95)
    paint.fill(canvas, (rect[0], round(rect[1] - gap), rect[2], rect[1]), paint.any_colour(random) * 0.4)
    paint.fill(
        canvas,
        (rect[0] + unit // 3, round(rect[1] - 0.75 * gap), rect[2] - unit // 8, round(rect[1] - 0.3 * gap)),
        paint.vivid(random),
        gap,
    )
    for x in range(rect[0], rect[2] - side // 2, side):
        portrait = cv2.cvtColor(
            paint.resized(backdrops.scenery(random, stock, 24, 24, 4), side, side), cv2.COLOR_BGR2BGRA
        )
        paint.centre(portrait, paint.scaled(pick(random, stock.sprites), side), side / 2, side / 2)
        paint.bevel(portrait, (0, 0, side, side), max(side // 14, 1), *[paint.vivid(random)] * 2)
        paint.paste(canvas, portrait, x, rect[1] - gap - side)
