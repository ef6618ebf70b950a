"""`play --learn`: a skin from no labels at all.

A new game shows the hidden tile. A right click shows the flag. A look is a number if the game went on after it
appeared, and the rules then say which. A board that has changed in a way that the clicks cannot explain is never
clicked, and a game is won or lost only if the other result cannot be.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from ....arrays import Picture
from ....board import UNKNOWN, Board, Box, Cell
from ....errors import ImpossibleBoard
from ....plan import Move, Plan
from ....registry import find_game
from ...player import BasePlayer, GameWindow, Illegible, Outcome, Setup, Verdict
from ..cells import around, cell_of, cells_of, untouched
from ..options import Options
from ..solver.digit_inference import Clue
from ..solver.planner import solve
from .ending import UNTOLD
from .knowledge import Knowledge
from .player import FEW_UNSURE, UNHEEDED, MinesPlayer, looks_the_same
from .steps import Step, scattered
from .unlabelled import HIDDEN

MARKS = ("flag", "question")  # in the order in which right clicks show them
ALL_MINES = 3  # a lost game that shows this many mines shows them all
PROVEN_LOSSES = 2  # after which a look ends a game at once
AT_REST = 1.0  # seconds for which an ending must stay the same, as mines may be shown one by one


class Learner(Knowledge):
    """Reads and plays with what it has learnt so far."""

    def read(self, picture: Picture, box: Box | None, shape: tuple[int, int] | None) -> Board:
        return self.tiles.read(picture, box, shape)

    def player(self, window: GameWindow, setup: Setup, illegible: Illegible | None = None) -> BasePlayer:
        return LearningPlayer(window, setup, self, illegible)


class LearningPlayer(MinesPlayer):
    still = 0.2

    def __init__(self, window: GameWindow, setup: Setup, known: Knowledge, illegible: Illegible | None) -> None:
        super().__init__(window, setup)
        self.known = known
        self._told: dict[str, str] = {}
        self._can_flag, self._game = True, 0
        self.begin()
        if illegible:
            self._take_over(illegible.board, illegible.moves)

    def begin(self) -> None:
        self._totals.begin()
        self._game += 1
        self._step: Step | None = None  # the clicks whose effect is awaited
        self._taken: Step | None = None  # the last clicks that opened something
        self._unheeded = 0
        self._tested: Cell | None = None  # by a right click
        self._cycle: list[str] = []  # the looks that it has shown since it was hidden
        self._marking = False  # whether the last click was a right one
        self._resting: tuple[object, float] = None, 0.0  # what an ending shows, and since when
        self._judged = False  # whether that has been

    def objection(self, board: Board, waited: float) -> str | None:
        if (step := self._step) is None:
            return None if untouched(board) else "learning needs a new game"
        strange = board.shape != step.before.shape or self._strays(step, board)
        return "something other than the clicks has changed the board" if strange else None

    def vanished(self, board: Board | None, waited: float) -> Verdict:
        if (step := self._step) is None:
            return "untold" if board and waited > AT_REST else "playing"
        under = self.window.look_through()
        board, now = under or board, self.window.now()
        if board and board.shape != step.before.shape:
            board = None
        if self._resting[0] != (shown := (id(step), board and board.cells)):
            self._resting, self._judged = (shown, now), False
        if not self._judged and min(waited, now - self._resting[1]) > AT_REST:
            self._judged = True
            if outcome := self._ending(step, board, veiled=under is not None):
                return outcome
            if self._marking:  # the right click may have opened a menu
                self._can_flag = False
                self.window.escape()
        return "untold" if waited > UNTOLD else "playing"

    def plan(self, board: Board) -> Plan:
        known, step = self.known, self._step
        if step is None:
            find_game("minesweeper").look_around(board)
            self._totals.note(board)
        else:
            self._observe(step, board)
        known.saw(self._game, board)
        self._step, self._marking = Step(board), False
        suspect = self._suspect(board)
        if self._unheeded >= UNHEEDED or (suspect and known.hit[_look(board, suspect)] >= PROVEN_LOSSES):
            return Plan(board, [])
        if self._is_to_mark(board) and self._tested:
            self._marking = True
            return Plan(board, [_click(self._tested, "right", "to see what a flag looks like")])
        known.inference.consider(known.clue(board))
        opens = [move for move in self._solved(board).moves if move["action"] == "open"]
        self._step.guess = next((cell_of(move) for move in opens if not move["certain"]), None)
        return Plan(board, [_click(move["cell"], "left", move["reason"], move["certain"]) for move in opens])

    def perform(self, move: Move, board: Board) -> None:
        if news := sorted(set(self.known.labels.values()) - {HIDDEN, *self._told.values()}):
            self._told = self.known.labels
            self.window.say(f"learnt the look of {', '.join(news)}")
        self.idle = not looks_the_same(self.window, board, cell_of(move))  # it has opened, or something lies on it
        if not self.idle:
            super().perform(move, board)
            if self._step and not self._marking:
                self._step.clicked.append(cell_of(move))

    def dead_end(self, plan: Plan) -> Outcome | None:
        """The result of a game in plain view that takes no more clicks, or has no cell left to click."""
        if plan.moves:
            return "untold" if self._marking else None
        board = plan.board
        suspect, shut = self._suspect(board), cells_of(board, HIDDEN, *self.known.marks)
        clear = _cleared(board, shut)
        may_have_won = self._may_have_won(clear)
        if suspect and (not may_have_won or _look(board, suspect) in self.known.hit):
            self.known.hit[_look(board, suspect)] += 1
            self.known.ended(self.known.clue(board, {suspect}))
            return "lost"
        if not may_have_won or self._cycle:
            return "untold"
        return self._won(clear) if self._proved_clear(board, shut, suspect) or not suspect else "abandoned"

    def _take_over(self, read: Board, moves: Sequence[Move]) -> None:
        """Go on with a game whose board was last `read` before these moves. What was open by then is a number."""
        known, board = self.known, self.known.tiles.take_over(read)
        known.marks |= {_look(board, cell): mark for mark in MARKS for cell in cells_of(read, mark)}
        known.digits |= {look for row in board.cells for look in row} - {HIDDEN, *known.marks}
        self._totals.note(read)
        guess = next((cell_of(move) for move in moves if not move["certain"]), None)
        self._step = Step(board, guess, list(map(cell_of, moves)))

    def _strays(self, step: Step, board: Board) -> set[Cell]:
        """The changed cells that no click explains. Some programs highlight the cell that was last opened."""
        spared = {self._tested, *(self._taken.clicked[-1:] if self._taken else ())}
        return {cell for cell in step.changed(board) - step.opened(board, self.known.may_be) if cell not in spared}

    def _suspect(self, board: Board) -> Cell | None:
        """The last guess, if it has opened on a look that is not known to be a number."""
        guess = self._taken and self._taken.guess
        return guess if guess and _look(board, guess) not in {HIDDEN, *self.known.digits} else None

    def _observe(self, step: Step, board: Board) -> None:
        """The game went on if the clicks opened something, so every look that was open before them is a number."""
        known, opened = self.known, step.opened(board, self.known.may_be)
        if self._tested in opened:
            self._tested = None
        if not opened.intersection(step.clicked):
            self._unheeded = 0 if step.changed(board) else self._unheeded + bool(step.clicked)
            return
        if self._taken:
            known.floods |= len(self._taken.opened(step.before, known.may_be)) > len(self._taken.clicked)
        self._taken, self._unheeded = step, 0
        looks = {look for row in step.before.cells for look in row}
        looks |= {_look(board, cell) for cell in step.clicked if cell != step.guess}
        known.digits |= looks - {HIDDEN, *known.marks, *self._cycle}

    def _is_to_mark(self, board: Board) -> bool:
        """Right-click one cell until it is hidden again, once a game has begun, and name what it showed meanwhile."""
        hidden, marks = cells_of(board, HIDDEN), self.known.marks
        if self._tested is None:
            if hidden and self._taken and self._can_flag and not marks:  # in the middle, where a menu would show
                self._tested = min(sorted(hidden), key=lambda cell: math.dist(cell, [side / 2 for side in board.shape]))
            return self._tested is not None
        if self._tested in hidden:
            marks |= dict(zip(self._cycle, MARKS, strict=False)) if not marks else {}
            self._cycle = []
        elif _look(board, self._tested) not in self._cycle:
            self._cycle.append(_look(board, self._tested))
        return bool(self._cycle)

    def _solved(self, board: Board) -> Plan:
        numbers = self.known.inference.numbers
        cells = [[look if look == HIDDEN else str(numbers.get(look, UNKNOWN)) for look in row] for row in board.cells]
        options = replace(Options(**self.solver_options), mines=self._totals.of(board))
        return solve(Board("minesweeper", cells), options)

    def _ending(self, step: Step, board: Board | None, *, veiled: bool) -> Outcome | None:
        """The result that a spoiled board proves, or that the clicks do where `board` is None."""
        known, before = self.known, step.before
        was_shut = cells_of(before, HIDDEN) | ({self._tested} if self._tested else set())
        if self._suspect(before) and not (board and step.opened(board, known.may_be)):
            step = self._taken or step  # the ending has come late
            before, was_shut = step.before, was_shut | cells_of(step.before, HIDDEN)
        safe = set(step.clicked) - {step.guess}
        if board is None or len(step.changed(board) - was_shut) > len(cells_of(before, *known.digits)) / 2:
            proved = not self._suspect(before) and self._proved_clear(before, was_shut - safe)
            return "won" if safe and proved else None
        plain = not veiled and not step.changed(board) - was_shut
        opened = step.opened(board, known.may_be)
        opened = opened if plain else opened & cells_of(board, *known.digits)
        # The board as the game has it, with no word of what lies over it.
        cells = [list(row) for row in before.cells]
        for r, c in was_shut:
            cells[r][c] = board.cells[r][c] if (r, c) in opened else UNKNOWN if (r, c) in safe else HIDDEN
        true, shut = replace(before, cells=cells), was_shut - opened - safe
        suspect = step.guess if step.guess and _look(board, step.guess) not in {HIDDEN, *known.digits} else None
        strays = (step.changed(board) - opened - cells_of(board, HIDDEN)) - {self._tested}
        may_have_won = self._may_have_won(clear := _cleared(true, shut - {suspect}))
        flagged = plain and len(shut) > 1 and shut <= cells_of(board, *known.marks)
        if may_have_won and (flagged or self._proved_clear(true, shut - {suspect}, suspect)):
            if plain:
                known.saw(self._game, board)
            return self._won(clear)
        mine = scattered(strays, board)
        if mine is None or mine in known.digits or mine in known.marks or not cells_of(board, mine) <= was_shut:
            return None
        spared = cells_of(board, HIDDEN)  # a win would mark every cell that is left
        if suspect and (spared or not may_have_won or _look(board, suspect) in {mine, *known.hit}):
            return self._lost(true, suspect, board if plain else None, mine)
        if may_have_won and shut <= cells_of(board, mine) | {self._tested}:  # every cell that is left is marked alike
            return "abandoned" if suspect else self._won(clear)
        return None

    def _may_have_won(self, clear: Clue) -> bool:
        """Whether the numbers allow that every shut cell is a mine, and touch all but a few of those."""
        walled_in = [cell for cell in clear.mines if clear.mines.issuperset(around(cell, clear.shape))]
        return bool(clear.mines) and len(walled_in) <= FEW_UNSURE and self.known.inference.fits(clear)

    def _proved_clear(self, board: Board, shut: set[Cell], suspect: Cell | None = None) -> bool:
        """Whether every shut cell is proved to be a mine, and a guess of unknown look to be none."""
        with suppress(ImpossibleBoard):
            risks = self._solved(board).probability
            return all(risks[r][c] == 1 for r, c in shut) and not (suspect and risks[suspect[0]][suspect[1]])
        return False

    def _won(self, clear: Clue) -> Outcome:
        self.known.digits |= set(clear.open.values())
        self.known.ended(clear)
        return "won"

    def _lost(self, true: Board, hit: Cell, plain: Board | None, mine: str) -> Outcome:
        """Looks are learnt only from an ending in `plain` view."""
        known, mines, safe = self.known, {hit}, set()
        if plain is not None:
            known.tiles.adopt(plain)
            known.hit[_look(plain, hit)] += 1
            known.shown.add(mine)
            mines |= cells_of(plain, mine)
            safe = cells_of(plain, HIDDEN) if len(mines) >= ALL_MINES else set()
        known.ended(known.clue(true, mines, safe))
        return "lost"


def _cleared(board: Board, shut: set[Cell]) -> Clue:
    """The clue that a board would be if its shut cells were its mines."""
    cells = {(r, c): look for r, row in enumerate(board.cells) for c, look in enumerate(row) if (r, c) not in shut}
    opened = {cell: look for cell, look in cells.items() if look not in (HIDDEN, UNKNOWN)}
    return Clue(board.shape, opened, frozenset(shut), frozenset(cells.keys() - opened.keys()))


def _look(board: Board, cell: Cell) -> str:
    return board.cells[cell[0]][cell[1]]


def _click(cell: Sequence[int], button: Literal["left", "right"], reason: str, certain: bool = True) -> Move:
    return {"action": "click", "cell": list(cell), "button": button, "reason": reason, "certain": certain}
