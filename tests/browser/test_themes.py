"""Finding themes without names, and the map of documents."""

import re

import projects
import samples
from playwright.sync_api import expect

from catelab.ingest.table import Table
from catelab.project.storage.state import DEFAULT_SET
from catelab.project.views.discovery import Discovery, with_theme
from catelab.text.corpus import TextSettings


def project_with(server, texts, settings=None):
    id = server.library.create("Unnamed")
    server.library.open(id).texts.change(Table.from_texts(texts), settings)
    return id


def test_a_theme_becomes_a_category_and_settings_and_history_are_untouched(page, visit, server):
    id = project_with(server, samples.documents(60)[0])
    project = server.library.open(id)
    settings = project.state.settings
    visit("themes", id)
    page.get_by_role("button", name="Find themes").click()
    card = page.locator(".st-key-theme-0")
    card.get_by_role("button", name="Make it a category").click()
    expect(card.get_by_role("button", name="In your categories as")).to_be_disabled()
    (category,) = project.sets.categories(DEFAULT_SET)
    for text in (category.label, *category.seeds):
        expect(card).to_contain_text(text)
    assert (project.state.settings, project.state.history()) == (settings, [])

    page.get_by_label("Number of themes").fill("61")
    page.keyboard.press("Enter")
    expect(page.get_by_text("60 documents can't be sorted into 61 themes")).to_be_visible()


def test_a_theme_that_was_made_a_category_and_trained_is_not_offered_again(page, visit, server, trained):
    project = server.library.open(trained)
    theme = next(
        each for each in Discovery.of(project, DEFAULT_SET).themes(8) if each.terms[0] in samples.WORDS["weather"]
    )
    project.sets.edit(DEFAULT_SET, lambda old: with_theme(old, theme).rename(theme.label, "Sky"))
    projects.train(project)
    visit("themes", trained)
    card = page.locator("[class*=st-key-theme-]", has_text=", ".join(theme.terms[:3]))
    expect(card.get_by_role("button", name="In your categories as “Sky”")).to_be_disabled()


def test_four_lines_get_a_plain_message(page, visit, server):
    visit("themes", project_with(server, samples.documents(4)[0], TextSettings(min_count=1)))
    expect(page.get_by_text("Themes need at least 10 different documents")).to_be_visible()
    expect(page.get_by_role("button", name="Find themes")).to_have_count(0)


def test_a_lasso_fills_the_table_and_a_row_finds_more_like_it(page, visit, trained):
    visit("themes", trained)
    page.get_by_role("tab", name="Map").click()
    expect(page.locator(".scatterlayer .point")).to_have_count(300)
    box = page.locator(".nsewdrag").bounding_box()
    left, top, middle, bottom = box["x"] + 2, box["y"] + 2, box["x"] + box["width"] / 2, box["y"] + box["height"] - 2
    page.mouse.move(left, top)
    page.mouse.down()
    for corner in ((middle, top), (middle, bottom), (left, bottom), (left, top + 5)):
        page.mouse.move(*corner, steps=4)
    page.mouse.up()
    count = int(page.get_by_role("heading", name=re.compile(r"\d+ selected")).inner_text().split()[0])
    assert 1 < count < 300

    table = page.get_by_test_id("stDataFrame")
    expect(table.locator("table")).to_have_attribute("aria-rowcount", str(count + 1))
    row, text = (table.get_by_test_id(f"glide-cell-{column}-0").text_content() for column in (1, 2))
    assert text == samples.documents(300)[0][int(row) - 1]
    table.click(position={"x": 16, "y": 70}, delay=100)
    expect(page.get_by_role("heading", name=f"More like row {row}")).to_be_visible()
