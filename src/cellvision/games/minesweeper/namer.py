"""Name the cells of a lattice as a Minesweeper board, and say how much it looks like one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ...board import UNKNOWN
from ...classify.looks import Looks, group, thumbnails
from ...classify.model import LIKELY, STRANGE
from ...classify.skin import Skin
from ...classify.space import squared_distances
from ...geometry.lattice import Lattice
from ...geometry.search import Field, Survey
from ...pictures import Crops, Floats, Ints
from ..lattices import Reading
from .blanks import around, covered, leaning
from .scoring import CLASSES, EXPLODED, FLAG, HIDDEN, MINE, NONE, QUESTION, WRONG_FLAG, ZERO, Scores, score

_LABELS = np.array([*CLASSES[:NONE], UNKNOWN])
_CLEAR = 0.9  # the rules never overrule a score above this
_LEAST_LEAN = 0.8  # log odds, below which a blank cell is unsure
_MOST_WEIGHED = 60  # close calls put to the rules


@dataclass
class Namer:
    skin: Skin | None = None
    classifier: Any = None
    trims_ruled: bool = True

    def judge(self, crops: Crops) -> tuple[Floats, Floats]:
        scores = score(crops, self.skin)
        return scores.belief, scores.distance

    def name(self, survey: Survey, lattice: Lattice, field: Field | None) -> Reading:
        crops, shape = lattice.cut(survey.picture), lattice.shape
        looks = group(crops)
        index = looks.index.reshape(shape)
        scores = score(crops[looks.leaders], self.skin, self.classifier)
        found = cache(lambda: field or survey.field_of(lattice))
        odds = _pooled(scores)
        if (odds[:, NONE] > 0.3).any():
            odds[index[found().inside(found().merged)], NONE] = 0
        odds = _with_rules(_shared(_among_cells(odds, looks, crops[looks.leaders]), crops[looks.leaders]), index)
        confidence = odds.max(1) / (1 + (scores.distance / STRANGE) ** 8)
        kinds = np.where(scores.distance > STRANGE, NONE, odds.argmax(1))
        kinds[(kinds == MINE) & (scores.odds[:, EXPLODED] > scores.odds[:, MINE])] = EXPLODED
        kinds, confidence, sure = kinds[index], confidence[index], (odds.max(1) >= LIKELY)[index]

        kinds[covered(kinds, crops, found)] = NONE
        blank = kinds == HIDDEN
        lean = leaning(np.where(sure, kinds, NONE), scores.odds[index], scores.taught[index], crops)
        kinds[blank & (lean < 0)] = ZERO
        confidence = np.where(blank, confidence / (1 + np.exp(-np.abs(lean))), confidence)
        kinds[~sure | (blank & (np.abs(lean) < _LEAST_LEAN))] = NONE
        confidence = np.where(
            kinds == NONE, np.minimum(1 - scores.odds[index, NONE], np.minimum(confidence, 0.5)), confidence
        )

        numbers = int(((kinds >= 1) & (kinds <= 8)).sum())
        merit = (
            _merit(kinds, confidence)
            if numbers
            else _fresh_merit(kinds, scores, looks, survey, lattice, field) * _evenness(crops, shape)
        )
        convincing = (
            merit > 0 and numbers >= 6 and (kinds == NONE).mean() <= 0.02 and broken(kinds).sum() <= 0.03 * numbers
        )
        distance = float(np.median(scores.distance))
        return Reading(
            lattice,
            crops,
            _LABELS[kinds],
            confidence,
            np.where(kinds == NONE, 0, confidence),
            distance,
            merit,
            convincing,
        )


def broken(kinds: Ints) -> Ints:
    """The numbers that too few hidden cells, or too many mines, surround. NONE may be anything."""
    possible = around((kinds >= HIDDEN) & (kinds != WRONG_FLAG))
    mines = around((kinds == MINE) | (kinds == EXPLODED))
    faults: Ints = (kinds <= 8) & ((possible < kinds) | (mines > kinds))
    return faults


def _pooled(scores: Scores) -> Floats:
    """The odds with all blank cells under HIDDEN and all mines under MINE. Each pair is told apart later."""
    odds = scores.odds.copy()
    for kept, dropped in ((HIDDEN, ZERO), (MINE, EXPLODED)):
        odds[:, kept] += odds[:, dropped]
        odds[:, dropped] = 0
    return odds


def _among_cells(odds: Floats, looks: Looks, crops: Crops) -> Floats:
    """Once clear numbers have shown the lattice to be right, a look that recurs is a tile, however odd, and a
    doubtful mark far fainter than those numbers is noise on a blank one."""
    numbers = odds[:, 1:9].max(1) >= _CLEAR
    if looks.counts[numbers].sum() >= 5:
        odds[(looks.counts >= 3) & (odds[:, NONE] < 0.9), NONE] *= 0.1
        contrast = crops[:, 6:-6:2, 6:-6:2].std((1, 2)).max(1)
        odds[(contrast < 0.15 * np.median(contrast[numbers])) & (odds.max(1) < _CLEAR), HIDDEN] += 2
    shares: Floats = odds / odds.sum(1, keepdims=True)
    return shares


def _shared(odds: Floats, crops: Crops) -> Floats:
    """A board repeats its tiles: let each doubtful look hear from the clear looks that it closely resembles."""
    clear = (odds.max(1) >= _CLEAR) & (odds.argmax(1) != NONE)
    if clear.all() or not clear.any():
        return odds
    small = thumbnails(crops).reshape(-1, 16, 16, 3)[:, 2:-2, 2:-2]
    small = (small - 0.8 * small.mean((1, 2), keepdims=True)).reshape(len(odds), -1)
    busy = crops[~clear, 4:-4, 4:-4].std((1, 2)).mean(1) + 4
    gaps = np.sqrt(squared_distances(small[~clear], small[clear]) / small.shape[1]) / busy[:, None]
    weight = 2 * np.exp(-((gaps.min(1, keepdims=True) / 0.35) ** 4))
    odds[~clear] = (odds[~clear] + weight * odds[clear][gaps.argmin(1)]) / (1 + weight)
    return odds


def _with_rules(odds: Floats, index: Ints) -> Floats:
    """Weigh each close call by how well its readings fit the numbers around its cells."""
    kinds = np.where(odds.max(1) >= LIKELY, odds.argmax(1), NONE)
    doubtful = np.flatnonzero((odds.max(1) < _CLEAR) & (odds[:, NONE] < 0.5))
    for look in doubtful[np.argsort(-np.bincount(index.ravel())[doubtful])][:_MOST_WEIGHED]:
        rivals = np.flatnonzero(odds[look, :NONE] > 0.03)
        faults = np.zeros(len(rivals))
        for place, kind in enumerate(rivals):
            kinds[look] = kind
            board = kinds[index]
            overflagged = (board >= 1) & (board <= 8) & (around(board == FLAG) > board)
            faults[place] = 2.5 * broken(board).sum() + 1.0 * overflagged.sum()
        if len(rivals):
            weighed = odds[look, rivals] * np.exp(faults.min() - faults)
            odds[look, rivals] = weighed / weighed.sum() * odds[look, rivals].sum()
        kinds[look] = odds[look].argmax() if odds[look].max() >= LIKELY else NONE
    return odds


def _merit(kinds: Ints, confidence: Floats) -> float:
    """What speaks for a board that shows numbers, less what speaks against it."""
    number, unknown = (kinds >= 1) & (kinds <= 8), kinds == NONE
    marked = (kinds >= FLAG) & (kinds != QUESTION) & ~unknown
    faults = int(broken(kinds).sum())
    # An empty cell opens its neighbours, so few of them touch a hidden one.
    unopened = int(((kinds == ZERO) & (around(kinds == HIDDEN) > 0)).sum())
    lawless = faults > 0.3 * number.sum() and marked.sum() < max(3, 0.1 * number.sum())
    if min(kinds.shape) < 3 or unknown.mean() > 0.5 or lawless or not (kinds >= HIDDEN)[~unknown].any():
        return 0.0
    if unknown.sum() > 2 * (number | marked).sum() + 0.15 * kinds.size:
        return 0.0
    worth = np.where(number, 1.0, np.where(marked, 0.5, 0.25)) * confidence
    support = worth[~unknown].sum() * (1 - unknown.mean()) ** 3
    return float(support * max(1 - (faults + 0.25 * unopened) / number.sum(), 0.1))


def _evenness(crops: Crops, shape: tuple[int, int]) -> float:
    """How much each cell is like the next, 0 to 1. Half tiles take turns, and at a wrong pitch the lines wander."""
    small = thumbnails(crops).reshape(-1, 4, 4, 4, 4, 3).mean((2, 4)).reshape(*shape, 16, 3)
    small = small - small.mean(2, keepdims=True)
    pattern, evenness = float(np.abs(small).mean()), 1.0
    if min(shape) < 3 or _unlike(small[1:, 1:], small[:-1, :-1]) < 0.5:  # plain, even or chequered
        return evenness
    for tiles in (small, small.swapaxes(0, 1)):
        beside, beyond = _unlike(tiles[1:], tiles[:-1]), _unlike(tiles[2:], tiles[:-2])
        evenness *= 0 if beside > 3 * beyond + 0.5 + 0.4 * pattern else 1 / (1 + (2 * beside / (pattern + 1)) ** 2)
    return evenness


def _unlike(these: Floats, those: Floats) -> float:
    return float(np.median(np.abs(these - those).mean((2, 3))))


def _fresh_merit(
    kinds: Ints, scores: Scores, looks: Looks, survey: Survey, lattice: Lattice, field: Field | None
) -> float:
    """A board without numbers differs from tiled wallpaper or squared paper only in its tile, and in having an end."""
    hidden = kinds == HIDDEN
    if min(kinds.shape) < 3 or hidden.mean() < 0.6:
        return 0.0
    odds = scores.odds[looks.index][hidden.ravel()]
    raised = float((odds[:, HIDDEN] / (odds[:, HIDDEN] + odds[:, ZERO])).mean())
    merit = 0.2 * max(raised, 0.1) * float(odds[:, [ZERO, HIDDEN]].sum()) * float((kinds != NONE).mean()) ** 3
    if field is None:
        return merit
    room, worth = survey.room(lattice), field.evidence.worth
    beyond = (worth > 0).sum() - (field.inside(worth) > 0).sum()
    backdrop = ((room < 0.3).sum() >= 3 and (raised < 0.8 or kinds.size > 720)) or survey.runs_off(lattice)
    boxed = (
        room.min() > 0.3
        and beyond <= 0.05 * kinds.size
        and field.inside(field.evidence.colour).mean() < 246
        and min(kinds.shape) >= 5
    )
    squarish = max(lattice.pitch) < (2 if raised > 0.95 else 1.3) * min(lattice.pitch)
    if (raised < 0.3 and not boxed) or backdrop or not squarish or (field.inside(worth) > 0).mean() < 0.6:
        return 0.0
    return merit / (1 + 4 * beyond / kinds.size) * (min(lattice.pitch) / max(lattice.pitch)) ** 2
