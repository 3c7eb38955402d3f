"""What is said in each category, by whom, and in what tone."""

from catelab.app.profiles.screen import show
from catelab.app.shell.frame import enter

show(enter())
