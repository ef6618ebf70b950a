"""Sort a board's crops into kinds of piece with the fitted answer to "the same piece?", and give each kind its name."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import SIDE, Crops, Floats, Ints, Labels, Mask
from ..board import UNKNOWN
from ..cells import Cells
from ..classify.clustering import agglomerate, cluster, flat_clusters
from ..classify.prediction import FAMILIAR, Decision, Prediction
from ..geometry.offset_rows import places_in
from . import covers, pairs
from .layers import shipped_layers
from .pairs import COVERED, GAME, NO_PIECE, PIECE, Inputs
from .similarity import Appearance

NO_CROPS = np.zeros((0, SIDE, SIDE, 3), np.uint8)
_MOST_CROPS = 400  # that are compared pair by pair
# The network's logits are averaged over these quarter turns and orders of the colours, as it was trained on all.
_VIEWS = (0, [0, 1, 2]), (1, [1, 2, 0]), (2, [2, 1, 0]), (3, [2, 0, 1])
_RARER = 0.2  # covers and stains on screens than in training
_OVERSTATED = 27  # the odds of a game in training are 9, and on screens a grid of icons is the commoner
_AGREED = 0.75  # of a kind's cells that a classifier names, that must have one label


def located(cells: Cells) -> Floats:
    """What the locator says of each cell, as `Inputs.of` takes it: (cells, 4)."""
    maps = cells.covered, cells.holes + cells.outside * (bubbles := cells.shifted is not None), cells.blockers
    return np.column_stack([*np.reshape(maps, (3, -1)).clip(0, 1), np.full(cells.covered.size, bubbles)])


def places_of(cells: Cells) -> Ints:
    """Each cell's (row, half-column), row by row from row 0: (cells, 2)."""
    places = places_in(np.ones(cells.lattice.shape, bool), cells.shifted)
    return np.asarray(places - (places[0, 0], 0))


@dataclass(frozen=True, eq=False)
class Pieces:
    """The kinds among n crops. The arrays are (n,), but for `classes`."""

    kinds: Ints  # numbered from 0. A crop with no piece in sight has the kind that it is nearest to
    probability: Floats  # that the crop shows a piece of that kind and of no other
    classes: Floats  # (n, 3): the probabilities of `PIECE`, `NO_PIECE` and `COVERED`
    known: Ints  # the kind of each of the known crops
    dealt: float  # the probability that these are a game's pieces, and not icons or another game's tiles

    @classmethod
    def among(cls, crops: Crops, places: Ints, seen: Floats, known: Crops = NO_CROPS) -> Pieces:
        """Average-linkage clustering of the network's probabilities, cut at a half.

        `places` and `seen` are `places_of` and `located` for the crops. `known` are clear pieces from an earlier frame,
        which join their kinds.
        """
        every, tolerance = np.concatenate([crops, known]), 3.0
        while len((clusters := cluster(every, tolerance)).representatives) > _MOST_CROPS:
            tolerance *= 1.5
        seen = np.r_[seen, np.tile(seen[0] * (0, 0, 0, 1), (len(known), 1))]
        counts, layers = clusters.counts, shipped_layers("pieces")
        means = np.transpose([np.bincount(clusters.index, each) / counts for each in seen.T])
        ours, theirs = np.split(clusters.index, [len(crops)])
        beside = pairs.adjacency(places, ours, len(counts))
        pixels = Appearance.of(every[clusters.representatives]).pixels
        views = (Appearance(np.rot90(pixels, turns, (1, 2))[..., order].copy()) for turns, order in _VIEWS)
        answers = (pairs.logits(layers, Inputs.of(view, counts, means, beside))[-1] for view in views)
        classes, same = (np.mean(each, 0, float) for each in zip(*answers, strict=True))
        classes, dealt = classes[:, :GAME], float(layers.sigmoid(classes[:, GAME].mean() - np.log(_OVERSTATED)))
        covered = np.maximum(seen[:, 0], layers.softmax(classes)[clusters.index, COVERED])  # the locator misses stains
        classes[:, COVERED] += covers.log_prior(covered, _RARER)
        # The locator's word on holes and blockers counts again, as training spoils it more often than screens do.
        classes[:, NO_PIECE] += covers.in_plain_view(seen[:, 0]) * np.log1p(means[:, 1] + means[:, 2])
        classes, same = layers.softmax(classes), layers.sigmoid(same)
        clear = np.flatnonzero(classes[:, PIECE] >= min(0.5, classes[:, PIECE].max()))
        groups = flat_clusters(agglomerate(1 - same[np.ix_(clear, clear)]), len(clear), 0.5)
        members = np.zeros((len(counts), groups.max() + 1))
        members[clear, groups] = counts[clear]
        np.fill_diagonal(same, 1)
        # Each crop's mean probability of being the same as a kind's other cells, or 1 if it is all of that kind.
        own, sizes = members > 0, members.sum(0)
        affinity = (same @ members - own + 1e-6 * own) / (sizes - own + 1e-6)
        kinds = np.where(own.any(1), own.argmax(1), affinity.argmax(1))
        rivals = affinity * (sizes >= sizes[kinds, None]) * (np.arange(len(sizes)) != kinds[:, None])
        probability = classes[:, PIECE] * affinity[np.arange(len(kinds)), kinds] * (1 - rivals.max(1))
        return cls(kinds[ours], probability[ours], classes[ours], kinds[theirs], dealt)

    def first(self, count: int) -> Pieces:
        return replace(
            self, kinds=self.kinds[:count], probability=self.probability[:count], classes=self.classes[:count]
        )

    @property
    def sure(self) -> Mask:
        return Decision.at(self.kinds, self.probability).sure

    @property
    def shown(self) -> Mask:
        """Which crops show a piece, of whatever kind."""
        return np.asarray(self.classes[:, PIECE] > 0.5)

    @property
    def count(self) -> int:
        return int(max(self.kinds.max(), self.known.max(initial=0))) + 1

    def decision(self, names: Labels, empty: str) -> Decision:
        """Each crop's label, given one of `names` for each kind and the label for no piece."""
        bare = self.classes[:, NO_PIECE]
        return Decision.at(
            np.where(bare > self.probability, empty, names[self.kinds]), np.maximum(self.probability, bare)
        )

    def names(self, prediction: Prediction) -> Labels:
        """For each kind, the label that a classifier gives its clear cells, or `?` if it gives none or several.

        Of two kinds with one label, the more novel is one that the classifier was never taught.
        """
        names, labels = np.full(self.count, UNKNOWN, object), prediction.decision.labels
        members = [self.sure & (self.kinds == kind) for kind in range(self.count)]
        for kind in np.argsort([np.median(prediction.novelty[cells]) if cells.any() else np.inf for cells in members]):
            votes = Counter(labels[members[kind] & (labels != UNKNOWN)].tolist())
            for label, count in votes.most_common(1):
                names[kind] = label if count >= _AGREED * votes.total() and label not in names else UNKNOWN
        return names

    def named(self, prediction: Prediction, empty: str) -> Decision:
        """The decision with each kind named by a classifier. Its word stands on a crop like one it was taught."""
        theirs, ours = prediction.decision, self.decision(self.names(prediction), empty)
        agreed, seen = theirs.guesses == ours.guesses, self.classes[:, COVERED] < 0.5
        stands = theirs.sure & seen & ((prediction.novelty < FAMILIAR) | (agreed & (ours.confidence > 0.5)))
        decision = ours.vetoed(theirs.sure & ~agreed & (ours.guesses != empty)).overruled(
            stands & ~(agreed & ours.sure), theirs
        )
        guesses = np.where(decision.sure, decision.guesses, theirs.guesses)
        return replace(decision.vetoed(~decision.sure & ~agreed), guesses=guesses, predicted=theirs.guesses)
