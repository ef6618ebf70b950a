"""The commands `read` and `solve`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ..board import Board
from ..errors import BadInput, CellVisionError, ImpossibleBoard, listed
from ..plan import Plan
from .options import (
    BoxOption,
    GameOption,
    JobsOption,
    JsonOption,
    ModelOption,
    ShapeOption,
    SkinOption,
    hints,
    load_model,
)
from .output import complain, print_board, print_json, progress_bar, say

SCREEN, STDIN = "the screen", "-"
BOARD_ENDINGS = (".json", ".txt", ".csv", ".tsv", ".md")
WORTH_SHARING = 12  # fewer pictures are read sooner than other processes start

ScreenOption = Annotated[bool, typer.Option("--screen", help="Grab the screen in place of a file.")]


@dataclass(frozen=True)
class Job:
    """One picture to read, and where its by-products go."""

    name: str
    source: Any
    overlay: Path | None


def read(
    images: Annotated[
        list[str] | None, typer.Argument(metavar="IMAGE...", help="Screenshots, folders of them, or - for a pipe.")
    ] = None,
    game: GameOption = None,
    skin: SkinOption = None,
    as_json: JsonOption = False,
    overlay: Annotated[
        Path | None,
        typer.Option(metavar="OUT.png", help="Draw the reading. For several pictures, a folder or a name to extend."),
    ] = None,
    crops: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add the cells' crops to this dataset, by label.")
    ] = None,
    screen: ScreenOption = False,
    box: BoxOption = None,
    shape: ShapeOption = None,
    model: ModelOption = None,
    jobs: JobsOption = None,
) -> None:
    """Find the board in screenshots and name every cell."""
    _check_source(bool(images), screen)
    if jobs == 0:
        raise typer.BadParameter("give a number of processes, or -1 for one a core", param_hint="--jobs")
    options = _reading_options(game, skin, model, box, shape)
    names = [SCREEN] if screen else [name for image in images or () for name in _pictures_in(image)]
    batch = [Job(name, _source(name), out) for name, out in zip(names, _overlays(overlay, names), strict=True)]
    failed = 0
    with progress_bar("Reading", len(batch) if len(batch) > 1 else None) as advance:
        for done, (job, stem, board) in enumerate(
            zip(batch, _stems(names), _read_all(batch, options, jobs), strict=True), 1
        ):
            if isinstance(board, str):
                failed += 1
                complain(board if job.name in board else f"{job.name}: {board}")
                if as_json and len(batch) > 1:
                    print_json({"image": job.name, "error": board})
            else:
                _print_reading(job.name, board, as_json=as_json, titled=len(batch) > 1)
                if crops is not None:
                    from ..classify.dataset import Dataset

                    Dataset.from_board(board, stem).save(crops, add=True)
            advance(done)
    if failed:
        if len(batch) > 1:
            say(f"{failed} of {len(batch)} pictures could not be read")
        raise typer.Exit(1)


def solve(
    source: Annotated[
        str | None,
        typer.Argument(metavar="IMAGE|BOARD", help="A screenshot, a board as JSON or text, or - for a pipe."),
    ] = None,
    game: GameOption = None,
    skin: SkinOption = None,
    as_json: JsonOption = False,
    overlay: Annotated[Path | None, typer.Option(metavar="OUT.png", help="Draw the board and the plan.")] = None,
    screen: ScreenOption = False,
    box: BoxOption = None,
    shape: ShapeOption = None,
    model: ModelOption = None,
    mines: Annotated[int | None, typer.Option(metavar="N", help="minesweeper: the total number of mines.")] = None,
    effort: Annotated[
        str | None, typer.Option(metavar="E", help="minesweeper: how hard to look for the best guess.")
    ] = None,
    opening: Annotated[
        bool | None, typer.Option("--opening/--no-opening", help="minesweeper: the first click always opens an area.")
    ] = None,
    rules: Annotated[str | None, typer.Option(metavar="drag|swap", help="orbs: how a move is made.")] = None,
    max_steps: Annotated[int | None, typer.Option(metavar="N", help="orbs: the longest drag.")] = None,
    diagonals: Annotated[
        bool | None, typer.Option("--diagonals/--no-diagonals", help="orbs: a drag may step through corners.")
    ] = None,
    free_cell: Annotated[
        bool | None, typer.Option("--free-cell/--no-free-cell", help="solitaire: a card may enter the free cell.")
    ] = None,
    quick: Annotated[
        bool | None, typer.Option("--quick", help="solitaire: take the first win found, not the shortest.")
    ] = None,
    reach: Annotated[
        float | None, typer.Option(metavar="PITCHES", help="bubbles: the distance at which a flying bubble sticks.")
    ] = None,
    bounces: Annotated[int | None, typer.Option(metavar="N", help="bubbles: the most walls a shot may touch.")] = None,
    drop_in: Annotated[
        int | None, typer.Option(metavar="N", help="bubbles: the ceiling drops after this many more shots.")
    ] = None,
) -> None:
    """Say what to play, from a screenshot or a typed board."""
    from ..solving import solve as solve_board

    _check_source(source is not None, screen)
    flags = {
        "mines": mines,
        "effort": None if effort is None else literal(effort),
        "opening": opening,
        "rules": rules,
        "max_steps": max_steps,
        "diagonals": diagonals,
        "free_cell": free_cell,
        "quick": quick,
        "reach": reach,
        "bounces": bounces,
        "drop_in": drop_in,
    }
    name = source or SCREEN
    _overlays(overlay, [name])
    board = _typed_board(name, content := _source(name), game)
    if board is None:
        from ..reading import read as read_picture

        with progress_bar("Reading"):
            board = read_picture(content, **_reading_options(game, skin, model, box, shape))
    if not as_json:
        print_board(board)
    _warn_if_unsure(name, board)
    try:
        with progress_bar("Solving"):
            plan = solve_board(board, **{key: value for key, value in flags.items() if value is not None})
    except ImpossibleBoard:
        _draw(board, None, overlay)  # it shows what was misread
        raise
    _draw(board, plan, overlay)
    print_json(plan.to_dict()) if as_json else print(f"\n{plan}")


def literal(text: str) -> Any:
    """The number or truth value that a word spells, or else the word."""
    for convert in (int, float):
        try:
            return convert(text)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text.lower(), text)


def _check_source(named: bool, screen: bool) -> None:
    if named == screen:
        raise typer.BadParameter("give a file or --screen" + (", not both" if screen else ""))


def _reading_options(
    game: str | None, skin: str | None, model: Path | None, box: str | None, shape: str | None
) -> dict[str, Any]:
    options = hints(box, shape) | {"game": game, "classifier": load_model(model)}
    if skin is not None:
        from ..classify.skin import Skin

        options["skin"] = Skin.load(skin)
    return options


def _pictures_in(name: str) -> list[str]:
    if not Path(name).is_dir():
        return [name]
    from ..classify.dataset import ENDINGS

    found = sorted(str(path) for path in Path(name).glob("[!.]*") if path.suffix.lower() in ENDINGS)
    return found or [name]


def _source(name: str) -> Any:
    if name is SCREEN:
        from ..agent.screen import grab_screen

        return grab_screen()
    return sys.stdin.buffer.read() if name == STDIN else name


def _typed_board(name: str, content: Any, game: str | None) -> Board | None:
    """The board in a text, or None for a picture. A file with no telling ending is judged by its content."""
    from .. import text
    from ..files import read_bytes

    if name is SCREEN:
        return None
    if Path(name).suffix.lower() in BOARD_ENDINGS:
        return text.load_board(name, game)
    if Path(name).suffix.lower() in (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".ppm"):
        return None
    try:
        typed = text.decode(content if name == STDIN else read_bytes(Path(name)))
    except BadInput:
        return None
    if name != STDIN:
        return text.load_board(name, game)
    return (
        text._from_json(typed, game)
        if typed.lstrip().startswith("{")
        else Board.from_text(typed, game or "minesweeper")
    )


def _stems(names: list[str]) -> list[str]:
    """A distinct short name for each picture."""
    stems = [{SCREEN: "screen", STDIN: "pipe"}.get(name, Path(name).stem) for name in names]
    return stems if len(set(stems)) == len(stems) else [f"{stem}-{n}" for n, stem in enumerate(stems, 1)]


def _overlays(overlay: Path | None, names: list[str]) -> list[Path | None]:
    """Where each picture's overlay goes, which must not be over a picture that is being read."""
    if overlay is None:
        return [None] * len(names)
    if len(names) == 1 and overlay.suffix:
        paths = [overlay]
    elif overlay.suffix and not overlay.is_dir():
        paths = [overlay.with_stem(f"{overlay.stem}-{stem}") for stem in _stems(names)]
    else:
        paths = [overlay / f"{stem}.png" for stem in _stems(names)]
    if lost := {path.resolve() for path in paths} & {Path(name).resolve() for name in names}:
        raise BadInput(f"the overlay would replace {min(lost)}: give --overlay another name")
    return list(paths)


def _draw(board: Board, plan: Plan | None, overlay: Path | None) -> None:
    if overlay is not None:
        from ..drawing import draw
        from ..pictures import save

        save(draw(board, plan), overlay if overlay.suffix else overlay / "plan.png")


def _read_all(batch: list[Job], options: dict[str, Any], jobs: int | None) -> Iterator[Board | str]:
    if len(batch) == 1 or jobs == 1 or (jobs is None and len(batch) < WORTH_SHARING):
        return (_read_one(job, options) for job in batch)
    from joblib import Parallel, delayed

    if "skin" in options:
        _ = options["skin"].model  # fitted once here, and sent along
    work = (delayed(_read_one)(job, options) for job in batch)
    return (board for board in Parallel(jobs or -1, return_as="generator")(work))


def _read_one(job: Job, options: dict[str, Any]) -> Board | str:
    """The board, light enough to send between processes, or why there is none."""
    from ..reading import read as read_picture

    try:
        board = read_picture(job.source, **options)
        _draw(board, None, job.overlay)
    except CellVisionError as error:
        return str(error)
    except MemoryError:
        return "there is not enough memory to read it: crop it to the board"
    board.picture, board._memory, board._readers = None, None, (None, None)
    return board


def _print_reading(name: str, board: Board, *, as_json: bool, titled: bool) -> None:
    if as_json:
        print_json(board.to_dict() | {"image": name})
    else:
        if titled:
            print(f"# {name}")
        print_board(board)
        if titled:
            print()
    _warn_if_unsure(name, board)


def _warn_if_unsure(name: str, board: Board) -> None:
    if board.unsure and board.centres is not None:
        say(f"{name}: unsure of {listed(board.unsure)}; `cellvision teach` can name them")
