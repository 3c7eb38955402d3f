"""Take the results away, or apply the project to another file."""

from catelab.app.export.screen import show
from catelab.app.shell.frame import enter

show(enter())
