"""Find rectangular lattices in a picture."""

from ..board import Box
from ..errors import BoardNotFound
from ..pictures import Picture
from .lattice import Lattice


def find(picture: Picture, *, box: Box | None = None, shape: tuple[int, int] | None = None) -> Lattice:
    if box is None or shape is None:
        raise BoardNotFound("no grid is in the picture: give its box and shape")
    return Lattice.even(box, shape)
