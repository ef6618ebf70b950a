"""Classify a board's crops: with the shipped model, and with a skin or a user's classifier if there is one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....arrays import Crops, Floats, Labels
from ....cells import Cells
from ....classify.clustering import Clusters, cluster
from ....classify.model import shipped_model
from ....classify.prediction import FAMILIAR, STRANGE, Decision, Prediction
from ....classify.skin import Skin
from ....grids.registration import registered
from ....hints import Classifier
from .kinds import CLASSES, NONE
from .network import Evidence

_STRETCHED, _MIDDLE = 1.4, 0.65  # a cell's long side over its short; the share of that which a small digit fills
_FAR_CLEARER = 0.25  # the gain in the classifier's mean confidence for which square cells are cut smaller
_CLEAR = 0.97  # that confidence, from which cells lie as the classifier learnt them
BLANKS = "0", "hidden"


@dataclass(frozen=True, eq=False)
class Scored:
    """Cells, their clusters of equal crops, and the classifiers' word on one crop of each cluster."""

    cells: Cells
    clusters: Clusters
    shipped: Prediction
    taught: Prediction | None  # by a skin or a user's classifier

    @classmethod
    def of(cls, cells: Cells, skin: Skin | None, classifier: Classifier | None) -> Scored:
        crops = cells.crops[(clusters := cluster(cells.crops)).representatives]
        shipped = shipped_model("minesweeper").predict(crops)
        if skin is not None:
            return cls(cells, clusters, shipped, skin.model.predict(crops, classifier))
        theirs = None if classifier is None else Prediction.by(classifier, crops, 0 * shipped.novelty)
        return cls(cells, clusters, shipped, theirs)

    @property
    def clarity(self) -> float:
        """The classifier's mean confidence, with hidden and empty as one label."""
        scores = class_scores(prediction := self.taught or self.shipped)
        best = np.maximum(scores[:, :NONE].max(1), scores[:, [CLASSES.index(blank) for blank in BLANKS]].sum(1))
        return float(np.average(best * (prediction.novelty < STRANGE), weights=np.sqrt(self.clusters.counts)))

    @property
    def recognised(self) -> float:
        """The share of the cells that the classifier takes for cells at all."""
        return float((class_scores(self.taught or self.shipped).argmax(1) != NONE)[self.clusters.index].mean())

    @cached_property
    def predicted(self) -> Labels:
        """The classifier's best label for each cell: (rows, columns)."""
        best = self.taught.guesses if self.taught else np.take(CLASSES, class_scores(self.shipped)[:, :NONE].argmax(1))
        return np.asarray(best, object)[self.clusters.index].reshape(self.cells.lattice.shape)

    def lesson(self, skin: Skin | None, classifier: Classifier | None) -> Decision:
        """The labels that stand, for each cluster: those of crops that match a lesson's, spot by spot.

        That leaves out the rim, where hidden and empty tiles differ. So a blank must be a copy, in a lesson with both.
        """
        if self.taught is None:
            return Decision.unknown(len(self.shipped.novelty))
        if skin is None:
            return self.taught.decision
        verified = skin.model.verify(self.cells.crops[self.clusters.representatives], classifier).decision
        copy = (self.taught.novelty < FAMILIAR) & (set(BLANKS) <= set(skin.labels))
        return verified.vetoed(np.isin(verified.guesses, BLANKS) & ~copy)

    def evidence(self, lesson: Decision) -> Evidence:
        near = self.taught.decision.labels if self.taught else lesson.labels
        labels = np.where(lesson.sure, lesson.guesses, near)[:, None] == np.array(CLASSES[:NONE], object)
        taught = labels * np.where(lesson.sure, 1, 0.5)[:, None]
        return Evidence.of(self.cells, self.clusters, class_scores(self.shipped), self.shipped.novelty, taught)


def scored(cells: Cells, skin: Skin | None = None, classifier: Classifier | None = None) -> Scored:
    """The cells as the classifier reads them best.

    A stretched cell may stretch its digit or only its ground, and a digit may be small, so a crop may show only the
    cell's middle.
    """

    def novelty(crops: Crops) -> Floats:
        return (skin.model if skin else shipped_model("minesweeper")).predict(crops).novelty

    best = Scored.of(cells, skin, classifier)
    if not cells.given and best.clarity < _CLEAR:
        commonest = best.clusters.representatives[np.argsort(-best.clusters.counts, kind="stable")]
        if (shifted := registered(cells, commonest, novelty)) is not cells:
            best = Scored.of(cells := shifted, skin, classifier)
    stretched = max(cells.lattice.pitch) > _STRETCHED * min(cells.lattice.pitch)
    clarity = best.clarity + _FAR_CLEARER * (not stretched)
    for share in (1, _MIDDLE)[not stretched :] if clarity < 1 else ():
        if (
            view := Scored.of(replace(cells, lattice=cells.lattice.squared(share)), skin, classifier)
        ).clarity > clarity:
            clarity, best = view.clarity, view
    return best


def class_scores(prediction: Prediction) -> Floats:
    """A prediction's scores in the order of CLASSES: (n, CLASSES). Any other label counts as no cell."""
    columns = [CLASSES.index(name) if name in CLASSES else NONE for name in prediction.classes]
    return np.asarray(prediction.scores @ np.eye(len(CLASSES))[columns])
