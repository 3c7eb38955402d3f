"""Tone, with the real models, on reviews of our own."""

import csv
import itertools
import pickle
import shutil

import openpyxl
import projects
import pytest
from scipy.special import expit

import catelab
from catelab.cli import main
from catelab.codebook.categories import Categories
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.pretrained import download, sentiment
from catelab.errors import InputError
from catelab.findings.profiles import opinions, tone
from catelab.findings.profiles.breakdown import Choices
from catelab.ingest.table import Table
from catelab.project.project import Project
from catelab.project.views.coded import Coded
from catelab.project.views.tones import correct_tones, tone_corrections

JUDGED = {
    "The battery lasts all week, but the screen is dim and blurry.": {"screen": "negative"},
    "Gorgeous screen, useless battery.": {"battery": "negative", "screen": "positive"},
    "The screen is not good.": {"screen": "negative"},
    "The battery has never let me down.": {"battery": "positive"},
    "The screen is wonderfully sharp, but it is horribly dim.": {"screen": "mixed"},
    "The battery is in the lower half of the case.": {"battery": "neutral"},
    "The battery runs warm.": {},
    "The battery runs a bit warm.": {},
    "the battery runs warm": {},
    "My uncle lives in Leeds.": {"battery": "", "screen": ""},
}
WARM = 6
VERDICTS = ["is superb", "is a delight", "works perfectly", "is dreadful", "broke in a week"]
FILLING = [
    " ".join(words) + "."
    for words in itertools.product(["The", "My", "This", "Its", "Our", "That"], ["battery", "screen"], VERDICTS)
]
TEXTS = [*JUDGED, list(JUDGED)[WARM], *FILLING]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tone_model):
    project = Project.create(tmp_path_factory.mktemp("tone"))
    project.texts.change(Table.from_texts(TEXTS))
    project.sets.edit(projects.SET, lambda _: Categories.of(["battery", "screen"]))
    project.change_settings(pretrained=DEFAULT_ENCODER, **projects.QUICK)
    round = projects.train(project)
    # Coded by hand, so that only the tone is on trial.
    codes = {
        row: [label for label in ("battery", "screen") if label in text] or "Other" for row, text in enumerate(TEXTS)
    }
    project.answers.correct(round, codes)
    assert main(["code", str(project.folder), "--tone", "--out", str(project.folder.parent / "toned.csv")]) == 0
    return project.folder


@pytest.fixture
def project(folder, tmp_path):
    return Project.open(shutil.copytree(folder, tmp_path / "copy"))


def coded(project):
    return Coded.of(project, project.rounds.result())


def test_each_code_has_the_tone_of_its_own_clause(folder):
    with (folder.parent / "toned.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    found = {row["text"]: {label: row[f"tone_{label}"] for label in JUDGED[row["text"]]} for row in rows[: len(JUDGED)]}
    assert found == JUDGED
    assert all(bool(row[f"tone_{label}"]) == (label in row["text"]) for row in rows for label in ("battery", "screen"))


@pytest.mark.xfail(strict=True, reason="Both models miss praise that is only implied, as docs/profiles.md says.")
def test_praise_that_is_only_implied(project):
    assert coded(project).tones().names()[0, 0] == "positive"


def test_what_was_read_is_kept_and_reaches_the_workbook_the_report_and_the_api(project, tmp_path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(opinions, "load_sentiment_model", lambda: pytest.fail("It read the texts again."))
        files = ["--out", str(tmp_path / "a.xlsx"), "--report", str(tmp_path / "a.html")]
        assert main(["code", str(project.folder), "--tone", *files]) == 0
    header, *lines = openpyxl.load_workbook(tmp_path / "a.xlsx")["Evidence"].values
    assert {line[1]: line[header.index("tone")] for line in lines if line[0] == 2} == JUDGED[TEXTS[1]]
    counts = coded(project).study(Choices(tone=True)).tone_counts()["screen"]
    assert f"On “screen”, {counts[tone.POSITIVE] / counts.sum():.0%} of the texts are positive" in (
        tmp_path / "a.html"
    ).read_text("utf-8")
    tables = catelab.load(project.folder).profile("screen", tone=True)
    assert tables["tone"]["rows"].tolist() == counts.tolist()
    assert all(
        "dreadful" not in quote and "broke" not in quote for quote in tables["quotes"].query("kind == 'positive'").quote
    )


def test_a_correction_holds_for_duplicates_teaches_similar_clauses_and_follows_a_rename(project):
    before, round = coded(project).tones().names()[:, 0], project.rounds.result()
    taught = "negative" if before[WARM + 2] != "negative" else "positive"
    correct_tones(project, round, {(WARM, "battery"): taught, (WARM + 1, "battery"): taught})
    after = coded(project).tones().names()[:, 0]
    assert after[[WARM, WARM + 2, len(JUDGED)]].tolist() == [taught] * 3
    assert (after[-len(FILLING) :] == before[-len(FILLING) :]).all()
    new = coded(project).applied_to(Table.from_texts(["The battery runs warm!"]), "new")[0]
    assert new.tones().names()[0, 0] == taught

    project.sets.edit(projects.SET, lambda old: old.rename("battery", "Power"))
    round = projects.train(project)
    correct_tones(project, round, {(WARM + 1, "Power"): None})
    assert tone_corrections(project, round) == {(WARM, "Power"): taught}
    with pytest.raises(InputError, match="Choose one of: neutral"):
        correct_tones(project, round, {(0, "Power"): "angry"})


def test_without_the_sentiment_model_the_encoder_judges_alone_and_says_so(project, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sentiment, "cached_file", lambda *_: None)
    monkeypatch.setattr(sentiment, "download_file", lambda *_: None)
    assert main(["code", str(project.folder), "--tone", "--out", str(tmp_path / "a.csv")]) == 0
    assert "the encoder judges the tone alone" in capsys.readouterr().err
    tones = coded(project).tones()
    assert not tones.by_sentiment_model and tones.names()[1].tolist() == ["negative", "positive"]


@pytest.mark.usefixtures("folder")
def test_the_sentiment_model_gives_the_published_score():
    """Hugging Face's quick tour prints 0.5309 for this near tie, which any slip in a layer would move."""
    (odds,) = sentiment.load_sentiment_model().log_odds(["We hope you don't hate it."])
    assert expit(-odds) == pytest.approx(0.5309, abs=0.005)


def test_names_and_denied_faults_mislead_no_tone_and_a_mixed_text_is_no_complaint(project):
    judged = {
        "The battery was from Italy": "neutral",
        "The battery was from Iraq": "neutral",
        "No problems with the battery": "positive",
        "I can't fault the battery": "positive",
        "The battery is not reliable": "negative",
        "The battery is so cheap and the screen is nice": None,
    }
    tones = coded(project).applied_to(Table.from_texts(judged), "new")[0].tones()
    assert tones.names()[:-1, 0].tolist() == list(judged.values())[:-1]
    assert tones.is_sure[4, 0] and not (tones.is_sure[5, 0] and tones.values[5, 0] == tone.NEGATIVE)


def test_a_pickle_codes_alike_and_another_encoder_is_refused(project, monkeypatch):
    loaded = catelab.load(project.folder)
    bare = pickle.loads(pickle.dumps(loaded))
    assert bare.predict_proba(TEXTS).tolist() == loaded.predict_proba(TEXTS).tolist()
    monkeypatch.setattr(download, "revision_of", lambda _: "another")
    for code in lambda: bare.predict(TEXTS), lambda: catelab.load(project.folder).predict(TEXTS):
        with pytest.raises(InputError, match="another version"):
            code()
