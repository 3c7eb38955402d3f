"""Code the texts that teach the coder most, from the keyboard."""

from catelab.ui.coding.codes import heading, need_codes
from catelab.ui.coding.teaching import teaching
from catelab.ui.shell.frame import enter

session = enter()
heading("Teach the coder", "These are the texts that it learns most from. It refits after each answer.")
teaching(need_codes(session))
