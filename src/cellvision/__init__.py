"""Find the board in a game screenshot, name every cell, solve it and play it.

Cells are ``(row, column)`` from 0, points are ``(x, y)`` in pixels, and pictures are 8-bit BGR.
The names in ``__all__`` are the public interface; every submodule is private and may move.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .board import Board
from .errors import BoardNotFound, CellVisionError, ImpossibleBoard
from .plan import Plan

if TYPE_CHECKING:
    from .agent import play
    from .classify.dataset import load_dataset
    from .classify.estimator import CellClassifier, ColourShapeFeatures
    from .classify.skin import Skin
    from .drawing import draw
    from .evaluation import evaluate
    from .labelling import label
    from .reading import locate, read
    from .simulation import simulate
    from .solving import solve
    from .teaching import teach

__all__ = [
    "Board",
    "BoardNotFound",
    "CellClassifier",
    "CellVisionError",
    "ColourShapeFeatures",
    "ImpossibleBoard",
    "Plan",
    "Skin",
    "draw",
    "evaluate",
    "label",
    "load_dataset",
    "locate",
    "play",
    "read",
    "simulate",
    "solve",
    "teach",
]
__version__ = "0.1.0"

# Loaded on first use: OpenCV, scikit-learn and numba together take seconds to import.
_HOMES = {
    "CellClassifier": "classify.estimator",
    "ColourShapeFeatures": "classify.estimator",
    "Skin": "classify.skin",
    "draw": "drawing",
    "evaluate": "evaluation",
    "label": "labelling",
    "load_dataset": "classify.dataset",
    "locate": "reading",
    "play": "agent",
    "read": "reading",
    "simulate": "simulation",
    "solve": "solving",
    "teach": "teaching",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
