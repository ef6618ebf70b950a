"""Fit offset rows exactly to the bubbles that were located, and tell which of their places hold a bubble."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress

import numpy as np

from ....arrays import Floats, Ints, Mask
from ....cells import Cells
from ....deciding.pieces import located
from ....geometry.lattice import Lattice
from ....geometry.offset_rows import OffsetRows, Place, places_in, touching
from ....locating.inspection import on_lattice
from .palette import Palette
from .sprites import SAME_COLOUR, resemblance, sprites_of
from .view import PITCH, USUAL, ScaledView

MARGINS = 10, 4, 24  # the pitches to look beside, above and below the located cells, for walls and the shooter
SURELY_EMPTY = 0.97  # the locator's probability, from which a place's rim is not looked at
LEAST_RIM = 0.55  # of a game's usual bubble
# Shares of the usual rim. A clear rim is a bubble. A faint one is, if its look makes up for what it lacks.
CLEAR, FAINT = 0.74, 0.35
EXACT = 0.93  # and this much where nothing else speaks for it
ALIKE = 0.25  # the resemblance that counts for anything
FITTED = 48  # the most bubbles that the lattice is fitted to
LEEWAYS = 3, 2  # pixels by which a centre may move, in each round of fitting
MISFIT_RATIO, MISFIT_FLOOR = 2, 0.3  # a bubble is left out of the fit beyond this many median errors, plus pixels
AT_REST = 1.2  # pixels from its place within which a loose bubble is not flying or falling
LEAST_JAGGED = 6  # bubbles that show a game to be pixel art
LONE_ROWS = 2  # how far below the others a lone loose bubble may be
# Outlined empty places: the pitches that are looked at, the least count in them, and the share that must be plain.
SLOT_DEPTH, LEAST_SLOTS, PLAIN_SLOTS = 1.5, 10, 0.9


@dataclass(frozen=True, eq=False)
class Occupancy:
    """The bubbles on one lattice, in a view's pixels."""

    view: ScaledView
    rows: OffsetRows
    radius: float
    usual: float  # the rim of most of them
    rims: dict[Place, float]  # by place, as a share of `usual`

    @classmethod
    def among(
        cls, places: Ints, view: ScaledView, rows: OffsetRows, radius: float, usual: float, known: Palette
    ) -> Occupancy:
        """Return the occupancy of (n, 2) places: those with a clear rim, or a faint one and the look of a bubble."""
        rims = view.rims(rows.centres(places), radius) / usual if len(places) else np.zeros(0)
        places, rims = places[rims >= FAINT], rims[rims >= FAINT]
        centres = rows.centres(places)
        sprites = sprites_of(view.crops(centres, 2 * radius))
        possible = ~known.blank(sprites) & ~_drawn_slots(centres, sprites, rims >= CLEAR)
        held = possible & (rims >= CLEAR)
        alike = resemblance(sprites, np.concatenate([sprites[held], known.sprites]))
        held |= possible & (alike > ALIKE) & (rims + alike > 1)
        found = {(row, half): rim for (row, half), rim in zip(places[held].tolist(), rims[held].tolist(), strict=True)}
        return cls(view, rows, radius, usual, found)

    def centres(self, places: list[Place]) -> Floats:
        return self.rows.centres(np.array(places, int))

    def inspected(self, top: int, bottom: int, left: int, right: int) -> dict[Place, Floats]:
        """Return what the locator says of each place in some rows and half-columns, as `located` gives it."""
        rows, shape = self.rows.from_place(top, left), (bottom - top + 1, (right - left) // 2 + 1)
        box = rows.x - rows.pitch / 2, rows.y - rows.rise / 2, shape[1] * rows.pitch, shape[0] * rows.rise
        cells = on_lattice(self.view.picture, Lattice.even(box, shape), shifted := 1 - (top + left) % 2)
        places = ((top + r, left + 2 * c + (r % 2 == shifted)) for r, c in np.ndindex(shape))
        return {place: seen for place, seen in zip(places, located(cells), strict=True) if place[1] <= right}

    def afloat(self, held: list[Place], left: int, right: int, lowest: float) -> list[Place]:
        """Return the bubbles that nothing holds and that stay in their places, as some games allow."""
        top, bottom = min(held)[0], max(held)[0]
        loose = [place for place in self.rims.keys() - held if place[0] > top and left <= place[1] <= right]
        loose = [place for place in loose if self.rims[place] > EXACT and self.centres([place])[0, 1] < lowest]
        if not loose:
            return []
        centres = self.centres(loose)
        known, seen = (sprites_of(self.view.crops(at, 2 * self.radius)) for at in (self.centres(held), centres))
        still = (np.hypot(*(self.view.centred(centres, self.radius) - centres).T) < AT_REST) & (
            resemblance(seen, known) > 2 * ALIKE
        )
        sets = touching(compress(loose, still))
        return [place for each in sets if len(each) > 1 or each[0][0] <= bottom + LONE_ROWS for place in each]


def places_of(cells: Cells, which: Mask) -> Ints:
    """Return the (n, 2) places of some located cells."""
    assert cells.shifted is not None
    return places_in(which, cells.shifted)


def part_hidden(cells: Cells) -> Mask:
    """Return which located cells hold a bubble that something lies on, and so may lack its rim."""
    return np.asarray((cells.holes + cells.outside < 0.5) & (cells.covered > 0.5))


def occupancy_of(cells: Cells, known: Palette) -> Occupancy | None:
    """Return the whole bubbles on and around located cells, on a lattice that is fitted again to their rims."""
    assert cells.shifted is not None
    (x, y, width, height), (pitch, rise), held = cells.lattice.box, cells.lattice.pitch, 1 - cells.holes - cells.outside
    if not len(sample := places_of(cells, (held > 0.5) & ~part_hidden(cells))):
        return None
    beside, above, below = np.multiply(MARGINS, pitch)
    view = ScaledView.of(cells.picture, (x - beside, y - above, width + 2 * beside, height + above + below), pitch)
    rows = view.inward(OffsetRows(x + pitch / 2, y + (cells.shifted - 0.5) * rise, pitch, rise))
    sample = sample[:: -(-len(sample) // FITTED)]
    for leeway in LEEWAYS:
        rows, points = _refitted(view, rows, sample, leeway)
    view = view.suited_to(points) if len(points) >= LEAST_JAGGED else view
    radius = view.radius(points)
    usual = max(float(np.quantile(view.rims(points, radius), USUAL)), LEAST_RIM)
    ground = set(map(tuple, places_of(cells, cells.holes > SURELY_EMPTY).tolist()))  # such as a round motif
    places = rows.within(radius / 2, radius / 2, view.width - radius / 2, view.height - radius / 2)
    return Occupancy.among(
        places[[(row, half) not in ground for row, half in places.tolist()]], view, rows, radius, usual, known
    )


def _drawn_slots(centres: Floats, sprites: Floats, clear: Ints) -> Ints:
    """Return which places are outlined empty ones, which are flat, all alike, and fill the lowest rows: (n,)."""
    lowest = clear & (centres[:, 1] > centres[clear, 1].max(initial=0) - SLOT_DEPTH * PITCH)
    if lowest.sum() < LEAST_SLOTS:
        return np.zeros(len(centres), bool)
    gaps = np.sqrt(((sprites - np.median(sprites[lowest], axis=(0, 1))) ** 2).sum(axis=2).mean(axis=1))
    plain: Ints = gaps < SAME_COLOUR
    return np.asarray(plain & (plain[lowest].mean() > PLAIN_SLOTS) & (~plain & clear).any())


def _refitted(view: ScaledView, rows: OffsetRows, places: Ints, leeway: int) -> tuple[OffsetRows, Floats]:
    """Return the lattice fitted to these bubbles' exact centres, and the centres that were not outliers."""
    points = view.centred(rows.centres(places), view.radius(rows.centres(places)), leeway)
    rows = rows.fitted(places, points)
    strays = np.hypot(*(rows.centres(places) - points).T)
    kept = strays <= MISFIT_RATIO * np.median(strays) + MISFIT_FLOOR
    return rows.fitted(places[kept], points[kept]), points[kept]
