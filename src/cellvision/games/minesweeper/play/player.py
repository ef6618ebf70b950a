"""Playing Minesweeper in batches of clicks.

A batch uses one button only. A click that a busy program handles late, at the place of the next one, then still lands
on a cell that it suits: a left click never falls on a mine that was to be flagged.
"""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import replace

import cv2

from ....arrays import Picture
from ....board import UNKNOWN, Board, Box, Cell, Point
from ....errors import listed
from ....plan import Move, Plan, Status
from ...player import COVER, DEALING, BasePlayer, GameWindow, Illegible, Outcome, Setup, Verdict, centre
from ...profiles import Program
from ..cells import BLOWN, SHUT, around, cell_of, cells_of, untouched
from ..notation import NUMBERS
from ..options import Options
from ..solver.planner import solve
from .counting import Totals
from .ending import PROVED, Batch
from .face import find_face
from .surroundings import Surroundings

FEW_UNSURE = 3  # cells that may be played around; more mean that something lies over the board
SETTLING = 2.5  # seconds after which an odd but possible reading is believed
UNREADABLE = 5.0  # the same, for numbers that cannot be told; by then they have been read from scratch too
RESHAPING = 15.0  # the same, for a board that contradicts what this game has shown
CHANGED = 6.0  # mean difference in levels, from which a cell no longer looks as it did
UNCHANGED = 1.0  # the same, below which it is the very same tile
RIM = 2  # pixels of a crop's edge that may belong to the neighbour; a bevel, which tells hidden from 0, is wider
UNHEEDED = 2  # plans in a row with no effect, from which the game may be over without showing it
ANNOUNCING = 0.4  # seconds that a program gets to show a win, before the last mines are flagged


class MinesProgram(Program, frozen=True):
    needs_flags: bool = False  # to win
    mines: Mapping[str, int] = {}  # by a shape such as 16x30, where the program fixes them


class MinesPlayer(BasePlayer):
    """What playing and learning have in common."""

    game, blank = "minesweeper", "hidden"
    program: MinesProgram = MinesProgram()

    def __init__(self, window: GameWindow, setup: Setup) -> None:
        super().__init__(window, setup)
        self._totals = Totals(self.solver_options.get("mines"), self.program.mines, window.say)

    def dealing(self, board: Board, old: Board | None) -> float | None:
        return 0 if untouched(board) else None

    def face(self, picture: Picture, board: Board) -> Point | None:
        face = board.box and find_face(picture, board.box, board.box[2] / board.shape[1])
        return (face[0] + face[2] / 2, face[1] + face[3] / 2) if face else None


class Player(MinesPlayer):
    still = 0.02  # a board that is caught half repainted is no less true, and `objection` knows a pressed cell

    def __init__(self, window: GameWindow, setup: Setup) -> None:
        super().__init__(window, setup)
        # Whether a right click flags; None until that is known.
        self._can_flag: bool | None = True if self.program.needs_flags else None
        self._legible = False  # whether the reader has named every cell through most of one game
        self._floods = True  # whether a 0 opens all its neighbours; on some pages it leaves the diagonal ones
        self.begin()

    def begin(self) -> None:
        self._last: Board | None = None  # that was planned on
        self._dealt: Board | None = None  # this game's, before its first click
        self._batch: Batch | None = None
        self._surroundings = Surroundings()
        self._totals.begin()
        self._opened: set[Cell] = set()
        self._flagged: set[Cell] = set()
        self._doubted = False  # whether a board of this game had `?`
        self._unheeded = 0
        self._first_of_batch = True
        self._cleared = False  # whether every safe cell has been seen open
        self._announced = False  # whether the program has shown that it knows
        self._in_view = False  # whether the last reading was of this game's own board, if not yet fit to play
        self._spoiled: float | None = None  # since when it has not been
        self._illegible: Board | None = None  # the last reading, if it is in view and its numbers defeat the reader

    def steadied(self, board: Board) -> Board:
        """A cell that looks as it was dealt is no 0. A board with all its cells is not cut, wherever it is pushed."""
        last, dealt = self._last, self._dealt
        if last is None or last.shape != board.shape or untouched(board):
            return board
        board = copy(board)
        if not last.cut:
            board.cut, board.cut_assumed = [], False
        if dealt and dealt.crops is not None and board.crops is not None:
            board.cells = [list(row) for row in board.cells]
            for r, c in cells_of(board, "0") - cells_of(last, "0"):
                board.cells[r][c] = "0" if _differs(dealt, board, (r, c), UNCHANGED) else "hidden"
        return board

    def objection(self, board: Board, waited: float) -> str | None:
        last, self._illegible = self._last, None
        if self._batch:
            self._batch.note(board)
        if last is not None and last.shape != board.shape:
            if board.cut and self._batch and self._batch.guess and self.ended(board) == "lost":
                return None  # the news of the loss has pushed a part of it out of view
            # A smaller board may be the part of this one that a banner leaves in view.
            larger = all(new >= old for new, old in zip(board.shape, last.shape, strict=True))
            believed = waited > SETTLING if larger else waited > RESHAPING and untouched(board)
            return super().objection(board, waited) if believed else "the board has changed its size"
        if untouched(board):
            unjudged = self._batch and self._batch.interrupted and waited < RESHAPING  # it dealt when the box closed
            begun = last and not untouched(last) and waited < SETTLING
            return "a new game has begun" if unjudged or begun else None
        board = self._recalled(board)
        status, changed = self.ended(board), self._changed(board)
        if status == "won" and not changed:
            return None
        if status == "lost" and self._hit(board) and (not changed or self._guess_was_hit(board)):
            return None
        if (changed or len(board.unsure) > FEW_UNSURE) and self._only_new_tiles(board):
            self._illegible = board
            if not changed and waited > SETTLING and self._passing(board):
                return None  # the doubt is played around
        if changed:
            return f"the open cells {listed(changed)} have changed" if waited < RESHAPING else None
        unsure = set(board.unsure) - set(last.unsure if last else ())
        if len(board.unsure) > FEW_UNSURE or (unsure and waited < SETTLING):
            self._in_view = len(board.unsure) <= FEW_UNSURE or self._illegible is not None
            return super().objection(board, waited)
        if waited < SETTLING and status == "lost":
            return "mines are showing where nothing was opened"
        if waited < SETTLING and (pressed := self._pressed(board)):
            self._in_view = True
            return f"the cells {listed(pressed)} are still opening"
        return None

    def vanished(self, board: Board | None, waited: float) -> Verdict:
        illegible, self._illegible = self._illegible, None
        learns = self.setup.may_learn and not self._legible and cells_of(self._last or illegible, "hidden")
        if illegible and learns and waited > UNREADABLE:
            raise Illegible(self._last or illegible, self._batch.made if self._batch else ())
        in_view, self._in_view, now = self._in_view, False, self.window.now()
        if (in_view and not self._won) or self._spoiled is None:
            self._spoiled = None if in_view and not self._won else now
            return "playing"
        spoiled = min(waited, now - self._spoiled)
        if self._won:
            return "won" if spoiled > PROVED else "playing"
        under = self.window.look_through()
        if self._batch is None:
            return self.ended(under) if under else "playing"
        if under and self.setup.in_browser and not self._batch.interrupted and self._batch.unanswered(under):
            if spoiled > self.reaction:  # a page is not painted while its `alert` is open
                self.window.escape()
                self.window.wait(ANNOUNCING)
                self._batch.interrupt()
                self._spoiled = None
            return "playing"
        if under:
            self._batch.note(under, through_veil=True)
        return self._batch.verdict(spoiled)

    def ended(self, board: Board) -> Status:
        shut, flags = cells_of(board, *SHUT), cells_of(board, "flag")
        if cells_of(board, *BLOWN):  # some programs show the mines after a win too
            survived = self._opened and self._opened <= cells_of(board, *NUMBERS)
            return "won" if survived and not (shut or board.cut) and not cells_of(board, "wrong_flag") else "lost"
        if shut or board.cut or not flags:
            return "playing"
        by_the_game = flags - self._flagged - cells_of(self._last, "flag") if self._last else set()
        return "won" if len(by_the_game) > 1 or self._accounted_for(board, flags) else "playing"

    def plan(self, board: Board) -> Plan:
        if self._won and (untouched(board) or board.unsure or cells_of(board, *BLOWN) or self._disowns(board)):
            return Plan(board, [], "won")  # whatever the program has made of the board since
        if self._disowns(board):
            if self._guess_was_hit(board):
                return Plan(board, [], "lost")
            self.begin()  # someone began another game
        board.mines_shown = self._totals.note(board)
        board = self._recalled(board)
        self._dealt = board if untouched(board) else self._dealt
        self._doubted |= bool(board.unsure)
        self._legible |= not self._doubted and len(cells_of(board, *NUMBERS)) > 2 * len(cells_of(board, *SHUT))
        self._floods &= not (self._batch and self._pressed(board) and self.ended(board) == "playing")
        self._unheeded = self._unheeded + 1 if self._last and self._last.cells == board.cells else 0
        status, self._last, self._first_of_batch = self.ended(board), board, True
        interrupted = self._batch is not None and self._batch.interrupted
        self._batch, self._in_view, self._spoiled = None, False, None
        if status != "playing":
            return Plan(board, [], status)
        if self._unheeded >= UNHEEDED and self._opened & set(board.unsure):
            return Plan(board, [], "lost")  # the game has stopped, and what we opened is no digit
        plan = solve(board, replace(Options(**self.solver_options), mines=self._totals.of(board)))
        if board.cut:  # it is planned only in a dry run
            return plan
        counted_out = "from_counter" in plan.details and len(cells_of(board, *SHUT, "flag")) == board.mines_shown
        opens = any(move["action"] == "open" for move in plan.moves)
        if not board.unsure and (plan.status == "won" or counted_out or not opens):
            self._announced |= interrupted
            return self._last_flags(plan)
        self._surroundings.note(board)
        plan = self._for_one_button(plan)
        self._batch = Batch(plan)
        return plan

    def perform(self, move: Move, board: Board) -> None:
        if move.get("action") not in ("open", "flag", "unflag"):
            super().perform(move, board)
            return
        point, cell = centre(board, move.get("cell")), cell_of(move)
        first, self._first_of_batch = self._first_of_batch, False
        over = self._announced or (first and self._cleared and self._is_announced(board))
        self.idle = over or (move["action"] != "open" and self._can_flag is False)
        if self.idle:
            return
        if not first and not looks_the_same(self.window, board, cell):  # an earlier click opened it, or it is veiled
            return
        if move["action"] == "open":
            self._opened.add(cell)
            self.window.click(point)
            if self._batch:
                self._batch.clicked.append(cell)
        else:
            self._flagged.add(cell)
            self.window.click(point, "right")
            self._can_flag = self._can_flag or self._took_flag(board, cell)
            self.idle = not self._can_flag

    def worked(self, plan: Plan, after: Board) -> bool:
        if after.shape != plan.board.shape or self.ended(after) != "playing" or self._announced:
            return True
        cells = [cell_of(move) for move in plan.moves if move["action"] == "open" or self._can_flag is not False]
        return all(after.cells[r][c] != plan.board.cells[r][c] for r, c in cells)

    def dead_end(self, plan: Plan) -> Outcome | None:
        """A game that took clicks, and takes no guess at cells that no number touches, was won without them."""
        if not plan.moves:
            return super().dead_end(plan)
        board = plan.board
        numbers, undecided = cells_of(board, *NUMBERS), cells_of(board, *SHUT)
        undecided = {(r, c) for r, c in undecided if "probability" in plan.details and plan.probability[r][c] != 1}
        walled_in = not any(numbers.intersection(around(cell, board.shape)) for cell in undecided)
        few = 0 < len(undecided) <= FEW_UNSURE
        return "won" if self._opened & numbers and few and walled_in and not board.unsure else None

    def dealing(self, board: Board, old: Board | None) -> float | None:
        """Some programs open an area by themselves. Their new board hides a cell that the old one had open."""
        hides = old is None or old.shape != board.shape or bool(cells_of(old, *NUMBERS) & cells_of(board, *SHUT))
        opening = cells_of(board, "0") and cells_of(board, *NUMBERS[1:]) and not self._pressed(board)
        opened = hides and opening and not cells_of(board, UNKNOWN, "flag", *BLOWN)
        return DEALING if opened else super().dealing(board, old)

    @property
    def _won(self) -> bool:
        """Whether every safe cell has been seen open, and each mine was right-clicked if the program needs that."""
        return self._cleared and (not self.program.needs_flags or cells_of(self._last, *SHUT) <= self._flagged)

    def _disowns(self, board: Board) -> bool:
        """Whether a board contradicts what this game has shown."""
        return self._last is not None and (self._last.shape != board.shape or bool(self._changed(board)))

    def _for_one_button(self, plan: Plan) -> Plan:
        board = plan.board
        shut, marked = cells_of(board, *SHUT), cells_of(board, "flag")
        if self._unheeded:  # most programs open a question mark as it is, but this one may not
            marked |= cells_of(board, "question")
        opens = [move for move in plan.moves if move["action"] == "open" and cell_of(move) in shut | marked]
        mines = [move for move in plan.moves if move["action"] == "flag" and cell_of(move) in shut]
        marks = [move | {"action": "unflag"} for move in opens if cell_of(move) in marked]
        flagging = self.setup.flags and self._can_flag is not False
        return replace(plan, moves=marks + (mines if flagging else []) or opens)

    def _last_flags(self, plan: Plan) -> Plan:
        """Every safe cell is open. Flag the mines, unless the game has ended without that, or takes no flags."""
        shut, self._cleared = cells_of(plan.board, *SHUT), True
        over = self._announced or self._can_flag is False or (self._unheeded and not self.program.needs_flags)
        if not shut or over:
            return replace(plan, moves=[], status="won")
        last: Move = {"action": "flag", "certain": True, "risk": 0.0, "reason": "every other cell is open"}
        return replace(plan, moves=[last | {"cell": list(cell)} for cell in sorted(shut)], status="playing")

    def _is_announced(self, board: Board) -> bool:
        """Whether the program shows that the game is over, or does so in a moment."""
        deadline = self.window.now() + ANNOUNCING
        while not (self.program.needs_flags or self._announced or self._flagged & cells_of(board, "flag")):
            late, picture = self.window.now() > deadline, self.window.picture()
            same = board.picture is None or board.box is None or _same_in(board.picture, picture, board.box)
            self._announced = not same or self._surroundings.announce_end(board, picture)
            if late:
                break
            self.window.wait(ANNOUNCING / 8)
        return self._announced

    def _took_flag(self, board: Board, cell: Cell) -> bool:
        """Whether the run's first right click marked its cell, and opened no menu. One that it opened is closed."""
        deadline = self.window.now() + 2 * self.reaction
        while looks_the_same(self.window, board, cell) and self.window.now() < deadline:
            self.window.wait(ANNOUNCING / 8)
        self.window.wait(ANNOUNCING / 2)
        if covered := self._covered_beside(board, cell):  # a menu stays, as a flag's animation does not
            self.window.wait(ANNOUNCING)
            covered = self._covered_beside(board, cell)
        if not (covered or looks_the_same(self.window, board, cell)):
            return True
        self.window.escape()
        self.window.wait(ANNOUNCING)
        menu = covered and not self._covered_beside(board, cell)
        return not (menu or looks_the_same(self.window, board, cell))

    def _covered_beside(self, board: Board, cell: Cell) -> bool:
        """Whether the picture has changed off a corner of the cell, where a menu would open."""
        (x, y), reach = centre(board, cell), 1.5 * (board.box[2] / board.shape[1] if board.box else 0)
        beside = [
            (x + dx, y + dy, reach / 3, reach / 3) for dx in (-reach, reach / 1.5) for dy in (-reach, reach / 1.5)
        ]
        picture = self.window.picture()
        return board.picture is not None and not all(_same_in(board.picture, picture, box) for box in beside)

    def _guess_was_hit(self, board: Board) -> bool:
        batch = self._batch
        return batch is not None and batch.board.shape == board.shape and batch.guess in cells_of(board, *BLOWN)

    def _only_new_tiles(self, board: Board) -> bool:
        """Whether the open cells look as they did, so that the unknown ones are digits, not a banner or mines."""
        last = self._last
        if board.crops is None or len(board.covered) >= COVER or (self._batch and self._batch.blown):
            return False
        return not (last and any(_differs(last, board, cell, CHANGED) for cell in cells_of(last, *NUMBERS)))

    def _passing(self, board: Board) -> bool:
        """Whether the reader knows this program's numbers, whatever it makes of the board just now."""
        return self._legible or (self.setup.may_learn and not _strange_symbols(board))

    def _accounted_for(self, board: Board, flags: set[Cell]) -> bool:
        """Whether the flags are exactly what the numbers ask for."""
        numbers = cells_of(board, *NUMBERS)
        fits = all(int(board.cells[r][c]) == len(flags.intersection(around((r, c), board.shape))) for r, c in numbers)
        return bool(numbers) and fits and not board.unsure and self._totals.of(board) in (None, len(flags))

    def _hit(self, board: Board) -> bool:
        return self._last is None or bool(self._opened & cells_of(board, *BLOWN))

    def _recalled(self, board: Board) -> Board:
        """The board with what was seen earlier in place of `?`, where the cell is open or its pixels are the same."""
        last = self._last
        if last is None or not board.unsure or last.shape != board.shape or last.crops is None or board.crops is None:
            return board
        cells = [list(row) for row in board.cells]
        for r, c in board.unsure:
            if last.cells[r][c] in NUMBERS or not _differs(last, board, (r, c), UNCHANGED):
                cells[r][c] = last.cells[r][c]
        return replace(board, cells=cells)

    def _changed(self, board: Board) -> list[Cell]:
        last = self._last
        numbers = sorted(cells_of(last, *NUMBERS))
        return [(r, c) for r, c in numbers if last and board.cells[r][c] not in (last.cells[r][c], UNKNOWN)]

    def _pressed(self, board: Board) -> list[Cell]:
        """New zeros beside a shut cell: a flood that is not over, or a cell that looks empty while it is held down."""
        shut, zeros = cells_of(board, *SHUT), cells_of(board, "0") - cells_of(self._last, "0")
        suspects = zeros if self._floods else zeros.intersection(self._batch.clicked[-1:] if self._batch else ())
        return [cell for cell in sorted(suspects) if shut.intersection(around(cell, board.shape))]


def looks_the_same(window: GameWindow, board: Board, cell: Cell) -> bool:
    """Whether a cell still shows in the window what it did on the board."""
    if board.picture is None or board.box is None:
        return True
    (x, y), (rows, columns) = centre(board, cell), board.shape
    width, height = board.box[2] / columns, board.box[3] / rows
    # Even corners, so that a screen with two pixels to a point gives the same pixels.
    left, top, right, bottom = (
        max(0, 2 * round(v / 2)) for v in (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    )
    then, now = board.picture[top:bottom, left:right], window.picture((left, top, right - left, bottom - top))
    return then.shape != now.shape or float(cv2.absdiff(then, now).mean()) < CHANGED


def _strange_symbols(board: Board) -> bool:
    """Whether most of the unknown cells have something drawn on them, as a 0 has not."""
    assert board.crops is not None
    middles = board.crops[[r * board.shape[1] + c for r, c in board.unsure], 4 * RIM : -4 * RIM, 4 * RIM : -4 * RIM]
    return bool(2 * (middles.std((1, 2)).max(1) > CHANGED).sum() > len(middles))


def _differs(one: Board, other: Board, cell: Cell, levels: float) -> bool:
    assert one.crops is not None and other.crops is not None
    inside = cell[0] * one.shape[1] + cell[1], slice(RIM, -RIM), slice(RIM, -RIM)
    return float(cv2.absdiff(one.crops[inside], other.crops[inside]).mean()) >= levels


def _same_in(one: Picture, other: Picture, box: Box) -> bool:
    x, y, width, height = (max(0, round(value)) for value in box)
    then, now = one[y : y + height, x : x + width], other[y : y + height, x : x + width]
    return then.shape != now.shape or not then.size or float(cv2.absdiff(then, now).mean()) < CHANGED
