"""Build a dictionary: review candidates, see what each entry brings in, and take it away."""

from catelab.ui.shell.frame import enter
from catelab.ui.workbench.dictionary import dictionary

dictionary(enter(note_job=False))
