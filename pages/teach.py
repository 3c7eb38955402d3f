"""Code the texts that teach the coder most, from the keyboard."""

from catelab.ui.coding.codes import heading, need_coder
from catelab.ui.coding.teaching import teaching
from catelab.ui.shell.frame import enter, need_text
from catelab.ui.shell.menu import link

session = enter()
heading("Teach the coder", "These are the texts that it learns most from. It refits after each answer.")
if need_text(session).state.set(session.set_name).exact:
    link(
        "dictionary",
        "This set is coded by exactly its dictionary, so teaching changes only the candidates",
        ":material/menu_book:",
    )
teaching(need_coder(session))
