"""Do the corrected shares' 95% intervals cover the truth, and are they narrower than the sample's own?

    python -m benchmarks.shares FOLDER [TASK ...] [--pretrained] [--projects FOLDER] [--draws N]

FOLDER holds feedback.json and its Parquet files. Each task is trained once, from its names. Random samples of its true
labels then stand in for the blind check: with the coder as it is, and after teaching it from its own queue.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from benchmarks.feedback_sets import feedback_sets, parse_options
from catelab.coder.labels import Codes
from catelab.findings.checks.truth import blind_sample, checkable
from catelab.findings.shares.inference import sum_by_group, wilson
from catelab.findings.shares.outline import membership_of
from catelab.findings.shares.tally import Tally
from catelab.ingest.columns.groups import Groups
from catelab.project.project import Project
from catelab.project.views.coded import Coded

SIZES = (30, 100, 400)
TAUGHT, BATCH = 200, 50


def by_length(texts: list[str]) -> Groups:
    """Groups of unequal size, in which both the true shares and the coder's errors differ."""
    ranks = pd.Series(map(len, texts)).rank(method="first", pct=True)
    return Groups(["shortest 10%", "next 20%", "next 30%", "longest 40%"], np.searchsorted([0.1, 0.3, 0.6], ranks))


def simulate(coded: Coded, right: list[Codes], groups: Groups, size: int, draws: int) -> dict[str, float]:
    """Other is left out. The sample's own interval gets the same help from taught rows and from a finite file."""
    coding, n_groups = coded.coding, len(groups.names)
    true, untaught = membership_of(right, coding.labels), np.where(checkable(coding), groups.places, -1)
    taught = np.where(coding.is_corrected, groups.places, -1)
    true[list(coding.given)] = membership_of(list(coding.given.values()), coding.labels)  # twins share a code
    rest, known = (sum_by_group(np.ones((len(true), 1)), own, n_groups) for own in (untaught, taught))
    truth = (sum_by_group(true, untaught, n_groups) + sum_by_group(true, taught, n_groups)) / (rest + known)
    tally = Tally(coding, coded.strictness, groups, further=True, categories=None)
    covered, widths, own_widths, errors = [], [], [], []
    for seed in range(draws):
        rows = blind_sample(coding, size, seed)
        shares = tally.corrected({row: right[row] for row in rows})
        value, low, high = (end[:, :-1] for end in shares.corrected)
        count = np.array(shares.sampled)[:, None]
        own = wilson(sum_by_group(true[rows], untaught[rows], n_groups) / count.clip(1), count / (1 - count / rest))
        covered.append((low <= truth + 1e-9) & (truth - 1e-9 <= high))
        widths.append(high - low)
        own_widths.append((own[1] - own[0]) * rest / (rest + known))
        errors.append(np.abs(value - truth))
    return {
        "coverage": np.mean(covered),
        "worst category": np.mean(covered, axis=(0, 1)).min(),
        "width": np.mean(widths),
        "width / own": np.mean(widths) / np.mean(own_widths),
        "error": np.mean(errors),
        "uncorrected error": np.abs(shares.shares[:, :-1] - truth).mean(),
    }


def measure(project: Project, right: list[Codes], draws: int) -> pd.DataFrame:
    round, texts, results = project.rounds.result(), project.texts.table().texts(), {}
    project.answers.correct(round, dict.fromkeys(project.answers.corrections(round)))
    splits = {"overall": Groups(["All"], np.zeros(len(texts), int)), "by length": by_length(texts)}
    for taught in (0, TAUGHT):
        for _ in range(taught // BATCH):
            project.answers.correct(round, {row: right[row] for row in project.codings.own(round).queue(BATCH)})
        coded = Coded.of(project, round)
        for split, groups in splits.items():
            results |= {(taught, split, size): simulate(coded, right, groups, size, draws) for size in SIZES}
    return pd.DataFrame(results).T.rename_axis(["taught", "shares", "sample"])


def main() -> None:
    options = parse_options(__doc__, draws=1000)
    for name, project, right, _ in feedback_sets(options):
        print(name, measure(project, right, options.draws).round(3).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
