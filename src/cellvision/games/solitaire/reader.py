"""Read a solitaire table: find the columns, count the cards, and name each from its corner."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from ...board import UNKNOWN, Board, Cell, Point
from ...classify.model import Model, Naming, shipped_model
from ...errors import BadInput, BoardNotFound
from ...geometry.columns import SMALLEST_PITCH, Columns, find_columns, fit_columns
from ...pictures import Picture
from ..protocol import Hints, Lesson
from . import layout
from .corners import cut_indices, index_place, whitened
from .deck import where
from .naming import CLEAR, Named, name_deck
from .rules import CARDS, COLUMNS, DONE, FREE_CELL
from .tableau import Miscount, Tableau, survey

_LEAST_KNOWN = 0.4  # share of the face-up cards that must be told for the table to count as read
_ENOUGH_KNOWN = 0.9  # and for the search to end there
_FREE_SHIFTS = (0.0, -3.0, 3.0)  # units by which the free cell may lie off its usual place, each way


def read(picture: Picture, hints: Hints) -> Board:
    readings = []
    for tableau in _tableaus(picture, hints):
        place = index_place(picture, tableau)
        readings.append((tableau, place, named := _named(picture, tableau, place, hints)))
        if named.share >= _ENOUGH_KNOWN:
            break
    tableau, place, named = max(readings, key=lambda reading: reading[2].share)
    if named.share < _LEAST_KNOWN:
        raise BoardNotFound(
            "there is a solitaire table, but its cards cannot be told: use a sharper picture, or `cellvision teach`"
        )
    return _board(picture, tableau, place, named)


def plausibility(board: Board) -> float:
    """Nothing else makes nine columns that hold 36 cards, so a reading is this game even if some are unsure."""
    return 1.0 - 0.1 * len(board.unsure) / sum(map(len, board.cells))


def lesson(picture: Picture, board: Board, hints: Hints) -> Lesson:
    tableau = next(_tableaus(picture, hints))
    for column, (cards, count) in enumerate(zip(board.cells, tableau.counts, strict=False)):
        if len(face_up := [card for card in cards if card != DONE]) != count:
            raise BadInput(
                f"column {column + 1} has {len(face_up)} cards in the labels and {count} in the picture: "
                "give a line for each column, from its buried card to its free one"
            )
    if board.free is not None and FREE_CELL not in tableau.cells:
        raise BadInput(f"the labels put {board.free} in the free cell, and the picture shows no card there")
    labels = {cell: board.free if cell == FREE_CELL else board.cells[cell[0]][cell[1]] for cell in tableau.cells}
    cards = {cell: label for cell, label in labels.items() if label in CARDS}
    crops = cut_indices(picture, tableau.columns, list(cards), index_place(picture, tableau))
    return Lesson(crops, [str(card) for card in cards.values()], list(map(where, cards)))


def _tableaus(picture: Picture, hints: Hints) -> Iterator[Tableau]:
    """Yield each place that holds a whole deck. If there is none, raise the most telling refusal."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    miscounts: list[Miscount] = []
    tableau = None
    for found in _candidates(grey, hints):
        # The comb fits nearly as well a column to either side, so those are tried when the count is close.
        for shift in (0, -1, 1):
            try:
                yield (tableau := survey(picture, grey, replace(found, left=found.left + shift * found.pitch)))
                break
            except Miscount as error:
                miscounts.append(error)
            except BoardNotFound:
                if shift == 0:
                    break
    if tableau is None:
        raise min(miscounts, key=lambda error: error.off, default=None) or BoardNotFound(
            f"no solitaire table is in the picture: all nine columns must show, {SMALLEST_PITCH} pixels apart or more"
        )


def _candidates(grey: Picture, hints: Hints) -> Iterator[Columns]:
    if hints.like is not None and (again := fit_columns(grey, hints.like._memory)):
        yield again
    if hints.box is None:
        yield from find_columns(grey, COLUMNS)
    else:
        given = layout.from_box(hints.box)
        yield fit_columns(grey, given) or given


def _named(picture: Picture, tableau: Tableau, place: Point, hints: Hints) -> Named:
    """A skin is asked first. The shipped model stands in where the skin leaves more cards unknown."""

    def by(model: Model, whiten: bool) -> Named:
        def name(cells: list[Cell], at: Point) -> Naming:
            crops = cut_indices(picture, tableau.columns, cells, at)
            own = model.name(whitened(crops, tableau.paper) if whiten else crops)
            if hints.classifier is None:
                return own
            return replace(model.name(crops, hints.classifier), distance=own.distance)

        naming = name(tableau.cells, place)
        if FREE_CELL in tableau.cells and naming.confidence[-1] < CLEAR:
            tries = [name([FREE_CELL], (place[0] + x, place[1] + y)) for x, y in product(_FREE_SHIFTS, repeat=2)]
            nearest = min(tries, key=lambda each: each.distance[0] if each.guesses[0] in CARDS else np.inf)
            if nearest.classes == naming.classes:
                naming.scores[-1], naming.distance[-1] = nearest.scores[0], nearest.distance[0]
        return name_deck(naming, len(tableau.piles))

    if hints.skin is None:
        return by(shipped_model("solitaire"), whiten=True)
    taught = by(hints.skin.model, whiten=False)
    if UNKNOWN not in taught.labels or hints.classifier is not None:
        return taught
    return max(taught, by(shipped_model("solitaire"), whiten=True), key=lambda named: named.share)


def _board(picture: Picture, tableau: Tableau, place: Point, named: Named) -> Board:
    columns = tableau.columns
    found = dict(zip(tableau.cells, zip(named.labels, named.confidence, strict=True), strict=True))
    found |= {(column, 0): (DONE, 1.0) for column in tableau.piles}
    places = [sorted(cell for cell in found if cell[0] == column) for column in range(COLUMNS)]
    return Board(
        "solitaire",
        [[found[cell][0] for cell in column] for column in places],
        confidence=[[found[cell][1] for cell in column] for column in places],
        centres=[[layout.grip(columns, cell) for cell in column] for column in places],
        box=layout.extent(columns, max(map(len, places))),
        free=found[FREE_CELL][0] if FREE_CELL in found else None,
        crops=cut_indices(picture, columns, [cell for column in places for cell in column], place),
        _memory=columns,
    )
