"""Warnings about a set of categories, in plain words and with a remedy."""

from catelab.training.model import Model


def diagnose(model: Model) -> list[str]:
    return []
