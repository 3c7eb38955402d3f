"""The figures here were made by the releases that stored the rounds. They must never change."""

import hashlib
from pathlib import Path

import numpy as np
import pytest

from catelab.project.library import Library

FIXTURES = Path(__file__).parents[1] / "fixtures"
CORRECTIONS = {5: "Other", 6: "food", 7: "staff", 8: "staff"}


@pytest.mark.parametrize(
    ("format", "corrections", "digest", "scores", "further"),
    [
        (1, {}, "6a56dea80b41", [0.46107, 0.44008, 0.47405], 0.39809),
        (1, CORRECTIONS, "07ad6a12f0de", [0.45263, 0.44547, 0.44563], 0.38926),
        (2, {}, "0a684c5729c9", [0.47986, 0.47306, 0.35737], 0.43388),
        (2, CORRECTIONS, "2c6cbbd9d226", [0.46762, 0.48971, 0.30254], 0.41718),
    ],
)
def test_a_stored_round_keeps_its_codes(tmp_path, format, corrections, digest, scores, further):
    library = Library(tmp_path)
    project = library.open(library.import_(FIXTURES / f"format-{format}.catelab"))
    round = project.rounds.result()
    project.codes.correct(round, corrections)
    coding = project.codings.own(round)
    codes = repr([coding.categories().tolist(), coding.further_categories().tolist()])
    assert hashlib.sha256(codes.encode()).hexdigest()[:12] == digest
    assert np.nanmean(coding.scores, axis=0) == pytest.approx(scores, abs=2e-5)
    assert coding.further_scores.mean() == pytest.approx(further, abs=2e-5)
