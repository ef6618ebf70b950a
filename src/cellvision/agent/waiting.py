"""Waiting for a board that is fit to play."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from ..board import Board, cut_in_words
from ..games.player import BasePlayer, Outcome, Verdict, under_cover
from .callbacks import CallbackList
from .dialogs import Dialogs
from .finding import no_board
from .frames import Observation, changed_share
from .gestures import LiveWindow
from .options import PlayOptions
from .signals import Disturbed, GaveUp

PATIENCE = 120.0  # seconds to wait for a board that is covered, dimmed, gone or never still
FIRST_PATIENCE = 5.0  # for a window that has never shown a board, and in a dry run
WORTH_SAYING = 0.8  # seconds after which the user is told why the agent waits
QUICKEST_GLANCE, SLOWEST_GLANCE = 0.01, 0.1  # seconds between looks at a board that is settling
IDLE_GLANCE = 0.25  # seconds between looks during a longer wait
SECOND_OPINION = 3.0  # seconds of doubt, after which as long is spent reading from scratch
CUT_PATIENCE = 2 * SECOND_OPINION  # seconds for a board that is cut off to be brought into view
AT_REST = 4.0  # seconds that a new board is judged to have been waited for, as it must hold still in any case
ASTIR = 0.005  # the share of a window's pixels whose change is more than a clock's
LONGEST_SPLASH = 20.0  # seconds that a new board is awaited while the window keeps changing
RESTLESS = 5.0  # seconds of change, after which the user is told of it
GONE, DIMMED, MOVING = "the board is gone", "the board is dimmed", "the board never holds still"
# What ends a wait.
IN_VIEW, BY_ITSELF = "play goes on when the board is in plain view", "play goes on when that is over"
ENLARGE, SETTLE = "make the window larger, or zoom out, until all of it shows", "a shorter --settle plays it sooner"


class BoardWaiter:
    """Reads frames until the board is at rest and fit to play, or the game has ended."""

    def __init__(self, window: LiveWindow, player: BasePlayer, callbacks: CallbackList, options: PlayOptions) -> None:
        self.window, self.frames, self.player, self.callbacks = window, window.frames, player, callbacks
        self.options, self.dialogs = options, Dialogs(window)
        self.last: Board | None = None  # the last board seen, fit or not
        self._patience = FIRST_PATIENCE if options.dry_run else PATIENCE
        self._disturbed: float | None = None  # since when
        self._unknown: tuple[list[list[str]], float] = [], 0.0  # the last cells with some untold, and since when
        self._reason, self._said = ("", 0.0), ""  # why it waits and since when; what the user was last told
        self._usual: set[str] = set()  # the waits that end by themselves, and have been told of

    def see(self, awaited: Callable[[Board], bool] | None = None, within: float = 0.0) -> Board | Outcome:
        """The board at rest, or the outcome if the game ended without one.

        A board that is not yet the `awaited` one must first stay as it is for `within` seconds.
        """
        self._park()
        player, steady, afresh, dialogs = self.player, None, False, self.dialogs.closed
        doubted: float | None = None  # since when there has been an objection
        began = clear = changed = self.window.now()  # `clear` is when something was last in the way
        while True:
            looked = self.window.now()
            if steady is None and doubted is not None:
                afresh = int((looked - max(clear, doubted)) / SECOND_OPINION) % 2 == 1
            observation = self._look(afresh=afresh)
            board, self.last = observation.board, observation.board or self.last
            clear = looked if observation.obstacle else clear
            if objection := self._objection(observation, looked - clear):
                if (status := self._ending(observation, looked - clear)) != "playing":
                    self.frames.accept()
                    return status
                self._endure(objection, observation, began, clear)
                steady, doubted = None, self.window.now() if doubted is None else doubted
                within *= self.dialogs.closed == dialogs  # a dialog swallows input, so its effect is not worth awaiting
                continue
            assert board is not None
            if steady is None or not player.same(steady, board):
                if steady is not None and looked - (doubted or began) > RESTLESS:
                    self._explain(MOVING, SETTLE, began)
                self._give_up_if_late(MOVING, SETTLE, began)
                steady, changed = board, looked
            elif looked - changed >= max(player.still, 0 if awaited is None or awaited(board) else within):
                return self._trust(board)
            glance = min(player.glance, player.still / 3)
            self.window.wait(min(SLOWEST_GLANCE, max(QUICKEST_GLANCE, glance, (looked - changed) / 10)))

    def new_board(self, old: Board | None, within: float) -> Board | None:
        """A board of another game than `old`, at rest. None once the window has been quiet for `within` seconds."""
        player, steady, now = self.player, None, self.window.now
        if within:  # else a person may have the mouse
            self._park()
        began = stirred = since = now()
        picture = self.frames.viewport.frame.picture
        while True:
            looked, observation = now(), self._look(afresh=False)
            board, before, picture = observation.board, picture, self.frames.viewport.frame.picture
            objection = self._objection(observation, AT_REST)
            if observation.obstacle:
                self._endure(observation.obstacle, observation, began, stirred := looked)
            elif board and not objection and (dealing := player.dealing(board, old)) is not None:
                if steady is None or not player.same(steady, board):
                    steady, since = board, looked
                elif looked - since >= max(player.still, dealing):
                    self.last = board
                    return self._trust(board)
                self._give_up_if_late(MOVING, SETTLE, began)
            else:
                steady = None
                if looked - began < LONGEST_SPLASH and changed_share(before, picture) > ASTIR:
                    stirred = now()
                if looked - stirred >= within or not within:
                    return None
            self.window.wait(QUICKEST_GLANCE if steady else SLOWEST_GLANCE / 2)

    def disturbed(self, disturbance: Disturbed) -> None:
        """A gesture was refused. That may go on with the board in plain view, as when a button is covered."""
        if self._disturbed is None:
            self._disturbed = self.window.now()
        self.dialogs.close()
        self._explain(str(disturbance), IN_VIEW, self._disturbed)
        self._idle(self._disturbed)

    def undisturbed(self) -> None:
        self._disturbed = None

    def wait_until_clear(self) -> None:
        began = self.window.now()
        while (observation := self.frames.look()).obstacle:
            self._endure(observation.obstacle, observation, began, self.window.now())

    def _park(self) -> None:
        """A tile under the pointer may look empty."""
        if self.player.parks and self.last and not self.options.dry_run:
            self.window.park(self.last)

    def _look(self, *, afresh: bool) -> Observation:
        observation = self.frames.look(afresh=afresh)
        if (board := observation.board) is None or observation.obstacle:
            return observation
        if all(label == self.player.blank for row in board.cells for label in row):
            board = self.frames.confirmed(board)
        return replace(observation, board=board and self.player.steadied(board))

    def _trust(self, board: Board) -> Board:
        self.frames.trust(board)
        if self._disturbed is None:
            self._said = ""
        return board

    def _objection(self, observation: Observation, waited: float) -> str | None:
        if observation.obstacle or (board := observation.board) is None:
            return observation.obstacle or (DIMMED if observation.veiled else GONE)
        objection = self.player.objection(board, waited)  # asked in any case, as a player notes what it is shown
        cut = board.cut and not self.options.dry_run and self.player.ended(board) != "lost"
        return cut_in_words(board) if cut else objection

    def _ending(self, observation: Observation, waited: float) -> Verdict:
        """How the game has ended, if that is why there is no board to play."""
        dialog = None if self.options.dry_run else observation.dialog
        for title, status in self.player.program.verdicts.items():
            if dialog and title.casefold() in dialog.title.casefold():
                self.dialogs.close(dialog)
                return status
        hidden = observation.obstacle or observation.overlapped
        return "playing" if hidden else self.player.vanished(observation.board, waited)

    def _endure(self, reason: str, observation: Observation, began: float, clear: float) -> None:
        """Wait a moment for an objection to pass, or give up on one that will not."""
        board, now = observation.board, self.window.now()
        if self.dialogs.close(observation.dialog) and not observation.dialog:
            return
        if self.last is None and not observation.dialog and now - clear > FIRST_PATIENCE:
            raise no_board(self.options, f"in {self.frames.viewport.window.name}")
        if board is None or observation.obstacle or observation.overlapped:
            reason, remedy = observation.overlapped or reason, IN_VIEW
        elif board.cut and reason == cut_in_words(board):
            remedy = ENLARGE
            if self._reason[0] == reason and now - max(self._reason[1], began) > CUT_PATIENCE:
                raise GaveUp(f"{reason}: {remedy}")
        elif under_cover(board) and self.frames.trusted:
            remedy = IN_VIEW
        elif board.unsure:
            remedy = "--skin names new tiles" + ", and --unsure gives them to your solver" * bool(self.options.solver)
            if self._untaught(board, clear):
                raise GaveUp(reason, untaught=board)
        else:
            remedy = BY_ITSELF
        self._explain(reason, remedy, began, board)
        self._idle(began)

    def _untaught(self, board: Board, clear: float) -> bool:
        """Whether cells stay unknown on a board that is at rest and in plain view. A tile that slides does not."""
        now = self.window.now()
        if self._unknown[0] != board.cells or self._unknown[1] < clear:
            self._unknown = board.cells, now
        return now - self._unknown[1] > self.player.patience and 2 * len(board.unsure) <= sum(map(len, board.cells))

    def _explain(self, reason: str, remedy: str, began: float, board: Board | None = None) -> None:
        """Tell the user why nothing happens and what ends that, and give up when it has lasted too long.

        A wait that ends by itself, as for an animation, is told of once in a run, whichever cells it names.
        """
        now, kind = self.window.now(), re.sub(r"\(.*\)( and \d+ more)?", "", reason)
        if self._reason[0] != reason or self._reason[1] < began:
            self._reason = reason, now
        if now - self._reason[1] > WORTH_SAYING and reason != self._said and kind not in self._usual:
            self._said = reason
            self._usual.update([kind] * (remedy == BY_ITSELF))
            self.callbacks.waiting(f"{reason}; {remedy}", board)
        self._give_up_if_late(reason, remedy, began)

    def _idle(self, began: float) -> None:
        self.window.wait(IDLE_GLANCE if self.window.now() - began > WORTH_SAYING else 0.03)

    def _give_up_if_late(self, reason: str, remedy: str, began: float) -> None:
        if self.window.now() - began > self._patience:
            advice = f": {remedy}" * (remedy not in (IN_VIEW, BY_ITSELF))
            raise GaveUp(f"{reason}, and that has lasted {self._patience:.0f} s{advice}")
