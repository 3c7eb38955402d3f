"""The screens, a folder each with its Python, JavaScript and CSS. `screen.py` is where each one starts."""
