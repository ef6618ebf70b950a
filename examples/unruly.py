"""A bot by clicks for Unruly (sgt-unruly). Cells are labelled `black`, `white` or `empty`.

Each row and column must be half black and half white, with no three alike in a row.
"""

BUTTONS = {"black": "left", "white": "right"}


def solve(board):
    cells = board.cells
    empty = [(r, c) for r, row in enumerate(cells) for c, label in enumerate(row) if label == "empty"]
    if not fill(cells, empty):
        return "lost"
    return [{"action": "click", "cell": [r, c], "button": BUTTONS[cells[r][c]]} for r, c in empty] or "won"


def fill(cells, empty):
    """Colour the empty cells by backtracking, the cell with the fewest choices first."""
    if not empty:
        return True
    r, c = min(empty, key=lambda cell: len(choices(cells, *cell)))
    for colour in choices(cells, r, c):
        cells[r][c] = colour
        if fill(cells, [cell for cell in empty if cell != (r, c)]):
            return True
    cells[r][c] = "empty"
    return False


def choices(cells, r, c):
    lines = (cells[r], c), ([row[c] for row in cells], r)
    return [
        colour for colour in BUTTONS if all(fits([*line[:at], colour, *line[at + 1 :]], colour) for line, at in lines)
    ]


def fits(line, colour):
    return line.count(colour) <= len(line) / 2 and colour * 3 not in "".join(line)
