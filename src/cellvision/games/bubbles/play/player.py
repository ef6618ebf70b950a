"""Play a bubble shooter, aiming by mouse or by keys."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import cycle
from numbers import Real
from typing import Literal

from ....board import UNKNOWN, Board, Point
from ....errors import BadInput
from ....plan import Move, Plan, Status
from ...player import GAME_OVER, BasePlayer, GameWindow, Outcome, Setup, Verdict, agree
from ...profiles import Program
from ..solver.aiming import Physics
from ..solver.planner import plan_with
from .backdrop import bare_place
from .calibration import WIDEST, Bubbles, Fired, ShotCalibration, bubbles_of
from .launcher import Launcher

FLIGHT = 4.0  # seconds after which a shot that has changed nothing is taken not to have left
SETTLING = 2.5  # seconds for which a board must stay strange before it is believed
POPPING = 0.5  # seconds before an empty field is believed
BANNER = 1.0  # seconds for which the end of a game is left to show
HOVER = 0.06  # seconds between pointing and clicking, for the launcher to follow
PRESS = 0.09  # seconds for which the trigger is held
KEY_ERROR = 1.3  # degrees by which a shot aimed by keys may be off


class Shooter(Program, frozen=True):
    """The controls and rules of a known bubble shooter."""

    aim: Literal["mouse", "keys"] | None = None
    turn: tuple[str, str] = ("left", "right")
    fire: tuple[str, ...] = ("space", "up")  # tried in turn until one fires
    go_on: str = "enter"  # the key that leaves a level's end
    limit: float = 78.0  # degrees that the launcher turns to either side
    reach: float | None = None
    drop_every: int | None = None


class Player(BasePlayer):
    game = "bubbles"
    program: Shooter = Shooter()
    still = 0.12
    reaction = 0.8
    restarts_itself = has_levels = True
    parks = False  # the pointer goes back to where it was

    def __init__(self, window: GameWindow, setup: Setup) -> None:
        super().__init__(window, setup)
        self.calibration = ShotCalibration(setup.options.get("reach") or self.program.reach, self.program.drop_every)
        given = setup.aim or self.program.aim
        triggers = ["click"] * (given != "keys") + list(self.program.fire) * (given != "mouse")
        self._triggers = cycle(triggers)
        self._trigger, self._proven = next(self._triggers), False
        self._launcher: Launcher | None = None
        self._fired: Fired | None = None  # the last shot, until it has landed
        self._last: Fired | None = None
        self._over: tuple[Outcome, Bubbles | None] | None = None  # how the last game ended, and what it then showed
        self._misfires = self._restarts = 0

    def begin(self) -> None:
        self._fired, self._misfires, self.calibration.shots = None, 0, 0

    def objection(self, board: Board, waited: float) -> str | None:
        bubbles = bubbles_of(board)
        if self._over is not None and (not bubbles or bubbles == self._over[1]):
            return "the last game's end still shows"
        if (fired := self._fired) is not None:
            if bubbles == bubbles_of(fired.board):
                return "the shot has not landed" if waited < FLIGHT or self._end(fired, bubbles) != "playing" else None
            if not bubbles:
                return None if fired.may_clear and waited > POPPING else "no bubble shows"
            if not fired.explains(bubbles) and (waited < SETTLING or self._end(fired, bubbles) != "playing"):
                return "the bubbles are still moving, or are partly hidden"
        if self._colour(board) == UNKNOWN and bubbles:
            return "cannot tell the shooter's colour"
        return super().objection(board, waited) if waited < SETTLING else None

    def same(self, one: Board, other: Board) -> bool:
        assert one.box and other.box and one.pitch
        level = abs(one.box[1] - other.box[1]) < one.pitch / 2
        return level and agree(one, other) and self._colour(one) == self._colour(other)

    def vanished(self, board: Board | None, waited: float) -> Verdict:
        seen, fired = bubbles_of(board) if board else None, self._fired
        if fired is None:
            return self._over[0] if self._over and (not seen or seen == self._over[1]) else "playing"
        if waited < (FLIGHT if seen == bubbles_of(fired.board) else SETTLING):
            return "playing"
        status = self._end(fired, seen)
        if status == "playing" and not seen and waited > GAME_OVER and self._proven and not self.program.names:
            status = "untold"  # a clock or a count of shots has run out, or a level's goal is reached
        if status != "playing":
            self._over = status, seen
        return status

    def _end(self, fired: Fired, seen: Bubbles | None) -> Verdict:
        """A game ends under a banner, or with its bubbles frozen. The last shot tells which end that can be."""
        if seen == bubbles_of(fired.board):
            frozen = self._proven and self._misfires >= (1 if fired.may_lose else 2)
            return "playing" if not frozen else "lost" if fired.may_lose else "untold"
        if seen and fired.explains(seen):
            return "playing"
        if fired.may_clear and (not seen or fired.pushed_down(seen) is None):
            return "won"
        return "lost" if fired.may_lose else "playing"

    def ended(self, board: Board) -> Status:
        return "playing" if bubbles_of(board) else "won"

    def plan(self, board: Board) -> Plan:
        self._landed(board)
        by_keys = self._trigger != "click"
        physics = Physics(
            self.calibration.reach, drop_in=self.calibration.drop_in, limit=self.program.limit, measured=True
        )
        physics = replace(physics, error=KEY_ERROR if by_keys else physics.error, **self.setup.options).checked()
        shooter = {**(board.shooter or {}), "colour": self._colour(board)}
        plan = plan_with(replace(board, shooter=shooter), physics)
        if plan.status != "playing":
            self._over = plan.status, bubbles_of(board)
        return plan

    def perform(self, move: Move, board: Board) -> None:
        if move.get("action") != "shoot":
            super().perform(move, board)
            return
        if not isinstance(move.get("angle"), Real) or not abs(move["angle"]) <= WIDEST:
            raise BadInput(f'cannot make the move {move}: give a "shoot" an "angle" within {WIDEST:g} degrees of up')
        self._landed(board)
        bias = self.calibration.bias
        angle = move["angle"] - bias
        if self._trigger == "click":
            self._click(board, angle)
        else:
            low, high = move.get("window", (0, -1))
            angle = self._launcher_of(board).turn_to(angle, (low - bias, high - bias))
            self.window.key(self._trigger, PRESS)
        self._fired = self._last = Fired.at(board, angle)
        self._over, self._restarts = None, 0

    def worked(self, plan: Plan, after: Board) -> bool:
        return self._fired is not None and bubbles_of(after) in self._fired.outcomes

    def restart(self, outcome: Outcome) -> None:
        """Unless the next level comes by itself, press the program's key, or click the backdrop of a mouse game."""
        self.window.wait(BANNER)
        if (board := self.window.look()) and self._fresh(bubbles_of(board)):
            self._over = None
            return
        self._restarts += 1
        clicks, last = self._trigger == "click" and self._restarts % 2, self._last and self._last.board
        if (
            clicks
            and last
            and last.box
            and last.pitch
            and (bare := bare_place(self.window.picture(), last.box, last.pitch))
        ):
            self._click_at(bare)
        else:
            self.window.key(self.program.go_on if self._restarts < 3 else self.program.fire[0], PRESS)

    def _fresh(self, bubbles: Bubbles) -> bool:
        """Whether these bubbles are a new level, and not the last one frozen or half hidden."""
        if self._last is None or self._last.pushed_down(bubbles) is not None:
            return False
        colours = {colour for _, _, colour in bubbles} - {UNKNOWN}
        return len(colours if self._last.may_clear else colours.intersection(self._last.position.colours)) > 2

    def _colour(self, board: Board) -> str:
        """The loaded colour. Where the launcher hides it too well, the one that was next is more to be trusted."""
        colour: str = (board.shooter or {}).get("colour", UNKNOWN)
        fired = self._fired
        due = (fired.board.shooter or {}).get("next") if fired and fired.board.cells != board.cells else None
        shown = {label for row in board.cells for label in row} - {UNKNOWN}
        return due if due and colour not in shown and (colour == UNKNOWN or due in shown) else colour

    def _landed(self, board: Board) -> None:
        """Take note of what the last shot did. If it did nothing, and none ever has, try another way to fire."""
        fired, colour = self._fired, self._colour(board)
        if fired is None:
            return
        if bubbles_of(board) != bubbles_of(fired.board):
            self.calibration.note(fired, board)
            self._proven, self._misfires = True, 0
        else:
            self._misfires += 1
            self._trigger = self._trigger if self._proven else next(self._triggers)
        board.shooter, self._fired = {**(board.shooter or {}), "colour": colour}, None

    def _launcher_of(self, board: Board) -> Launcher:
        assert board.shooter and board.pitch
        x, y = board.shooter["centre"]
        if self._launcher is None or math.dist((x, y), self._launcher.pivot) > 0.3 * board.pitch:
            self._launcher = Launcher(self.window, self.program.turn, (x, y), board.pitch)
        return self._launcher

    def _click(self, board: Board, angle: float) -> None:
        """Click as far along the shot as the field goes, where a pixel is the smallest part of a degree."""
        assert board.shooter and board.box and board.pitch
        (x, y), (left, top, width, _) = board.shooter["centre"], board.box
        dx, dy = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        room = (left + width - x if dx > 0 else x - left) - board.pitch / 2
        length = min((y - top - board.pitch / 2) / dy, room / max(abs(dx), 1e-6))
        self._click_at((x + length * dx, y - length * dy))

    def _click_at(self, point: Point) -> None:
        was = self.window.pointer()
        self.window.move(point)
        self.window.wait(HOVER)
        self.window.click(point, hold=PRESS / 2)
        self.window.wait(HOVER)
        self.window.move(was)
