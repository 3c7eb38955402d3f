"""Every limit on what is read. They are far above what analysts bring, and stop files that would exhaust memory."""

from dataclasses import dataclass

from catelab.errors import InputError

MB = 1024**2
GB = 1024**3


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    unit: str
    remedy: str

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise self.error()

    def error(self) -> InputError:
        size = f"{self.most // GB} GB" if self.most >= GB else f"{self.most // MB:,} MB"
        most = size if self.unit == "bytes" else f"{self.most:,} {self.unit}"
        return InputError(f"It is over the limit on {self.name}, which is {most}. {self.remedy}")


FILE_BYTES = Limit("the size of all files together", 16 * GB, "bytes", "Use a sample of the rows or files.")
UPLOAD_BYTES = Limit("upload size", GB, "bytes", "Upload a part of it, or give it to `catelab train`.")
UNPACKED_BYTES = Limit("unpacked size", 2 * GB, "bytes", "Split it, or unpack it and save it as CSV or text.")
OFFICE_BYTES = Limit("the unpacked size of an Office file", GB, "bytes", "Save it as CSV or plain text.")
WORD_BYTES = Limit("the unpacked size of a Word file's text", 200 * MB, "bytes", "Save it as plain text.")
XML_BYTES = Limit("the size of an XML file", 200 * MB, "bytes", "Split it, or save it as CSV or JSON Lines.")
CATEGORY_FILE_BYTES = Limit("the size of a category file", 5 * MB, "bytes", "Check that it is the right file.")
CATEGORY_TEXT_BYTES = Limit("the unpacked size of a category file", 20 * MB, "bytes", CATEGORY_FILE_BYTES.remedy)
CATEGORY_LINES = Limit("a codebook's length", 100_000, "lines or entries", "If it is the right file, save it as CSV.")
CATEGORY_CELLS = Limit("a table of categories", 3_000_000, "cells", CATEGORY_FILE_BYTES.remedy)
ARCHIVE_FILES = Limit("files in an archive", 200_000, "files", "Split it, or put the texts in one CSV file.")
ARCHIVE_DEPTH = Limit("nesting of archives", 3, "levels", "Unpack the inner archives first.")
JSON_DEPTH = Limit("nesting in JSON or YAML", 50, "levels", "Save it as a list of flat records.")
COLUMNS = Limit("columns", 16_384, "columns", "Check the separator, or keep only the columns that you need.")
CELLS = Limit("cells in a table", 200_000_000, "cells", "Keep only the rows and columns that you need.")
SHEET_CELLS = Limit("cells in a sheet", 30_000_000, "cells", "Delete stray cells far from the data, or save it as CSV.")
