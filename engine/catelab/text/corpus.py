"""A corpus as integers: its terms, its documents, what became of each input row, and how it is stored."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from catelab.disk import save_array
from catelab.errors import InputError
from catelab.mapping import map_array

BREAK = -1
"""Stands in a stream of word ids wherever there was punctuation or a paragraph ended."""
MAX_PHRASE_WORDS = 4
BLOCK = 1 << 20


@dataclass(frozen=True)
class TextSettings:
    """How text becomes tokens. The `drop_` switches count only while `clean` is on.

    The defaults are what a project stored without the field means. New text starts from `NEW_TEXT`.
    """

    clean: bool = True
    phrases: bool = True
    min_count: int | None = None
    stop_words: tuple[str, ...] = ()
    drop_html: bool = True
    drop_addresses: bool = True
    drop_quotes: bool = False
    drop_boilerplate: bool = True
    missing_codes: bool = False  # -99, [deleted] and their like are non-answers
    non_answers: tuple[str, ...] = ()  # whole texts that the user has said are none
    answers: tuple[str, ...] = ()  # whole texts that are answers, whatever they look like
    symbols: bool = False  # emoji, emoticons, hashtags and handles can be seeds
    nothing_answers: bool = False  # "No" and "Nothing" are answers, and count in the base
    capitals: bool = False  # "IT" is another word than "it", and in Turkish "I" is "ı"

    def __post_init__(self) -> None:
        if self.min_count is not None and self.min_count < 1:
            raise InputError(f"The minimum count is {self.min_count}. Use 1 or more, or leave it unset.")
        for name in ("stop_words", "non_answers", "answers"):
            object.__setattr__(self, name, tuple(getattr(self, name)))


NEW_TEXT = TextSettings(missing_codes=True, symbols=True, nothing_answers=True, capitals=True)


class RowStatus(IntEnum):
    USED = 0
    BLANK = 1
    NON_ANSWER = 2
    DUPLICATE = 3
    NO_WORDS = 4
    NOTHING = 5


STATUS_NAMES = {
    RowStatus.USED: "used",
    RowStatus.DUPLICATE: "duplicate",
    RowStatus.NOTHING: "answers nothing",
    RowStatus.BLANK: "blank",
    RowStatus.NON_ANSWER: "non-answer",
    RowStatus.NO_WORDS: "no usable words",
}


class SeedTerm(NamedTuple):
    """A seed that is a token wherever its words occur, except inside the terms that it yields to."""

    term: int
    words: tuple[int, ...]
    yields_to: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Every word type, however rare, and the phrases made of them. A unit is a word, or a phrase counted after them."""

    words: list[str]
    counts: NDArray[np.int64]
    phrases: NDArray[np.int32]  # a row of word ids each, padded with BREAK; the earlier row wins an overlap
    unit_term: NDArray[np.int32]  # -1 outside the vocabulary

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}


@dataclass(frozen=True, eq=False)
class WordStream:
    """The distinct texts word by word, which lets seeds become terms without reading the text again."""

    words: NDArray[np.int32]  # each text ends in a BREAK
    offsets: NDArray[np.int64]
    spans: NDArray[np.uint8]  # the length in words of the unseeded token that starts here, or 0
    documents: NDArray[np.int32]  # -1 for a text without a term


def blocks(offsets: NDArray[np.int64]) -> Iterator[slice]:
    """Cut a stream between texts, into pieces small enough for NumPy's temporary arrays."""
    cuts = np.unique(np.append(offsets[np.searchsorted(offsets, np.arange(0, offsets[-1], BLOCK))], offsets[-1]))
    return (slice(start, stop) for start, stop in pairwise(cuts.tolist()))


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Document `d` is `tokens[offsets[d]:offsets[d + 1]]`, and is never empty."""

    terms: list[str]
    counts: NDArray[np.int64]
    is_stop: NDArray[np.bool_]
    tokens: NDArray[np.int32]
    offsets: NDArray[np.int64]
    row_document: NDArray[np.int32]
    row_status: NDArray[np.uint8]
    settings: TextSettings
    min_count: int
    languages: tuple[str, ...]
    notes: tuple[str, ...]
    digest: str
    boilerplate: frozenset[str]
    lexicon: Lexicon
    stream: WordStream
    seed_terms: tuple[SeedTerm, ...] = ()

    def __repr__(self) -> str:
        return f"Corpus({self.n_documents:,} documents, {self.n_tokens:,} tokens, {len(self.terms):,} terms)"

    @cached_property
    def index(self) -> dict[str, int]:
        return {term: i for i, term in enumerate(self.terms)}

    @property
    def n_documents(self) -> int:
        return len(self.offsets) - 1

    @property
    def n_tokens(self) -> int:
        return len(self.tokens)

    def row_counts(self) -> dict[RowStatus, int]:
        return {status: int(np.count_nonzero(self.row_status == status)) for status in RowStatus}

    def top_phrases(self, n: int) -> list[tuple[str, int]]:
        """The most frequent phrases, with their counts."""
        ids = np.unique(self.lexicon.unit_term[len(self.lexicon.words) :])
        ids = ids[(ids >= 0) & ~self.is_stop[ids]]
        return [(self.terms[i], int(self.counts[i])) for i in ids[np.argsort(-self.counts[ids], kind="stable")[:n]]]

    def save(self, folder: Path | str) -> None:
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        shapes = {}
        for prefix, holder in (("", self), ("lexicon_", self.lexicon), ("stream_", self.stream)):
            for name, array in vars(holder).items():
                if isinstance(array, np.ndarray):
                    # Written aside first: the array may be mapped from the very file that it replaces.
                    partial = folder / "partial.npy"
                    save_array(partial, array)
                    partial.replace(folder / f"{prefix}{name}.npy")
                    shapes[prefix + name] = array.shape
        record = {
            "shapes": shapes,
            "settings": asdict(self.settings),
            "boilerplate": sorted(self.boilerplate),
            "words": self.lexicon.words,
            **{key: getattr(self, key) for key in ("min_count", "languages", "notes", "digest", "seed_terms", "terms")},
        }
        (folder / "corpus.json").write_text(json.dumps(record), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path | str) -> Corpus:
        """Open a saved corpus. Its arrays are mapped from disk, and read-only."""
        try:
            return cls._read(Path(folder))
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"The prepared text in {folder} is missing or damaged. Load the text again.") from error

    @classmethod
    def _read(cls, folder: Path) -> Corpus:
        record = json.loads((folder / "corpus.json").read_text(encoding="utf-8"))

        def arrays(prefix: str, *names: str) -> dict[str, Any]:
            found = {name: map_array(folder / f"{prefix}{name}.npy") for name in names}
            if any(list(array.shape) != record["shapes"][prefix + name] for name, array in found.items()):
                raise ValueError("its files do not belong together")
            return found

        return cls(
            terms=record["terms"],
            **arrays("", "counts", "is_stop", "tokens", "offsets", "row_document", "row_status"),
            settings=TextSettings(**record["settings"]),
            min_count=record["min_count"],
            languages=tuple(record["languages"]),
            notes=tuple(record["notes"]),
            digest=record["digest"],
            boilerplate=frozenset(record["boilerplate"]),
            lexicon=Lexicon(record["words"], **arrays("lexicon_", "counts", "phrases", "unit_term")),
            stream=WordStream(**arrays("stream_", "words", "offsets", "spans", "documents")),
            seed_terms=tuple(SeedTerm(term, tuple(words), tuple(to)) for term, words, to in record["seed_terms"]),
        )
