"""Look any word up, see a category from broad to specific, and check how stable the lists are."""

from catelab.app.explore.screen import show
from catelab.app.shell.frame import enter

show(enter())
