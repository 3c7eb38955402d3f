"""A warning whose remedy is for the analyst alone."""

from __future__ import annotations


class Caution(str):
    """It reads as both parts. A report, which goes to a client, has only the `fact`."""

    fact: str

    def __new__(cls, fact: str, remedy: str = "") -> Caution:
        caution = super().__new__(cls, f"{fact} {remedy}".strip())
        caution.fact = fact
        return caution
