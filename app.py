"""catelab's app: `streamlit run app.py`, or `catelab app`."""

from catelab.ui.menu import show_page

show_page()
