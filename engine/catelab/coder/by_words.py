"""The evidence that a text speaks of a category: its seeds, and the words near them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.coder.documents import Documents
from catelab.coder.seeds import Cues
from catelab.coder.weights import Features, column
from catelab.embedding.model import Model
from catelab.embedding.vectors import unit


@dataclass(frozen=True, eq=False)
class ByWords:
    """The first four are terms by cues."""

    forms: np.ndarray
    near: np.ndarray  # the general cosine, squared, scaled so that the mean document's sum is one
    close: np.ndarray  # the closeness, cubed
    lean: np.ndarray  # the cosine with the mean of the seeds, in the text's own vectors
    usual_lean: np.ndarray
    constants: Features

    @classmethod
    def fit(cls, model: Model, cues: Cues, sample: Documents) -> ByWords:
        forms = np.array([cue.forms for cue in cues.each], np.float32).T
        near = np.array([cue.general**2 * ~cue.forms for cue in cues.each]).T
        near /= (model.bags.mass @ near / len(sample)).clip(1e-9)
        lean = model.directions @ unit(np.array([model.directions[cue.terms].sum(axis=0) for cue in cues.each])).T
        usual_lean = ((1 / sample.lengths) @ sample.weights @ lean / len(sample))[:, None]
        # Where the texts with a seed are also the richest in near words, one without any has more to prove.
        close = np.array([cue.closeness**3 * ~cue.forms for cue in cues.each]).T
        ranks = [cue.log_rank(own[cue.rows], own) for cue, own in zip(cues.each, sample.sums(close), strict=True)]
        constants = {
            "seed count": column([np.log(len(cue.terms)) for cue in cues.each]),
            "seed share": column([np.log((len(cue.rows) + 1) / len(sample)) for cue in cues.each]),
            "scatter": column(ranks),
        }
        return cls(forms, near, close, lean, usual_lean, constants)

    def features(self, documents: Documents) -> Features:
        seeds, near, close, lean = np.split(
            documents.sums(np.hstack([self.forms, self.near, self.close, self.lean])), 4
        )
        # These speak only of a text without a seed, so a seed counts the same however rare, or one of however many.
        doubts = {"length": np.log1p(np.diff(documents.weights.indptr), dtype=np.float32), **self.constants}
        return {
            "seeds": np.sqrt(seeds),
            "near words": np.log1p(near),
            "close words": np.sqrt(close),
            "lean": lean / documents.lengths - self.usual_lean,
            "no seed": (silent := (seeds == 0).astype(np.float32)),
            **{f"no seed, {name}": silent * values for name, values in doubts.items()},
        }
