"""Train, watch the lists form, edit them, and go again."""

import streamlit as st

from catelab.ui.intake.pretrained_offer import pretrained_offer
from catelab.ui.shell.engine_note import engine_note
from catelab.ui.shell.frame import enter, friendly, need_categories, need_text, next_step
from catelab.ui.training.edit_bar import undo_button, untrained_edits
from catelab.ui.training.expert_settings import expert_settings
from catelab.ui.training.round_view import RoundView
from catelab.ui.training.run_controls import follow, forecast, is_outdated, milestone, run_buttons

session = enter()
heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Train", width="stretch", anchor=False)
project = need_text(session)
need_categories(session)
job, results = session.job, None
shown = milestone(job)
with st.container(key="status", gap="xsmall"):
    with friendly():
        results = job.results(session.set_name)
    running = job.status.running
    edits = untrained_edits(project, results.round) if results else ""
    follow(job, shown, "train")
    if running:
        if edits and job.status.live:
            st.caption(f"The next iteration takes in your edits: {edits}.")
    elif results is None:
        st.markdown("Find the words that belong to each of your categories. Press **Run**, and watch them appear.")
    elif edits:
        st.markdown(f"You {edits}. Press **Retrain** when you are ready.")
    elif is_outdated(project, results.round):
        st.markdown("The text, categories or settings have changed since these results. Press **Retrain**.")
    else:
        round = results.round
        done = (
            "is finished" if round.finished else f"is paused at iteration {round.iteration} of {round.plan.iterations}"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            name = f"Round {project.state.place_of(round)} ({round.plan.method.title})"
            st.markdown(f"{name} {done}. Correct the lists until they look right.", width="stretch")
            if round.finished:
                next_step("documents", "Then code the documents")
    with friendly():
        if not running and (notes := forecast(session, project)):
            st.caption(notes)
    if not running:
        engine_note(session.jobs)

with heading:
    undo_button(project, session.set_name)
    run_buttons(session, project, results)
    with friendly():
        expert_settings(project)

if results:
    with st.container(), friendly():
        RoundView(project, results).draw()
elif running:
    st.caption("The map and the lists appear after the first iteration. You can leave this page meanwhile.")
pretrained_offer(session)
