"""Read the coded documents, and correct them."""

from catelab.app.read.screen import show
from catelab.app.shell.frame import enter

show(enter())
