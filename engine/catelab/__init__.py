"""Category-name guided word embedding: from text and a few names to word lists and coded documents."""

from typing import TYPE_CHECKING

from catelab.errors import InputError

if TYPE_CHECKING:
    from catelab.api import CatE, Dictionary, JoSE, Word2Vec, load

__version__ = "2.0.0"
__all__ = ["CatE", "Dictionary", "InputError", "JoSE", "Word2Vec", "__version__", "load"]


def __getattr__(name: str) -> object:
    """The estimators are imported on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'catelab' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module("catelab.api"), name)


def __dir__() -> list[str]:
    return __all__
