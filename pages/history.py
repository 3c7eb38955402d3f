"""Every round, what changed in it, and the way back."""

from catelab.app.history.screen import show
from catelab.app.shell.frame import enter

show(enter())
