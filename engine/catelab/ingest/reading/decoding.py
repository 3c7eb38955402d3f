"""Bytes to text."""

import codecs
import io
from typing import IO

from catelab.errors import InputError
from catelab.ingest.reading.sources import Source, Upload

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "big5hkscs": "Chinese, traditional",
    "cp932": "Japanese",
    "euc_jis_2004": "Japanese (EUC)",
    "cp949": "Korean",
}
"""What people's software saves text in. The user may name any other."""

_CANDIDATES = (*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "iso8859-2")


def decode_text(content: bytes, encoding: str | None = None) -> str:
    """The text of a file, in the given or the detected encoding, with every line end as a line feed."""
    with open_text(Source.of(Upload("", content)), encoding or detect_encoding(content)) as file:
        return file.read()


def detect_encoding(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_CANDIDATES, compat_names=False)
    if not found["encoding"]:
        remedy = "Save it as CSV, Excel, Word, PDF or plain text. If it is text, choose its encoding (--encoding)."
        raise InputError(f"It is a binary file, not text. {remedy}")
    return _usual_name(found["encoding"])


def open_text(source: Source, encoding: str | None) -> IO[str]:
    """Bytes that the encoding lacks become U+FFFD, which `damage` reports."""
    try:
        name = _usual_name(encoding or "utf-8")
        source.read(4).decode(name, "replace")  # refuses codecs that are not for text
        codecs.getincrementaldecoder(name)("replace").decode(source.read(4))
    except (LookupError, ValueError) as error:
        raise InputError(f'It can\'t be read as "{encoding}". Try utf-8, cp1252 or utf-16-le (--encoding).') from error
    return io.TextIOWrapper(source.open(), "utf-8-sig" if name == "utf-8" else name, "replace")


def read_text(source: Source, encoding: str | None, size: int = -1) -> str:
    with open_text(source, encoding) as file:
        return file.read(size)


def _usual_name(encoding: str) -> str:
    name = codecs.lookup(encoding).name
    return "utf-8" if name in ("ascii", "utf-8-sig") else name
