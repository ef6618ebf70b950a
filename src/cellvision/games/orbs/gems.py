"""Sort the gems of an unknown game into kinds, and name each kind by its colour."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from ...board import UNKNOWN
from ...pictures import SIDE, Crops, Floats, Ints

_SMALL = 16
_Y, _X = (np.indices((_SMALL, _SMALL)) + 0.5) / _SMALL - 0.5
# The middle of a cell counts most, as the board shows through at its edges.
_WINDOW = np.exp(-((np.hypot(_X, _Y) / 0.33) ** 4)).astype(np.float32)
_NOISE = 2.0  # a difference of this many Lab levels means nothing
_GAP = 1.5  # kinds lie at least this many times as far apart as the gems of one kind
_MOST_GROUPS = 20  # ten kinds, on two colours of ground
_FLAT = 0.2  # a cell with less than this share of the usual contrast holds no gem
_DIMMED = 0.72
_SHIFTS = (2, 3, 4, 5, 6, 7, 8)  # in pixels of _SMALL
# Where each name's hues end, in degrees.
_HUES = {"red": 16, "orange": 43, "yellow": 72, "green": 158, "cyan": 200, "blue": 255, "purple": 290, "magenta": 342}


@dataclass(frozen=True)
class Kinds:
    """Each cell's label and confidence, and the mean look of each name."""

    labels: list[str]
    confidence: Floats
    looks: dict[str, Floats]


def sort(crops: Crops, shape: tuple[int, int], known: Mapping[str, Floats] | None = None) -> Kinds:
    """Group a board's crops. A kind that matches one of the `known` looks, from an earlier frame, keeps its name."""
    small = shrunk(crops)
    apart = distances(small, small)
    contrast = small.std(axis=(1, 2)).sum(axis=1)
    solid = np.flatnonzero(contrast > max(_FLAT * np.median(contrast), 2))
    colours = np.indices(shape).sum(axis=0).ravel()[solid] % 2
    groups = [solid[members] for members in _groups(apart[np.ix_(solid, solid)], colours)]
    looks: list[Floats] = []
    for look in _merged([np.median(small[members], axis=0) for members in sorted(groups, key=len, reverse=True)]):
        if not any(_is_passing_form(look, other) for other in looks):
            looks.append(look)
    named = _named(looks, known or {})
    if len(named) < 2:
        return Kinds([UNKNOWN] * len(crops), np.zeros(len(crops)), named)
    stack, names = np.array(list(named.values())), list(named)
    away = distances(small, stack)
    nearest, (first, second) = away.argmin(axis=1), np.sort(away, axis=1)[:, :2].T
    spacing = np.sort(distances(stack, stack), axis=1)[:, 1]
    limit = np.maximum(0.5 * spacing[nearest], 2 * np.median(first))
    doubt = np.maximum(first / (limit + 1e-6), first / (0.65 * second + 1e-6))
    labels = [names[kind] if value < 1 else UNKNOWN for kind, value in zip(nearest, doubt, strict=True)]
    return Kinds(labels, 1 / (1 + doubt**4), named)


def shrunk(crops: Crops) -> Floats:
    column = cv2.resize(crops.reshape(-1, SIDE, 3), (_SMALL, _SMALL * len(crops)), interpolation=cv2.INTER_AREA)
    return np.array([cv2.GaussianBlur(crop, (3, 3), 0.8) for crop in column.reshape(-1, _SMALL, _SMALL, 3)], np.float32)


def distances(these: Floats, those: Floats, window: Floats = _WINDOW) -> Floats:
    """The root mean square difference in Lab between each of these small crops and each of those."""
    weights = np.sqrt(window / window.sum())[..., None]
    one, other = (
        (
            (
                cv2.cvtColor(stack.astype(np.uint8).reshape(-1, _SMALL, 3), cv2.COLOR_BGR2Lab).reshape(stack.shape)
                - 128.0
            )
            * (weights * (0.5, 1, 1))
        ).reshape(len(stack), -1)
        for stack in (these, those)
    )
    return np.sqrt(np.maximum((one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * one @ other.T, 0))


def _groups(apart: Floats, colours: Ints) -> list[list[int]]:
    """Join the nearest groups until the next join would be a leap. `colours` are those of a chessboard.

    Many boards are chequered, so a gem may differ from its own kind as much as from its twin on the other colour.
    """
    if len(set(colours.tolist())) < 2:
        return []
    floor = float(np.median(np.where(colours[:, None] == colours, np.inf, apart).min(axis=1)))
    groups = {index: [index] for index in range(len(apart))}
    apart = apart + np.diag(np.full(len(apart), np.inf))
    cuts, level = [], floor
    while len(groups) > 1:
        one, other = divmod(int(apart.argmin()), len(apart))
        height, sizes = apart[one, other], (len(groups[one]), len(groups[other]))
        if min(sizes) > 1:  # a lone odd cell says nothing of how far apart the kinds are
            kinds = [members for members in groups.values() if len(members) > 1]
            if len(kinds) <= _MOST_GROUPS and sum(map(len, kinds)) > 0.6 * len(apart):
                cuts.append(((height + _NOISE) / (level + _NOISE), kinds))
            level = max(level, height)
        apart[one] = apart[:, one] = np.average(apart[[one, other]], axis=0, weights=sizes)
        apart[other] = apart[:, other] = np.inf
        groups[one] = groups[one] + groups.pop(other)
    enough = min(_GAP, max((leap for leap, _ in cuts), default=0))
    return next((kinds for leap, kinds in cuts if leap >= enough), [])


def _merged(looks: list[Floats]) -> list[Floats]:
    """Average the looks that are one gem on different grounds."""
    families: list[list[Floats]] = []
    for look in looks:
        if family := next((each for each in families if any(_differ_in_ground(look, other) for other in each)), None):
            family.append(look)
        else:
            families.append([look])
    return [np.mean(family, axis=0) for family in families]


def _differ_in_ground(look: Floats, other: Floats) -> bool:
    """Whether the middles of two looks agree, and the rest differs only as their corners do."""
    change = look - other
    ground = np.median(change[[1, 1, -2, -2], [1, -2, 1, -2]], axis=0)
    share = (change @ ground / (ground @ ground + 1e-6)).clip(0, 1.2)
    share[np.hypot(_X, _Y) < 0.14] = 0
    whole, left = (float((each**2 * _WINDOW[..., None]).sum()) for each in (change, change - share[..., None] * ground))
    return left < 0.25 * whole


def _is_passing_form(look: Floats, other: Floats) -> bool:
    """Whether a look is only another kind's gem, dimmed or on its way between cells."""
    limit = 0.4 * distances(look[None], other[None])[0, 0]
    weights = _WINDOW[..., None]
    gain = float((look * other * weights).sum() / ((other**2 * weights).sum() + 1e-6))
    if gain < _DIMMED and distances(look[None], gain * other[None])[0, 0] < 0.3 * limit:
        return True
    for axis, place in enumerate((_Y, _X)):
        for shift in (*_SHIFTS, *np.negative(_SHIFTS)):
            window = np.roll(_WINDOW, shift, axis) * (np.abs(place - shift / _SMALL) < 0.5)
            if distances(look[None], np.roll(other, shift, axis)[None], window)[0, 0] < 0.6 * limit:
                return True
    return False


def _named(looks: list[Floats], known: Mapping[str, Floats]) -> dict[str, Floats]:
    """Kinds of one colour are numbered from the lightest."""
    named = dict(known)
    if len(known) > 1 and looks:
        stack = np.array(list(known.values()))
        spacing = np.sort(distances(stack, stack), axis=1)[:, 1]
        looks = [
            look
            for look, away in zip(looks, distances(np.array(looks), stack), strict=True)
            if (away > 0.5 * spacing).all()
        ]
        looks = [look for look in looks if not any(_is_passing_form(look, other) for other in stack)]
    for look in sorted(looks, key=lambda look: -(look.mean(axis=2) * _WINDOW).sum()):
        base = colour_name(look)
        names = (base, *(f"{base}{number}" for number in range(2, len(named) + 3)))
        named[next(name for name in names if name not in named)] = look
    return named


def middles(small: Floats) -> Floats:
    """The mean colour of the middle of each small crop."""
    weights = np.exp(-((np.hypot(_X, _Y) / 0.22) ** 4)).ravel()
    return np.asarray(np.average(small.reshape(len(small), -1, 3), axis=1, weights=weights))


def tint(look: Floats) -> tuple[float, float, float]:
    """The hue in degrees, the saturation and the value of the middle of a small crop."""
    mean = middles(look[None])[0]
    hue, saturation, value = cv2.cvtColor((mean / 255).astype(np.float32)[None, None], cv2.COLOR_BGR2HSV)[0, 0]
    return float(hue), float(saturation), float(value)


def colour_name(look: Floats) -> str:
    hue, saturation, value = tint(look)
    if saturation < 0.2 or value < 0.15:
        return "white" if value > 0.6 else "grey" if value > 0.3 else "black"
    name = next((name for name, end in _HUES.items() if hue < end), "red")
    return "pink" if name in ("magenta", "red") and saturation < 0.38 else name
