"""Play solitaire one drag at a time, looking at the table after each."""

from __future__ import annotations

from ....board import UNKNOWN, Board, Point
from ....errors import BadInput
from ....geometry.cards.columns import Columns
from ....plan import Move, Plan, Status
from ...player import BasePlayer, GameWindow, Outcome, Setup
from .. import layout
from ..deck import named
from ..options import Options
from ..rules import FREE_CELL, Position
from ..solver.planner import solve, verdict

TRAVEL = 0.1  # seconds that a card takes to its place
REST = 0.045  # seconds at either end of a drag: more than a frame of a game that polls the pointer at 30 Hz
BANNER = 1.0  # seconds without a table, after the winning drag, that mean the banner hides it
SLOW_DEAL = 15.0  # seconds without a table, after NEW GAME, that mean the click was lost


class Player(BasePlayer):
    game = "solitaire"
    still = 0.04  # a table with a card in flight does not hold a deck, so it is never read
    reaction = 0.5
    patience = 10.0
    restarts_itself = True

    def __init__(self, window: GameWindow, setup: Setup) -> None:
        super().__init__(window, setup)
        self._columns: Columns | None = None
        self._solution: Plan | None = None
        self._next: dict[Position, int] = {}  # the number of the move to make in each position on the way
        self._expected: Position | None = None  # after the drags made since the agent last looked
        self._astray = False
        self._winning = False  # whether the last drag, if it arrived, won the game
        self._dealing_since: float | None = None

    def begin(self) -> None:
        self._solution, self._next, self._winning = None, {}, False

    def objection(self, board: Board, waited: float) -> str | None:
        self._columns, self._expected, self._astray = layout.of(board), None, False
        unsure = board.unsure + [FREE_CELL] * (board.free == UNKNOWN)
        return f"cannot tell {named(unsure)}" if unsure else None

    def same(self, one: Board, other: Board) -> bool:
        return _position(one) == _position(other)

    def vanished(self, board: Board | None, waited: float) -> Status:
        if self._dealing_since is not None and self.window.now() - self._dealing_since > SLOW_DEAL:
            self.restart("abandoned")
            self._dealing_since = None  # once only: by now something else may be on the screen
        return "won" if self._winning and waited > BANNER else "playing"

    def ended(self, board: Board) -> Status:
        return "won" if _position(board).won else "playing"

    def plan(self, board: Board) -> Plan:
        """The next move of the solution, which is searched for afresh only if the table has left its path."""
        position, self._dealing_since, self._winning = _position(board), None, False
        if self._solution is None or position not in self._next:
            self._solution = solve(board, Options(**self.solver_options))
            self._next = {ahead: number for number, (ahead, _) in enumerate(position.along(self._solution.moves))}
        rest = self._solution.moves[self._next.get(position, 0) :]
        # A deal that cannot be won is abandoned, not lost.
        return Plan(board, rest[:1], self.ended(board), self._solution.details | {"moves_left": len(rest)})

    def perform(self, move: Move, board: Board) -> None:
        if move.get("action") != "move":
            super().perform(move, board)
        elif self._expected is None:
            self._drag(move, _position(board), layout.of(board))
        elif self._on_course():  # a user's solver may give many moves at once
            self._drag(move, self._expected, layout.of(board))

    def _drag(self, move: Move, position: Position, columns: Columns) -> None:
        if not position.allows(move):
            raise BadInput(f'the rules do not allow {move}: give "from" and "to" as 0 to 8 or "free", and a "count"')
        taken = layout.cell_of(move["from"], len(position.pile(move["from"])) - move["count"])
        landing = layout.cell_of(move["to"], len(position.pile(move["to"])))
        self.window.drag([layout.grip(columns, taken), layout.grip(columns, landing)], TRAVEL, REST)
        self._expected = position.after(move)
        self._winning = self._expected.won

    def _on_course(self) -> bool:
        """Whether the last drag arrived. Once one is lost, the rest of its plan is left out."""
        deadline = self.window.now() + self.reaction
        while not self._astray and not ((seen := self.window.look()) and _position(seen) == self._expected):
            self._astray = self.window.now() > deadline
            self.window.wait(self.still)
        return not self._astray

    def worked(self, plan: Plan, after: Board) -> bool:
        return not plan.moves or _position(plan.board).after(plan.moves[0]) == _position(after)

    def restart(self, outcome: Outcome) -> None:
        if outcome == "abandoned" and self._solution is not None:
            self.window.say(verdict(self._solution))
        self.window.click(self._new_game(), hold=REST)
        self._dealing_since = self.window.now()

    def _new_game(self) -> Point:
        assert self._columns is not None
        return layout.point(self._columns, *layout.NEW_GAME)


def _position(board: Board) -> Position:
    return Position.of(board).collapsed()
