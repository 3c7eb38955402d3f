"""The workbench: name the categories, watch their words form, and correct them."""

from catelab.ui.shell.frame import enter
from catelab.ui.workbench.screen import workbench

workbench(enter(note_job=False))
