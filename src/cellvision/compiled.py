"""Compile a solver's inner loops with numba. Where numba is missing, the same code runs uncompiled."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile a function on its first call, and keep the result on disk where a cache folder can be written."""
    try:
        import numba
    except ImportError:
        return function
    _announce_compiling()
    options = {"nogil": True, "no_cfunc_wrapper": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder for the cache
        return cast(Function, numba.njit(**options)(function))


@cache
def _announce_compiling() -> None:
    """Explain the wait, once, when a function of ours is compiled and not taken from the cache."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, happening: Any) -> None:
            if not self.said and happening.data["dispatcher"].py_func.__module__.startswith(__package__):
                self.said = True
                print("cellvision: compiling the solver; this happens once and takes some seconds", file=sys.stderr)

        def on_end(self, happening: Any) -> None:
            pass

    event.register("numba:compile", Announcer())
