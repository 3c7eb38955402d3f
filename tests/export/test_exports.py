import csv
import io
import zipfile
from dataclasses import replace

import lxml.html
import numpy as np
import openpyxl
import pytest
import samples
from gensim.models import KeyedVectors

from catelab.codebook.categories import Categories
from catelab.codebook.files import read_categories
from catelab.coder.coding import code_rows, code_texts
from catelab.coder.labels import Told
from catelab.coder.learning import train
from catelab.coder.lists.lists import term_lists
from catelab.embedding.settings import Settings
from catelab.errors import InputError
from catelab.export import sheets
from catelab.export.coded_table import write_coded
from catelab.export.dictionary import with_suggestions, write_dictionary
from catelab.export.files import as_download, file_name
from catelab.export.lists import write_kappa_table, write_terms
from catelab.export.report.page import write_model_report, write_study_report
from catelab.export.vectors import write_category_vectors, write_document_vectors, write_projector, write_word_vectors
from catelab.findings.profiles.breakdown import Breakdown, Choices
from catelab.findings.profiles.study import Study
from catelab.findings.snapshot import take_snapshot
from catelab.ingest.table import Table
from catelab.text.building import build_corpus

MARKUP = "</script><img src=x> **bold**"
ODD = ["=1+1", "007", "-5", "@me", "{=A1}", "<r>a & b</r>", 'two\nlines, "quoted"', "N/A", MARKUP]
CATEGORIES = Categories.of({"=Staff": "staff", MARKUP: "price", "Food": "food"})


def trained(corpus, categories, **settings):
    return train(corpus, categories, Settings(warmup=3, iterations=1, **settings).resolve(corpus.n_tokens))


@pytest.fixture(scope="module")
def table(sample):
    texts = [sample[0][0], "", "n/a", *(f"{text} {'<u>' * (at % 2)}" for at, text in enumerate(sample[0][:300]))]
    texts[3] = texts[0]
    columns = {name: np.resize(ODD, len(texts)) for name in ("=odd", "Category", "category (original)")}
    return samples.table({"text": texts, **columns, "year": 2000 + np.arange(len(texts)) % 5})


@pytest.fixture(scope="module")
def model(table):
    return trained(build_corpus(table.iter_texts), CATEGORIES)


@pytest.fixture(scope="module")
def coding(model):
    return code_rows(model, Told.of({4: ("Food",)}, model.labels))


def rows_of(path):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))
    book = openpyxl.load_workbook(path)
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    return [["" if cell is None else cell for cell in row] for row in book.worksheets[0].values]


@pytest.mark.parametrize("name", ["coded.xlsx", "coded.csv"])
def test_every_row_comes_back_as_typed_with_its_codes(tmp_path, table, coding, model, name):
    (note,) = write_coded(tmp_path / name, table, coding, model, 0.5, guard=False)
    header, *rows = rows_of(tmp_path / name)
    columns = dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))
    assert header[1:7] == [
        "=odd",
        "Category (original) (2)",
        "category (original)",
        "year",
        "category",
        "best_category",
    ]
    assert header[2] in note
    assert list(columns.values())[:5] == list(map(table.column, table.columns))
    assert columns["category"] == coding.categories().tolist()
    assert columns["best_category"][1:3] == columns["score_Food"][1:3] == ["", ""]
    assert float(columns["score_Food"][0]) == pytest.approx(coding.scores[0, 2], abs=1e-4)
    assert float(columns["probability_Food"][0]) == pytest.approx(coding.probabilities[0, 2], abs=1e-4)
    assert columns["evidence"][0] == "; ".join(coding.evidence(0))
    assert columns["row_status"][:4] == ["used", "blank", "non-answer", "duplicate"]
    assert (columns["coded_by"][3:5], columns["category"][4]) == (["model", "user"], "Food")


def test_the_workbook_explains_itself(tmp_path, table, coding, model):
    write_coded(tmp_path / "a.xlsx", table, coding, model, 0.7)
    book = {sheet.title: list(sheet.values)[1:] for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")}
    assert list(book) == ["Coded", "Codebook", "Counts", "Settings", "Shares", "Evidence", "Notes"]
    assert [row[0] for row in book["Codebook"]] == [*CATEGORIES.labels, "Other", "(nothing)", "(blank)", "(non-answer)"]
    assert [row[1] for row in book["Counts"]] == [np.sum(coding.categories(0.7) == row[0]) for row in book["Counts"]]
    assert {"strictness": 0.7, "corpus hash": model.corpus.digest}.items() <= dict(book["Settings"]).items()


def test_csv_is_guarded(tmp_path, table, coding, model):
    path = tmp_path / "a.csv"
    assert "apostrophe" in write_coded(path, table, coding, model, 0.5)[-1]
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row[1] for row in rows_of(path)[:5]] == ["'=odd", "'=1+1", "007", "-5", "'@me"]
    assert not any(cell.startswith("=") for row in rows_of(path) for cell in row)


def test_excel_limits(tmp_path, table, coding, model, monkeypatch):
    (note,) = sheets.write_sheets(tmp_path / "a.xlsx", [sheets.Sheet("S", ["a"], [["😀" * 20_000], ["bell\a\0"]])])
    assert "1 cell, starting with A2" in note
    assert rows_of(tmp_path / "a.xlsx")[1] == ["😀" * 16_383]
    monkeypatch.setattr(sheets, "EXCEL_ROWS", len(table))
    with pytest.raises(InputError, match=r"\.csv"):
        write_coded(tmp_path / "b.xlsx", table, coding, model, 0.5)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, name):
    def rows():
        yield ["one"]
        raise OSError(28, "No space left on device")

    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(InputError, match="No space left"):
        sheets.write_sheets(tmp_path / name, [sheets.Sheet("S", ["a"], rows())])
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("name", "cause"), [("a.pdf", r"\.xlsx or \.csv"), ("missing/a.csv", "no folder")])
def test_a_bad_place_is_refused(tmp_path, model, name, cause):
    with pytest.raises(InputError, match=cause):
        write_terms(tmp_path / name, model)


def test_term_and_kappa_tables(tmp_path, model):
    write_terms(tmp_path / "terms.xlsx", model, 3, "similarity")
    lists = term_lists(model, 3, "similarity")
    expected = [[own.label, rank, term.text] for own in lists for rank, term in enumerate(own.terms, 1)]
    assert [row[:3] for row in rows_of(tmp_path / "terms.xlsx")[1:]] == expected
    write_kappa_table(tmp_path / "kappa.xlsx", model, [1.0])
    header, *rows = rows_of(tmp_path / "kappa.xlsx")
    assert header[4:] == ["term", "similarity", "kappa", "count", "specificity", "name_specificity"]
    assert rows and all(low * name <= own <= (high or np.inf) * name for _, _, low, high, *_, own, name in rows)
    assert rows[0][6] == pytest.approx(model.vectors.kappa[model.corpus.index[rows[0][4]]], abs=1e-4)


@pytest.mark.parametrize("suffix", [".csv", ".yaml", ".dic"])
def test_dictionaries_read_back_as_categories(tmp_path, model, suffix):
    write_dictionary(tmp_path / f"a{suffix}", with_suggestions(CATEGORIES, model, 30, "similarity", {})[0], None)
    read = read_categories(tmp_path / f"a{suffix}")
    assert [(own.label, own.seeds[:1]) for own in read] == [(own.label, own.seeds) for own in CATEGORIES]
    listed = {term.text for own in term_lists(model, 30, "similarity") for term in own.terms}
    assert set(read.seeds) == listed | set(CATEGORIES.seeds)


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
def test_vectors_load_in_gensim(tmp_path, table, model, suffix):
    def loaded(write):
        write(tmp_path / f"a{suffix}", model)
        return KeyedVectors.load_word2vec_format(tmp_path / f"a{suffix}", binary=suffix == ".bin")

    words, categories = loaded(write_word_vectors), loaded(write_category_vectors)
    assert np.array_equal(words["pizza"], model.vectors.word[model.corpus.index["pizza"]])
    assert np.array_equal(categories["=Staff"], model.category_vectors[model.labels.index("=Staff")])
    documents = loaded(write_document_vectors)
    assert len(documents) == len(table) and np.array_equal(documents["row_1"], documents["row_4"])
    assert documents["row_1"].any() and not documents["row_2"].any()


def test_a_download_of_npy_words_brings_its_terms(model):
    download = as_download("words.npy", lambda path: write_word_vectors(path, model))
    archive = zipfile.ZipFile(io.BytesIO(download.content))
    assert download.name == "words.zip"
    assert archive.read("words.terms.txt").decode().splitlines() == model.corpus.terms
    assert np.array_equal(np.load(archive.open("words.npy")), model.vectors.word)


def test_projector_files(tmp_path, table, coding, model):
    write_projector(tmp_path / "one", model, "categories")
    assert (tmp_path / "one/metadata.tsv").read_text("utf-8").splitlines() == ["'=Staff", MARKUP, "Food"]
    assert np.loadtxt(tmp_path / "one/vectors.tsv", delimiter="\t").shape == (3, 100)
    write_projector(tmp_path / "two.zip", model, "documents", table, coding)
    with zipfile.ZipFile(tmp_path / "two.zip") as archive:
        header, *lines = archive.read("metadata.tsv").decode().splitlines()
        assert header == "text\tcategory\trow"
        assert len(lines) == len(archive.read("vectors.tsv").splitlines()) == len(table)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["one", "two.zip"]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("../Q3: survey?", "Q3-survey.csv"),
        ("CON", "catelab-CON.csv"),
        ("<>", "catelab.csv"),
        ("हिंदी 調査", "हिंदी-調査.csv"),
    ],
)
def test_file_names(title, name):
    assert file_name(title, ".csv") == name


def report(path, table, model, coding, snapshots):
    if coding:
        study = Study(table, coding, model, 0.0, breakdown=Breakdown.of(table, Choices()))
        write_study_report(path / "report.html", MARKUP, study, snapshots)
    else:
        write_model_report(path / "report.html", MARKUP, table, model, snapshots)
    page = lxml.html.fromstring((path / "report.html").read_text("utf-8"))
    assert not page.xpath("//img | //u | //*[@src] | //*[@href][not(starts-with(@href, '#') or @href = 'data:,')]")
    assert page.findtext(".//h1") == MARKUP
    return page.find(".//main").text_content(), page


def test_the_report_is_whole_and_user_text_stays_text(tmp_path, table, model, coding):
    text, page = report(tmp_path, table, model, coding, [take_snapshot(model)])
    profiles = [f"profile-{number}" for number in range(1, len(model.labels) + 2)]
    appendix = ["accuracy", "terms", "map", "separation", "kappa", "methods"]
    assert page.xpath("//section/@id") == ["findings", "shares", *profiles, *appendix]
    assert model.corpus.digest in text and f"{MARKUP} (price)" in text and "Shares by year" in text
    assert "are uncorrected" in text and "has not been measured" in text
    assert "<u>" in text and page.xpath("//blockquote")


def test_a_report_on_next_months_file(tmp_path, model):
    table = Table.from_texts(["The pizza and the soup", ""])
    text, _ = report(tmp_path, table, model, code_texts(model, table.iter_texts)[0], [])
    assert "The pizza and the soup" in text and "The base is 1 text" in text


def test_models_without_kappa_or_categories(tmp_path, table, model, coding):
    plain = replace(model, plan=replace(model.plan, model="word2vec"))
    assert "kappa" not in report(tmp_path, table, plain, coding, [])[1].xpath("//section/@id")
    bare = trained(model.corpus, Categories(), model="word2vec")
    assert report(tmp_path, table, bare, None, [])[1].xpath("//section/@id") == ["map", "methods"]
    for write, lacking in (write_terms, bare), (write_kappa_table, plain):
        with pytest.raises(InputError, match=r"[Tt]rain"):
            write(tmp_path / "a.csv", lacking)
