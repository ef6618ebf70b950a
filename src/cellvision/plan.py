"""The plan: what solving produces."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from .board import Board

Move = dict[str, Any]
Status = Literal["playing", "won", "lost"]


@dataclass
class Plan:
    """The moves to make on `board`. A game's further figures are attributes too: `plan.probability`, `plan.combos`."""

    board: Board = field(repr=False)
    moves: list[Move]
    status: Status = "playing"
    details: dict[str, Any] = field(default_factory=dict, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the plan as plain JSON data."""
        return {"moves": self.moves, "status": self.status, **self.details}

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["details"][name]
        except KeyError:
            raise AttributeError(f"this plan has no {name!r}") from None

    def __str__(self) -> str:
        from . import games

        return games.solver(self.board.game).explain(self)

    def _repr_png_(self) -> bytes:
        from .drawing import as_png

        return as_png(self.board, self)
