"""Drag orbs within the game's time, or swap gems, and wait for the cascade to end."""

from __future__ import annotations

from dataclasses import replace

import cv2

from ....board import Board, Cell, Point
from ....plan import Move, Plan
from ...player import GAME_OVER, BasePlayer, GameWindow, Outcome, Setup, Verdict, agree, centre, under_cover
from .. import rules
from ..options import Options
from ..solver.planner import rules_of, solve
from .living import LivingPieces

DRAG_TIME = 4.0  # seconds, as in Puzzle & Dragons with no skill to lengthen it
USED = 0.8  # the share of that time which a drag may take; the rest covers the game's lag
QUICKEST_STEP, EASY_STEP = 0.05, 0.08  # seconds; the first is what bots for the real game report as reliable
SWAP_TIME = 0.12
CASCADE = 3.0  # seconds after which lines that do not clear, or a board with no swap, are taken to be at rest
SELECTED = 4.0  # mean difference in levels, from which a gem looks selected
MISSES = 2  # swaps in a row that a gesture which has worked may lose, before the other is tried
ODD_GEMS = 0.1  # the share of a gem board that may stay `?`, as special gems do, and be played around


class Player(BasePlayer):
    game = "orbs"
    still = 0.3
    reaction = 2.0

    def __init__(self, window: GameWindow, setup: Setup) -> None:
        super().__init__(window, setup)
        self._time = USED * (setup.drag_time or DRAG_TIME)
        self._step = QUICKEST_STEP  # the least seconds for one, which drags are planned with
        self._clicks = False  # whether to swap with two clicks, and not with a drag
        self._allowed_misses = 0
        self.begin()

    def begin(self) -> None:
        self._living = LivingPieces()
        self._swapped: tuple[Board, list[Cell]] | None = None  # the last swap, and the board that it was made on
        self._moved = self._scored = False  # whether a move has been made in this game, and one has been taken
        self._gone: float | None = None  # since when no board has been in plain view

    def steadied(self, board: Board) -> Board:
        return self._living.steadied(board) if self._options(board).rules == "swap" else board

    def same(self, one: Board, other: Board) -> bool:
        return agree(one, other)

    def objection(self, board: Board, waited: float) -> str | None:
        swaps, (rows, columns) = self._options(board).rules == "swap", board.shape
        if self._hidden(board) and waited < 2 * GAME_OVER:
            return "a part of the board is hidden"
        if waited > CASCADE:
            odd = swaps and len(board.unsure) <= ODD_GEMS * rows * columns
            return None if odd else super().objection(board, waited)
        if set(board.unsure) - self._living.cycling:
            return super().objection(board, waited)
        if self._swapped is not None and not _holes(board) <= _holes(self._swapped[0]):
            return "some cells have emptied, and gems may still fall"
        if rules.matches(rules.orbs_of(board.cells)):
            return "lines are still clearing"
        return "there is no swap, and the game may shuffle" if swaps and not self.plan(board).moves else None

    def vanished(self, board: Board | None, waited: float) -> Verdict:
        """A board that stays hidden after a move is under "game over" or "next level", which look alike."""
        now = self.window.now()
        self._gone = None if board and not self._hidden(board) else now if self._gone is None else self._gone
        hidden = 0 if self._gone is None else min(waited, now - self._gone)
        return "untold" if self._moved and hidden > GAME_OVER and not self.program.verdicts else "playing"

    def plan(self, board: Board) -> Plan:
        plan = solve(board, self._options(board))
        return plan if plan.moves or self.program.verdicts else replace(plan, status="playing")

    def worked(self, plan: Plan, after: Board) -> bool:
        self._scored |= (worked := super().worked(plan, after))
        return worked

    def dead_end(self, plan: Plan) -> Outcome | None:
        """A game that took moves and takes no more is lost, if the program is known to have no other end."""
        if not plan.moves:  # a program that is not known may yet offer a shuffle
            return super().dead_end(plan) if self.program.verdicts else "untold"
        if not self._scored:
            return None
        return "lost" if set(self.program.verdicts.values()) == {"lost"} else "untold"

    def _hidden(self, board: Board) -> bool:
        """Whether a banner lies on the board, or has taken some of its rows."""
        (rows, columns), before = board.shape, self._swapped[0].shape if self._swapped else board.shape
        return under_cover(board) or (rows < before[0] and columns == before[1])

    def _options(self, board: Board) -> Options:
        """The options with the rules settled, and a drag no longer than the game's time allows."""
        options = Options(**self.solver_options)
        if rules_of(board, options) == "swap":
            return replace(options, rules="swap")
        return replace(options, rules="drag", max_steps=options.max_steps or max(round(self._time / self._step), 1))

    def perform(self, move: Move, board: Board) -> None:
        action, path = move.get("action"), move.get("path")
        self._moved, self._gone = True, None
        if action not in ("drag", "swap") or not isinstance(path, list | tuple) or len(path) < 2:
            super().perform(move, board)
            return
        points = [centre(board, cell) for cell in path]
        if action == "drag":
            self._drag(points)
            return
        cells, selected = [(int(row), int(column)) for row, column in path], self._learn_gesture(board)
        self._swapped = board, cells
        self._living.moved(cells)
        if not self._clicks:
            self.window.drag(points, SWAP_TIME)
            return
        if selected is not None and selected not in cells:
            self.window.click(board.centres[selected[0]][selected[1]] if board.centres else points[0], hold=0.03)
        for cell, point in zip(cells, points, strict=True):
            if cell != selected:  # a second click would let go of it
                self.window.click(point, hold=0.03)

    def _drag(self, points: list[Point]) -> None:
        """On a pointer that proves too slow for the drag, make none: the next plan is shorter."""
        self.window.move(points[0])
        steps, planned, self._step = len(points) - 1, self._step, max(QUICKEST_STEP, self.window.move_time)
        self.idle = self._step > planned and steps * self._step > self._time / USED**0.5
        if not self.idle:
            self.window.drag(points, min(max(EASY_STEP, self._step) * steps, self._time), rest=0.1)

    def _learn_gesture(self, board: Board) -> Cell | None:
        """Change between a drag and two clicks if the last swap was ignored. Return the gem that it left selected."""
        if self._swapped is None:
            return None
        before, cells = self._swapped
        if not self.same(before, board):
            self._allowed_misses = MISSES
            return None
        self._clicks ^= not self._allowed_misses
        self._allowed_misses = max(0, self._allowed_misses - 1)
        if before.crops is None or board.crops is None:
            return None
        indices = [row * board.shape[1] + column for row, column in cells]
        changes = [float(cv2.absdiff(before.crops[index], board.crops[index]).mean()) for index in indices]
        return cells[changes.index(max(changes))] if max(changes) > SELECTED + 2 * min(changes) else None


def _holes(board: Board) -> set[Cell]:
    return {cell for cell, label in rules.orbs_of(board.cells).items() if label == rules.NONE}
