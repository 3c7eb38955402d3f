"""Code the texts that teach the coder most, from the keyboard."""

from catelab.app.shell.frame import enter
from catelab.app.teach.screen import show

show(enter())
