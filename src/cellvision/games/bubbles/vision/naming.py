"""Decide on every place of a playfield: a colour, empty, or `?` where something lies on it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ....arrays import Crops
from ....board import UNKNOWN
from ....classify.prediction import Decision
from ....deciding.pieces import Pieces
from ....geometry.offset_rows import Place
from ..notation import EMPTY
from .palette import Palette
from .playfield import Playfield

_LEAST_ROWS = 6  # that the networks are shown, as in training: the empty ones tell what the ground looks like


def decide(playfield: Playfield, places: list[Place], crops: Crops, classifier: Any) -> tuple[Decision, Palette]:
    """Return the decision for each place, flat and with the empty ones, and the palette with any new colours."""
    if not places:
        return Decision.unknown(0), playfield.palette
    occupancy, (top, _), (last, _) = playfield.occupancy, places[0], places[-1]
    located = occupancy.inspected(top, max(last, top + _LEAST_ROWS - 1), playfield.left, playfield.right)
    below = [place for place in located if place[0] > last]
    ground = occupancy.view.crops(occupancy.centres(below), 2 * occupancy.radius) if below else crops[:0]
    seen = np.array([located[place] for place in places + below])
    pieces = Pieces.among(np.concatenate([crops, ground]), np.array(places + below), seen).first(len(places))
    bare = pieces.decision(np.full(pieces.count, UNKNOWN, object), EMPTY)
    if not (palette := playfield.palette.extended(crops, pieces)).names:
        return bare, palette
    # A palette tells colours apart, and takes a pale ground for a white bubble.
    decision = pieces.named(own := palette.predict(crops), EMPTY)
    decision = decision.overruled((bare.guesses == EMPTY) & (decision.labels != EMPTY), bare)
    theirs = palette.decide(crops, classifier, own)
    if classifier is not None:  # it names every bubble but those of a colour that a skin lacks
        known = decision.sure & np.isin(decision.guesses, list(palette.taught or palette.names))
        decision = decision.overruled(known, theirs)
    return replace(decision, predicted=theirs.predicted), palette
