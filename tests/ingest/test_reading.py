import io
import json

import docx
import openpyxl
import pandas as pd
import pytest
import samples
from ingest.made_up_files import read, saved, zipped

from catelab.errors import InputError
from catelab.ingest.reading import Upload, decode_text, read_table
from catelab.ingest.reading.documents import pdf_paragraphs
from catelab.ingest.table import ReadOptions, Table

ANSWERS = ["The café was slow, but kind", "Too dear; never again"]
CSV = 'id,why\n1,"The café was slow, but kind"\n2,"Too dear; never again"\n'
SEMICOLONS = 'id;why\n1;The café was slow, but kind\n2;"Too dear; never again"\n'
TABS = "id\twhy\n1\tThe café was slow, but kind\n2\tToo dear; never again\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV.encode("utf-8-sig")),
        ("a.csv", CSV.encode("cp1252")),
        ("a.csv", CSV.encode("utf-16-le")),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", SEMICOLONS),
        ("a.csv", "Spring survey, all shops\n\n" + CSV),
        ("a.csv", CSV.replace(',"', ', "').replace("id,", "id, ")),
        ("a.csv", "sep=;\n" + SEMICOLONS),
        ("a.csv", "Spring survey, all shops\n\n" + SEMICOLONS),
        ("a.csv", "Spring survey,\nExported:,1 May\n,\n" + CSV + ",\n\n"),
        ("a.txt", TABS.encode("utf-16")),
        ("a.xls", TABS),
        ("a.json", json.dumps({"count": 2, "data": [{"id": n, "why": why} for n, why in enumerate(ANSWERS, 1)]})),
        ("a.json", pd.DataFrame({"id": [1, 2], "why": ANSWERS}).to_json()),
        ("a.json", pd.DataFrame({"id": [1, 2], "why": ANSWERS}).to_json(orient="split")),
    ],
    ids=lambda value: value if value[:2] == "a." else "",
)
def test_an_ordinary_file_reads_like_the_clean_one(name, content):
    assert read(name, content).data.to_pydict() == {"id": ["1", "2"], "why": ANSWERS}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Größe, naïve façade, señor… “voilà” 5€", "cp1252"),
        ("Доставка была очень медленной, и никто не ответил на мои письма.", "cp1251"),
        ("Obsługa była miła, ale przesyłka przyszła późno i część rzeczy zginęła.", "cp1250"),
        ("送货速度太慢了，客服也没有回复我的问题，我非常失望，希望你们能够改进服务。", "gb18030"),
    ],
)
def test_encodings_are_told_apart(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_cells_are_kept_as_typed_and_empty_texts_keep_their_rows():
    cells = ["007", "None", "", "N/A", "1e5", " two\nlines ", "x" * 200_000]
    assert read("a.csv", pd.DataFrame({"text": cells}).rename_axis("id").to_csv()).texts() == cells
    assert read("a.csv", pd.DataFrame({"text": cells}).to_csv()).texts() == cells
    assert read("a.csv", pd.DataFrame({"text": cells}).to_csv(index=False)).texts() == cells


def test_one_column_is_not_cut_at_its_commas():
    answers = ["slow, but kind", "dear, late, cold", "good, I think"]
    assert read("a.csv", "\n".join(["why", *answers])).texts() == answers


def test_one_column_with_a_title_or_a_stray_comma():
    assert read("a.csv", "Spring survey\n\nwhy\nfine\nbad\n").texts() == ["fine", "bad"]
    assert read("a.csv", "why\nfine\nslow,dear\n").texts() == ["fine", "slow,dear"]
    assert '"too slow" was taken for the header' in read("a.csv", "too slow\ntoo dear\n").notes[0]


def test_a_file_without_a_header_loses_no_row():
    table = read("a.csv", CSV.split("\n", 1)[1])
    assert (table.texts(), table.options.header_row) == (ANSWERS, 0)


@pytest.mark.parametrize("import_ids", ['"{""ImportId"":""_recordId""}","{""ImportId"":""QID2_TEXT""}"\n', ""])
def test_qualtrics_headers(import_ids):
    table = read("a.csv", f"ResponseId,Q2\nResponse ID,Tell us why\n{import_ids}R_1,Too slow\nR_2,Too dear\n")
    assert (table.texts(), table.questions["Q2"]) == (["Too slow", "Too dear"], "Tell us why")


def test_survey_monkey_headers():
    table = read("a.csv", "Respondent ID,Which?,,Why?\n,Tea,Coffee,Open-Ended Response\n1,Tea,,It is warm\n")
    assert table.columns == ["Respondent ID", "Which? - Tea", "Which? - Coffee", "Why?"]
    assert table.texts() == ["It is warm"]


def test_the_sheet_and_header_are_detected_and_can_be_changed():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Answers")
    for row in [[], ["Spring survey"], [], ["id", "why"], [1, "slow_x000D_\nbut kind"], [2, "far too dear"]]:
        sheet.append(row)
    table = read("a.xlsx", saved(book))
    assert table.data.to_pydict() == {"id": ["1", "2"], "why": ["slow\nbut kind", "far too dear"]}
    assert (table.options.sheet, table.options.header_row, table.sheets) == ("Answers", 4, ("Sheet", "Answers"))
    assert read("a.xlsx", saved(book), sheet="sheet", header_row=0).texts() == ["Read me first"]


def test_open_document_sheets():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ["why", *ANSWERS])
    padding = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:body><table:table table:name="A">{rows}{padding}</table:table></office:body>',
    }
    assert read("a.ods", zipped(files)).texts() == ANSWERS


def test_nested_fields_become_columns():
    table = read("a.jsonl", '{"n": 1.50, "by": {"name": "Al"}, "text": "cut \\ud83d"}\n{"tags": ["a", "b"]}\n')
    assert table.data.to_pydict() == {
        "n": ["1.50", ""],
        "by.name": ["Al", ""],
        "text": ["cut \ufffd", ""],
        "tags": ["", "a\nb"],
    }


def test_json_that_is_longer_than_a_block():
    records = [{"text": f"answer {n} " * 100} for n in range(2500)]
    assert read("a.json", json.dumps(records, indent=1)).texts() == [record["text"] for record in records]


def test_the_unit_of_plain_text():
    wrapped = "It was the best of times, it was the worst of\ntimes, it was the age of wisdom.\n\nThe end.\n"
    assert [len(read("a.txt", wrapped, unit=unit)) for unit in (None, "line", "file")] == [2, 3, 1]
    assert read("a.txt", "too slow\ntoo dear\n\nfine\n").texts() == ["too slow", "too dear", "fine"]


def test_html_and_word():
    page = "<title>T</title><script>x()</script><p>The caf&eacute; was <b>slow</b>,<br>but kind<p>Too dear; never again"
    assert read("a.html", page).texts() == ANSWERS
    document = docx.Document()
    document.add_paragraph(ANSWERS[0])
    document.add_table(1, 1).cell(0, 0).text = ANSWERS[1]
    assert read("a.docx", saved(document)).texts() == ANSWERS


def test_pdf_pages_without_text_are_reported():
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer, out = PdfWriter(), io.BytesIO()
    page, stream = writer.add_blank_page(200, 200), StreamObject()
    font = entries(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    stream.set_data(b"BT /F 12 Tf 10 100 Td (Too slow.) Tj ET")
    page.update(entries(Resources=entries(Font=entries(F=font))))
    page.replace_contents(stream)
    writer.add_blank_page(200, 200)
    writer.write(out)
    table = read("a.pdf", out.getvalue())
    assert table.texts() == ["Too slow."]
    assert table.warnings[0].endswith(": 2.")


def test_pdf_hyphens_and_running_heads_are_repaired():
    pages = [
        "Annual report\nOur long-term plan for the depart-\n1",
        "Annual report\nment is a plan for the long-\nterm.\n2",
    ]
    assert pdf_paragraphs(pages)[0] == "Our long-term plan for the department is a plan for the long-term."


def test_folders_and_archives(tmp_path):
    files = {"10.txt": "ten", "2.md": "two", "photo.png": "x", "bad.pdf": "x", ".hidden.txt": "x"}
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    for table in read_table([tmp_path]), read("a.zip", zipped({**files, "__MACOSX/2.md": "x"})):
        assert table.data.to_pydict() == {"text": ["two", "ten"], "file": ["2.md", "10.txt"]}
        assert [note.split('"')[1] for note in table.warnings] == ["photo.png", "bad.pdf"]


def test_many_files_are_a_document_each():
    table = read("a.zip", zipped({f"{n}.txt": "one\ntwo" for n in range(20)}))
    assert (table.texts(), table.options.unit) == (["one\ntwo"] * 20, "file")


def test_files_with_different_columns_all_keep_their_text():
    table = read_table([Upload("a.csv", CSV.encode()), Upload("b.txt", b"Fine"), Upload("c.csv", b"ID,Why\n3,So so")])
    assert table.texts() == [*ANSWERS, "Fine", "So so"]
    assert table.columns == ["id", "why", "text", "file"]
    chosen = read_table([Upload("a.csv", CSV.encode()), Upload("b.txt", b"Fine")], ReadOptions(text_columns=("why",)))
    assert 'missing from "b.txt"' in chosen.warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", b"", {}, "empty"),
        ("a.csv", b"id,text\n", {}, "no documents"),
        ("a.txt", bytes(range(256)), {}, "binary"),
        ("a.xlsx", b"PK\x03\x04", {}, "damaged"),
        ("a.jsonl", b'{"a": 1}\n{"a": }\n', {}, "line 2"),
        ("a.csv", b"id,why\n1,a", {"text_columns": ("body",)}, '"id", "why"'),
        ("a.csv", b"id,why\n1,a", {"encoding": "rot13"}, "Try utf-8"),
        ("a.csv", b"id,why\n1,a", {"header_row": 9}, "no row 9"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(name, content, options, message):
    with pytest.raises(InputError, match=message):
        read(name, content, **options)


def test_a_table_joins_columns_and_survives_saving(tmp_path):
    table = samples.table({"Good": ["a", ""], "Bad": ["b", "c"], "n": [1, 2]}, [" good", "BAD"])
    assert (table.texts(), table.texts([1, 0]), table.column("N")) == (["a\n\nb", "c"], ["c", "a\n\nb"], ["1", "2"])
    table.save(tmp_path / "whole")
    assert Table.load(tmp_path / "whole") == table
    (tmp_path / "cut").write_bytes((tmp_path / "whole").read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged"):
        Table.load(tmp_path / "cut")


def test_a_fault_of_ours_is_not_called_damage(monkeypatch):
    monkeypatch.setattr("catelab.ingest.reading.delimited.tabulate", lambda *_: {}["ZB"])
    with pytest.raises(InputError, match=r"could not read it, though it may be sound \(KeyError"):
        read("a.csv", CSV)
