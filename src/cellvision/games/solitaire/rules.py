"""The deck and the moves of EXAPUNKS solitaire."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral
from typing import Literal

from ...board import Board, Cell
from ...plan import Move

COLUMNS = 9
DEALT = 4  # cards in each column of a deal
LONGEST = 8  # a dealt column that ends in a 10, with 9 to 6 on it
SUIT = 4  # faces of one suit
RUN = 5  # 10 down to 6
DONE = "done"
FREE: Literal["free"] = "free"
FREE_CELL: Cell = (COLUMNS, 0)  # how the free cell is named among (column, depth) pairs

NUMBERS = tuple(f"{rank}{colour}" for colour in "RB" for rank in range(6, 11))
FACES = ("FH", "FD", "FC", "FS")
CARDS = NUMBERS + FACES
DECK = Counter({card: SUIT if card in FACES else 2 for card in CARDS})

Place = int | Literal["free"]

_WORDS = {"R": "red", "B": "black", "H": "heart", "D": "diamond", "C": "club", "S": "spade"}


def spoken(card: str) -> str:
    """A card's name in words: ``red 8``, ``club face``."""
    return f"{_WORDS[card[-1]]} {'face' if card in FACES else card[:-1]}"


def is_red(card: str) -> bool:
    return card[-1] in "RHD"


def fits(card: str, onto: str) -> bool:
    """Whether `card` may be put on `onto`."""
    if card in NUMBERS and onto in NUMBERS:
        return int(card[:-1]) + 1 == int(onto[:-1]) and is_red(card) != is_red(onto)
    return card == onto and card in FACES


def is_run(cards: Sequence[str]) -> bool:
    return all(fits(upper, lower) for lower, upper in pairwise(cards))


def is_collapsed(column: Sequence[str]) -> bool:
    return DONE in column or (len(column) == SUIT and column[0] in FACES and is_run(column))


def is_finished(column: Sequence[str]) -> bool:
    return is_collapsed(column) or (len(column) == RUN and is_run(column))


@dataclass(frozen=True)
class Position:
    """The nine columns, each from its buried card to its free one, and the free cell."""

    columns: tuple[tuple[str, ...], ...]
    free: str | None = None

    @classmethod
    def of(cls, board: Board) -> Position:
        return cls(tuple(map(tuple, board.cells)), board.free)

    @classmethod
    def dealt(cls, seed: str | int) -> Position:
        """A uniform shuffle."""
        cards = list(DECK.elements())
        random.Random(seed).shuffle(cards)
        return cls(tuple(tuple(cards[start : start + DEALT]) for start in range(0, len(cards), DEALT)))

    def board(self) -> Board:
        return Board("solitaire", list(map(list, self.columns)), free=self.free)

    @property
    def won(self) -> bool:
        return self.free is None and all(not column or is_finished(column) for column in self.columns)

    def collapsed(self) -> Position:
        """The same position with each column of four faces turned face down."""
        return Position(tuple((DONE,) if is_collapsed(column) else column for column in self.columns), self.free)

    def pile(self, place: Place) -> tuple[str, ...]:
        if place == FREE:
            return () if self.free is None else (self.free,)
        return self.columns[place]

    def allows(self, move: Move) -> bool:
        """Whether a move is well formed and legal."""
        places = move.get("from"), move.get("to")
        if not all(place == FREE or (isinstance(place, Integral) and place in range(COLUMNS)) for place in places):
            return False
        if not isinstance(move.get("count"), Integral):
            return False
        source, target, count = self.pile(move["from"]), self.pile(move["to"]), move["count"]
        if move["from"] == move["to"] or not 0 < count <= len(source) or is_collapsed(source) or is_collapsed(target):
            return False
        if move["to"] == FREE:
            return count == 1 and not target
        return is_run(target[-1:] + source[-count:])

    def along(self, moves: Iterable[Move]) -> Iterator[tuple[Position, Move]]:
        """Each move with the position in which it is made, up to the first that the rules do not allow."""
        position = self
        for move in moves:
            if not position.allows(move):
                return
            yield position, move
            position = position.after(move)

    def after(self, move: Move) -> Position:
        """The position that a legal move leads to."""
        source, count = self.pile(move["from"]), move["count"]
        piles = {move["from"]: source[:-count], move["to"]: self.pile(move["to"]) + source[-count:]}
        columns = tuple(piles.get(place, column) for place, column in enumerate(self.columns))
        return Position(columns, next(iter(piles.get(FREE, self.pile(FREE))), None)).collapsed()
