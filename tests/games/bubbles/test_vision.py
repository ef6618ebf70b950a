import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

import cellvision
from cellvision.classify.model import Model
from cellvision.classify.settings import Settings
from cellvision.games.bubbles.vision import reader
from training.bubbles.arcade import arcade
from training.bubbles.scenes import Style, any_cells, any_style, greyed, screenshot, sparkle

STYLE = Style()
NAMES = {"0": "red", "1": "green", "2": "blue", "3": "yellow", "4": "purple", "empty": "empty"}


def named(cells):
    return [[NAMES[label] for label in row] for row in cells]


def assert_reads(board, cells, centres, pitch, loaded=None):
    """The board is this one, whatever it calls the colours."""
    assert list(map(len, board.cells)) == list(map(len, cells))
    pairs = {pair for rows in zip(board.cells, cells, strict=True) for pair in zip(*rows, strict=True)}
    pairs |= {("empty", "empty"), (board.shooter["colour"], loaded) if loaded else ("empty", "empty")}
    assert len(pairs) == len({ours for ours, _ in pairs}) == len({true for _, true in pairs})
    assert "?" not in dict(pairs)
    assert np.abs(np.concatenate(board.centres) - np.concatenate(centres)).max() < 0.2 * pitch


def read_drawn(style, cells, **options):
    loaded = next(label for label in cells[0] if label != "empty")
    picture, centres, gun = screenshot(style, cells, loaded, **options)
    board = cellvision.read(picture, "bubbles")
    assert_reads(board, cells, centres, style.pitch, loaded)
    assert np.hypot(*np.subtract(board.shooter["centre"], gun)) < 0.2 * style.pitch
    return board


@pytest.mark.parametrize("seed", range(100, 112))
def test_unknown_styles_are_read_full_half_played_and_with_three_left(seed):
    style = any_style(seed)
    read_drawn(style, any_cells(style, seed, rows=7, keep=(None, 22, 3)[seed % 3]), dropped=seed % 2, angle=30)


def test_colours_get_their_usual_names_and_the_board_has_its_geometry():
    cells = any_cells(STYLE, 1)
    picture, _, gun = screenshot(STYLE, cells, "2", "3", dropped=2)
    board = cellvision.read(picture)
    assert board.game == "bubbles"
    assert board.cells == named(cells)
    assert board.shooter == {"centre": pytest.approx(gun, abs=1), "colour": "blue", "next": "yellow"}
    assert board.box[:3] == pytest.approx((96, 96 + 2 * 0.866 * 32, 9 * 32), abs=1)
    assert board.pitch == pytest.approx(32, abs=0.1)
    assert board.crops.shape == (sum(map(len, cells)), 32, 32, 3)
    assert min(map(min, board.confidence)) > 0.9
    assert cellvision.Board.from_dict(json.loads(json.dumps(board.to_dict()))).cells == board.cells


@pytest.mark.parametrize(
    "change",
    [
        {"walls": False},
        {"slots": True},
        {"size": 0.78},
        {"pitch": 12, "margin": 1},
        {"pitch": 90, "margin": 1},
        {"pitch": 18, "columns": 32, "equal_rows": True, "finish": "outlined", "size": 1},
        {"finish": "flat", "size": 1, "colours": STYLE.colours[:3]},
        {"finish": "spinning", "dark": True},
    ],
    ids=str,
)
def test_odd_games(change):
    style = replace(STYLE, **change)
    cells = any_cells(style, 2, rows=4)
    cells[2][3] = "empty"  # a hole has a rim where its six neighbours touch it
    read_drawn(style, cells)


def test_a_field_cropped_to_its_bubbles():
    style = replace(STYLE, walls=False, finish="outlined")
    cells = any_cells(style, 3)
    picture, centres, _ = screenshot(style, cells)
    board = cellvision.read(picture[96:, 96:-96], "bubbles")
    assert_reads(board, cells, [np.subtract(row, 96) for row in centres], 32)


@pytest.mark.parametrize("keep", [1, 2])
def test_the_last_bubbles(keep):
    read_drawn(STYLE, any_cells(STYLE, 4, keep=keep))


@pytest.mark.parametrize("keep", [None, 4])
def test_marks_tell_bubbles_of_one_colour_apart(keep):
    read_drawn(greyed(STYLE), any_cells(greyed(STYLE), 5, keep=keep))


def test_marks_tell_two_colours_that_look_alike_among_others():
    style = replace(STYLE, marks=True, colours=(*STYLE.colours[:4], STYLE.colours[3]))
    read_drawn(style, any_cells(style, 5))


def test_sparkles_and_an_aiming_line_make_no_new_colours():
    cells = any_cells(STYLE, 6)
    picture, centres, gun = screenshot(STYLE, cells)
    for row in centres:
        sparkle(picture, row[2], 32)
    cv2.line(picture, (round(gun[0]), 0), (round(gun[0]), round(gun[1]) - 60), (0, 0, 0), 2)
    assert cellvision.read(picture, "bubbles").cells == named(cells)


@pytest.mark.parametrize("seed", range(3))
def test_a_highlighter_does_not_turn_cyan_bubbles_into_green_ones(seed):
    style = replace(STYLE, colours=(*STYLE.colours, (215, 200, 60)), seed=seed)
    picture, centres, _ = screenshot(style, any_cells(style, seed, rows=7))
    ink, (start, *_, end) = np.full_like(picture, 255), np.int32(centres[3][1:-1]).tolist()
    cv2.line(ink, start, end, (50, 245, 255), round(style.pitch), cv2.LINE_AA)
    clean, stained = (cellvision.read(each, "bubbles") for each in (picture, cv2.multiply(picture, ink, scale=1 / 255)))
    got, want = np.concatenate(stained.cells), np.concatenate(clean.cells)
    assert ((got == want) | (got == "?")).all() and 0.7 < (got == want).mean() < 1


def test_a_pale_patch_with_half_a_rim_is_no_white_bubble():
    style = replace(STYLE, colours=(*STYLE.colours[:3], (250, 250, 250)))
    cells = any_cells(style, 6)
    picture, centres, _ = screenshot(style, cells)
    x, y = np.add(centres[-1][3], (16, 28)).round().astype(int).tolist()
    cv2.ellipse(picture, (x, y + 8), (15, 23), 0, 0, 360, (205, 205, 205), -1, cv2.LINE_AA)
    assert_reads(cellvision.read(picture, "bubbles"), cells, centres, 32)


def test_a_bubble_in_flight_is_neither_a_cell_nor_the_shooter():
    cells = any_cells(STYLE, 7)
    picture, centres, gun = screenshot(STYLE, cells, "2")
    x, y = map(round, centres[0][0])
    picture[330:362, round(gun[0]) - 16 : round(gun[0]) + 16] = picture[y - 16 : y + 16, x - 16 : x + 16]
    board = cellvision.read(picture, "bubbles")
    assert board.cells == named(cells)
    assert board.shooter["centre"] == pytest.approx(gun, abs=1)


def test_bubbles_that_a_game_leaves_afloat_are_read():
    cells = any_cells(STYLE, 8)
    cells[3] = ["empty"] * len(cells[3])
    read_drawn(STYLE, cells)


def test_a_hidden_shooter_is_unknown():
    cells = any_cells(STYLE, 9)
    board = cellvision.read(screenshot(STYLE, cells, None, None)[0], "bubbles")
    assert board.cells == named(cells)
    assert board.shooter["colour"] == "?"
    with pytest.raises(cellvision.CellVisionError, match="shooter's colour"):
        cellvision.solve(board)


def test_the_game_is_preferred_to_a_fuller_advertisement_unless_a_box_says_otherwise():
    cells, small = any_cells(STYLE, 10, keep=12), replace(STYLE, pitch=16, columns=12)
    game, advertisement = screenshot(STYLE, cells)[0], screenshot(small, any_cells(small, 1, rows=7), None, None)[0]
    picture = np.hstack([game, np.pad(advertisement, ((0, len(game) - len(advertisement)), (0, 0), (0, 0)))])
    assert cellvision.read(picture, "bubbles").cells == named(cells)
    assert cellvision.read(picture, "bubbles", box=(game.shape[1] + 48, 48, 192, 160)).shape == (7, 12)


def test_a_box_gives_the_walls_that_are_not_drawn():
    style = replace(STYLE, walls=False)
    cells = any_cells(style, 11, keep=5)
    assert cellvision.read(screenshot(style, cells)[0], "bubbles", box=(96, 96, 288, 330)).cells == named(cells)


def gems():
    picture = np.full((400, 400, 3), 40, np.uint8)
    for (row, column), kind in np.ndenumerate(np.random.default_rng(0).integers(5, size=(8, 8))):
        cv2.circle(picture, (60 + 40 * column, 60 + 40 * row), 18, STYLE.colours[kind], -1, cv2.LINE_AA)
    return picture


def tiles():
    return np.tile(np.pad(np.full((22, 22, 3), 200, np.uint8), ((1, 1), (1, 1), (0, 0))), (16, 16, 1))


@pytest.mark.parametrize(
    "picture",
    [
        gems(),
        tiles(),
        np.zeros((3, 3, 3), np.uint8),
        np.random.default_rng(0).integers(256, size=(300, 300, 3), dtype=np.uint8),
        screenshot(replace(STYLE, ground="painted"), [], None, None)[0],
    ],
    ids=["gems", "tiles", "tiny", "noise", "backdrop"],
)
def test_other_pictures_are_refused(picture):
    with pytest.raises(cellvision.BoardNotFound, match="offset rows"):
        cellvision.read(picture, "bubbles")


class TestFollowing:
    style = replace(STYLE, ground="painted")

    @pytest.fixture(scope="class")
    @classmethod
    def first(cls):
        return cellvision.read(screenshot(cls.style, any_cells(cls.style, 1))[0], "bubbles")

    @pytest.mark.parametrize(("keep", "dropped"), [(20, 0), (20, 1), (1, 3), (9, 0.4)])
    def test_the_field_is_followed_without_a_search(self, first, keep, dropped, monkeypatch):
        monkeypatch.delattr(reader, "playfields")
        cells = any_cells(self.style, 2, keep=keep)
        picture, centres, _ = screenshot(self.style, cells, "4", "2", dropped=dropped, angle=-40)
        board = cellvision.read(picture, like=first)
        assert board.cells == named(cells)
        assert np.abs(np.concatenate(board.centres) - np.concatenate(centres)).max() < 2
        assert (board.shooter["colour"], board.shooter["next"]) == ("purple", "blue")

    def test_every_cluster_is_seen_when_the_ceiling_goes_back_up(self):
        dropped = cellvision.read(screenshot(self.style, any_cells(self.style, 1), dropped=2)[0], "bubbles")
        cells = [["0", "1", "2", *["empty"] * 4, "3", "empty"]]
        assert cellvision.read(screenshot(self.style, cells)[0], like=dropped).cells == named(cells)

    def test_the_fitted_classifier_is_used_again(self, first, monkeypatch):
        monkeypatch.delattr(Settings, "fit")
        cells = any_cells(self.style, 3)
        assert cellvision.read(screenshot(self.style, cells)[0], like=first).cells == named(cells)

    def test_a_new_colour_is_not_taken_for_the_nearest_of_two_far_ones(self):
        style = replace(STYLE, colours=(STYLE.colours[0], STYLE.colours[2]))
        first = cellvision.read(screenshot(style, any_cells(style, 1))[0], "bubbles")
        style = replace(style, colours=(*style.colours, (30, 135, 245)))
        cells, names = any_cells(style, 2), {"0": "red", "1": "blue", "2": "orange"}
        board = cellvision.read(screenshot(style, cells)[0], like=first)
        assert board.cells == [[names[label] for label in row] for row in cells]

    def test_a_new_mark_on_a_known_colour_gets_a_name_of_its_own(self):
        style = replace(STYLE, marks=True, colours=STYLE.colours[:4])
        first = cellvision.read(screenshot(style, any_cells(style, 1))[0], "bubbles")
        style = replace(style, colours=(*style.colours, style.colours[3]))
        picture, centres, _ = screenshot(style, cells := any_cells(style, 5))
        assert_reads(cellvision.read(picture, like=first), cells, centres, style.pitch)

    def test_a_cleared_field_is_won(self, first):
        board = cellvision.read(screenshot(self.style, [])[0], like=first)
        assert board.cells == []
        assert cellvision.solve(board).status == "won"

    @pytest.mark.parametrize("shift", [5, 32])
    def test_a_field_that_moved_is_found_again(self, first, shift):
        board = cellvision.read(np.roll(first.picture, shift, axis=1), like=first)
        assert board.cells == first.cells
        assert board.box[0] == pytest.approx(first.box[0] + shift, abs=1)

    def test_a_field_that_went_is_not_won(self, first):
        with pytest.raises(cellvision.BoardNotFound):
            cellvision.read(np.full_like(first.picture, 200), like=first)


class TestTeaching:
    cells = any_cells(STYLE, 1)

    def taught(self, style=STYLE, cells=cells):
        return cellvision.teach([(screenshot(style, self.cells)[0], cells)], "bubbles")

    def test_a_skin_gives_its_own_names_at_another_size_and_under_a_night_light(self, tmp_path):
        path = self.taught().save(tmp_path / "mine.skin")
        cells = any_cells(STYLE, 2, keep=15)
        picture = screenshot(replace(STYLE, pitch=45), cells, "3")[0] * np.array([0.6, 0.82, 1])
        board = cellvision.read(picture.astype(np.uint8), skin=path)
        assert (board.cells, board.shooter["colour"]) == (cells, "3")

    def test_a_colour_that_was_not_taught_gets_a_name_of_its_own(self):
        style = replace(STYLE, colours=(*STYLE.colours, (245, 245, 245)))
        cells = any_cells(style, 2)
        board = cellvision.read(screenshot(style, cells)[0], skin=self.taught())
        assert board.cells == [["white" if label == "5" else label for label in row] for row in cells]

    def test_colours_too_near_to_group_can_be_taught(self):
        style = replace(STYLE, colours=(*STYLE.colours[:4], (50, 200, 235)))
        cells = any_cells(style, 2)
        assert cellvision.read(screenshot(style, cells)[0], skin=self.taught(style)).cells == cells

    @pytest.mark.parametrize("taught", [True, False])
    def test_every_name_is_the_models(self, taught, monkeypatch):
        def shouted(model, crops, classifier=None, predict=Model.predict):
            prediction = predict(model, crops, classifier)
            return replace(prediction, classes=tuple(name.upper() for name in prediction.classes))

        skin = self.taught(cells=named(self.cells)) if taught else None
        monkeypatch.setattr(Model, "predict", shouted)
        board = cellvision.read(screenshot(STYLE, self.cells, "2", "3")[0], "bubbles", skin=skin)
        assert board.cells == [[name.upper() for name in row] for row in named(self.cells)]
        assert (board.shooter["colour"], board.shooter["next"]) == ("BLUE", "YELLOW")

    @pytest.mark.parametrize("taught", [True, False])
    def test_a_classifier_names_the_bubbles(self, taught):
        skin = self.taught()
        model = cellvision.CellClassifier(kind="knn").fit(skin.crops, [f"kind {label}" for label in skin.labels])
        picture = screenshot(STYLE, self.cells, "2", "3")[0]
        board = cellvision.read(picture, "bubbles", skin=skin if taught else None, classifier=model)
        assert board.cells == [[f"kind {label}" for label in row] for row in self.cells]
        assert (board.shooter["colour"], board.shooter["next"]) == ("kind 2", "kind 3")

    def test_labels_of_another_board_are_refused(self):
        with pytest.raises(cellvision.CellVisionError, match="5 rows of 9 and 8"):
            self.taught(cells=any_cells(STYLE, 1, rows=9))

    def test_a_label_on_no_bubble_is_named(self):
        with pytest.raises(cellvision.CellVisionError, match=r"no bubble at \(5, 0\)"):
            self.taught(cells=[*self.cells, ["1"] + ["empty"] * 7])


@pytest.mark.parametrize("seed", [2, 4, 6, 11, 21, 1101])
def test_pixel_art_keeps_its_rows_and_one_name_for_a_colour_that_blinks(seed):
    scene = arcade(seed)
    board = cellvision.read(scene.picture, "bubbles")
    assert_reads(board, scene.cells, scene.centres, min(scene.pitch))
    assert not board.cut


@pytest.mark.parametrize("seed", range(4))
def test_a_chequered_ground_is_no_wall_beside_two_chains(seed):
    style = replace(STYLE, columns=8, seed=seed, dark=True)
    cells = [["empty"] * len(style.row(r)) for r in range(7)]
    for r, row in enumerate(cells):
        row[1], row[-2] = str(r % 5), str((r + seed) % 5)
    picture, centres, _ = screenshot(style, cells)
    odd = (np.indices(picture.shape[:2]) // round(2 * style.pitch)).sum(0) % 2 == 1
    picture[odd & (picture == picture[0, 0]).all(2)] = 110, 50, 110
    assert_reads(cellvision.read(picture, "bubbles"), cells, centres, style.pitch)


def test_a_second_players_field_is_left_out():
    style, cells = replace(STYLE, margin=1.0), any_cells(STYLE, 1, keep=25)
    picture, centres, _ = screenshot(style, cells)
    board = cellvision.read(np.hstack([picture, picture]), "bubbles")
    assert_reads(
        board,
        cells,
        [[(x + picture.shape[1] * (board.box[0] > picture.shape[1]), y) for x, y in row] for row in centres],
        style.pitch,
    )
