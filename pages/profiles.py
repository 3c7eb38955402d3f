"""What is said in each category, by whom, and in what tone."""

from catelab.ui.coding.codes import heading, need_codes
from catelab.ui.profiles.screen import profiles
from catelab.ui.shell.frame import enter, friendly

session = enter()
heading("Profiles", "What is said in each category, by whom, and in what tone.")
coded = need_codes(session)
with friendly():
    profiles(coded)
