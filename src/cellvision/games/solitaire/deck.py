"""Check a board against the deck, and name the cards that do not add up."""

from __future__ import annotations

from collections import Counter

from ...board import UNKNOWN, Board, Cell
from ...errors import ImpossibleBoard
from .rules import DECK, DONE, FACES, FREE_CELL, SUIT, Position

_MOST_NAMED = 6


def completed(board: Board) -> tuple[Position, dict[Cell, str]]:
    """The board's position, and what its `?` cards must be. Raises ImpossibleBoard unless one legal deck fits."""
    cards = _cards(board)
    seen = Counter(cards.values())
    if surplus := [card for card in DECK if seen[card] > DECK[card]]:
        raise _too_many(board, cards, surplus)
    missing = _missing(board, seen)
    unknown = [cell for cell, card in cards.items() if card == UNKNOWN]
    if missing.total() != len(unknown):
        shown = len(cards) + SUIT * board.cells.count([DONE])
        lacking = f" (no {_counted(missing)})" if missing else ""
        raise ImpossibleBoard(
            f"the board holds {shown} cards, not {DECK.total()}{lacking}: check the columns and the free cell",
            unknown,
        )
    if len(missing) > 1:
        raise ImpossibleBoard(
            f"cannot tell {named(unknown)}; the deck lacks {_counted(missing)}: type the board in",
            unknown,
        )
    deduced = dict(zip(unknown, missing.elements(), strict=True))
    cards |= deduced
    columns = (tuple(cards.get((c, d), DONE) for d in range(len(column))) for c, column in enumerate(board.cells))
    return Position(tuple(columns), cards.get(FREE_CELL)), deduced


def where(cell: Cell) -> str:
    """A card's place in words, counting from 1 as a player would."""
    return "the free cell's card" if cell == FREE_CELL else f"column {cell[0] + 1} card {cell[1] + 1}"


def _cards(board: Board) -> dict[Cell, str]:
    cards = {(c, d): card for c, column in enumerate(board.cells) for d, card in enumerate(column) if card != DONE}
    return cards if board.free is None else cards | {FREE_CELL: board.free}


def _missing(board: Board, seen: Counter[str]) -> Counter[str]:
    """The cards that are neither on the board nor in a collapsed pile."""
    gone = [face for face in FACES if not seen[face]]
    piles = [(c, 0) for c, column in enumerate(board.cells) if column == [DONE]]
    if len(piles) > len(gone):
        raise ImpossibleBoard(
            f"{len(piles)} collapsed and {len(FACES) - len(gone)} face-up suits make more than {len(FACES)}: "
            "check the faces and the collapsed columns",
            piles,
        )
    return DECK - seen - Counter(gone[: len(piles)] * SUIT)


def _too_many(board: Board, cards: dict[Cell, str], surplus: list[str]) -> ImpossibleBoard:
    def confidence(cell: Cell) -> float:
        return 1.0 if board.confidence is None or cell == FREE_CELL else board.confidence[cell[0]][cell[1]]

    doubtful = sorted((cell for cell, card in cards.items() if card in surplus), key=confidence)
    seen = Counter(cards.values())
    excess = ", ".join(f"{seen[card]} of {card}" for card in surplus)
    short = Counter({card: count for card, count in (DECK - seen).items() if seen[card] or card not in FACES})
    lacking = f" and lacks {_counted(short)}" if short else ""
    return ImpossibleBoard(f"not a legal deck: it has {excess}{lacking}; check {named(doubtful)}", doubtful)


def _counted(cards: Counter[str]) -> str:
    return ", ".join(card if count == 1 else f"{card} x{count}" for card, count in cards.items())


def named(cells: list[Cell]) -> str:
    """Several cards' places in words."""
    more = f" and {len(cells) - _MOST_NAMED} more" if len(cells) > _MOST_NAMED else ""
    return ", ".join(map(where, cells[:_MOST_NAMED])) + more
