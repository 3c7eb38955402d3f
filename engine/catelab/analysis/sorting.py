"""The model's sample of documents, sorted into the categories and the topics of Other."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.training.classifier import codes_of
from catelab.training.learning import classes_of, fitted, guiding_documents, held_out, held_out_documents
from catelab.training.model import Model


@dataclass(frozen=True, eq=False)
class Sorting:
    """Each array has an entry for each row of the model's bags."""

    vectors: np.ndarray
    margins: np.ndarray  # categories by rows
    codes: np.ndarray  # -1 for Other
    classes: np.ndarray  # the same, but with a number past the categories' for each topic of Other

    @property
    def shares(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.margins) + 1)[1:] / len(self.codes)


def sorting(model: Model) -> Sorting:
    """Ask for it through `model.derived`, which keeps it."""
    model = fitted(model)
    parts = model.derived(guiding_documents), model.derived(held_out_documents)
    order = np.argsort(held_out(model), kind="stable").argsort()  # from those two back to the bags' own
    vectors = np.vstack([part.vectors for part in parts])[order]
    margins = np.hstack([model.fitted_classifier.margins(part) for part in parts])[:, order]
    return Sorting(vectors, margins, codes_of(margins), classes_of(model, vectors, margins))
