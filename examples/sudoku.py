"""A bot by clicks and keys for sudoku (sgt-solo). Cells are labelled 1 to 9, or `empty`."""


def solve(board):
    cells = board.cells
    empty = [(r, c) for r in range(9) for c in range(9) if cells[r][c] == "empty"]
    if not fill(cells, empty):
        return "lost"
    pairs = [({"action": "click", "cell": [r, c]}, {"action": "key", "key": cells[r][c]}) for r, c in empty]
    return [move for pair in pairs for move in pair] or "won"


def fill(cells, empty):
    """Write digits in the empty cells by backtracking, the cell with the fewest choices first."""
    if not empty:
        return True
    r, c = min(empty, key=lambda cell: len(choices(cells, *cell)))
    for digit in choices(cells, r, c):
        cells[r][c] = digit
        if fill(cells, [cell for cell in empty if cell != (r, c)]):
            return True
    cells[r][c] = "empty"
    return False


def choices(cells, r, c):
    block = [cells[r - r % 3 + down][c - c % 3 + across] for down in range(3) for across in range(3)]
    return sorted(set("123456789") - {*cells[r], *(row[c] for row in cells), *block})
