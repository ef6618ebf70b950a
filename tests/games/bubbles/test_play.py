import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from xvfb import PAGES, Desktop, until

import cellvision
from cellvision import Board, CellVisionError
from cellvision.games.bubbles.play.backdrop import bare_place
from cellvision.games.bubbles.play.calibration import Fired, ShotCalibration, bubbles_of
from cellvision.games.bubbles.play.launcher import Launcher
from cellvision.games.bubbles.play.player import FLIGHT, SETTLING, Player
from cellvision.games.player import Setup
from training.bubbles.scenes import Style, screenshot

STYLE = Style(ground="painted", columns=6, height=4, margin=1)


class GameWindow:
    """A launcher that turns in frames of 20 ms, and a record of what was pressed. `step` is by the frames held."""

    def __init__(self, style=STYLE, step=lambda frame: 1.72, angle=0.0):
        self.style, self.step, self.angle = style, step, angle
        self.time, self.spot, self.pressed, self.board = 0.0, (3, 4), [], None
        self.late = np.random.default_rng(0)
        self.pivot, self.drawn = screenshot(style, [])[2], {}

    def now(self):
        return self.time

    def wait(self, seconds):
        self.time += seconds

    def picture(self):
        if self.angle not in self.drawn:
            self.drawn[self.angle] = screenshot(self.style, [], angle=self.angle)[0]
        return self.drawn[self.angle]

    def look(self):
        return self.board

    def key(self, name, hold=0.0):
        start, self.time = self.time, self.time + hold + self.late.exponential(0.01)  # a busy machine lets go late
        turn = sum(map(self.step, range(int(self.time / 0.02) - int(start / 0.02))))
        self.angle = float(np.clip(self.angle + {"left": -turn, "right": turn}.get(name, 0), -84, 84))
        self.pressed.append(name)
        return self.time - start

    def pointer(self):
        return self.spot

    def move(self, point):
        self.spot = point

    def click(self, point, button="left", hold=0.0):
        self.pressed.append(point)


def typed(rows, shooter="a", height=12):
    return Board.from_text(f"{rows}\nshooter: {shooter}\nheight: {height}", "bubbles")


@pytest.mark.parametrize(
    "table",
    [
        GameWindow(),
        GameWindow(replace(STYLE, launcher="barrel", dark=True), step=lambda frame: min(0.3 + 0.1 * frame, 1.5)),
        GameWindow(replace(STYLE, launcher="ring"), angle=-84),
    ],
    ids=["steady", "speeding up", "from one end"],
)
def test_keys_bring_the_launcher_to_its_target(table):
    launcher = Launcher(table, ("left", "right"), table.pivot, STYLE.pitch)
    for target in (40, -70, -66, 3):
        seen = launcher.turn_to(target, (target, target))
        assert seen == pytest.approx(table.angle, abs=0.8)
        assert table.angle == pytest.approx(target, abs=1.8)


def test_keys_that_turn_nothing_are_reported():
    table = GameWindow(step=lambda frame: 0)
    with pytest.raises(CellVisionError, match="--aim mouse"):
        Launcher(table, ("left", "right"), table.pivot, STYLE.pitch)


def shot(board, table=None):
    player = Player(table or GameWindow(), Setup())
    player.perform(player.plan(board).moves[0], board)
    return player


def test_the_mouse_clicks_along_the_shot_and_goes_back():
    board, table = typed("a a b c b c b c"), GameWindow()
    angle = Player(table, Setup()).plan(board).moves[0]["angle"]
    shot(board, table)
    ((x, y),), (x0, y0) = table.pressed, board.shooter["centre"]
    assert math.degrees(math.atan2(x - x0, y0 - y)) == pytest.approx(angle)
    assert 0 < x < board.box[2] and y > 0
    assert table.spot == (3, 4)


def test_it_waits_for_the_shot_to_land():
    board = typed("a a b c b c b c")
    player = shot(board)
    assert "not landed" in player.objection(board, 1)
    assert player.objection(typed(". . b c b c b c"), 1) is None


def test_when_a_click_does_nothing_it_tries_the_keys():
    table = GameWindow(replace(STYLE, height=8))
    board = cellvision.read(screenshot(table.style, [list("012301"), list("23012")])[0], "bubbles")
    player = shot(board, table)
    assert player.objection(board, FLIGHT) is None
    player.perform({"action": "shoot", "angle": 20}, board)
    assert table.pressed[-1] == "space"
    assert table.angle == pytest.approx(20, abs=2)


def test_a_place_that_is_unsure_now_and_then_does_not_keep_the_field_from_being_at_rest():
    player, board = Player(GameWindow(), Setup()), typed("a b . . c c")
    assert player.same(board, typed("a b ? . c c")) and not player.same(board, typed("a b c . c c"))


def test_a_banner_after_a_clearing_shot_is_a_win():
    player = shot(typed(". . . a a . . ."))
    assert player.objection(banner := typed(". . z . . . . ."), SETTLING)
    assert player.vanished(banner, SETTLING) == "won"


def test_a_banner_over_a_full_field_is_a_loss_and_the_next_game_is_started():
    table = GameWindow()
    player = shot(typed("b c b c b c\n d e d e d\nb c b c b c\n d e d e d", height=5), table)
    table.board = half_hidden = typed("b c b c b c", height=5)
    assert player.objection(half_hidden, SETTLING)
    assert player.vanished(half_hidden, SETTLING) == "lost"
    player.restart("lost")
    player.begin()
    assert len(table.pressed) == 2
    assert player.objection(half_hidden, 9)
    assert player.objection(typed("d b e c b d"), 0) is None


def test_a_field_that_is_hidden_in_mid_game_ends_nothing():
    player = shot(typed("a a b c b c b c"))
    assert player.objection(hidden := typed(". . . . . . . ."), 60)
    assert player.vanished(hidden, 60) == "playing"


def test_an_end_screen_that_stays_is_untold_once_shots_have_landed():
    player = shot(typed("a a b c b c b c"))
    player._proven = True
    assert [player.vanished(None, waited) for waited in (4, 9)] == ["playing", "untold"]


def test_the_click_that_leaves_an_end_screen_avoids_its_buttons():
    screen = np.full((300, 240, 3), 30, np.uint8)
    screen[110:190, 20:220] = 200
    _, y = bare_place(screen, (0, 0, 240, 300), 30)
    assert not 95 < y < 205
    assert bare_place(np.random.default_rng(0).integers(0, 255, screen.shape, np.uint8), (0, 0, 240, 300), 30) is None


def test_a_level_that_comes_by_itself_is_a_win_and_needs_no_press():
    table = GameWindow()
    player = shot(typed(". . . a a . . ."), table)
    table.board = level = typed("b c d b c d b c\n c d b c d b c")
    assert player.objection(level, SETTLING)
    assert player.vanished(level, SETTLING) == "won"
    player.restart("won")
    player.begin()
    assert len(table.pressed) == 1
    assert player.objection(level, 0) is None


def test_a_users_move_needs_an_angle():
    with pytest.raises(CellVisionError, match="angle"):
        Player(GameWindow(), Setup()).perform({"action": "shoot", "angle": 200}, typed("a b c d"))


def test_the_reach_is_learnt_from_where_shots_stick():
    board, calibration = typed("b c b c b c b c\n . . d . . d .\n. . e . . . e ."), ShotCalibration(None, None)
    for angle in np.arange(-30, 30, 0.7):
        fired = Fired.at(board, angle)
        row, column = fired.position.field.cell(fired.landings[-1, round((angle + 86) * 4)])
        cells = [*map(list, board.cells), ["empty"] * 7]
        cells[row][column] = "a"
        calibration.note(fired, typed("\n".join(" " * (r % 2) + " ".join(labels) for r, labels in enumerate(cells))))
    assert (calibration.reach, calibration.bias) == (1.0, 0.0)


def test_the_period_of_new_rows_is_learnt():
    board, calibration = typed("b c b c b c\n d e d e d"), ShotCalibration(None, None)
    pushed = typed(" e e d d b\nb c b c b c\n d e d e d\na . . . . .")
    for after in (board, board, board, pushed, board):
        calibration.note(Fired.at(board, 0), after)
    assert calibration.drop_in == 3


def test_it_clears_a_page_by_mouse_and_goes_on_to_the_next_level():
    with Desktop() as desktop:
        address = (PAGES / "shooter.html").as_uri()
        page = desktop.browse(f"{address}?rows=1&colours=3&seed=5", size=(620, 680))
        report = desktop.play("bubbles", "--window", "Marble Mortar", "--games", 2)
        assert report["won"] == page.evaluate("state.won") == 2


def test_it_pops_bubbles_in_frozen_bubble_by_keys():
    def count():
        with suppress(cellvision.BoardNotFound):
            return len(bubbles_of(cellvision.read(desktop.grab(), "bubbles")))

    with Desktop((800, 600)) as desktop:
        desktop.start("frozen-bubble --no-sound --no-fullscreen --level 1 --no-time-limit", window="Frozen-Bubble")
        until(lambda: count() == 30, "level 1")
        assert desktop.play("bubbles", "--window", "frozen", "--moves", 5)["moves"] == 5
        assert until(count, "the board") < 33
