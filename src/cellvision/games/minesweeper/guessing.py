"""Choose the cell to open when none is certain. The first step of `choose` that has an answer wins."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...errors import BadInput
from . import endgame, lookahead
from .counting import Count, count
from .position import HIDDEN, MINE, NO_TOTAL, SPENT, Array
from .tosses import CLOSE, Toss, chains, free_guesses, refunds, tosses


@dataclass(frozen=True)
class Effort:
    """How hard to think about a guess. Limits are on work, never on time, so a position always gets the same answer."""

    layouts: int  # the endgame search takes over at this many
    work: int  # the limit for one endgame search
    breadth: int
    rivals: int  # how many of the best guesses are followed one move further


EFFORTS = {
    "fast": Effort(layouts=200, work=1_000_000, breadth=127, rivals=0),
    "normal": Effort(layouts=2_000, work=20_000_000, breadth=4, rivals=0),
    "max": Effort(layouts=20_000, work=200_000_000, breadth=4, rivals=4),
}


@dataclass(frozen=True, slots=True)
class Guess:
    """`why` completes the sentence "It was chosen because"."""

    cell: int
    why: str


def effort_named(name: str) -> Effort:
    if not isinstance(name, str) or name not in EFFORTS:
        raise BadInput(f"effort must be one of {', '.join(EFFORTS)}, not {name!r}")
    return EFFORTS[name]


def first_click(shape: tuple[int, int], opening: bool) -> Guess:
    rows, columns = shape
    if not opening:
        return Guess(0, "a corner has the fewest neighbours, and so the best chance to open an area")
    inset = 3 if rows * columns > 16 * 16 else 2
    cell = min(inset, (rows - 1) // 2) * columns + min(inset, (columns - 1) // 2)
    return Guess(cell, "the first click opens an area, and from here that tends to be a large one")


def choose(counted: Count, effort: Effort, allowed: Array) -> Guess:
    """Pick one of the `allowed` cells, of which at least one must be hidden and not surely a mine."""
    counted = _without_mines(counted)
    position = counted.position
    hidden = position.cells == HIDDEN
    safest = int(np.where(hidden & allowed, counted.risk.round(12), 2).argmin())
    if counted.risk[safest] == 0:
        return Guess(safest, "it is safe if the total is the usual one")
    searchable = position.mines != NO_TOTAL and not (hidden & ~allowed).any()
    if searchable and (guess := _by_search(counted, effort)):
        return guess
    found = tosses(counted, min(lookahead.MOST_TOSSES, lookahead.WORK // counted.work))
    if guess := _by_toss(counted, [*found, *chains(counted)], allowed):
        return guess
    return _by_lookahead(counted, effort, refunds(counted, found), allowed) or Guess(safest, "no cell is safer")


def _without_mines(counted: Count) -> Count:
    """The same layouts, with every certain mine marked, so that a position has one form however it was reached."""
    position = counted.position
    mines = (counted.risk == 1) & (position.cells == HIDDEN)
    return (count(position.marked(mines, MINE)) or counted) if mines.any() else counted


def _by_search(counted: Count, effort: Effort) -> Guess | None:
    for region in _regions(counted, effort.layouts):
        if line := endgame.search(region, effort.work, later=effort.breadth):
            scope = "that are left" if region is counted else "of its walled-off region"
            return Guess(
                line.cell, f"a search found that it wins {line.wins:,} of the {line.layouts:,} layouts {scope}"
            )
    return None


def _regions(counted: Count, most: int) -> Iterator[Count]:
    """The games with few enough layouts to search: parts that nothing outside can tell about, then the whole board."""
    position, part_of = counted.position, counted.part_of
    hidden = position.cells == HIDDEN
    frontier = (part_of >= 0).nonzero()[0]
    near = position.near[frontier]
    leaks = (hidden[near] & (part_of[near] != part_of[frontier, None])).any(1)
    for part in sorted(set(part_of[frontier].tolist()) - set(part_of[frontier[leaks]].tolist())):
        inside = part_of == part
        mines = counted.risk[inside].sum()
        if abs(mines - round(mines)) < CLOSE and (hidden & ~inside).any():
            foreign = (position.cells >= 0) & ~inside[position.near].any(1)
            alone = position.marked((hidden & ~inside) | foreign, SPENT)
            whole = count(alone.with_total(position.mines - position.unplaced + round(mines)), counted.odds)
            free = count(alone.with_total(NO_TOTAL), counted.odds)
            if whole and free and abs(whole.log - free.log) < CLOSE and whole.layouts <= most:
                yield whole
    if counted.layouts <= most:
        yield counted


def _by_toss(counted: Count, found: list[Toss], allowed: Array) -> Guess | None:
    free = [
        (round(counted.risk[cell], 9), cell, rival) for cell, rival in free_guesses(counted, found) if allowed[cell]
    ]
    if not free:
        return None
    _, cell, rival = min(free)
    return Guess(
        cell,
        f"if it is a mine, no number can ever tell it from {counted.position.place(rival)}, "
        "so waiting would not lower the risk, and its number may help now",
    )


def _by_lookahead(counted: Count, effort: Effort, refund: Array, allowed: Array) -> Guess | None:
    options = lookahead.ranked(counted, refund, allowed)
    if not options:
        return None
    option = lookahead.best(counted, options)
    rivals = [o for o in options[: effort.rivals] if o.score > 0.985 * options[0].score]
    if len(rivals) > 1:
        deeper: list[lookahead.Option] = []
        for rival in rivals:
            deeper.append(lookahead.deepened(counted, rival, allowed, 1, max((o.score for o in deeper), default=0.0)))
        option = lookahead.best(counted, sorted(deeper, key=lambda o: -o.score))
    return Guess(
        option.cell,
        f"it has the best chance to survive this move and the next, and a {option.progress:.0%} chance of a certain one",
    )
