"""Shaped boards, blockers and special gems, from the picture to the move."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from orb_scenes import area, same_grouping

import cellvision
from cellvision import Board, read, solve
from cellvision.games.orbs import rules
from training.orbs import levels, sweets
from training.orbs.scenes import gem, gem_game


def assert_reads(board, scene):
    assert same_grouping(board.cells, scene.cells)
    assert ((np.array(board.cells) == "none") == (np.array(scene.cells) == "none")).all()


@pytest.mark.parametrize("plan", levels.PLANS)
def test_holes_and_blockers_are_none_and_no_row_is_lost(plan):
    scene = levels.level(9, plan, forms=())
    board = read(scene.picture, "orbs")
    assert_reads(board, scene)
    assert board.cut_assumed or not board.cut


@pytest.mark.parametrize("form", sweets.FORMS)
def test_a_special_gem_has_the_label_of_its_colour(form):
    scene = levels.level(1, "full", [form])
    assert (scene.picture != levels.level(1, "full", ()).picture).any()
    assert_reads(read(scene.picture, "orbs"), scene)


@pytest.mark.parametrize("seed", range(3))
def test_a_band_of_caged_gems_makes_no_new_kinds(seed):
    scene = gem_game(seed, (8, 8))
    for cell in np.ndindex(2, 8):
        side = min((tile := area(scene, *cell, 1, 1)).shape[:2])
        cv2.drawMarker(tile, (side // 2,) * 2, (35, 30, 30), cv2.MARKER_TILTED_CROSS, side, side // 12, cv2.LINE_AA)
        cv2.rectangle(tile, (0, 0, side, side), (35, 30, 30), side // 10)
    got, want = np.array(read(scene.picture, "orbs").cells), np.array(scene.cells)
    assert same_grouping([got[got != "?"].tolist()], [want[got != "?"].tolist()]) and (got != "?").mean() > 0.85


def test_badges_and_glow_do_not_split_the_kinds_of_a_small_board():
    scene = levels.level(1, "full", ("badged", "badged", "glowing"), (5, 6))
    assert_reads(read(scene.picture, "orbs"), scene)


@pytest.mark.parametrize("lesson_plan", ["full", "cornered"])
def test_a_taught_skin_names_holes_and_special_gems(lesson_plan):
    lesson, later = levels.level(1, lesson_plan, ()), levels.level(1, "notched", ["striped"])
    skin = cellvision.teach([(lesson.picture, lesson.cells)], "orbs")
    assert read(later.picture, skin=skin).cells == later.cells


def test_a_window_over_one_corner_is_no_hole():
    scene = gem_game(3, (8, 8))
    area(scene, 0, 0, 2, 2)[:] = 235
    assert read(scene.picture, "orbs").unsure == [(0, 0), (0, 1), (1, 0), (1, 1)]


@pytest.mark.parametrize("side", [4, 6])
def test_a_few_large_cells_of_four_kinds_are_found(side):
    random = np.random.default_rng(0)
    scene = gem_game(1, (side, side), sprites=[gem(random, *each) for each in ((0, 3), (125, 4), (225, 6), (58, 24))])
    board = read(area(scene, 0, 0, side, side).repeat(2, 0).repeat(2, 1))
    assert same_grouping(board.cells, scene.cells)


def typed(text):
    return Board.from_text(text.replace("_", "none"), "orbs")


@pytest.mark.parametrize("text", ["ruby _ ruby ruby\njade opal jade opal", "_ _ jade\nruby opal _"])
def test_no_swap_moves_a_hole_or_matches_across_one(text):
    plan = solve(typed(text))
    assert (plan.moves, plan.status, plan.unsure) == ([], "lost", [])


@pytest.mark.parametrize(("above", "combos"), [("_ _ _\n_ _ jade", 2), ("_ _ jade\n_ _ _", 1)])
def test_gems_do_not_fall_past_a_hole(above, combos):
    """Once the rubies clear, the upper jade would land beside the other two."""
    board = typed(f"{above}\n_ _ ruby\n_ ruby opal\njade jade ruby")
    assert solve(board, rules="swap").combos == combos


def test_a_drag_keeps_off_holes():
    board = typed("R B R G R\nB _ G _ B\nG R B G B")
    plan = solve(board)
    assert plan.combos >= 1
    assert all(board.cells[r][c] != "none" for r, c in plan.moves[0]["path"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["ruby", "ruby", "jade", "jade", "opal", "none"]), min_size=25, max_size=25))
def test_a_swap_among_holes_makes_the_combos_that_the_plain_rules_count(labels):
    cells = np.reshape(labels, (5, 5)).tolist()
    plan = solve(Board("orbs", cells), rules="swap")
    for move in plan.moves:
        path = [(r, c) for r, c in move["path"]]
        assert all(cells[r][c] != "none" for r, c in path)
        assert plan.combos == rules.combos(rules.dragged(rules.orbs_of(cells), path))


@pytest.mark.parametrize("text", ["R None B\nG R H", "ruby NONE jade\njade ruby opal"])
def test_none_is_typed_in_any_case_and_survives_printing(text):
    board = Board.from_text(text, "orbs")
    assert board.cells[0][1] == "none"
    assert Board.from_text(str(board), "orbs") == board
