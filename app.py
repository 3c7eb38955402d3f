"""catelab's app: `streamlit run app.py`, or `catelab app`."""

from catelab.ui.shell.menu import show_page

show_page()
