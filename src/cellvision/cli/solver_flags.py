"""The solvers' options as flags. None means that the flag was left out."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

Mines = Annotated[int | None, typer.Option(metavar="N", help="minesweeper: the total number of mines.")]
Effort = Annotated[str | None, typer.Option(metavar="E", help="minesweeper: how hard to look for the best guess.")]
Opening = Annotated[
    bool | None, typer.Option("--opening/--no-opening", help="minesweeper: the first click always opens an area.")
]
Rules = Annotated[str | None, typer.Option(metavar="drag|swap", help="orbs: how a move is made.")]
MaxSteps = Annotated[int | None, typer.Option(metavar="N", help="orbs: the longest drag.")]
Diagonals = Annotated[
    bool | None, typer.Option("--diagonals/--no-diagonals", help="orbs: a drag may step through corners.")
]
FreeCell = Annotated[
    bool | None, typer.Option("--free-cell/--no-free-cell", help="solitaire: a card may enter the free cell.")
]
Quick = Annotated[bool, typer.Option("--quick", help="solitaire: the same as --no-free-cell.")]
Reach = Annotated[
    float | None, typer.Option(metavar="PITCHES", help="bubbles: the distance at which a flying bubble sticks.")
]
Bounces = Annotated[int | None, typer.Option(metavar="N", help="bubbles: the most walls a shot may touch.")]
DropIn = Annotated[int | None, typer.Option(metavar="N", help="bubbles: the ceiling drops after this many more shots.")]

NAMES = ("mines", "effort", "opening", "rules", "max_steps", "diagonals", "free_cell", "reach", "bounces", "drop_in")


def solver_options(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The options for `solve` among a command's parsed flags."""
    options = {name: flags[name] for name in NAMES if flags[name] is not None}
    if "effort" in options:
        options["effort"] = literal(options["effort"])
    return options | ({"free_cell": False} if flags["quick"] else {})


def literal(text: str) -> Any:
    """The number or truth value that a word spells, or else the word."""
    for convert in (int, float):
        try:
            return convert(text)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text.lower(), text)
