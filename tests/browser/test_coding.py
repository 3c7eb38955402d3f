"""Reading, correcting, counting, checking and exporting codes."""

import csv
import io
import re
import zipfile
from urllib.parse import urljoin

import openpyxl
import projects
import pytest
import samples
from playwright.sync_api import expect

from catelab.codebook.categories import Categories
from catelab.project.project import Project

MARKUP = "=1+1 <img src=x.png> ![i](y.png) **b** :red[r]"
LABEL = "=<i>a</i> **b** ![i](y.png)"
COLUMN = "<u>c</u> ![i](z.png)"
TEXTS, TOPICS = samples.documents(300)


@pytest.fixture(scope="module")
def survey_folder(tmp_path_factory):
    """Markup in every text, a label and the columns; dates that read two ways; a column of true labels."""
    columns = {"text": [f"{MARKUP} {text}" for text in TEXTS], "topic": TOPICS}
    columns[COLUMN] = [MARKUP, "plain"] * 150
    columns[f"{COLUMN} day"] = ["01/02/2024", "01/03/2024", "01/04/2024"] * 100
    project = Project.create(tmp_path_factory.mktemp("survey"), LABEL)
    project.texts.change(samples.table(columns))
    project.sets.edit(projects.SET, lambda _: Categories.of({LABEL: "food", "staff": (), "price": ()}))
    project.change_settings(**projects.QUICK)
    projects.train(project)
    return project.folder


@pytest.fixture
def survey(server, survey_folder):
    return server.add(survey_folder)


def press(page, name):
    page.get_by_role("button", name=name).click()


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.suggested_filename, io.BytesIO(started.value.path().read_bytes())


def assert_no_markup(page):
    main = page.get_by_test_id("stMain")
    assert main.locator("img, u, i").count() == 0
    assert main.locator("strong, b").filter(has_text=re.compile("^b$")).count() == 0


def test_a_correction_is_marked_survives_retraining_and_can_be_taken_back(page, visit, server, trained):
    project = server.library.open(trained)

    def find_first_row():
        visit("documents", trained)
        page.get_by_label("Search", exact=True).fill(TEXTS[0])
        page.keyboard.press("Enter")
        expect(page.get_by_text("1 to 1 of 1.")).to_be_visible()
        return page.locator(".st-key-document-0")

    card = find_first_row()
    wrong = next(name for name in samples.NAMES if name != project.codings.own(project.rounds.result()).categories()[0])
    press(card, "Change to")
    page.get_by_role("menuitem", name=wrong).click()
    expect(card).to_contain_text("Your code")
    expect(page.get_by_text(f"Row 1 is now {wrong}.")).to_be_visible()

    projects.train(project)
    card = find_first_row()
    expect(card).to_contain_text(re.compile(rf"{wrong}\s*Your code"))
    press(card, "Remove my code")
    expect(card).not_to_contain_text("Your code")
    press(page, "Undo")
    expect(card).to_contain_text("Your code")
    assert project.answers.corrections(project.rounds.result()) == {0: (wrong,)}
    also = next(name for name in samples.NAMES if name != wrong)
    press(card, "Add")
    page.get_by_role("menuitem", name=also).click()
    expect(page.get_by_text(f"Row 1 is now {wrong}, {also}.")).to_be_visible()
    assert project.answers.corrections(project.rounds.result()) == {0: (wrong, also)}

    press(card, "More like this")
    expect(page.get_by_text(re.compile(r"similarity \d"))).to_have_count(10)
    press(page, "Back to the list")
    expect(page.get_by_text("1 to 1 of 1.")).to_be_visible()


def test_a_label_column_scores_three_methods_and_the_papers_test(page, visit, survey):
    visit("check", survey)
    expect(page.get_by_text("of 300 checked texts")).to_be_visible()
    expect(page.get_by_role("cell", name="The dictionary")).to_be_visible()
    expect(page.get_by_text('No category is named "weather"')).to_be_visible()
    press(page, "Train word2vec to compare")
    expect(page.get_by_role("cell", name="word2vec")).to_be_visible()
    page.get_by_text("The paper's test").click()
    expect(page.get_by_role("cell", name="word2vec")).to_have_count(2)
    expect(page.get_by_role("cell", name=LABEL)).to_be_visible()
    expect(page.locator(".catelab-chart")).to_contain_text(LABEL[:15])
    assert_no_markup(page)
    press(page, "use them as my random sample")
    page.get_by_role("link", name="See the corrected shares").click()
    expect(page.get_by_text("corrected with a random sample of 300 rows").first).to_be_visible()


def test_profiles_ask_about_dates_and_carry_the_choices_into_a_report_whose_parts_save(page, visit, survey):
    visit("profiles", survey)
    expect(page.get_by_text(f'In the column "{COLUMN} day", is 01/02/2024')).to_be_visible()
    expect(page.locator(".catelab-chart .main-svg .cartesianlayer")).to_have_count(2)
    page.get_by_text("Day first: 1 February 2024").click()
    expect(page.locator(".catelab-chart").nth(1)).to_contain_text("Apr 2024")
    expect(page.locator(".catelab-chart").nth(2)).to_contain_text(MARKUP[:20])
    expect(page.locator(".catelab-chart").first).to_contain_text(LABEL)
    expect(page.locator(".catelab-chart").first).to_contain_text("Uncorrected share")
    assert_no_markup(page)
    page.get_by_text("Table", exact=True).nth(1).click()
    rows = csv.DictReader(io.TextIOWrapper(download(page, "Download as CSV")[1], "utf-8-sig"))
    assert {(row["group"], row["base"]) for row in rows} == {
        (f"{month} 2024", "100") for month in ("Feb", "Mar", "Apr")
    }

    for control, choice in ("Over time, by", "Quarter"), ("Groups", "topic"):
        page.get_by_role("combobox", name=control).hover()  # a list that is open closes when the page scrolls
        page.get_by_role("combobox", name=control).fill(choice)
        page.get_by_role("option", name=choice).click()
        expect(page.get_by_role("heading", name=re.compile(f"Shares by “?{choice.lower()}”?$"))).to_be_visible()
    page.get_by_text("Tone", exact=True).click()
    expect(page.get_by_text("Tone needs a pretrained encoder")).to_be_visible()
    page.get_by_role("radio", name=LABEL).click()
    expect(page.locator(".profile .findings")).to_contain_text(f"are about “{LABEL}”")
    expect(page.locator(".profile .subtopics")).to_contain_text(MARKUP)
    assert_no_markup(page)

    report = download(page, "Download the report")[1].read()
    page.set_viewport_size({"width": 720, "height": 1000})
    page.route("**/report.html", lambda route: route.fulfill(body=report, content_type="text/html"))
    page.goto(urljoin(page.url, "/report.html"))
    expect(page.locator("#chart-time-by-group-1")).to_contain_text("Q2 2024")
    panels = page.locator("#chart-shares-by-group .cartesianlayer .subplot")
    expect(panels.first).to_be_attached()
    assert panels.evaluate_all(  # every figure ends before the next panel begins
        """(all) => all.every((panel) => {
          const end = panel.closest(".js-plotly-plot").querySelector(`.nsewdrag[data-subplot=${panel.classList[1]}]`);
          const right = (each) => each.getBoundingClientRect().right;
          return [...panel.querySelectorAll(".textpoint")].every((text) => right(text) <= right(end) + 12);
        })"""
    )
    figure = page.locator("figure", has=page.locator("#chart-shares-by-period"))
    saved = {}
    for form in "SVG", "PNG", "CSV":
        with page.expect_download() as started:
            press(figure, form)
        saved[form] = started.value.path().read_bytes()
    assert b"Q2 2024" in saved["SVG"] and saved["PNG"].startswith(b"\x89PNG")
    assert f"Q1 2024,'{LABEL}," in saved["CSV"].decode()


def test_downloads_hold_every_row_and_text_stays_text(page, visit, server, survey):
    project = server.library.open(survey)
    visit("export", survey)
    name, content = download(page, "Download the workbook")
    book = openpyxl.load_workbook(content)
    assert name.endswith("-coded.xlsx")
    assert book.sheetnames[:4] == ["Coded", "Codebook", "Counts", "Settings"]
    columns = {head.value: cells for head, *cells in book["Coded"].columns}
    assert [cell.value for cell in columns["text"]] == project.texts.table().column("text")
    assert [cell.value for cell in columns["category"]] == project.codings.own(
        project.rounds.result()
    ).categories().tolist()
    assert {cell.data_type for name in ("text", COLUMN, "category") for cell in columns[name]} == {"s"}

    assert f"'{MARKUP}" in download(page, "Download the CSV")[1].read().decode()
    expect(page.get_by_text("was given a leading apostrophe")).to_be_visible()
    page.get_by_text("Vectors, for other tools").click()
    assert re.match(rb"\d+ 16\n", download(page, "Download the vectors")[1].read())
    assert zipfile.is_zipfile(download(page, "Download the kappa table")[1])


def test_a_new_file_is_coded_without_retraining(page, visit, server, survey):
    before = server.library.open(survey).state
    content = f"{COLUMN},text\n1,pizza pasta soup bread zzzz\n2,rude waiter manager waitress zzzz\n".encode()
    visit("export", survey)
    page.get_by_role("tab", name="Code a new file").click()
    page.locator("input[type=file]").set_input_files({"name": "May.csv", "mimeType": "text/csv", "buffer": content})
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["2", "20.0%"])
    expect(page.get_by_text("The base is 2 texts")).to_be_visible()
    name, coded = download(page, "Download the CSV")
    assert name == "May-coded.csv"
    assert [row[COLUMN] for row in csv.DictReader(io.TextIOWrapper(coded, "utf-8-sig"))] == ["1", "2"]
    assert server.library.open(survey).state == before
    assert_no_markup(page)


def test_markup_stays_text_in_documents_the_blind_check_and_themes(page, visit, survey):
    visit("documents", survey)
    card = page.locator("[class*=st-key-document-]").first
    expect(card).to_contain_text(MARKUP)
    expect(card).to_contain_text(f"{COLUMN}: ")
    expect(page.locator(".st-key-counts")).to_contain_text(LABEL)
    press(card, "Change to")
    page.get_by_role("menuitem", name=LABEL).click()
    expect(page.get_by_text(f"is now {LABEL}.")).to_be_visible()
    assert_no_markup(page)

    visit("check", survey)
    page.get_by_text("Code a sample myself").click()
    expect(page.locator(".pad .text")).to_contain_text(MARKUP)
    assert_no_markup(page)
    page.get_by_role("link", name="Teach", exact=True).click()
    expect(page.get_by_role("button", name="Skip")).to_be_visible()
    expect(page.locator(".pad .text")).to_contain_text(MARKUP)
    expect(page.locator(".pad .options")).to_contain_text(LABEL)
    assert_no_markup(page)

    visit("themes", survey)
    expect(page.locator(".st-key-theme-0")).to_contain_text(MARKUP)
    assert_no_markup(page)
    page.get_by_role("tab", name="Map").click()
    expect(page.locator(".legend")).to_contain_text(LABEL)
    assert_no_markup(page)
