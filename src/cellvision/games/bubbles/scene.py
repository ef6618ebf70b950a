"""Everything about a playfield that is not a bubble's colour, and the search for it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ...board import Box
from ...geometry.offset import STEPS, OffsetRows, Place, Proposal, propose, touching
from ...pictures import Picture
from . import walls
from .cluster import Cluster, cluster_of
from .palette import Palette
from .shooter import Spot, Spots
from .view import PITCH

TRIED = 8  # the most proposals looked into
CONVINCING = 0.9
LEAST_DEPTH = 3.5  # rows from the top row to the shooter


@dataclass(frozen=True, eq=False)
class Expected:
    """What a skin, an earlier reading or the caller says of the field."""

    palette: Palette = field(default_factory=Palette)
    halves: tuple[int, ...] = ()  # the numbers of half-columns that it may have
    box: Box | None = None


@dataclass(frozen=True, eq=False)
class Scene:
    """A playfield in the pixels of its cluster's view."""

    cluster: Cluster
    places: list[Place]  # of the field's bubbles
    top: int  # the row under the ceiling
    left: int  # the first half-column
    right: int  # and the last
    loaded: Spot | None
    following: Spot | None
    palette: Palette
    plausibility: float

    @property
    def rows(self) -> OffsetRows:
        return self.cluster.rows

    @property
    def grid(self) -> list[list[Place]]:
        """The places from wall to wall, and from the ceiling to the last bubble."""
        bottom = max(self.places, default=(self.top - 1, 0))[0]
        across = range(self.left, self.right + 1)
        return [[(row, half) for half in across if (row + half) % 2 == 0] for row in range(self.top, bottom + 1)]

    @property
    def rank(self) -> float:
        """Which of several fields is the game: an advertisement's bubbles are smaller, and it has no shooter."""
        return self.plausibility**2 * math.sqrt(len(self.places) + 3) * self.cluster.view.outward(self.rows).pitch


def scenes(picture: Picture, expected: Expected) -> list[Scene]:
    """The playfields that the picture may show, the likeliest first."""
    found: list[Scene] = []
    tried, needed = 0, 0.0
    for proposal in propose(picture):
        if tried == TRIED or proposal.weight < needed:
            break
        if not _in_box(proposal, expected.box) or any(_covers(scene, proposal) for scene in found):
            continue
        tried += 1
        if (start := cluster_of(picture, proposal, expected.palette)) is not None:
            found.append(scene := _scene_of(*start, expected))
            needed = max(needed, 0.3 * proposal.weight if scene.plausibility >= CONVINCING else 0)
    return sorted(found, key=lambda scene: -scene.rank)


def _in_box(proposal: Proposal, box: Box | None) -> bool:
    if box is None:
        return True
    offsets = proposal.points - box[:2]
    return bool(((offsets > 0) & (offsets < box[2:])).all(axis=1).mean() > 0.5)


def _covers(scene: Scene, proposal: Proposal) -> bool:
    """Whether a proposal is just some of a scene's bubbles again, or their highlights."""
    view = scene.cluster.view
    if scene.plausibility < 0.6 or proposal.rows.pitch > 1.2 * view.outward(scene.rows).pitch:
        return False
    places, held = scene.rows.nearest(view.inside(proposal.points))[0].tolist(), set(scene.places)
    return sum((row, half) in held for row, half in places) >= 0.7 * len(places)


def _scene_of(cluster: Cluster, main: list[Place], expected: Expected) -> Scene:
    top, view = min(main)[0], cluster.view
    lines = walls.upright_lines(cluster, top) if expected.box is None else walls.sides_of(expected.box, view)
    level = [each for each in touching(cluster.rims) if any(row == top for row, _ in each)]
    places = [
        place for each in level if walls.unwalled(cluster, lines, main, each) for place in each if place[0] >= top
    ]
    centres = cluster.centres(places)
    crops = view.crops(centres, 2 * cluster.radius)
    known = expected.palette.tinted_like(crops)
    names, _, palette = known.name(crops)
    spots = Spots.below(
        cluster.rows.y + (top + LEAST_DEPTH) * cluster.rows.rise, view, cluster.radius, palette, centres
    )
    span = walls.span_of(cluster, places, lines, spots, expected.halves)
    cluster = replace(cluster, rows=span.rows)
    loaded, armed = spots.loaded(sum(span.edges) / 2)
    following = spots.following(loaded, span.edges) if loaded else None
    frame = (2 * span.walls + walls.ceiling(cluster, top, span.edges)) / 3
    familiar = sum(name in known.names for name in names) / len(names)
    plausibility = _plausibility(cluster, places, len(set(names)), frame, armed, familiar)
    return Scene(cluster, places, top, span.left, span.right, loaded, following, known, plausibility)


def _plausibility(
    cluster: Cluster, places: list[Place], kinds: int, frame: float, armed: float, familiar: float
) -> float:
    """Many bubbles in offset rows are proof enough. A few need walls, a ceiling and a shooter."""
    held = set(places)
    contacts = sum((row + down, half + across) in held for row, half in places for down, across in STEPS[4:])
    pattern = (1 - math.exp(-contacts / 12)) * (0.5 if kinds == 1 or kinds > max(12, len(places) / 2) else 1)
    setting = min(1.3 * armed, 1) * (0.25 + 0.6 * frame)
    doubt = (1 - 0.85 * pattern) * (1 - setting) * (1 - 0.3 * familiar)
    return (1 - doubt) * min(cluster.usual / 0.78, 1) ** 2
