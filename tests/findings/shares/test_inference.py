"""A quick version of benchmarks/shares.py, on made-up predictions."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest

from catelab.findings.shares.inference import Totals, estimate_shares, sum_by_group, wilson

ROWS, DRAWS = 5000, 300
SHARES = np.array([0.01, 0.03, 0.1, 0.3, 0.5, 0.9])


def simulate(skill, size, n_groups=1):
    """Coverage by code, and the intervals' width over that of the sample's own. The coder is worst in group 0."""
    random = np.random.default_rng(0)
    groups, true = np.arange(ROWS) % n_groups, random.random((ROWS, len(SHARES))) < SHARES
    lean = np.where(groups == 0, -1.5, 0.5)[:, None]
    predicted = expit(skill * (2 * true - 1) + lean + random.normal(size=true.shape))
    totals = Totals(np.bincount(groups), sum_by_group(predicted, groups, n_groups))
    truth, covered, widths = sum_by_group(true, groups, n_groups) / totals.rows[:, None], [], []
    for _ in range(DRAWS):
        rows = random.choice(ROWS, size, replace=False)
        _, low, high = estimate_shares(totals, groups[rows], predicted[rows], true[rows])
        count = np.bincount(groups[rows], minlength=n_groups)[:, None]
        share = sum_by_group(true[rows], groups[rows], n_groups) / count.clip(1)
        own = wilson(share, count / (1 - count / totals.rows[:, None]))
        covered.append((low <= truth) & (truth <= high))
        widths.append([np.mean(high - low), np.mean(own[1] - own[0])])
    return np.mean(covered, axis=(0, 1)), np.divide(*np.sum(widths, axis=0))


@pytest.mark.parametrize(("size", "n_groups"), [(20, 1), (100, 1), (400, 1), (100, 4), (400, 4)])
def test_intervals_cover_the_truth_and_are_narrower_than_the_samples_own(size, n_groups):
    coverage, width = simulate(1.5, size, n_groups)
    assert coverage.mean() >= 0.93 and coverage.min() >= 0.9
    assert width < 0.9


@pytest.mark.parametrize("skill", [0, -2])
def test_a_useless_coder_does_no_harm(skill):
    coverage, width = simulate(skill, 100)
    assert coverage.mean() >= 0.93 and width < 1.03


def test_wilsons_interval_is_scipys():
    assert wilson(np.array(3 / 40), np.array(40)) == pytest.approx(
        tuple(binomtest(3, 40).proportion_ci(method="wilson"))
    )
