"""Find themes without naming any, and see the documents on a map."""

from catelab.app.shell.frame import enter
from catelab.app.themes.screen import show

show(enter())
