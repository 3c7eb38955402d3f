"""How kernels are compiled: serial, without the GIL, and cached on disk where the disk allows."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit

# Numba's cache watches only the file that holds the kernel, not the helpers compiled into it.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:12]


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """A piece of a kernel. It takes pointers, not arrays, whose reference counts threads would fight over."""
    never_from_python: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return njit(error_model="numpy", forceinline=True, **never_from_python)(function)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """An entry point for Python threads. Never `parallel=True`: two such calls at once can abort the process."""
    function.__qualname__ += f"_{_VERSION}"
    try:
        return njit(error_model="numpy", nogil=True, cache=True)(function)
    except RuntimeError:  # no writable folder for the cache
        return njit(error_model="numpy", nogil=True)(function)
