"""Another address of the profiles."""

from catelab.ui.shell.frame import enter, go_to

enter(note_job=False)
go_to("profiles")
