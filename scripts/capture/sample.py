"""Take the sample screenshot: a half-played game on a desktop, beside another grid.

uv run scripts/capture/sample.py samples/minesweeper
"""

import sys
from pathlib import Path

from field import Field
from programs import GnomeMines
from screenshots import Game
from table import Table


def provably_safe(field):
    """The covered cells, and the mines, that single numbers prove."""
    covered = {cell: set(field.around(cell)) - field.opened for cell in field.opened}
    mines = {mine for cell, near in covered.items() if len(near) == field.count(cell) for mine in near}
    safe = {other for cell, near in covered.items() if len(near & mines) == field.count(cell) for other in near - mines}
    return sorted(safe), sorted(mines)


def main(out):
    field = Field((16, 16), 40, (4, 3), seed="sample/138")
    with Table() as table:
        table.run("xsetroot", "-solid", "#34506b")
        table.start(["sgt-solo", "3x3#1"])
        table.place("Solo", (340, 370), (900, 150))
        game = Game(table, GnomeMines("bgcolors"), field, (820, 660), corner=(50, 30))
        game.view = (0, 0, 1280, 720)
        game.open(field.start)
        while len(field.opened) < 110 and (safe := provably_safe(field)[0]):
            game.open(field.random.choice(safe))
        mines = provably_safe(field)[1]
        game.mark(field.random.sample(mines, len(mines) * 2 // 3), "flag")
        game.save(Path(out), skin="gnome-mines")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
