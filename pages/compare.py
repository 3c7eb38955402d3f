"""Your model beside another, or two category sets beside each other."""

from catelab.app.compare.screen import show
from catelab.app.shell.frame import enter

show(enter(note_job=False))
