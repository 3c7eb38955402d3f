"""The Python API."""

from catelab.api.dictionary import Dictionary
from catelab.api.estimators import CatE, JoSE, Word2Vec, load

__all__ = ["CatE", "Dictionary", "JoSE", "Word2Vec", "load"]
