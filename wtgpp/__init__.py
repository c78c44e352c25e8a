"""Transitivity Clustering, solved exactly.

Each public name is imported on first use, so that `import wtgpp` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wtgpp.api import *  # noqa: F403

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    api = import_module("wtgpp.api")
    if name == "__all__" or name in api.__all__:
        return getattr(api, name)
    raise AttributeError(f"module 'wtgpp' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(import_module("wtgpp.api").__all__)
