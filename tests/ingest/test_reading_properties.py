import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from catelab.errors import InputError
from catelab.ingest.reading import SUFFIXES, Upload, read_table

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)
cells = st.text(st.sampled_from(',;|\t\n"\\ =') | st.characters(categories=("L", "N", "P", "S")), max_size=20)
fragments = st.sampled_from([*'[]{}",;:\t\n\r\\ 1aé', '"a"', "null", "<p>", "sep=", "text"])
noise = st.binary(max_size=200) | st.lists(fragments, max_size=40).map(lambda parts: "".join(parts).encode())


def write(form, texts):
    header, rows = ["id", "text"], [[str(number), text] for number, text in enumerate(texts)]
    records = [dict(zip(header, row, strict=True)) for row in rows]
    out = io.BytesIO()
    if form == "parquet":
        pq.write_table(pa.Table.from_pylist(records), out)
    elif form == "xlsx":
        with xlsxwriter.Workbook(out, {"in_memory": True, "strings_to_formulas": False}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([header, *rows]):
                sheet.write_row(number, 0, row)
    elif form in ("json", "jsonl"):
        out.write("\n".join(map(json.dumps, [records] if form == "json" else records)).encode())
    else:
        separator, encoding = {"csv": (",", "utf-8"), "excel.csv": (";", "utf-8-sig"), "tsv": ("\t", "utf-16")}[form]
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([header, *rows])
        out.write(text.getvalue().encode(encoding))
    return out.getvalue()


@pytest.mark.parametrize("form", ["csv", "excel.csv", "tsv", "xlsx", "json", "jsonl", "parquet"])
@quick
@given(texts=st.lists(cells, min_size=1, max_size=6))
def test_a_table_reads_back_the_same(form, texts):
    table = read_table([Upload(f"a.{form}", write(form, texts))])
    assert (table.columns, table.texts()) == (["id", "text"], texts)


def check_reads_or_refuses(name, content):
    """Only a binary form may be called damaged: for text, that message would hide a bug."""
    try:
        table = read_table([Upload(name, content)])
    except InputError as error:
        is_text = name.endswith(("csv", "tsv", "txt", "json", "jsonl", "html")) and content[:1] not in b"P\xd0"
        assert not (is_text and "damaged" in str(error))
    else:
        assert len(table.texts()) == len(table) > 0


@settings(quick, max_examples=100)
@given(content=noise)
def test_no_input_crashes_a_reader(content):
    for suffix in SUFFIXES:
        check_reads_or_refuses(f"a{suffix}", content)


@pytest.mark.parametrize("form", ["xlsx", "parquet", "jsonl", "csv"])
@quick
@given(at=st.integers(0, 5000), patch=st.binary(min_size=1, max_size=4))
def test_no_damage_crashes_a_reader(form, at, patch):
    content = bytearray(write(form, ["too slow", "too dear"]))
    at %= len(content)
    content[at : at + len(patch)] = patch
    check_reads_or_refuses(f"a.{form}", bytes(content))
