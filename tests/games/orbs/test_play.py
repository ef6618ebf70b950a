from contextlib import nullcontext
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import orb_games
import pytest
from toy_gems import Gems, Levels

from cellvision import Board
from cellvision.games.orbs import overlay, simulator
from cellvision.games.orbs.play.player import Player
from cellvision.games.player import Setup


def gems():
    board = simulator.deal(1, 8, 8)
    return overlay.sketch(Board("orbs", [[f"{label} gem" for label in row] for row in board.cells]))


@pytest.mark.parametrize("seconds", [None, 1.0])
def test_a_drag_fits_the_games_time(seconds):
    table, board = Mock(move_time=0), overlay.sketch(simulator.deal(1))
    player = Player(table, Setup(drag_time=seconds))
    player.perform(player.plan(board).moves[0], board)
    points, taken = table.drag.call_args.args
    assert 0.0499 * (len(points) - 1) <= taken < (seconds or 4)


def test_a_swap_that_is_ignored_is_tried_with_clicks():
    table, board = Mock(), gems()
    player = Player(table, Setup())
    for clicks in (0, 2):
        player.perform(player.plan(board).moves[0], board)
        assert (table.drag.call_count, table.click.call_count) == (1, clicks)


def test_a_gem_that_a_drag_left_selected_keeps_its_label_and_is_not_clicked_again():
    table, board = Mock(), gems()
    board.crops = np.zeros((64, 32, 32, 3), np.uint8)
    player = Player(table, Setup())
    (row, column), (to_row, to_column) = (move := player.plan(player.steadied(board)).moves[0])["path"]
    player.perform(move, board)
    selected = replace(board, cells=[list(row) for row in board.cells], crops=board.crops.copy())
    selected.cells[row][column], selected.crops[row * 8 + column] = "?", 90
    seen = player.steadied(selected)
    assert seen.cells == board.cells and player.objection(seen, 0) is None
    player.perform(move, seen)
    assert [call.args[0] for call in table.click.call_args_list] == [board.centres[to_row][to_column]]


def test_a_gem_that_cycles_through_colours_does_not_keep_the_board_astir():
    player, board = Player(Mock(), Setup()), gems()
    colours = 3 * ["fire gem", "water gem", "wood gem"]
    frames = [replace(board, cells=[[colour, *board.cells[0][1:]], *board.cells[1:]]) for colour in colours]
    *_, one, other = map(player.steadied, frames)
    assert player.same(one, other) and other.unsure == [(0, 0)]


@pytest.mark.parametrize(("seconds", "verdict"), [(4, "playing"), (9, "untold")])
def test_words_that_stay_over_the_board_prove_no_result_and_a_splash_is_waited_out(seconds, verdict):
    table, board = Mock(), gems()
    player = Player(table, Setup())
    player.perform(player.plan(board).moves[0], board)
    covered = replace(
        board, cells=[*board.cells[:4], [*board.cells[4][:2], *"????", *board.cells[4][6:]], *board.cells[5:]]
    )
    covered.covered = covered.unsure
    for table.now.return_value in (0, seconds):
        assert player.objection(covered, table.now())
        said = player.vanished(covered, table.now())
    assert said == verdict


def test_lines_and_odd_gems_are_waited_for_but_not_for_ever():
    player, board = Player(Mock(), Setup()), gems()
    assert player.objection(board, 0) is None
    for start in (["fire gem"] * 3, ["?"]):
        unsettled = replace(board, cells=[start + board.cells[0][len(start) :], *board.cells[1:]])
        assert player.objection(unsettled, 0)
        assert player.objection(unsettled, 10) is None
    assert player.objection(replace(board, cells=[["?"] * 8, *board.cells[1:]]), 10)


def test_games_of_living_gems_are_played_to_their_end_screens(desktop):
    desktop.show(game := Gems(lambda: desktop.time), "Toy gems")
    report = desktop.play("orbs", games=2, restart="r")
    assert (report.abandoned, report.stopped, game.ended) == (2, None, 2) and game.drags == 1


def test_a_screen_between_levels_is_no_loss_and_gets_no_restart_key(desktop, programs):
    programs.mkdir()
    (programs / "orbs.toml").write_text("[[program]]\nnames = 'toy'\nrestart = ['f5 then wait', 'r']")
    window = desktop.show(Levels(lambda: desktop.time), "Toy gems - Chromium")
    report = desktop.play("orbs", games=2)
    assert (report.lost, report.abandoned) == (0, 1) and "may not be over" in report.stopped
    assert {kind for _, kind, *_ in window.received} == {"button"}


def test_the_button_to_the_next_level_is_shown_once(desktop):
    window, asked = desktop.show(game := Levels(lambda: desktop.time), "Toy gems - Chromium"), []

    def click(pressed):
        pressed((window.x + 160, window.y + 215))
        for down in (True, False):
            game.button("left", down, 160, 215)

    desktop.watch = lambda pressed: (asked.append(desktop.later(1, lambda: click(pressed))), nullcontext(True))[1]
    report = desktop.play("orbs", moves=8)
    assert (report.lost, report.stopped, game.level, len(asked)) == (0, None, 3, 1)


@pytest.mark.parametrize("delay", [0, 150], ids=["direct", "through a mirror"])
def test_drags_on_the_page_make_the_planned_combos(delay):
    assert orb_games.drags(2, delay=delay) == [True] * 2


@pytest.mark.parametrize("start", [orb_games.start_gweled, orb_games.start_kdiamond])
def test_real_games_accept_the_swaps(start):
    assert orb_games.swaps(start, 2) == [True] * 2


def test_a_hole_that_was_not_there_before_the_swap_is_waited_for():
    board, player = gems(), Player(Mock(), Setup())
    player.perform(player.plan(board).moves[0], board)
    emptied = replace(board, cells=[["none", *board.cells[0][1:]], *board.cells[1:]])
    assert "emptied" in player.objection(emptied, 1)
    assert player.objection(emptied, 10) is None
