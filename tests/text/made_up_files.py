import io
import re
import zipfile

import docx

from catelab.text.reading import Upload, read_table
from catelab.text.table import ReadOptions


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
    """Each word such as w1x2 is in a cell or a column's name, unless a note says that something was left out."""
    table = read(name, content)
    kept = " ".join([*table.columns, *(cell for column in table.columns for cell in table.column(column))])
    lost = set(re.findall(r"w\d+x\d+", content)) - set(re.findall(r"w\d+x\d+", kept))
    assert not lost or any(re.search(r'(?i)(?<!")left out|and not "', note) for note in table.notes)
    return table
