"""The first screen: bring text in, and see what became of it."""

from catelab.app.shell.frame import enter
from catelab.app.text.screen import show

show(enter())
