import csv
import io
import json
import os
import runpy
import socket
import sys
from pathlib import Path

import numpy as np
import pytest
import samples
from projects import QUICK_FLAGS, python

import catelab
from catelab.cli import main
from catelab.commands.grammar import parse
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.project.project import Project
from catelab.project.running import runner

LABELS = ["Café 菜", "=staff", "price"]
LIST_IMPORTS = """
import sys
from catelab.cli import main
try:
    main(sys.argv[1:])
finally:
    print(*sys.modules, file=sys.stderr)
"""


def write_answers(path, texts):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        rows = ((n, text, f"{n} is a remark that is longer than any answer, " * 6) for n, text in enumerate(texts))
        csv.writer(file).writerows([("id", "answer", "remark"), *rows])


def rows_of(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_text("utf-8-sig"))))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    write_answers(folder / "in.csv", [*samples.documents(300)[0], ""])
    (folder / "names.txt").write_text("Café 菜: food\n=staff: staff\nprice\n", encoding="utf-8")
    (folder / "typo.txt").write_text("pizzza\n")
    (folder / "empty.txt").touch()
    (folder / "download.catelab").touch()
    (folder / "glove.txt").write_text("food 0.1 -0.2 0.3\n")
    files = [f"{folder}/in.csv", f"--categories={folder}/names.txt", f"--out={folder}/p"]
    assert main(["train", *files, "--text-column=answer", *QUICK_FLAGS]) == 0
    return folder


@pytest.fixture
def run(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)

    def run(line, *more, status=0):
        assert main([*line.split(), *map(str, more)]) == status
        return capsys.readouterr()

    return run


def test_terms_in_each_format_and_past_the_snapshot(run):
    listed = json.loads(run("terms p --top 2 --rank similarity --format json").out)
    assert [(row["category"], row["rank"]) for row in listed] == [(label, n) for label in LABELS for n in (1, 2)]
    deep = list(csv.DictReader(io.StringIO(run("terms p --top 35 --rank similarity --format csv").out)))
    assert (len(deep), deep[0]["term"], deep[35]["category"]) == (105, listed[0]["term"], "'=staff")
    assert run("terms p").out.split()[:6] == ["category", "rank", "term", "similarity", "kappa", "count"]


def test_code_keeps_every_row_and_reads_new_files_by_the_trained_column(run):
    run("code p --out own.csv")
    own = rows_of("own.csv")
    assert ([row["id"] for row in own], own[-1]["category"]) == (list(map(str, range(301))), "(blank)")
    write_answers("next.csv", [row["answer"] for row in own[:20]] + ["zebra quagga"])
    said = run("code p next.csv --out new.csv --report new.html").err
    assert "0.4% of the words are unknown" in said
    assert f"price {sum(row['category'] == 'price' for row in rows_of('new.csv'))}" in said
    assert "next.csv" in Path("new.html").read_text("utf-8")
    assert [row["category"] for row in rows_of("new.csv")[:20]] == [row["category"] for row in own[:20]]


def test_export_writes_every_file(run):
    files = {"word-vectors": "w.txt", "category-vectors": "c.bin", "document-vectors": "d.npy", "terms": "t.xlsx"}
    files |= {"dictionary": "d.dic", "kappa-table": "k.csv", "projector": "e.zip", "report": "r.html"}
    run("export p", *(f"--{flag}={name}" for flag, name in files.items()))
    assert all(Path(name).stat().st_size for name in files.values())
    assert np.load("d.npy").shape == (301, 16)


def test_a_run_without_categories_has_a_report_but_no_codes(run, tmp_path):
    said = run("train in.csv --text-column answer --model word2vec --out", tmp_path, *QUICK_FLAGS).err
    assert said.splitlines().count("Iteration 1...") == 1
    run("export --report bare.html", tmp_path)
    assert "word2vec" in Path("bare.html").read_text("utf-8")
    assert "no categories" in run("code --out bare.csv", tmp_path, status=2).err


def test_training_again_adds_a_run_even_on_other_text(run, tmp_path):
    run("train in.csv --text-column answer --categories names.txt --out", tmp_path, *QUICK_FLAGS)
    write_answers("other.csv", samples.documents(200, seed=1)[0])
    said = run("train other.csv --model word2vec --threads 2 --out", tmp_path, *QUICK_FLAGS).err
    assert "Earlier rounds keep their own text" in said
    assert "won't repeat exactly" in said
    project = Project.open(tmp_path)
    rounds = [(len(project.texts.table(each)), project.rounds.model(each).plan.model) for each in project.state.rounds]
    assert rounds == [(301, "cate"), (200, "word2vec")]
    assert json.loads(run("terms --format json", tmp_path).out)[0]["kappa"] is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train in.csv --out new", "--categories"),
        ("train missing.csv --categories names.txt --out new", "missing.csv"),
        ("train empty.txt --categories names.txt --out new", "empty.txt"),
        ("train in.csv --text-column answer --categories typo.txt --out new", "pizza"),
        ("train in.csv --categories names.txt --stop-words missing.txt --out new", "missing.txt"),
        ("train in.csv --categories names.txt --dimensions 0 --out new", "Dimensions"),
        ("train in.csv --categories names.txt --out .", "no catelab project"),
        ("train in.csv --categories names.txt --out in.csv/p", "Could not write"),
        ("train --categories typo.txt --out p", "pizza"),
        ("train --resume --out p", "nothing to resume"),
        ("train --set Typo --out p", "no category set"),
        ("train --categories names.txt --out new", "CORPUS"),
        ("train in.csv --categories food,staff --out new", "takes a file"),
        ("terms download.catelab", "unzip"),
        ("terms new", "no catelab project"),
        ("terms p --top 0", "one or more"),
        ("code p --out in.csv/out.csv", "out.csv"),
        ("code p in.csv --out in.csv", "overwritten"),
        ("code p --out out.csv --strictness 2", "from 0 to 1"),
        ("export p", "--word-vectors"),
        ("app new", "no catelab project"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(run, line, message):
    before = Project.open(Path("p")).state
    said = run(line, status=2)
    assert (said.out, message in said.err.splitlines()[-1]) == ("", True)
    assert (Project.open(Path("p")).state, Path("new").exists()) == (before, False)


@pytest.mark.parametrize(
    ("line", "start", "corpus"),
    [
        ("--pretrained in.csv", DEFAULT_ENCODER, ["in.csv"]),
        ("in.csv --pretrained names.txt", DEFAULT_ENCODER, ["in.csv", "names.txt"]),
        ("--pretrained p", DEFAULT_ENCODER, ["p"]),
        ("in.csv --pretrained", DEFAULT_ENCODER, ["in.csv"]),
        ("--pretrained glove.txt in.csv", "glove.txt", ["in.csv"]),
        ("--pretrained owner/model-v1.5 in.csv", "owner/model-v1.5", ["in.csv"]),
    ],
)
def test_pretrained_takes_a_start_but_never_a_corpus(run, line, start, corpus):
    options = parse(["train", "--out", "new", *line.split()])[1]
    assert (options.pretrained, list(map(str, options.corpus))) == (start, corpus)


@pytest.mark.parametrize(
    ("line", "shown", "heavy"),
    [
        ("--help", "export", {"numpy", "pyarrow"}),
        ("--version", catelab.__version__, {"numpy", "pyarrow"}),
        ("terms p", LABELS[0], {"sklearn", "pandas"}),
    ],
)
def test_quick_commands_import_nothing_heavy_and_print_utf8(folder, line, shown, heavy):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    out, modules = python(LIST_IMPORTS, *line.split(), cwd=folder, env=environment).communicate()
    assert shown in out
    assert not {"numba", "umap", "streamlit", *heavy} & set(modules.split())


def test_a_closed_pipe_is_quiet(folder):
    with python("import catelab.__main__", "terms", folder / "p", "--rank=similarity") as process:
        process.stdout.close()
        assert process.stderr.read() == ""


def test_ctrl_c_keeps_the_iterations_that_are_done(run, tmp_path, monkeypatch):
    def iterate(model, progress, real=runner.iterate):
        if model.iteration == 2:
            raise KeyboardInterrupt
        return real(model, progress)

    monkeypatch.setattr(runner, "iterate", iterate)
    run("train in.csv --text-column answer --categories names.txt --out", tmp_path, *QUICK_FLAGS, status=130)
    assert Project.open(tmp_path).state.latest().iteration == 2
    assert "--resume" in run("terms", tmp_path, status=2).err


def test_app_starts_streamlit_in_private_and_refuses_a_taken_port(run, folder, monkeypatch):
    started = []
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: started.extend(sys.argv))
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setenv("CATELAB_PROJECT", "")
    run("app p")
    assert {"--server.address=127.0.0.1", "--browser.gatherUsageStats=false"} <= set(started)
    assert Path(os.environ["CATELAB_PROJECT"]).samefile(folder / "p")
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert "another --port" in run("app --port", server.getsockname()[1], status=2).err


def test_a_label_column_teaches_and_an_unknown_label_names_its_row(run, tmp_path):
    def train(cells, status):
        with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
            rows = zip(samples.documents(300)[0], [*cells, *[""] * 300], strict=False)
            csv.writer(file).writerows([("answer", "mine"), *rows])
        flags = ["--text-column=answer", "--label-column=mine", "--categories=names.txt", *QUICK_FLAGS]
        return run("train", tmp_path / "in.csv", "--out", tmp_path / "p", *flags, status=status).err

    assert 'Row 2 of the column "mine"' in train(["price", "prize"], status=2) and not (tmp_path / "p").exists()
    assert "learns from 2 rows" in train(["price; =staff", "", "Other"], status=0)
    run("code", tmp_path / "p", "--out", tmp_path / "out.csv", "--no-guard")
    first, second, third, *_ = rows_of(tmp_path / "out.csv")
    assert (first["category"], first["further_categories"], third["category"]) == ("price", "=staff", "Other")
    assert [row["coded_by"] for row in (first, second, third)] == ["user", "model", "user"]
