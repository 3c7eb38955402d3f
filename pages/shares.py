"""How much of the text each category takes."""

from catelab.ui.coding.codes import heading, need_codes, show_warnings
from catelab.ui.coding.share_charts import share_charts
from catelab.ui.shell.frame import enter, next_step

session = enter()
heading("Shares", "How much of the text is about each category: overall, over time and by group.")
coded = need_codes(session)
show_warnings(coded)
share_charts(coded)
next_step("export", "Export the codes and shares")
