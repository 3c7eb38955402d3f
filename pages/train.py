"""The workbench: name the categories, watch their words form, and correct them."""

from catelab.app.shell.frame import enter
from catelab.app.workbench.screen import show

show(enter(note_job=False))
