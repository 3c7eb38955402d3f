"""The figures here were made by the first release. They must never change."""

import hashlib
from pathlib import Path

import numpy as np
import pytest

from catelab.project.library import Library

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1.catelab"


@pytest.mark.parametrize(
    ("corrections", "digest", "scores", "further"),
    [
        ({}, "6a56dea80b41", [0.46107, 0.44008, 0.47405], 0.39809),
        ({5: "Other", 6: "food", 7: "staff", 8: "staff"}, "07ad6a12f0de", [0.45263, 0.44547, 0.44563], 0.38926),
    ],
)
def test_a_stored_round_keeps_its_codes(tmp_path, corrections, digest, scores, further):
    library = Library(tmp_path)
    project = library.open(library.import_(FIXTURE))
    round = project.rounds.result()
    project.codes.correct(round, corrections)
    coding = project.codings.own(round)
    codes = repr([coding.categories().tolist(), coding.further_categories().tolist()])
    assert hashlib.sha256(codes.encode()).hexdigest()[:12] == digest
    assert np.nanmean(coding.scores, axis=0) == pytest.approx(scores, abs=2e-5)
    assert coding.further_scores.mean() == pytest.approx(further, abs=2e-5)
