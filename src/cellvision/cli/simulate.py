"""The command `simulate`."""

from typing import Annotated, Any

import typer

from .options import JobsOption, JsonOption, known_game
from .output import print_json, progress_bar
from .solver_flags import literal

# Each simulator has options of its own. Declaring them here would mean importing every game to print help.
PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


def simulate(
    context: typer.Context,
    game: Annotated[str, typer.Argument(metavar="GAME", callback=known_game, help="The game to simulate.")],
    games: Annotated[int, typer.Option("--games", "-n", metavar="N", min=1, help="How many games to play.")] = 100,
    seed: Annotated[str, typer.Option(metavar="S", help="The same seed deals the same games.")] = "0",
    jobs: JobsOption = None,
    as_json: JsonOption = False,
    options: Annotated[bool, typer.Option("--options", help="List the game's own options, and exit.")] = False,
) -> None:
    """Let a solver play seeded games with no screen.

    The game's own options follow as flags: cellvision simulate minesweeper --level 20x24 --mines 99
    """
    from inspect import getdoc, signature

    from ..games import simulator
    from ..simulation import simulate as run

    play = simulator(game).play
    defaults = {name: parameter.default for name, parameter in list(signature(play).parameters.items())[1:]}
    if options:
        print(getdoc(play) or "", *(f"{_flag(name):16} {default}" for name, default in defaults.items()), sep="\n")
        return
    given = _own_options(context.args, defaults)
    with progress_bar("Playing", games) as advance:
        result = run(game, games, seed=seed, jobs=jobs, progress=advance, **given)
    print_json(result.to_dict()) if as_json else print(result)


def _own_options(words: list[str], known: dict[str, Any]) -> dict[str, Any]:
    """Parse `--name value`, `--name=value`, `--name` and `--no-name`."""
    given: dict[str, Any] = {}
    waiting = ["--no-free-cell" if word == "--quick" else word for word in words]
    while waiting:
        flag, equals, value = waiting.pop(0).partition("=")
        name = flag.removeprefix("--").replace("-", "_")
        if not flag.startswith("--") or name.removeprefix("no_") not in known:
            raise typer.BadParameter(f"no such option: {flag}; this game takes {', '.join(map(_flag, known))}")
        if name not in known:
            given[name.removeprefix("no_")] = False
        elif equals or (waiting and not waiting[0].startswith("--")):
            value = value if equals else waiting.pop(0)
            given[name] = value if isinstance(known[name], str) else literal(value)
        elif known[name] is None or isinstance(known[name], bool):
            given[name] = True
        else:
            raise typer.BadParameter(f"{flag} needs a value")
    return given


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
