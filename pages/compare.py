"""Your model beside another, or two category sets beside each other."""

import streamlit as st

from catelab.training.methods import MODELS
from catelab.ui.explore.side_by_side import two_models, two_sets
from catelab.ui.shell.frame import empty_state, enter, friendly, need_result, need_text, next_step
from catelab.ui.training.edit_bar import edit_bar, retrain_offer
from catelab.ui.training.run_controls import follow, milestone
from catelab.ui.training.selection import Selection

session = enter()
st.title("Compare", anchor=False)
st.markdown("See what another model makes of the same text, or how another set of categories arranges the same words.")
project = need_text(session)
shown = milestone(session.job)
need_result(session)
state = project.state
if (own := state.latest(session.set_name, finished=True)) is None:
    empty_state("A comparison needs a finished round. Train this one to its end.", "train", "Continue training")

models = {name: model for model, name in MODELS.items() if model != own.plan.model}
sets = {f"The set “{name}”": name for name, each in state.sets.items() if name != own.set_name and each.categories}
with st.container():
    retrain_offer(session, project, own)
question = f"Compare {own.plan.method.title}, round {project.state.place_of(own)}, with"
other = st.selectbox(question, [*models, *sets], width=290)
follow(session.job, shown, "compare" if other in models else "train")
selection = Selection(project, session.set_name)
with st.container(), friendly():
    if other in models:
        two_models(session, project, own, models[other], selection)
    else:
        two_sets(session, project, own, sets[other], selection)
next_step("documents", "Code the documents")
edit_bar(project, own, selection)
