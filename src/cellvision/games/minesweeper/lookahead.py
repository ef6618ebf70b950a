"""Score a guess by what it leads to: for each number that it could show, how safe is the move after?"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ...compiled import compiled
from .counting import ROOMS, Count, TooHard, count
from .position import HIDDEN, MINE, NO_TOTAL, NOWHERE, Array
from .sweep import NO_ROOM, sweep
from .tosses import refunds, tosses

REFUND = 0.9  # the part of a toss's cost that is credited to a guess that settles it
RUNNER_UP = 0.2  # the weight of the second safest cell in an outlook; the safest has the rest
PROGRESS = 0.001  # the bonus for a number that proves a cell safe: no more than a tie-break
OUTSIDERS = 12  # the most cells off the frontier to try
MOST_TOSSES = 40
WORK = 10_000_000  # of the sweeps for one choice, so that a vast or tangled board is not slow

# With the boxes weighted a little unevenly, risks add up to a whole number only where every layout has that sum.
JITTER, WHOLE = 1e-5, 1e-11

CHANCE, OUTLOOK, PROVED, NEXT = 0, 1, 2, 3  # a row of `outcomes`


@dataclass(frozen=True, slots=True)
class Option:
    """A guess. `outcomes` has a row for each count of mines that it may turn out to have among its hidden neighbours.

    CHANCE is that of the count if the cell is safe, OUTLOOK the worth of the position then, from 0 to 1, PROVED how
    many live cells it proves safe, and NEXT the safest live cell. `stake` is the cell's safety plus its refund.
    """

    cell: int
    stake: float
    score: float
    outcomes: Array
    frees: Array  # whether each cell is safe whenever this one is

    @property
    def dead(self) -> bool:
        return np.count_nonzero(self.outcomes[:, CHANCE]) < 2

    @property
    def progress(self) -> float:
        """The chance, if the cell is safe, that the next move is certain."""
        return float(self.outcomes[self.outcomes[:, PROVED] > 0, CHANCE].sum())


def ranked(counted: Count, refund: Array, allowed: Array) -> list[Option]:
    """The live guesses that could be the best, best first."""
    stakes = 1 - counted.risk + REFUND * refund
    options, lead = [], 0.0
    for cell in _candidates(counted, stakes, allowed)[: WORK // (5 * counted.work)]:
        if stakes[cell] * (1 + PROGRESS) <= lead:
            break
        if (option := appraised(counted, cell, stakes[cell])) and not option.dead:
            options.append(option)
            lead = max(lead, option.score)
    return sorted(options, key=lambda option: -option.score)


def _candidates(counted: Count, stakes: Array, allowed: Array) -> list[int]:
    """The frontier, and the cells off it with the fewest neighbours off it: corners, and those that hug the frontier."""
    hidden = counted.position.cells == HIDDEN
    off = hidden & (counted.box_of == 0)
    outsiders = (off & allowed).nonzero()[0]
    near = counted.position.near[outsiders]
    strangers, company = off[near].sum(1), hidden[near].sum(1)
    order = np.lexsort((company, strangers + (strangers == company) * (company > 3)))[:OUTSIDERS]
    cells = np.concatenate([(hidden & ~off & allowed).nonzero()[0], outsiders[order]])
    chosen: list[int] = cells[np.argsort(-stakes[cells].round(9), kind="stable")].tolist()
    return chosen


def appraised(counted: Count, cell: int, stake: float) -> Option | None:
    """Score one guess, or return None if counting after it is too hard."""
    position = counted.position
    cells = position.cells.copy()
    cells[cell] = len(position.around(cell, MINE))
    unplaced = NO_TOTAL if position.mines == NO_TOTAL else position.unplaced
    for room in (counted.room, 8 * counted.room):
        logs, fits, risks, box_of, _, work = sweep(
            cells, position.near, unplaced, counted.odds, JITTER, cell, room, counted.seed
        )
        if work != NO_ROOM:
            outcomes, frees = np.zeros((len(logs), 4)), cells == HIDDEN
            worth = _weigh_outcomes(cells, position.near, box_of, logs, fits, risks, outcomes, frees)
            return Option(cell, stake, stake * worth, outcomes, frees)
    return None


@compiled
def _weigh_outcomes(
    cells: Array, near: Array, box_of: Array, logs: Array, fits: Array, risks: Array, outcomes: Array, frees: Array
) -> float:
    """Fill in an option's `outcomes` and `frees`, and return its mean outlook."""
    top = -np.inf
    for number in range(len(logs)):
        if fits[number] > 0 and logs[number] > top:
            top = logs[number]
    total = worth = progress = 0.0
    for number in range(len(logs)):
        if fits[number] == 0:
            continue
        risk = risks[number]
        least = second = least_dead = 2.0
        proved, safest = 0, NOWHERE
        for cell in range(len(cells)):
            if cells[cell] != HIDDEN:
                continue
            own = risk[box_of[cell]]
            frees[cell] &= own == 0
            if own == 1 or own >= second > 0 or own > second:
                continue
            if _is_dead(cells, near, box_of, risk, cell):
                least_dead = min(least_dead, own) if own else least_dead
                continue
            proved += own == 0
            if own < least:
                least, second, safest = own, least, cell
            else:
                second = own
        if least > 1:
            least = least_dead if least_dead < 1 else 0.0
        outlook = 1 - (1 - RUNNER_UP) * least - RUNNER_UP * (second if second < 1 else least)
        chance = math.exp(logs[number] - top)
        outcomes[number, CHANCE], outcomes[number, OUTLOOK] = chance, outlook
        outcomes[number, PROVED], outcomes[number, NEXT] = proved, safest
        total, worth, progress = total + chance, worth + chance * outlook, progress + chance * (proved > 0)
    for number in range(len(logs)):
        outcomes[number, CHANCE] /= total + (total == 0)
    return worth / total * (1 + PROGRESS * progress / total) if total else 0.0


@compiled
def _is_dead(cells: Array, near: Array, box_of: Array, risk: Array, cell: int) -> bool:
    """Whether a cell and its neighbours hold the same number of mines in every layout. That misses a few dead cells."""
    mines = risk[box_of[cell]]
    for k in range(8):
        if cells[near[cell, k]] == HIDDEN:
            mines += risk[box_of[near[cell, k]]]
    if abs(mines - math.floor(mines + 0.5)) > WHOLE:
        return False
    for k in range(9):  # part of a box can have a whole mean, but never a fixed sum
        member = near[cell, k] if k < 8 else cell
        if cells[member] == HIDDEN and 0 < risk[box_of[member]] < 1:
            if box_of[member] == 0:
                return False
            for j in range(8):
                if cells[near[member, j]] >= 0:
                    for i in range(8):
                        mate = near[near[member, j], i]
                        inside = mate == cell
                        for h in range(8):
                            inside |= mate == near[cell, h]
                        if box_of[mate] == box_of[member] and not inside:
                            return False
    return True


def best(counted: Count, options: list[Option]) -> Option:
    """The first option, unless a safer one would be opened straight after it in any case."""
    leader = options[0]
    possible = leader.outcomes[leader.outcomes[:, CHANCE] > 0]
    for option in options[1:]:
        follows = leader.frees[option.cell] or (possible[:, NEXT] == option.cell).all()
        if follows and counted.risk[option.cell] < counted.risk[leader.cell] - 1e-9:
            return option
    return leader


def deepened(counted: Count, option: Option, allowed: Array, depth: int, lead: float = 0.0) -> Option:
    """Score an option again, with the best score of the move after in place of each outlook.

    It is given up, with a score below `lead`, as soon as it cannot reach that.
    """
    position, outcomes = counted.position, option.outcomes.copy()
    least = len(position.around(option.cell, MINE))
    hope = 1.0
    for number in np.argsort(outcomes[:, CHANCE] * (outcomes[:, OUTLOOK] - 1)).tolist():
        chance, outlook, proved, _ = outcomes[number]
        if chance > 0.01 and proved < 2 and option.stake * hope > lead:
            try:
                after = count(position.marked(option.cell, least + number), counted.odds, ROOMS[2])
            except TooHard:
                after = None
            if after is not None:
                options = ranked(after, refunds(after, tosses(after, MOST_TOSSES)), allowed)
                outlook = options[0].score if options else outlook
        outcomes[number, OUTLOOK] = outlook
        hope -= chance * (1 - outlook)
    return replace(option, score=option.stake * hope, outcomes=outcomes)
