"""Name the categories, and check their seeds against the text before training."""

import streamlit as st

from catelab.text.building import size_advice
from catelab.ui.categories.cards import category_cards
from catelab.ui.categories.editor import add_categories
from catelab.ui.categories.sets import set_toolbar
from catelab.ui.intake.pretrained_offer import pretrained_offer
from catelab.ui.shell.frame import enter, friendly, need_text, next_step

session = enter()
st.title("Categories", anchor=False)
st.markdown("Name what you want to find. The number beside a seed says how often your text uses it.")
project = need_text(session)
categories = project.sets.categories(session.set_name)

typing, cards = st.columns([1, 2], gap="medium")
with typing, friendly():
    add_categories(project, session.set_name)
    if categories:
        next_step("train", "Next: train")
    pretrained_offer(session)
with cards, friendly():
    set_toolbar(project, session.set_name)
    if categories:
        advice = size_advice(project.texts.corpus(), len(categories))
        if advice and advice != size_advice(project.texts.corpus(), 0):  # the pretrained offer says the rest
            st.warning(advice)
        category_cards(session, categories)
    else:
        with st.container(border=True):
            st.markdown("There are no categories yet. Type two or more, or import a list. Not sure what to look for?")
            next_step("themes", "See the themes in your text")
