"""What a game's `play/player.py` provides, and what the agent offers it in return.

The module defines `Player`, a subclass of `BasePlayer`. The agent's one loop then runs, for every game:

    see     look until there is no `objection` and the board has stayed the `same` for `still` seconds
    solve   `plan` gives the moves to make before the next look, or ends the game; the agent then starts the next
    act     `perform` each move in the `GameWindow`
    check   see again; slow down unless the plan `worked`, and stop after a few plans that change nothing

The agent finds and follows the window, waits while it is covered, closes the program's own dialogs, keeps the
count, and stops when a person asks. A player needs no code for any of that, and lets the window's exceptions pass.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

from ..board import UNKNOWN, Board, Box, Point
from ..errors import BadInput, listed
from ..plan import Move, Plan, Status
from ..registry import find_game
from .options import filled
from .profiles import Program, find_program
from .settling import LEAST, SAFE, Settling

if TYPE_CHECKING:
    from ..arrays import Picture

# "abandoned" is given up by its solver. "untold" may not even be over, as on a screen between levels.
Outcome = Literal["won", "lost", "abandoned", "untold"]
Verdict = Outcome | Literal["playing"]
GAME_OVER = 8.0  # seconds without a board that are a screen which stays; a level's splash is gone sooner
DEALING = 1.0  # seconds for which a new board must stay the same
COVER = 4  # cells that the reader must find covered, for there to be a cover in earnest
BUTTONS = ("left", "right", "middle")
BROWSER = re.compile(r"\b(chrom(e|ium)|firefox|navigator|librewolf|safari|(ms)?edge|brave|opera|vivaldi|epiphany)\b")


class GameWindow(Protocol):
    """The game's window. Points are pixels of the pictures and boards that it gives, wherever the window has moved.

    A gesture that is no longer safe (the window was covered or resized) raises, and the loop looks and plans again.
    Buttons and keys are released whatever happens. Use `wait` and `now`, never `time`: a stop must not be kept waiting.
    """

    @property
    def move_time(self) -> float:
        """The seconds that one move of the pointer takes, or 0 before the first."""

    def now(self) -> float:
        """Seconds on a steady clock."""

    def wait(self, seconds: float) -> None: ...

    def picture(self, box: Box | None = None) -> Picture:
        """The window as it is now, or just one part of it, which is quicker."""

    def look(self) -> Board | None:
        """One reading of the window as it is now, still or not. None if it shows no board."""

    def look_through(self) -> Board | None:
        """The board under a translucent veil, in the last frame that was read. None if there is no such veil."""

    def pointer(self) -> Point:
        """Where the pointer is."""

    def move(self, point: Point) -> None: ...

    def click(self, point: Point, button: str = "left", hold: float = 0.0) -> None:
        """Click a cell or one of the game's own controls, with the button down for at least `hold` seconds."""

    def drag(self, path: Sequence[Point], seconds: float, rest: float = 0.05) -> None:
        """Press, pass through every point in `seconds` altogether, and release. Pause `rest` at either end.

        The rests grow when the agent slows down. `seconds` does not, since a game may limit it.
        """

    def key(self, name: str, hold: float = 0.0) -> float:
        """Press a key such as ``left``, ``f2`` or ``ctrl+n`` for `hold` seconds. Return how long it really was down."""

    def escape(self) -> None:
        """Press Escape, for a menu or a message box that a click may have opened."""

    def held(self, name: str) -> AbstractContextManager[None]:
        """Keep a key down for the length of a `with` block, in which one may `look`."""

    def say(self, message: str) -> None:
        """Tell the user something in a line."""


@dataclass(frozen=True)
class Setup:
    """What the user asked for, and which window is played."""

    title: str = ""  # the program's name and the title, in lower case; empty if they are not known
    options: Mapping[str, Any] = field(default_factory=dict)  # for the solver
    flags: bool = False
    aim: Literal["mouse", "keys"] | None = None
    drag_time: float | None = None  # the seconds that the game allows for a drag
    settle: float | None = None  # the seconds for which a board must stay the same, in place of the player's own
    unsure: bool = False  # whether the user's solver takes boards with `?`
    may_learn: bool = False  # whether the player may raise `Illegible`

    def __post_init__(self) -> None:
        if self.aim not in (None, "mouse", "keys"):
            raise BadInput(f"aim must be 'mouse' or 'keys', not {self.aim!r}")
        if self.settle is not None and not (isinstance(self.settle, int | float) and 0 <= self.settle <= 60):
            raise BadInput(f"settle must be 0 to 60 seconds, not {self.settle!r}")
        if self.drag_time is not None and not 0 < self.drag_time < math.inf:
            raise BadInput(f"the time for a drag must be more than 0 seconds, not {self.drag_time!r}")

    @property
    def in_browser(self) -> bool:
        return BROWSER.search(self.title) is not None


class Illegible(Exception):
    """The program's tiles cannot be read. The game's learner goes on from `board`, on which `moves` were made."""

    def __init__(self, board: Board, moves: Sequence[Move] = ()) -> None:
        super().__init__("the numbers cannot be read")
        self.board, self.moves = board, moves


class BasePlayer:
    """Plays a game of clicks, drags and keys on cells. One player lasts for a whole run. Override what differs."""

    game: str  # whose profiles apply
    program: Program = Program()  # the usual one, until the window's own profile is laid over it
    still = 0.15  # seconds for which the board must stay the same before it is played
    glance = 0.1  # the most seconds between two looks at a board that is settling
    reaction = 1.0  # seconds within which a move shows on the board; after that it counts as lost
    patience = 60.0  # seconds to wait for a few cells that cannot be told, before offering to label them
    parks = True  # whether to take the pointer off the board before looking, because of hover effects
    restarts_itself = False  # whether `restart` knows the way to the next game
    has_levels = False  # whether a win leads on to a next level, which a restart would throw away
    blank: str | None = None  # the label of every cell in a new game, for which any even area may pass
    idle = False  # set by `perform` when a move proves to be none, which then does not count

    def __init__(self, window: GameWindow, setup: Setup) -> None:
        self.window, self.setup = window, setup
        self.still = self.still if setup.settle is None else setup.settle
        self.program = find_program(self.game, setup.title, self.program)
        self.solver_options = {**self.program.options, **setup.options}

    def begin(self) -> None:
        """Forget the last game. Called before the first look at the next."""

    def steadied(self, board: Board) -> Board:
        """A reading, corrected by those just before it, as for pieces that blink. Each reading passes through here."""
        return board

    def objection(self, board: Board, waited: float) -> str | None:
        """Why this reading cannot be played, or None. `waited` is the seconds since the agent began to look."""
        if not board.unsure or (self.setup.unsure and len(board.covered) < COVER):
            return None
        return f"cannot tell the cells {listed(board.unsure)}"

    def same(self, one: Board, other: Board) -> bool:
        """Whether two readings show the same position."""
        return one.cells == other.cells and one.free == other.free

    def vanished(self, board: Board | None, waited: float) -> Verdict:
        """Called at each look that finds no `board`, or one with an `objection`, though no other window covers it.

        Return the outcome if that is how this game ends, as under a banner: ``untold`` unless something proves it.
        It may also press a key to go on.
        """
        return "playing"

    def ended(self, board: Board) -> Status:
        """Whether the board itself shows that the game is over. Asked before a user's solver, and of a cut board."""
        return "playing"

    def plan(self, board: Board) -> Plan:
        """The moves to make before the next look. It must not touch the window: a dry run calls it too.

        A status of ``won`` or ``lost`` ends the game after the moves, and ``playing`` with no moves is a `dead_end`.
        `ImpossibleBoard` makes the agent look again.
        """
        game = find_game(board.game)
        return game.solve(board, filled(game.options, self.solver_options, game.name))

    def perform(self, move: Move, board: Board) -> None:
        """Make one move. Pass on to this method the actions that any game has: ``click``, ``drag`` and ``key``."""
        action = move.get("action")
        if action == "click" and move.get("button", "left") in BUTTONS:
            self.window.click(centre(board, move.get("cell")), move.get("button", "left"))
        elif action == "drag" and isinstance(path := move.get("path"), list | tuple) and len(path) > 1:
            self.window.drag([centre(board, cell) for cell in path], self.setup.drag_time or 0.06 * len(path))
        elif action == "key" and isinstance(move.get("key"), str):
            self.window.key(move["key"])
        else:
            raise BadInput(f'cannot make the move {move}: give a "click" a cell, a "drag" a path, or a "key" a key')

    def worked(self, plan: Plan, after: Board) -> bool:
        """Whether every move of the plan arrived, judging by the board at rest after it. It may be asked repeatedly."""
        return not self.same(plan.board, after)

    def dead_end(self, plan: Plan) -> Outcome | None:
        """The outcome when a plan has no move, or its moves keep changing nothing. None there stops the agent."""
        return None if plan.moves else "untold" if plan.board.unsure else "abandoned"

    def dealing(self, board: Board, old: Board | None) -> float | None:
        """The seconds for which a board must stay to be another game than the `old` one. None if it is no new game."""
        return DEALING if self.ended(board) == "playing" and not (old and self.same(old, board)) else None

    def face(self, picture: Picture, board: Board) -> Point | None:
        """The middle of the control that starts a new game in every program of this kind, if the picture shows it."""
        return None

    def restart(self, outcome: Outcome) -> None:
        """Start the next game or level, if `restarts_itself`. Not called if the user gave a way.

        The agent then waits for a new board, and calls this again if none comes.
        """


class GridPlayer(BasePlayer):
    """Plays a grid of which nothing is known but its solver's moves."""

    glance = LEAST / 2
    still = SAFE  # it may have animations
    patience = 3.0  # a tile that stays unknown for longer than an animation was never taught

    def __init__(self, window: GameWindow, setup: Setup, game: str, restart: str) -> None:
        self.game, self.program = game, Program(restart=(restart,))
        super().__init__(window, setup)
        self._settling = Settling()

    def steadied(self, board: Board) -> Board:
        self._settling.saw(board.cells, self.window.now())
        if self.setup.settle is None:
            self.still = SAFE if board.unsure else self._settling.seconds
        return board

    def perform(self, move: Move, board: Board) -> None:
        super().perform(move, board)
        self._settling.moved(board.cells, self.window.now())


def agree(one: Board, other: Board) -> bool:
    """Whether two readings have the same labels, but for cells that one cannot tell, as when a piece blinks."""
    pairs = (pair for rows in zip(one.cells, other.cells, strict=False) for pair in zip(*rows, strict=False))
    return one.shape == other.shape and all(a == b or UNKNOWN in (a, b) for a, b in pairs)


def under_cover(board: Board) -> bool:
    """Whether the unknown cells are a banner's and no new tiles: the reader finds a cover, or can name too few."""
    return len(board.covered) >= COVER or 2 * len(board.unsure) > sum(map(len, board.cells))


def centre(board: Board, cell: Any) -> Point:
    """Where to click a ``[row, column]``. Refuses a cell that is off the board or could not be told."""
    try:
        row, column = map(int, cell)
    except (TypeError, ValueError):
        raise BadInput(f"a move's cell must be [row, column], not {cell!r}") from None
    if board.centres is None or not (0 <= row < len(board.cells) and 0 <= column < len(board.cells[row])):
        raise BadInput(f"the move's cell ({row}, {column}) is not on the board of {board.shape[0]}x{board.shape[1]}")
    if board.cells[row][column] == UNKNOWN:
        raise BadInput(f"the move's cell ({row}, {column}) could not be told, and is never clicked: teach its look")
    return board.centres[row][column]
