"""Numba compilation, cached outside the installation."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

# Left alone, Numba stores machine code beside the source files.
os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("benchlens") / "numba"))

import numba

numba.core.config.reload_config()

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(function: Function) -> Function:
    """Compile `function`. It releases the GIL, so threads can run it side by side."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


THREADS: int = numba.core.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def side_by_side(task: Callable[[Any], object], pieces: Sequence[Any]) -> None:
    """Run `task` on each piece, on all cores. Pieces must write to separate places."""
    if len(pieces) == 1:
        task(pieces[0])
        return
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(task, pieces))
