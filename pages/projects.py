"""Open, rename, download, import and delete projects."""

from catelab.app.projects.screen import show
from catelab.app.shell.frame import enter

show(enter())
