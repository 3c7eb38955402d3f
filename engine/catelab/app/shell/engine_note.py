"""A line that says that the engine is still being compiled."""

import streamlit as st

from catelab.project.running.jobs import Jobs


def engine_note(jobs: Jobs) -> None:
    def note() -> None:
        if not jobs.kernels_ready:
            st.caption(
                ":material/progress_activity: The engine is being compiled for this computer in the background. "
                "That is slow only the first time, and you can carry on meanwhile."
            )

    # It doesn't rerun the page when it is done, which would cut short the reading of a file.
    st.fragment(note, run_every=None if jobs.kernels_ready else 3)()
