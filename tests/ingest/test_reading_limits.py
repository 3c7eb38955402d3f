import io
import subprocess
import sys
import zipfile
from dataclasses import replace

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from catelab.errors import InputError
from catelab.ingest.reading import Upload, limits, read_table
from catelab.progress import Stopped

READ_UNDER_A_CAP = """
import pathlib, resource, sys
from catelab.errors import InputError
from catelab.ingest.reading import read_table
resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20, 1500 << 20))
for path in sys.argv[1:]:
    try:
        print(len(read_table([pathlib.Path(path)])))
    except InputError as error:
        print(error)
"""


def zipped(name, content, declared_size=None):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
        if declared_size:
            archive.getinfo(name).file_size = declared_size
    return out.getvalue()


def sparse_workbook():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(out)
    return out.getvalue()


def repeating_parquet():
    out = io.BytesIO()
    pq.write_table(
        pa.table({"text": pa.DictionaryArray.from_arrays([0] * 5000, ["x" * limits.MB])}), out, store_schema=False
    )
    return out.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_small_files_that_would_fill_memory_are_refused_by_name(tmp_path):
    nested = zipped("a.txt", "text")
    for _ in range(3):
        nested = zipped("a.zip", nested)
    repeated_cells = (
        '<table:table-row table:number-rows-repeated="1000000">'
        '<table:table-cell office:value-type="float" table:number-columns-repeated="1000"/></table:table-row>'
    )
    files = {
        "big.zip": (zipped("a.txt", "x", 3 * limits.GB), "limit on unpacked size"),
        "big.docx": (zipped("word/document.xml", "x", 3 * limits.GB), "unpacked size of an Office file"),
        "big.xlsx": (zipped("xl/worksheets/sheet1.xml", "x", 3 * limits.GB), "unpacked size of an Office file"),
        "nested.zip": (nested, "nesting of archives"),
        "sparse.xlsx": (sparse_workbook(), "cells in a sheet"),
        "repeated.ods": (zipped("content.xml", repeated_cells), "cells in a sheet"),
        "repeated.parquet": (repeating_parquet(), "limit on unpacked size"),
        "deep.json": (b"[" * 100_000, "nesting in JSON"),
        "wide.csv": (b"a," * 100_000, "limit on columns"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *files]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=True)
    for message, (_, limit) in zip(run.stdout.splitlines(), files.values(), strict=True):
        assert limit in message


@pytest.mark.parametrize("limit", ["UPLOAD_BYTES", "ARCHIVE_FILES"])
def test_other_limits_are_named(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, replace(getattr(limits, limit), most=0))
    with pytest.raises(InputError, match=getattr(limits, limit).name):
        read_table([Upload("a.zip", zipped("a.txt", "text"))])


def test_a_50_mb_line_is_kept_whole():
    text = "word " * 10_000_000 + "end"
    assert read_table([Upload("a.txt", text.encode())]).texts() == [text]


@pytest.mark.skipif(sys.platform == "win32", reason="the files would really fill the disk")
@pytest.mark.parametrize("gigabytes", [[17], [9, 9]])
def test_too_much_text_is_refused_before_any_is_read(tmp_path, gigabytes):
    paths = [tmp_path / f"{number}.csv" for number in range(len(gigabytes))]
    for path, size in zip(paths, gigabytes, strict=True):
        with path.open("wb") as file:
            file.truncate(size * limits.GB)
    with pytest.raises(InputError, match="all files together, which is 16 GB"):
        read_table(paths)
    for path in paths:
        path.unlink()


@pytest.mark.parametrize("n_files", [1, 3])
def test_reading_reports_its_progress_and_can_be_stopped(n_files):
    rows = "".join(f"{at},An answer of some length with the number {at}\n" for at in range(30_000))
    files, shares = [Upload(f"{at}.csv", f"id,text\n{rows}".encode()) for at in range(n_files)], []
    assert len(read_table(files, progress=lambda _, share: shares.append(share))) == 30_000 * n_files
    assert len(set(shares)) > 4 * n_files
    assert 0.99 < shares[-1] < 1

    def stop(stage, share):
        if share > 0.5:
            raise Stopped

    with pytest.raises(Stopped):
        read_table(files, progress=stop)


def test_too_many_cells_are_refused_before_any_is_kept(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", replace(limits.CELLS, most=1000))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", replace(limits.UNPACKED_BYTES, most=100_000))
    assert len(read_table([Upload("a.csv", b"id,text\n" + b'1,"many\n\n\nlines"\n' * 400)])) == 400
    for reader in "delimited.tabulate", "parquet._tables":
        monkeypatch.setattr(f"catelab.ingest.reading.{reader}", None)
    with pytest.raises(InputError, match="limit on cells"):
        read_table([Upload("a.csv", b"id,text\n" + b"1,words\n" * 600)])
    pq.write_table(pa.table({"text": ["x" * 200] * 900}), out := io.BytesIO())
    with pytest.raises(InputError, match="unpacked size"):
        read_table([Upload("a.parquet", out.getvalue())])
