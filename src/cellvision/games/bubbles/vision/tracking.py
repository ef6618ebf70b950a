"""Read a field again where it was last seen. This is fast, and works with one bubble left or none.

`grids/tracking.py` compares the cells of a fixed rectangle, so it cannot serve here: the rows are offset, the ceiling
moves, and any place may be empty.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ....arrays import Floats, Picture
from ....board import Box, Side
from ....geometry.offset_rows import OffsetRows, Place, touching
from .occupancy import Occupancy
from .palette import Palette
from .playfield import Playfield
from .shooter import Spot, Spots, holds_bubble
from .view import PITCH, ScaledView

TALLEST = 16  # rows above the shooter in which a ceiling that has gone back up is looked for
WELL_CENTRED = 0.88  # the share of their usual rim that bubbles keep while their lattice still fits
STEADY_BUBBLES, STEADY_RIM = 3, 0.96  # with this many, at this median share, the ceiling has not crept
CREEP_GAIN, CREEP_LEAD = 1.15, 0.5  # a crept lattice must score this multiple of the old one, and this much more
BESIDE, BELOW = 3, 3.5  # pitches that are watched beyond the outermost centres, and below the shooter
TOP_CLEARANCE, SHOOTER_CLEARANCE = 0.3, 0.6  # the least pitches from a place to the view's top, and to the shooter
ON_MIDDLE = 0.1  # pitches from the field's middle within which a shooter is taken to be on it
USUAL_DEPTH = 12  # rows from the ceiling to a hidden shooter
SWING = 2  # pitches above its last place in which the loaded bubble is looked for
SHOOTER_RIM = 0.7  # the rim of a loaded bubble that alone shows the field to be in place

# Comparing the surroundings.
BODY = 0.4  # pitches from the outermost centres at which they begin
MARK_CONTRAST, LEAST_MARKS = 16, 20  # the levels of contrast that make a pixel a landmark, and how many are needed
NOISE, CONTRAST_NOISE = 6, 0.08  # a landmark may change by these levels, plus this share of its contrast
UNMOVED = 0.7  # the share of landmarks that must be unchanged
_SHRUNK = 4  # the surroundings are compared at this fraction of a view's size


@dataclass(frozen=True, eq=False)
class FieldTracker:
    """A field as it was last read, in the whole picture's pixels. Half-column 0 is the leftmost."""

    rows: OffsetRows  # row 0 was the top row
    halves: int
    ceiling: float  # the highest y that the top row has had
    radius: float  # in a view's pixels
    usual: float
    shooter: Floats  # x, y and radius
    following: Floats | None
    palette: Palette
    probability: float
    armed: bool  # whether the shooter was seen, and not guessed
    surroundings: Picture | None = None
    cut: tuple[Side, ...] = ()  # as the search found it
    cut_assumed: bool = False
    soft: bool = False  # see `ScaledView`

    @property
    def box(self) -> Box:
        """The field, with its walls and launcher."""
        pitch, bottom = self.rows.pitch, self.shooter[1]
        top = min(self.ceiling, bottom - TALLEST * self.rows.rise) - pitch
        width = ((self.halves - 1) / 2 + 2 * BESIDE) * pitch
        return self.rows.x - BESIDE * pitch, top, width, bottom + BELOW * pitch - top


def remembered(
    playfield: Playfield, picture: Picture, palette: Palette, earlier: FieldTracker | None = None
) -> FieldTracker:
    """Return the tracker of a playfield: a new one, or the earlier one with its ceiling and shooter updated."""
    view = playfield.occupancy.view
    rows = view.outward(playfield.rows.from_place(playfield.top, playfield.left))
    shooter = _circle(view, playfield.loaded or _hidden_shooter(playfield))
    following = None if playfield.following is None else _circle(view, playfield.following)
    middle = rows.x + (playfield.right - playfield.left) * rows.pitch / 4
    if abs(shooter[0] - middle) < ON_MIDDLE * rows.pitch:  # the rows measure the middle better than a half-hidden rim
        shooter[0] = middle
    sizes = playfield.occupancy.radius, playfield.occupancy.usual
    halves, armed = playfield.right - playfield.left + 1, playfield.loaded is not None
    tracker = FieldTracker(rows, halves, rows.y, *sizes, shooter, following, palette, playfield.probability, armed)
    if earlier is None:
        tracker = replace(tracker, cut=playfield.cut, cut_assumed=playfield.cut_assumed, soft=view.soft)
        return replace(tracker, surroundings=_thumbnail(ScaledView.of(picture, tracker.box, rows.pitch)))
    following = earlier.following if following is None else following
    kept = replace(earlier, rows=replace(earlier.rows, y=rows.y), palette=palette, following=following)
    kept = replace(kept, ceiling=min(earlier.ceiling, rows.y))
    return replace(kept, shooter=shooter, armed=True) if armed else kept


def _circle(view: ScaledView, spot: Spot) -> Floats:
    return np.append(view.outside((spot.x, spot.y)), spot.radius)


def _hidden_shooter(playfield: Playfield) -> Spot:
    """Return where a launcher that shows no bubble is taken to be: in the middle, a usual field's height down."""
    x, y = playfield.rows.centres(
        np.array([max(playfield.top + USUAL_DEPTH, playfield.top + len(playfield.grid) + 1), 0])
    )[0]
    lowest = playfield.occupancy.view.height - PITCH / 2
    return Spot(
        x + (playfield.left + playfield.right) * playfield.rows.pitch / 4, min(y, lowest), playfield.occupancy.radius
    )


def follow(picture: Picture, tracker: FieldTracker) -> Playfield | None:
    """Return the field in its old place, under the same or a moved ceiling, or None if it is not there.

    A field that is cut is not followed, as more of it may have come into view.
    """
    view = replace(ScaledView.of(picture, tracker.box, tracker.rows.pitch), soft=tracker.soft)
    if tracker.cut and not (tracker.cut_assumed and _unmoved(view, tracker)):
        return None
    loaded = _spot(view, tracker.shooter)
    following = None if tracker.following is None else _spot(view, tracker.following)
    armed = tracker.armed and holds_bubble(loaded, view, tracker.palette)
    rim = view.rims(np.array([[loaded.x, loaded.y]]), loaded.radius)[0]
    if not (_unmoved(view, tracker) or (armed and rim > SHOOTER_RIM)):
        return None
    occupancy = _best_occupancy(view, tracker, loaded.y)
    left = round(2 * (view.inward(tracker.rows).x - occupancy.rows.x) / occupancy.rows.pitch)
    hidden = _part_hidden(occupancy, left, tracker.halves)
    top, places = _hanging(occupancy, hidden, view.inside((0, tracker.ceiling))[1])
    playfield = Playfield(
        occupancy, places, top, left, left + tracker.halves - 1, loaded, following, tracker.palette, 0
    )
    if not armed or following is None:
        playfield = _rearmed(playfield, loaded, armed)
    return replace(playfield, probability=tracker.probability)


def _spot(view: ScaledView, circle: Floats) -> Spot:
    x, y = view.inside(circle[:2]).tolist()
    return Spot(x, y, circle[2])


def _best_occupancy(view: ScaledView, tracker: FieldTracker, bottom: float) -> Occupancy:
    """Return the occupancy of the lattice with the clearest rims.

    Rows swap their offsets when the ceiling drops by one, and in some games it creeps down by pixels.
    """
    start = view.inward(tracker.rows)
    right = start.x + (tracker.halves - 1) * start.pitch / 2
    bounds = start.x - 1, TOP_CLEARANCE * PITCH, right + 1, bottom - SHOOTER_CLEARANCE * PITCH

    def lattices(shifts: Floats) -> list[OffsetRows]:
        return [replace(start, y=start.y + shift).from_place(0, half) for shift in shifts for half in (0, 1)]

    def clearest(rows: OffsetRows) -> Floats:
        places = rows.within(*bounds)
        rims = view.rims(rows.centres(places), tracker.radius) / tracker.usual if len(places) else np.zeros(0)
        return rims[rims > WELL_CENTRED]

    rows = max(lattices(np.zeros(1)), key=lambda rows: clearest(rows).sum())
    if len(steady := clearest(rows)) < STEADY_BUBBLES or np.median(steady) < STEADY_RIM:
        crept = max(lattices(np.arange(1, start.rise)), key=lambda rows: (clearest(rows) ** 4).sum())
        rows = crept if (clearest(crept) ** 4).sum() > CREEP_GAIN * (steady**4).sum() + CREEP_LEAD else rows
    return Occupancy.among(rows.within(*bounds), view, rows, tracker.radius, tracker.usual, tracker.palette)


def _part_hidden(occupancy: Occupancy, left: int, halves: int) -> list[Place]:
    """Return the places in and just below the occupied rows where the locator sees a bubble with something on it."""
    if not occupancy.rims:
        return []
    located = occupancy.inspected(min(occupancy.rims)[0], max(occupancy.rims)[0] + 1, left, left + halves - 1)
    return [place for place, (covered, hole, *_) in located.items() if hole < 0.5 < covered]


def _hanging(occupancy: Occupancy, hidden: list[Place], ceiling: float) -> tuple[int, list[Place]]:
    """Return the top row and the bubbles that hang from it. Only the largest set can show a higher ceiling."""
    sets = touching([*occupancy.rims, *hidden])
    sets = [each for each in sets if max(occupancy.rims.get(place, 0) for place in each) > WELL_CENTRED]
    if not sets:
        return 0, []
    tops = [min(each)[0] for each in sets]
    highest = min(round((ceiling - occupancy.rows.y) / occupancy.rows.rise), tops[0])
    top = min(row for row in tops if row >= highest)
    return top, [place for each, row in zip(sets, tops, strict=True) if row == top for place in each]


def _rearmed(playfield: Playfield, loaded: Spot, armed: bool) -> Playfield:
    """Return the playfield with a loaded bubble that swung with the barrel, or a next one not seen before."""
    occupancy = playfield.occupancy
    spots = Spots.below(
        loaded.y - SWING * PITCH,
        occupancy.view,
        occupancy.radius,
        playfield.palette,
        occupancy.centres(playfield.places),
    )
    if not armed:
        found = spots.nearest(loaded, but=playfield.following)
        return replace(playfield, loaded=found)
    left, right = occupancy.centres([(0, playfield.left), (0, playfield.right)])[:, 0]
    return replace(playfield, following=spots.following(loaded, (left, right)))


def _thumbnail(view: ScaledView) -> Picture:
    size = max(view.width // _SHRUNK, 1), max(view.height // _SHRUNK, 1)
    return cv2.resize(view.picture, size, interpolation=cv2.INTER_AREA)


def _unmoved(view: ScaledView, tracker: FieldTracker) -> bool:
    """Return whether most of the edges beside and below the field are where they were."""
    before, now = tracker.surroundings, _thumbnail(view)
    if before is None or before.shape != now.shape:
        return False
    start = view.inward(tracker.rows)
    left, right = start.x - BODY * PITCH, start.x + ((tracker.halves - 1) / 2 + BODY) * PITCH
    outside = np.ones(now.shape[:2], bool)
    bottom = view.inside(tracker.shooter[:2])[1] + PITCH
    outside[: int(bottom / _SHRUNK), max(int(left / _SHRUNK), 0) : int(right / _SHRUNK) + 1] = False
    contrast = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2)
    marks = outside & (contrast > MARK_CONTRAST)
    if marks.sum() < LEAST_MARKS:  # nothing to go by but the plain ground
        marks = outside
    same = cv2.absdiff(before, now).max(axis=2)[marks] < NOISE + CONTRAST_NOISE * contrast[marks]
    return bool(marks.any() and same.mean() > UNMOVED)
