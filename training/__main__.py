"""Train the shipped models: `python -m training [MODEL ...]`, from the top of a checkout."""

import argparse
import shutil
import sys
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import platformdirs

from cellvision.errors import CellVisionError

_TOP = Path(__file__).resolve().parents[1]
CLASSIFIERS = "minesweeper", "orbs", "solitaire"
# In the order in which they rest on each other. The networks of a group are trained side by side.
GROUPS = {"classifiers": CLASSIFIERS, "locator": ("finder", "inspector"), "deciding": ("minefield", "pieces", "walls")}


def main() -> None:
    names = [*GROUPS, *(name for group in GROUPS.values() for name in group)]
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("models", nargs="+", choices=names, metavar="MODEL", help=f"any of {', '.join(names)}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, help="of each network, in place of the usual number")
    parser.add_argument("--out", type=Path, default=_TOP / "models", help="the folder for the models")
    arguments = parser.parse_args()
    wanted = {model for name in arguments.models for model in GROUPS.get(name, [name])}
    arguments.out.mkdir(parents=True, exist_ok=True)
    try:
        for game in (game for game in CLASSIFIERS if game in wanted):
            for stem, model in (
                import_module(f"training.{game}.trainer").train(_TOP / "datasets", arguments.seed).items()
            ):
                model.save(path := arguments.out / f"{stem}.npz")
                print(f"{path.name}: {model.kind}, {len(model.samples)} samples, {path.stat().st_size >> 10} kB")
        for group, suffix in (("locator", ".onnx"), ("deciding", ".npz")):
            if paths := [arguments.out / f"{name}{suffix}" for name in GROUPS[group] if name in wanted]:
                _train_networks(group, paths, arguments.seed, arguments.steps)
    except CellVisionError as error:
        sys.exit(str(error))


def _train_networks(group: str, models: list[Path], seed: int, steps: int | None) -> None:
    """Train each in a process of its own. A run that was stopped goes on from its checkpoint in the cache folder."""
    from .compositor.stock import stock

    stock(seed)  # drawn once, before the processes would each draw it
    cache = platformdirs.user_cache_path("cellvision") / "training"
    jobs = [(model.stem, seed, cache / f"{model.stem}-{seed}.pt", model, steps) for model in models]
    with get_context("spawn").Pool(len(jobs)) as pool:
        pool.starmap(import_module(f"training.{group}.trainer").train, jobs)
    for job in jobs:
        job[2].unlink()
        shutil.rmtree(job[2].with_suffix(""), ignore_errors=True)  # its samples


if __name__ == "__main__":
    main()
