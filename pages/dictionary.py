"""Build a dictionary: review candidates, see what each entry brings in, and take it away."""

from catelab.app.dictionary.screen import show
from catelab.app.shell.frame import enter

show(enter(note_job=False))
