"""How the codes compare with the right answers, in plain words and in full."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from catelab.app.coding.frame import show_notes
from catelab.app.shell.chart import live_chart
from catelab.app.shell.colours import look_for
from catelab.app.shell.frame import Session, chip, friendly
from catelab.app.shell.job_controls import action, follow, milestone
from catelab.embedding.methods import method_of
from catelab.export.figures.confusion import confusion_figure
from catelab.findings.checks.accuracy import Check, Estimate, percent
from catelab.findings.checks.truth import Truth
from catelab.project.views.coded import Coded


def check_scores(session: Session, coded: Coded, truth: Truth) -> None:
    with friendly():
        with st.spinner("Scoring"):
            check = coded.check(truth)
        _overview(coded, check)
        if not coded.coding.is_exact:
            _offer_baseline(session, coded)
        _details(coded, check)
        if not coded.coding.is_exact:
            _probe(coded, truth)


def _overview(coded: Coded, check: Check) -> None:
    st.subheader(check.headline, anchor=False)
    columns = (
        {"Main code right": "accuracy", "Every code right": "exact"}
        if check.several
        else {"Texts coded right": "accuracy"}
    )
    columns["Mean F1 of the categories"] = "macro_f1"
    rows = [
        (escape(score.name), *(_figure(getattr(score, name)) for name in columns.values())) for score in check.scores
    ]
    _table(coded, ["Method", *columns], rows)
    st.caption(
        "The range beside each figure is its 95% interval: where two ranges overlap much, don't call a winner. "
        "The dictionary counts your seeds, as a keyword search would. Mean F1 (macro-F1) weighs all categories alike."
    )
    show_notes(check.notes)


def _offer_baseline(session: Session, coded: Coded) -> None:
    job, shown = session.job, milestone(session.job)
    with st.container():
        if coded.round.plan.model != "word2vec" and not coded.baseline():
            help, set_name = "On the same text, seeds and settings.", coded.round.set_name
            method = method_of("word2vec", coded.round.plan.preset)
            action("Train word2vec to compare", job.compare, set_name, method, help=help, disabled=job.status.running)
            follow(job, shown, "compare")


def _details(coded: Coded, check: Check) -> None:
    scores, look = {score.name: score for score in check.scores}, look_for(coded.project, coded.round)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Category by category", anchor=False)
        name = st.segmented_control(
            "Method", list(scores), default=check.scores[0].name, required=True, label_visibility="collapsed"
        )
    rows = [
        (chip(own.label, look), f"{own.rows:,}", *map(_figure, (own.precision, own.recall, own.f1)))
        for own in scores[name].categories
    ]
    _table(coded, ["Category", "Texts that belong", "Precision", "Recall", "F1"], rows)
    st.caption(
        "**Precision**: of the texts given this code, how many belong. **Recall**: of the texts that belong, how many "
        "were found. **F1** is high only if both are. For low recall, add seeds or make Other less strict; for low "
        "precision, reject stray terms or make it stricter. Teaching raises both."
    )
    st.subheader("What is mistaken for what", anchor=False)
    several = " A code that was missed or added, with none in its place, counts as Other." * check.several
    st.caption(f"Each row shows where the texts of one true category went. Blue is right; orange is a mix-up.{several}")
    live_chart(confusion_figure(scores[name], look), "confusion")


def _probe(coded: Coded, truth: Truth) -> None:
    with st.expander("The paper's test: how much do the word vectors know?", key="probe", on_change="rerun") as test:
        if not test.open:
            return
        st.markdown(
            "As in Table 1 of the CatE paper, a logistic regression learns your labels from each text's mean word "
            "vector, and is scored on texts that it hasn't seen. It sees labels, so it can beat the codes above. "
            "It is thrown away afterwards, and changes no code."
        )
        with friendly():
            with st.spinner("Fitting the classifier"):
                rounds = filter(None, (coded.round, coded.baseline()))
                probes = {round.plan.method.title: coded.probe(truth, round) for round in rounds}
            rows = [(name, percent(own.accuracy), percent(own.macro_f1)) for name, own in probes.items()]
            first = next(iter(probes.values()))
            rows.append(("Always the commonest label", percent(first.commonest), "–"))
            _table(coded, ["Vectors", "Texts labelled right", "Mean F1"], rows)
            show_notes(first.notes)


def _figure(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    interval = f"{100 * estimate.low:.0f} to {estimate.high:.0%}"
    return f'<b>{percent(estimate.value)}</b> <small style="opacity:.65;margin-left:.3rem">{interval}</small>'


def _table(coded: Coded, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The cells are HTML."""
    look = look_for(coded.project, coded.round)
    style = f"text-align:left;padding:.4rem 1rem .4rem 0;border-bottom:1px solid {look.grid}"
    lines = ["".join(f'<th style="{style}">{name}</th>' for name in header)]
    lines += ["".join(f'<td style="{style}">{cell}</td>' for cell in row) for row in rows]
    st.html(f'<table style="width:100%;border-collapse:collapse"><tr>{"</tr><tr>".join(lines)}</tr></table>')
