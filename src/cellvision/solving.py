"""The verb `solve`."""

from functools import cache
from inspect import signature
from typing import Any

from . import games
from .board import Board
from .errors import BadInput
from .plan import Plan


def solve(board: Board, **options: Any) -> Plan:
    """Plan the next moves on a board. Each game's page in the manual lists its options.

    Raises `ImpossibleBoard` if the game's rules cannot produce the board.
    """
    if not isinstance(board, Board):
        raise BadInput(f"solve takes a Board, not {type(board).__name__}: use cellvision.read or Board.from_text first")
    known = options_of(board.game)
    if strange := sorted(options.keys() - known):
        raise BadInput(f"{board.game} has no option {strange[0]!r}; it takes {', '.join(known) or 'none'}")
    return games.solver(board.game).solve(board, **options)


@cache
def options_of(game: str) -> tuple[str, ...]:
    """The names of the options that a game's solver takes."""
    return tuple(signature(games.solver(game).solve).parameters)[1:]
