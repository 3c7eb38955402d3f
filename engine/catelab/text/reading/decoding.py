"""Bytes to text: a byte-order mark first, then UTF-8, then Windows-1252 unless the evidence is against it."""

import codecs
import io
import re
from functools import partial
from typing import IO

from catelab.errors import InputError
from catelab.text.reading.sources import Source, Upload

_SAMPLE_BYTES = 1 << 16
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# What other encodings look like when read as Windows-1252: runs of accents, or symbols within words.
_NOT_WESTERN = re.compile(r"[¡-ÿ]{4,}|[^\W\d][ƒ†‡ˆ‰‹›˜Ÿ¢-¬¯±³µ¶¸¹¼-¿×÷][a-z]|[a-z][ŽŒŠÕÐ]|\ufffd")
_LEGACY = [
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("koi8_r", "mac_roman", "cp850", "gb18030", "big5", "cp932", "euc_jp", "cp949"),
]
_STRAY_BYTES = "catelab-stray-bytes"


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """Stray bytes in a UTF-8 file were nearly always pasted in from Windows."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_western)


def decode_text(content: bytes, encoding: str | None = None) -> str:
    """The text of a file, in the given or the detected encoding, with every line end as a line feed."""
    source = Source.of(Upload("", content))
    with open_text(source, choose_encoding(source, encoding)[0]) as file:
        return file.read()


def open_text(source: Source, encoding: str) -> IO[str]:
    if codecs.lookup(encoding).name == "utf-8":
        return io.TextIOWrapper(source.open(), "utf-8-sig", _STRAY_BYTES)
    return io.TextIOWrapper(source.open(), encoding, "replace")


def choose_encoding(source: Source, chosen: str | None) -> tuple[str, tuple[str, ...]]:
    """The encoding to read a file in, and a warning if that is a guess. A binary file is refused."""
    head = source.read(_SAMPLE_BYTES)
    marked = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
    encoding = chosen or marked or _unmarked_utf16(head)
    try:
        start = head.decode(encoding or "latin-1", "replace")
        if encoding:
            codecs.getincrementaldecoder(encoding)("replace").decode(head)
    except (LookupError, ValueError) as error:
        raise InputError(f'It can\'t be read as "{encoding}". Try utf-8, cp1252 or utf-16-le.') from error
    if len(_CONTROL.findall(start)) > max(2, len(start) // 50):
        raise InputError("It is a binary file, not text. Save it as CSV, Excel, JSON, Word, PDF or plain text.")
    if encoding:
        return encoding, ()
    sample = _around_first_bad_byte(source)
    if sample is None:
        return "utf-8", ()
    as_utf8 = sample.decode("utf-8", "replace")
    bad = as_utf8.count("\ufffd")
    if len(re.findall(r"[^\x00-\x7f]", as_utf8)) - bad >= bad:
        return "utf-8", ("Some bytes are not UTF-8 and were read as Windows-1252. Check the accented letters.",)
    encoding = _legacy_encoding(sample)
    return encoding, (f"It is not UTF-8 and was read as {encoding}. If letters look wrong, choose another encoding.",)


def _unmarked_utf16(head: bytes) -> str | None:
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 20, 10 * min(even, odd), 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _around_first_bad_byte(source: Source) -> bytes | None:
    decoder = codecs.getincrementaldecoder("utf-8")()
    previous = b""
    with source.open() as file:
        for block in iter(partial(file.read, _SAMPLE_BYTES), b""):
            try:
                decoder.decode(block)
            except UnicodeDecodeError:
                return previous + block + file.readline(_SAMPLE_BYTES)
            previous = block
    return previous if decoder.getstate()[0] else None


def _legacy_encoding(sample: bytes) -> str:
    western = sample.decode("cp1252", "replace")
    odd = sum(map(len, _NOT_WESTERN.findall(western)))
    if odd < 3 or 5 * odd < sum(byte > 127 for byte in sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    telling = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    best = from_bytes(telling, cp_isolation=_LEGACY).best()
    return best.encoding if best else "cp1252"
