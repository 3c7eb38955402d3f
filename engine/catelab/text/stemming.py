"""Telling when two terms are forms of the same word."""

import re
from functools import lru_cache

from Stemmer import Stemmer

# fmt: off
_SNOWBALL = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english", "es": "spanish",
    "fi": "finnish", "fr": "french", "hi": "hindi", "hu": "hungarian", "id": "indonesian", "it": "italian",
    "lt": "lithuanian", "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian",
    "sv": "swedish", "tr": "turkish",
}
# fmt: on


@lru_cache(maxsize=1 << 16)
def stem_key(term: str, languages: tuple[str, ...] = ()) -> str:
    """The same for "refund" and "refunds", or "health care" and "health-care". Pass `corpus.languages`."""
    # A stemmer holds state, so threads can't share one.
    stemmer = Stemmer(_SNOWBALL.get(languages[0], "english") if languages else "english")
    return "".join(stemmer.stemWords(re.split(r"[ _-]", term.replace(".", ""))))
