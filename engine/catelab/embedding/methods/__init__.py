"""The embedding methods. Each is a subclass of `Method` in a file of this folder, and is found by being here."""

from importlib import import_module
from pkgutil import iter_modules

from catelab.embedding.methods.method import METHODS, Method

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

MODELS = {model: METHODS[model, "default"].title for model, _ in sorted(METHODS)}
"""What `--model` takes, and each one's name in print."""

PRESETS = sorted({preset for _, preset in METHODS})


def method_of(model: str, preset: str = "default") -> Method:
    """A model that a preset says nothing about stays as it is."""
    return METHODS.get((model, preset)) or METHODS[model, "default"]
