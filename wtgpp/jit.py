"""The only import of numba: how kernels are compiled, cached and announced."""

import hashlib
import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import platformdirs

from wtgpp.model.limits import clock

clock.pause()
try:
    import numba
    from numba.core import event
finally:
    clock.resume()

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts for kernels. One width keeps a callee to one compilation; unsigned indices skip a check.
wide: Callable[[Any], Any] = np.int64
unsigned: Callable[[Any], Any] = np.uint32

CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("wtgpp"))


def kernel(function: Function) -> Function:
    """Compile on first use, with strict arithmetic and without the GIL."""
    return _compiled(function, fastmath=False)


def fast_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered and whose floats are finite. A proof allows for that."""
    return _compiled(function, fastmath=True)


def _compiled(function: Function, fastmath: bool) -> Function:
    settings: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher: Any = numba.njit(fastmath=fastmath, **settings)(function)
    # numba misses changes to a kernel in another file, so the folder's name covers those files.
    folder = CACHE / _fingerprint(function.__module__)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if os.access(folder, os.W_OK) and not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        config: Any = numba.config
        users_folder, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            config.CACHE_DIR = users_folder
    return dispatcher


@cache
def _fingerprint(module: str) -> str:
    """A hash of a module's source and of the modules of this package that it imports at the top."""
    path = Path(__file__).parent.parent.joinpath(*module.split("."))
    source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()
    imported = re.findall(rb"^from (wtgpp\.[\w.]+) import", source, re.MULTILINE)
    below = "".join(_fingerprint(name.decode()) for name in imported)
    return hashlib.sha256(source + below.encode()).hexdigest()[:16]


class _PauseClock(event.Listener):
    def on_start(self, _: event.Event) -> None:
        clock.pause()

    def on_end(self, _: event.Event) -> None:
        clock.resume()


class _Announce(event.Listener):
    said = False

    def on_start(self, compilation: Any) -> None:
        if not self.said and compilation.data["dispatcher"].__module__.startswith("wtgpp."):
            self.said = True
            logging.getLogger("wtgpp").warning(
                "Compiling kernels once, which takes up to 40 s. %s",
                "They are kept for later runs."
                if os.access(CACHE, os.W_OK)
                else "To keep them, set NUMBA_CACHE_DIR to a writable folder.",
            )

    def on_end(self, _: event.Event) -> None:
        pass


announcement = _Announce()
event.register("numba:compiler_lock", _PauseClock())
event.register("numba:compile", announcement)
