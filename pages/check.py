"""Score the codes against a label column, or a sample that the user codes blind."""

from catelab.app.check.screen import show
from catelab.app.shell.frame import enter

show(enter())
