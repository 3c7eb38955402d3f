"""catelab's app: `streamlit run app.py`, or `catelab app`."""

from catelab.app.shell.menu import show_page

show_page()
