"""Everything about a playfield that is not a bubble's colour."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ....arrays import Crops
from ....board import SIDES, Box, Side
from ....cells import Cells
from ....deciding.pieces import Pieces
from ....geometry.offset_rows import OffsetRows, Place, touching
from . import walls
from .occupancy import Occupancy, occupancy_of, part_hidden, places_of
from .palette import Palette
from .shooter import Spot, Spots
from .view import PITCH

LEAST_DEPTH = 3.5  # rows from the top row to the shooter
LOOSE_CLEARANCE = 1.5  # the least pitches from a loose bubble down to the shooter
IN_BOX = 0.5  # the share of the bubbles that must lie in a given box
CENTRED = 0.3  # pitches from the middle within which a shooter confirms the walls
UNARMED = 0.6  # the most probability of bubbles with no shooter
FEW_BASE, FEW_STEP = 0.1, 0.08  # a few round things turn up anywhere: the factor is this, plus this for each, up to 1
A_BUBBLE = 0.01, 0.0, 0.0, 1.0  # as `located` gives one


@dataclass(frozen=True, eq=False)
class Expected:
    """What a skin, an earlier reading or the caller says of the field."""

    palette: Palette = field(default_factory=Palette)
    halves: tuple[int, ...] = ()  # the numbers of half-columns that it may have
    box: Box | None = None


@dataclass(frozen=True, eq=False)
class Playfield:
    """A playfield in the pixels of its occupancy's view."""

    occupancy: Occupancy
    places: list[Place]  # of the field's bubbles. One that the occupancy lacks shows only in part
    top: int  # the row under the ceiling
    left: int  # the first half-column
    right: int  # and the last
    loaded: Spot | None
    following: Spot | None
    palette: Palette
    probability: float
    cut: tuple[Side, ...] = ()  # see `Board`
    cut_assumed: bool = False
    bottom: int | None = None  # the last row, where a person has said which it is

    @property
    def rows(self) -> OffsetRows:
        return self.occupancy.rows

    @property
    def grid(self) -> list[list[Place]]:
        """The places from wall to wall, and from the ceiling to the last bubble."""
        bottom = max(self.places, default=(self.top - 1, 0))[0] if self.bottom is None else self.bottom
        across = range(self.left, self.right + 1)
        return [[(row, half) for half in across if (row + half) % 2 == 0] for row in range(self.top, bottom + 1)]

    @property
    def edges(self) -> tuple[float, float]:
        """The x of its two walls."""
        left, right = self.occupancy.centres([(0, self.left - 1), (0, self.right + 1)])[:, 0].tolist()
        return left, right

    def with_loose(self) -> Playfield:
        """Return the playfield with the bubbles that hang from nothing."""
        if not self.places or self.loaded is None:
            return self
        loose = self.occupancy.afloat(self.places, self.left, self.right, self.loaded.y - LOOSE_CLEARANCE * PITCH)
        return replace(self, places=self.places + loose)


def playfields(located: Iterable[Cells], expected: Expected) -> Iterator[Playfield]:
    """Yield the playfield around each located set of bubbles: its walls, its shooter and its cuts."""
    for cells in located:
        if _in_box(cells, expected.box) and (occupancy := occupancy_of(cells, expected.palette)) and occupancy.rims:
            yield _with_cuts(_playfield_of(occupancy, cells, expected).with_loose(), cells, expected)


def _in_box(cells: Cells, box: Box | None) -> bool:
    if box is None:
        return True
    offsets = np.array(cells.centres) - box[:2]
    return bool(np.average(((offsets > 0) & (offsets < box[2:])).all(axis=2), weights=1.001 - cells.holes) > IN_BOX)


def _playfield_of(occupancy: Occupancy, cells: Cells, expected: Expected) -> Playfield:
    """Return the playfield of the bubbles that hang from the same ceiling as the largest set."""
    sets, view = touching([*occupancy.rims, *map(tuple, places_of(cells, part_hidden(cells)).tolist())]), occupancy.view
    located = set(map(tuple, places_of(cells, cells.holes + cells.outside < 0.5).tolist()))
    main = max(sets, key=lambda each: len(located.intersection(each)))
    top = min(main)[0] if "top" not in cells.cut else int(places_of(cells, cells.outside < 1)[0, 0])
    left, right = found = walls.walls_beside(view, occupancy.rows, main, expected.box)
    if _seen_cuts(cells) - {"bottom"}:  # some may hang from what is out of view
        shown = set(map(tuple, places_of(cells, cells.outside < 1).tolist()))
        places = [place for each in sets if located.intersection(each) for place in each if place in shown]
    else:
        level = (each for each in sets if any(row == top for row, _ in each))
        within = range(round(left.likeliest), round(right.likeliest))
        joined = (each for each in level if located & {*each} or round(occupancy.centres(each)[0, 0]) in within)
        places = [place for each in joined for place in each if place[0] >= top]
    places = places or main
    crops = view.crops(occupancy.centres(places), 2 * occupancy.radius)
    known = expected.palette.balanced_for(crops)
    spots, pieces = _spots_below(occupancy, places, crops, known)
    span = walls.span_of(occupancy.rows, places, found, spots, expected.halves)
    loaded = spots.loaded(sum(span.edges) / 2)
    following = spots.following(loaded, span.edges) if loaded else None
    probability = cells.games["bubbles"] * min(FEW_BASE + FEW_STEP * len(places), 1)
    probability *= 1 if loaded else UNARMED * pieces.dealt
    occupancy = replace(occupancy, rows=span.rows)
    return Playfield(occupancy, places, top, span.left, span.right, loaded, following, known, probability)


def _spots_below(occupancy: Occupancy, places: list[Place], crops: Crops, palette: Palette) -> tuple[Spots, Pieces]:
    """Return the round things below some bubbles, which may have any of their colours, and the kinds of those."""
    centres = occupancy.centres(places)
    pieces = Pieces.among(crops, np.array(places), np.tile(A_BUBBLE, (len(places), 1)))
    depth = centres[:, 1].min() + LEAST_DEPTH * occupancy.rows.rise
    return Spots.below(depth, occupancy.view, occupancy.radius, palette.extended(crops, pieces), centres), pieces


def _seen_cuts(cells: Cells) -> set[Side]:
    return set() if cells.cut_assumed else set(cells.cut)


def _with_cuts(playfield: Playfield, cells: Cells, expected: Expected) -> Playfield:
    """Return the playfield up to the last whole places on each side that is cut.

    A shooter shows that all above it is in view, and one midway between the walls that those are the field's own.
    """
    shown, loaded, cut = places_of(cells, cells.outside < 0.5), playfield.loaded, set(cells.cut)
    centred = loaded is not None and abs(loaded.x - sum(playfield.edges) / 2) < CENTRED * PITCH
    if loaded or max(playfield.places)[0] < shown[:, 0].max():
        cut.discard("bottom")
    known = centred or expected.box is not None or playfield.right - playfield.left + 1 in expected.halves
    cut = set() if known and cells.cut_assumed else cut
    spare, sides = min(playfield.left - shown[:, 1].min(), shown[:, 1].max() - playfield.right), {"left", "right"}
    if expected.box is not None or (centred and spare >= 2 * (sides <= cut)):
        cut -= sides
    playfield = replace(
        playfield, cut=tuple(side for side in SIDES if side in cut), cut_assumed=bool(cut) and cells.cut_assumed
    )
    if not _seen_cuts(cells) & cut & {"left", "right"}:
        return playfield
    left = int(shown[:, 1].min()) if "left" in cut else playfield.left
    right = int(shown[:, 1].max()) if "right" in cut else playfield.right
    return _with_shooter_off_middle(replace(playfield, left=left, right=right))


def _with_shooter_off_middle(playfield: Playfield) -> Playfield:
    """Return a playfield that is cut at a side with its shooter, which stands nearer to that side than to the other."""
    occupancy = playfield.occupancy
    centres = occupancy.centres(playfield.places)
    crops = occupancy.view.crops(centres, 2 * occupancy.radius)
    spots, _ = _spots_below(occupancy, playfield.places, crops, playfield.palette)
    left, right = playfield.edges
    middle = (left + right) / 2
    start, end = (edge if side in playfield.cut else middle for side, edge in (("left", left), ("right", right)))
    loaded = spots.foremost(start - PITCH / 2, end + PITCH / 2, centres[:, 1].max() + LOOSE_CLEARANCE * PITCH)
    return replace(playfield, loaded=loaded, following=spots.following(loaded, (left, right)) if loaded else None)
