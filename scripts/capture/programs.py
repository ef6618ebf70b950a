"""How each program is started, told its layout, and where it draws its lattice (as packaged in Debian 12)."""

import shutil
from pathlib import Path

import cv2
import numpy as np

from cellvision.geometry.lattice import Lattice


def flat_tiles(window, shape):
    """The lattice of a fresh board whose tiles have one flat colour: each line lies in the middle of its gap."""
    colours, counts = np.unique(window[::5, ::5].reshape(-1, 3), axis=0, return_counts=True)
    for colour in colours[np.argsort(-counts)[:4]]:
        stats = cv2.connectedComponentsWithStats(cv2.inRange(window, colour, colour))[2][1:]
        stats = stats[stats[:, 4] > 30]
        tiles = stats[(abs(stats[:, 2:4] - np.median(stats[:, 2:4], axis=0)) <= 2).all(axis=1)] if len(stats) else stats
        if len(tiles) == shape[0] * shape[1]:
            lines = []
            for axis in (0, 1):
                starts, ends = np.unique(tiles[:, axis]), np.unique(tiles[:, axis] + tiles[:, axis + 2])
                half_gap = (starts[1] - ends[0]) / 2
                lines.append(np.r_[starts - half_gap, ends[-1] + half_gap])
            return Lattice(*lines)
    raise RuntimeError("the window shows no fresh board")


class Program:
    questions = True  # a second right click gives a question mark
    banner = 0.0  # seconds for which a message covers a finished board
    key = None  # starts the game, once the layout is dealt

    def deal(self, field):
        """The random numbers that make the program lay this field."""
        return []

    def lattice(self, window, shape):
        return flat_tiles(window, shape)

    def label(self, field, cell):
        return field.label(cell)


class GnomeMines(Program):
    source, licence, title = "gnome-mines", "GPL-3.0-or-later", "Mines"

    def __init__(self, theme):
        self.theme = theme

    def command(self, field, home):
        settings = home / ".config/glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True)
        settings.write_text(f"[org/gnome/Mines]\ntheme='{self.theme}'\n")
        return ["dbus-run-session", "--", "gnome-mines", {8: "--small", 16: "--medium", 30: "--big"}[field.shape[1]]]

    def deal(self, field):
        return [value for row, column in field.mines for value in (column, row)]


class KMines(Program):
    source, licence, title = "kmines", "GPL-2.0-or-later", "KMines"
    banner = 5.5
    ABOVE, BELOW = 54, 30  # the bars above and below the view

    def __init__(self, theme):
        self.theme = theme

    def command(self, field, home):
        (home / ".config").mkdir()
        level = {((9, 9), 10): "Easy", ((16, 30), 99): "Hard"}.get((field.shape, len(field.mines)), "Custom")
        (home / ".config/kminesrc").write_text(
            f"[KgDifficulty]\nLevel={level}\n[General]\nkmines_reset=false\n"
            f"[KgTheme]\nTheme=themes/{self.theme}.desktop\n"
            f"[Options]\ncustom height={field.shape[0]}\ncustom width={field.shape[1]}\n"
            f"custom mines={len(field.mines)}\n"
        )
        return ["dbus-run-session", "--", "kmines"]

    def deal(self, field):
        seed = 0  # the first number drawn seeds the generator that the others come from
        return [seed, *(int((field.cells.index(mine) + 0.5) / len(field.cells) * 2**32) for mine in field.mines)]

    def lattice(self, window, shape):
        (rows, columns), width, height = shape, window.shape[1], window.shape[0] - self.ABOVE - self.BELOW
        side = min(width // (columns + 2), height // (rows + 2))
        x, y = (width - columns * side + 1) // 2, self.ABOVE + (height - rows * side + 1) // 2
        return Lattice.even((x, y, columns * side, rows * side), shape)


class SgtMines(Program):
    source, licence, title = "sgt-puzzles", "MIT", "Mines"
    questions, banner = False, 0.8

    def command(self, field, home):
        bits = "".join("01"[cell in field.mines] for cell in field.cells)
        digits = "".join(f"{int(bits[i : i + 4].ljust(4, '0'), 2):x}" for i in range(0, len(bits), 4))
        return ["sgt-mines", f"{field.shape[1]}x{field.shape[0]}n{len(field.mines)}:u{digits}"]

    def lattice(self, window, shape):
        """The white of the bevels and the frame ends at the frame's outer corner, 0.15 cells from the lattice."""
        x, y, width, height = cv2.boundingRect(cv2.inRange(window[28:-36], (254,) * 3, (255,) * 3))
        side = min(range(4, 200), key=lambda side: abs(side * shape[1] + 2 * (side * 3 // 20) - width))
        frame, across, down = side * 3 // 20, side * shape[1], side * shape[0]
        return Lattice.even((x + width - frame - across, 28 + y + height - frame - down, across, down), shape)

    def label(self, field, cell):
        label = field.label(cell)
        return {"mine": "hidden", "wrong_flag": "flag"}.get(label, label)


class XBomb(Program):
    source, licence, title = "xbomb", "GPL-2.0-or-later", "XBomb V2.2b"
    questions = False

    def command(self, field, home):
        copy = shutil.copy(
            shutil.which("xbomb", path="/usr/games"), home
        )  # the installed one is setgid, for its scores
        Path(copy).chmod(0o700)
        return [copy, "-square", {8: "-1", 16: "-2", 30: "-3"}[field.shape[1]]]

    def deal(self, field):
        return [value << 8 for row, column in field.mines for value in (column, row)]

    def label(self, field, cell):
        """A loss uncovers everything, draws all mines alike, and leaves a wrongly flagged cell blank."""
        if not field.hit:
            return field.label(cell)
        return "mine" if cell in field.mines else "?" if cell in field.marks else str(field.count(cell))


class AceMinesweeper(Program):
    source, licence, title = "ace-of-penguins", "GPL-2.0-or-later", "The Ace of Penguins - ace-minesweeper"
    LEVELS, PITCHES, HEADER = (8, 11, 16, 32), (48, 36, 24, 12), 26

    def command(self, field, home):
        return ["ace-minesweeper"]

    def key(self, field):
        return str(self.LEVELS.index(field.shape[0]) + 1)

    def deal(self, field):
        """It numbers the cells column by column and shuffles them from the last place; the lowest are mines."""
        order = sorted(field.cells, key=lambda cell: cell not in field.mines)
        wanted = [order.index((row, column)) for column, row in field.cells]
        numbers, swaps = list(range(len(wanted))), []
        for place in reversed(range(len(wanted))):
            swaps.append(other := numbers.index(wanted[place]))
            numbers[place], numbers[other] = numbers[other], numbers[place]
        return swaps

    def lattice(self, window, shape):
        level = self.LEVELS.index(shape[0])
        gap, side = 4 - level, self.PITCHES[level] * shape[0]
        x = (window.shape[1] - side - gap) // 2 + gap / 2
        return Lattice.even((x, x + self.HEADER, side, side), shape)
