"""How the large things in a project are named."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Annotated, NewType

from msgspec import Meta

from catelab.text.corpus import TextSettings

ITEM_PATTERN = r"[a-z]+-[0-9a-f]{20}"

Item = NewType("Item", Annotated[str, Meta(pattern=rf"\A{ITEM_PATTERN}\Z")])
"""The name of a folder in the store. Its contents never change."""


def item_for(kind: str, *recipe: object) -> Item:
    """The same recipe gives the same name, which is how work that was done before is found."""
    return Item(f"{kind}-{hashlib.sha256(json.dumps(recipe, default=asdict).encode()).hexdigest()[:20]}")


@dataclass(frozen=True)
class Text:
    """A table, and how it becomes a corpus."""

    table: Item
    columns: tuple[str, ...]
    settings: TextSettings
    # Stored, and not compared, because a release with one more text setting would work out another name.
    corpus: Item = field(compare=False)

    @classmethod
    def of(cls, table: Item, columns: tuple[str, ...], settings: TextSettings) -> Text:
        return cls(table, columns, settings, item_for("corpus", table, columns, settings))
