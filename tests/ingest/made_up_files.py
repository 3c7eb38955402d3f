import io
import itertools
import json
import re
import zipfile
from xml.etree import ElementTree

import docx
import lxml.html

from catelab.ingest.reading import Upload, read_table
from catelab.ingest.table import ReadOptions


def read(name, content, **options):
    return read_table([Upload(name, content.encode() if isinstance(content, str) else content)], ReadOptions(**options))


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def saved(document):
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def in_form(suffix, text):
    """The same paragraphs, a line of `text` each, as a file of this kind."""
    lines = text.split("\n")
    if suffix == "docx":
        document = docx.Document()
        for line in lines:
            document.add_paragraph(line)
        return saved(document)
    if suffix == "rtf":
        return "{\\rtf1\\ansi " + "".join(f"{line}\\par " for line in lines) + "}"
    return "".join(f"<p>{line}</p>" for line in lines) if suffix == "html" else text


def check_no_word_is_lost(name, content):
    """Each word such as w1x2 is in a cell or a column's name, unless it is in the very place that a note names."""
    table = read(name, content)
    kept = " ".join([*table.columns, *(cell for column in table.columns for cell in table.column(column))])
    kept = set(_words(kept))
    excused = {word for note in table.notes for word in _left_out(note, content, kept)}
    assert set(_words(content)) <= kept | excused
    return table


def _words(text):
    return re.findall(r"w\d+x\d+", text)


def _left_out(note, content, kept):
    if re.search("left out as titles|above the first turn", note):
        return itertools.takewhile(lambda word: word not in kept, _words(content))
    if keys := re.search(r"were read, and not (.*)", note):
        named = re.findall(r'"(.*?)(?: \(\d+\))?"', keys[1])  # a repeated key is numbered
        return _words(str([value for key, value in json.loads(content, object_pairs_hook=list) if key in named]))
    if record := re.match(r'Each "(\w+)" element .* around them left out', note):
        innermost = (
            each for each in ElementTree.fromstring(content).iter(record[1]) if each.find(f".//{record[1]}") is None
        )
        rows = (_words("".join(each.itertext())) for each in innermost)
        return set(_words(content)) - {word for row in rows if kept.intersection(row) for word in row}
    if "navigation was left out" in note:
        return _words(content.partition("<nav>")[2])
    if "the text around it left out" in note:
        return _words(" ".join(lxml.html.fromstring(content).xpath("//text()[not(ancestor::td)]")))
    if lines := re.match(r"Left out (\d+) lines? between references", note):
        lost = [line for line in content.split("\n") if set(_words(line)) - kept]
        return _words(" ".join(lost[: int(lines[1])]))
    return ()
