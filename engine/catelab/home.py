"""Where the files that ship beside the package are."""

from pathlib import Path


def app_folder() -> Path:
    """The folder with app.py, pages/ and data/: inside the package in a wheel, the root in a checkout."""
    package = Path(__file__).resolve().parent
    bundled = package / "_app"
    return bundled if bundled.is_dir() else package.parents[1]
