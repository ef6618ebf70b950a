"""Name located cells as orbs or gems: sort them into kinds, and name those with the classifier that suits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ....arrays import Crops
from ....cells import Cells
from ....classify.prediction import Decision, Prediction
from ....classify.skin import Skin
from ....deciding.pieces import NO_CROPS, Pieces, located, places_of
from ....grids import lessons
from ....grids.labeller import GridReading, LatticeLabeller
from ....hints import Classifier
from ..notation import KINDS, SHAPES
from ..rules import NONE
from . import classifiers, gems

_UNLIKELY = 0.02  # the locator's probability of this game, below which an untaught board is not read. It is too sure
_KNOWN = 0.15, 0.6  # shares of the cells in view that are named: from doubtful to usual
_DRAGONS, _STILL_DRAGONS = 0.75, 0.4  # shares of the pieces that the shipped model must name: at first, and then


@dataclass(frozen=True, eq=False)
class OrbReading(GridReading):
    dragons: bool = False  # whether these are the orbs of Puzzle & Dragons
    gems: gems.Gems = field(default_factory=dict)  # whose names were made up
    bright: bool = False  # whether Puzzle & Dragons has been seen undimmed


@dataclass(frozen=True)
class OrbLabeller(LatticeLabeller):
    """With `before`, the reading of an earlier frame, the game and the gems' names stay what they were."""

    skin: Skin | None = None
    classifier: Classifier | None = None
    before: OrbReading | None = None

    game = "orbs"

    @property
    def refusal(self) -> str:
        if self.skin is not None:
            return "the skin knows no board in the picture: teach it this one, or leave it out"
        return "no board of orbs or gems is in the picture: give its box and shape, or use `cellvision teach`"

    @property
    def usual_shapes(self) -> Sequence[tuple[int, int]]:
        return lessons.taught_shapes(self.skin)

    def label(self, cells: Cells) -> OrbReading:
        crops, shape, known = cells.crops, cells.lattice.shape, self.before.gems if self.before else {}
        prior = 1.0 if self.skin is not None or (self.before and cells.given) else cells.games[self.game]
        if prior < _UNLIKELY:
            return OrbReading(cells, crops, Decision.unknown(shape), 0.0)
        pieces = Pieces.among(
            crops, places_of(cells), located(cells), np.array([*known.values()]) if known else NO_CROPS
        )
        part = bool(cells.cut) and not cells.cut_assumed and np.less_equal(shape, max(SHAPES)).all()
        decision, dragons = self._classified(pieces, crops, usual=bool(part or shape in SHAPES) and not known)
        if made_up := decision is None:
            names, known = gems.named(pieces, crops, known)
        decision = pieces.decision(names, NONE) if decision is None else decision
        named = decision.sure & (decision.guesses != NONE)
        probability = prior**0.5 * float(np.interp(named.sum() / max((pieces.shown | named).sum(), 1), _KNOWN, (0, 1)))
        probability *= pieces.dealt if made_up else 1  # anything can be sorted into kinds
        dim, was_bright = classifiers.is_dimmed(crops), bool(self.before and self.before.bright)
        decision = decision.vetoed(dim and was_bright).reshaped(shape)  # it is not the player's turn
        return OrbReading(cells, crops, decision, probability, dragons, known, was_bright or (dragons and not dim))

    def _classified(self, pieces: Pieces, crops: Crops, *, usual: bool) -> tuple[Decision | None, bool]:
        """The decision on each crop if some classifier knows these pieces, and whether the game is Puzzle & Dragons.

        `usual` says that the board may be that game's. In a skin of it, the shipped model names what was not taught.
        """
        if self.skin is not None:
            decision = pieces.named(classifiers.by_skin(crops, self.skin, self.classifier), NONE)
            if (dragons := set(self.skin.labels) <= set(KINDS)) and self.classifier is None and not decision.sure.all():
                shipped = pieces.named(classifiers.by_shipped_model(crops), NONE)
                agreed = (shipped.guesses == decision.guesses)[shipped.sure & decision.sure].all()
                decision = decision.overruled(agreed & ~decision.sure & shipped.sure, shipped)
            return decision, dragons and usual
        if self.classifier is not None:
            return pieces.named(Prediction.by(self.classifier, crops, np.zeros(len(crops))), NONE), usual
        if usual:
            decision = pieces.named(classifiers.by_shipped_model(crops), NONE)
            least = _STILL_DRAGONS if self.before and self.before.dragons else _DRAGONS
            if (decision.sure & (decision.guesses != NONE)).sum() >= least * pieces.shown.sum():
                return decision, True
        return None, False
