"""catelab's app: `streamlit run app.py`, or `catelab app`."""

from catelab.ui.menu import navigate

navigate().run()
