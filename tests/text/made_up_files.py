import io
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
