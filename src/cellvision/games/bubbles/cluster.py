"""Fit offset rows exactly to a proposal, and tell which of their places hold a bubble."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...geometry.offset import SNUG, OffsetRows, Place, Proposal, clusters, touching
from ...pictures import Floats, Ints, Picture
from .palette import Palette
from .sprites import SAME_COLOUR, resembles, sprites_of
from .view import PITCH, View

MARGINS = 20, 8, 34  # the pitches to look beside, above and below a proposal: the field may be nearly empty
LEAST_RIM = 0.55  # of a game's usual bubble
# Shares of the usual rim. A clear rim is a bubble. A faint one is, if it looks like a clear one inside.
CLEAR, FAINT = 0.74, 0.35
FITTED = 48  # the most bubbles that the lattice is fitted to


@dataclass(frozen=True, eq=False)
class Cluster:
    """The bubbles on one lattice, in a view's pixels."""

    view: View
    rows: OffsetRows
    radius: float
    usual: float  # the rim of most of them
    rims: dict[Place, float]  # by place, as a share of `usual`

    @classmethod
    def among(cls, places: Ints, view: View, rows: OffsetRows, radius: float, usual: float, known: Palette) -> Cluster:
        """Look for a bubble in each of these places."""
        rims = view.rims(rows.centres(places), radius) / usual if len(places) else np.zeros(0)
        places, rims = places[rims >= FAINT], rims[rims >= FAINT]
        centres = rows.centres(places)
        sprites = sprites_of(view.crops(centres, 2 * radius))
        possible = ~known.blank(sprites) & ~_drawn_slots(centres, sprites, rims >= CLEAR)
        held = possible & (rims >= CLEAR)
        held |= possible & resembles(sprites, np.concatenate([sprites[held], known.sprites]))
        found = {(row, half): rim for (row, half), rim in zip(places[held].tolist(), rims[held].tolist(), strict=True)}
        return cls(view, rows, radius, usual, found)

    def centres(self, places: list[Place]) -> Floats:
        return self.rows.centres(np.array(places, int))


def cluster_of(picture: Picture, proposal: Proposal, known: Palette) -> tuple[Cluster, list[Place]] | None:
    """The bubbles on a proposal's lattice, and those of them that touch the proposal's own."""
    pitch, (beside, above, below) = proposal.rows.pitch, MARGINS
    corner = proposal.points.min(axis=0) - (beside * pitch, above * pitch)
    width, height = proposal.points.max(axis=0) + (beside * pitch, below * pitch) - corner
    view = View.of(picture, (corner[0], corner[1], width, height), pitch)
    points = view.inside(proposal.points[:FITTED])
    for leeway in (4, 1):
        radius = view.radius(points, most=0.53 if len(points) > 1 else 0.6)
        points = view.centred(points, radius, leeway)
    rims = view.rims(points, radius)
    usual = float(np.quantile(rims, 0.6))
    if usual < LEAST_RIM:
        return None
    sizes = np.full(len(points), radius if len(points) == 1 else PITCH / SNUG)
    seeds = clusters(np.column_stack([points, sizes, rims])[rims >= CLEAR * usual])[0]
    rows = seeds.rows
    for last in (False, False, True):  # each fit reaches bubbles that lay too far out for the one before
        edge = 0.5 * radius
        places = rows.within(edge, edge, view.width - edge, view.height - edge)
        cluster = Cluster.among(places, view, rows, radius, usual, known)
        own = {(row, half) for row, half in rows.nearest(seeds.points)[0].tolist()}
        sets = touching(cluster.rims)
        main = next((each for each in sets if own.intersection(each)), None)
        if main is None:
            return None
        if not last:
            rows = _refitted(cluster, [place for each in sets if each is main or _level(each, main) for place in each])
    return cluster, main or []


def _drawn_slots(centres: Floats, sprites: Floats, clear: Ints) -> Ints:
    """Some games outline every empty place. Those are flat and all alike, and fill the lowest rows."""
    lowest = clear & (centres[:, 1] > centres[clear, 1].max(initial=0) - 1.5 * PITCH)
    if lowest.sum() < 10:
        return np.zeros(len(centres), bool)
    gaps = np.sqrt(((sprites - np.median(sprites[lowest], axis=(0, 1))) ** 2).sum(axis=2).mean(axis=1))
    plain: Ints = gaps < SAME_COLOUR
    return plain & (plain[lowest].mean() > 0.9) & (~plain & clear).any()


def _level(some: list[Place], others: list[Place]) -> bool:
    return min(some)[0] == min(others)[0]


def _refitted(cluster: Cluster, places: list[Place]) -> OffsetRows:
    chosen = np.array(sorted(places)[:: -(-len(places) // FITTED)])
    points = cluster.view.centred(cluster.rows.centres(chosen), cluster.radius, 2)
    rows = cluster.rows.fitted(chosen, points)
    strays = np.hypot(*(rows.centres(chosen) - points).T)
    kept = strays <= 2 * np.median(strays) + 0.3
    return rows.fitted(chosen[kept], points[kept])
