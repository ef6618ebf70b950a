"""The prior for something lying on a board, which is far rarer on screens than in the training scenes."""

import numpy as np

from ..arrays import Floats

_CELLS = 4  # that must be found covered, for there to be a cover in earnest


def in_plain_view(covered: Floats) -> float:
    """The probability that no large thing lies on a board, from that of each cell's being covered."""
    return float(1 - np.sort(covered, None)[-_CELLS:].min())


def log_prior(covered: Floats, rarer: float) -> float:
    """What to add to a logit of being covered, where covers are `rarer` than in training: nothing, once one shows."""
    return float(in_plain_view(covered) * np.log(rarer))
