"""Time solitaire's reader on drawn tables and its solver on seeded deals, in processor time on one thread."""

import argparse
import time
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

import cellvision
from cellvision.games.solitaire.art import draw_table
from cellvision.games.solitaire.rules import Position

SCREENS = ((1366, 768), (1920, 1080), (3840, 2160))


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.process_time()
    result = work()
    return 1000 * (time.process_time() - start), result


def median(work: Callable[[], object], runs: int = 9) -> float:
    return float(np.median([timed(work)[0] for _ in range(runs)]))


def screen(position: Position, width: int, height: int) -> np.ndarray:
    table = draw_table(position, height / 1080)[0]
    top, left = (height - table.shape[0]) // 2, (width - table.shape[1]) // 2
    bottom, right = height - top - table.shape[0], width - left - table.shape[1]
    return cv2.copyMakeBorder(table, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(60, 64, 56))


def reading() -> None:
    deal = Position.dealt(0)
    moved = deal.after(cellvision.solve(deal.board()).moves[0])
    for size in SCREENS:
        before, after = screen(deal, *size), screen(moved, *size)
        board = cellvision.read(before, "solitaire")
        assert Position.of(board) == deal and Position.of(cellvision.read(after, like=board)) == moved
        first = median(partial(cellvision.read, before, "solitaire"))
        changed, same = (median(partial(cellvision.read, frame, like=board)) for frame in (after, before))
        print(f"{size[0]}x{size[1]}: first look {first:.0f} ms, after a move {changed:.0f} ms, unchanged {same:.1f} ms")


def solving(deals: int) -> None:
    for free_cell in (True, False):
        runs = [timed(partial(cellvision.solve, Position.dealt(n).board(), free_cell=free_cell)) for n in range(deals)]
        times, plans = zip(*runs, strict=True)
        wins = [plan for plan in plans if plan.solvable]
        print(
            f"free_cell={free_cell}: {len(wins)} of {deals} won, {sum(p.shortest for p in wins)} proven shortest, "
            f"{sum(plan.solvable is None for plan in plans)} undecided, "
            f"{np.mean([len(plan.moves) for plan in wins]):.1f} moves; median {np.median(times):.0f} ms, "
            f"95% within {np.quantile(times, 0.95):.0f} ms, slowest {max(times):.0f} ms, "
            f"at most {max(plan.positions for plan in plans):,} positions"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=500)
    cv2.setNumThreads(1)
    deals = parser.parse_args().deals
    reading()
    solving(deals)
