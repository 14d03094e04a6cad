"""Numba compilation, cached outside the installation."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

from platformdirs import user_cache_path

# Left alone, Numba stores machine code beside the source files.
os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("benchlens") / "numba"))

import numba

numba.core.config.reload_config()

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(function: Function) -> Function:
    """Compile `function`. It releases the GIL, so threads can run it side by side."""
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
