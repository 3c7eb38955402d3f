"""Ways in which a click, an answer or a file could be lost or misplaced."""

import io
import re
import zipfile

import projects
import samples
from playwright.sync_api import expect
from projects import SET
from workbench_page import button, chips

from catelab.codebook.categories import Categories
from catelab.ingest.table import Table
from catelab.project.project import Project

TEXTS, TOPICS = samples.documents(300)


def test_a_download_outlasts_the_runs_that_end_before_it_is_fetched(page, visit, server, trained):
    """The browser is kept from fetching each file, which is asked for only after several more runs."""
    page.add_init_script(
        """const click = HTMLAnchorElement.prototype.click;
        HTMLAnchorElement.prototype.click = function () {
          if (this.href.includes("/media/")) (window.wanted ??= []).push(this.href);
          else click.call(this);
        };"""
    )

    def ask_for(name, within=page):
        count = page.evaluate("window.wanted?.length ?? 0")
        button(within, name).click()
        return page.wait_for_function("(count) => window.wanted?.[count]", arg=count).json_value()

    def fetched(address):
        response = page.request.get(address)
        assert response.ok
        return response.body()

    visit("export", trained)
    workbook = ask_for("Download the workbook")
    for _ in range(3):
        ask_for("Download the CSV")
    assert zipfile.is_zipfile(io.BytesIO(fetched(workbook)))

    other = server.library.create("Empty")
    visit("projects", trained)
    packed = ask_for("Download", page.locator(f".st-key-project-{trained}"))
    for _ in range(3):
        ask_for("Download", page.locator(f".st-key-project-{other}"))
    assert zipfile.is_zipfile(io.BytesIO(fetched(packed)))


def test_each_tab_keeps_its_own_set_and_notices_that_the_project_is_gone(page, visit, server, trained):
    project = server.library.open(trained)
    project.sets.add("Sky", Categories.of(["rain"]))
    project.sets.choose(SET)
    visit("train", trained)
    expect(chips(page, "food").first).to_be_visible()
    project.sets.choose("Sky")  # as another tab does
    page.reload()
    button(page, "Import codebook").click()
    file = {"name": "More.txt", "mimeType": "text/plain", "buffer": b"umbrella"}
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
    button(page, "Add to the current set").click()
    expect(chips(page, "umbrella").first).to_be_visible()
    assert project.sets.categories(SET).labels == [*samples.NAMES, "umbrella"]
    assert project.sets.categories("Sky").labels == ["rain"]

    button(page, "See their themes").click()
    expect(page.get_by_role("combobox", name="Look among")).to_have_value("Those coded Other")
    page.get_by_role("link", name="Workbench", exact=True).click()
    expect(page.get_by_text("is finished")).to_be_visible()
    server.library.delete(trained)
    expect(page.get_by_text("There is no such project")).to_be_visible()


def test_labels_leave_blind_answers_alone_and_scores_outlast_a_reload(page, visit, server, tmp_path):
    project = Project.create(tmp_path)
    project.texts.change(samples.table({"text": TEXTS, "topic": TOPICS}))
    project.sets.edit(SET, lambda _: Categories.of(samples.NAMES))
    project.change_settings(**projects.QUICK)
    blind = dict.fromkeys(range(30), ("food", "price"))
    project.answers.code_blind(round := projects.train(project), blind)
    project = server.library.open(id := server.add(tmp_path))
    visit("check", id)
    expect(page.get_by_text("of 30 checked texts")).to_be_visible()
    page.get_by_text("Use labels in my file").click()
    button(page, "use them as my random sample").click()
    expect(page.get_by_text("270 of these labels are in your random sample")).to_be_visible()
    assert blind.items() < project.answers.blind(round).items()
    button(page, "Take them out").click()
    expect(button(page, "use them as my random sample")).to_be_visible()
    assert project.answers.blind(round) == blind

    project.texts.change(Table.from_texts(TEXTS[:200]))
    for name in ("Read", "Export"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.get_by_role("heading", name=re.compile(name))).to_be_visible()
        expect(page.get_by_text("The text was replaced")).to_be_visible()
    expect(page.get_by_role("tab", name="This project's text")).to_have_count(0)
