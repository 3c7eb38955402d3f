"""Changing how the Text page has read a file: speakers, the layout, the encoding, broken rows and non-answers."""

import re

import samples
from playwright.sync_api import expect

from catelab.text.corpus import RowStatus

TEXTS = samples.documents(60)[0]


def upload(page, name, content):
    page.locator("input[type=file]").last.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()
    page.keyboard.press("Escape")


def use_text(page, server):
    page.get_by_role("button", name="Use this text").click()
    page.wait_for_url(re.compile("project="))
    return server.library.open(page.url.split("project=")[1])


def test_a_transcript_can_be_read_two_ways_and_lose_its_interviewer(page, visit, server):
    turns = (f"Interviewer: And visit {n}?\nNoor: {text}\nIt stays with me." for n, text in enumerate(TEXTS))
    visit()
    upload(page, "talk.txt", "\n".join(turns).encode())
    expect(page.get_by_text("The first 5 of 120 rows")).to_be_visible()
    choose(page, "Read as", "Running text")
    expect(page.get_by_text("The first 5 of 180 rows")).to_be_visible()
    choose(page, "Read as", "A transcript")
    choose(page, "Leave out speakers", "Interviewer (60)")
    expect(page.get_by_text("The first 5 of 60 rows")).to_be_visible()
    assert set(use_text(page, server).texts.table().column("speaker")) == {"Noor"}


def test_the_encoding_the_mending_and_the_non_answers_can_be_changed(page, visit, server):
    cells = ["Jízdenka je příliš drahá", '"So so', "Fine", 'A screen of 12"', "-99", "-99", "pass", *TEXTS]
    rows = ["id;text", *(f"{n};{cell}" for n, cell in enumerate(cells))]
    visit()
    upload(page, "survey.csv", "\n".join(rows).encode("cp1250"))
    expect(page.get_by_role("alert").filter(has_text="encoding is a guess")).to_be_visible()
    expect(page.get_by_role("alert").filter(has_text="quotation mark in line 3")).to_be_visible()
    choose(page, "Encoding", "Western European (Mac): JÌzdenka")
    expect(page.get_by_role("alert").filter(has_text="encoding is a guess")).to_have_count(0)
    choose(page, "Encoding", "Central European: Jízdenka je příliš drahá")
    for rows in (65, 67):
        page.get_by_text("Mend broken rows").click()
        expect(page.get_by_text(f"The first 5 of {rows} rows")).to_be_visible()
    project = use_text(page, server)
    assert project.texts.table().texts([0]) == cells[:1]

    expect(page.get_by_text("-99 (2)")).to_be_visible()
    page.get_by_role("button", name="Clear all").click()
    expect(page.get_by_role("button", name="Update the non-answers")).to_be_visible()
    page.get_by_role("combobox", name="Non-answers").fill("pass")
    page.get_by_role("option", name="pass (1)").click()
    page.keyboard.press("Escape")
    expect(page.get_by_text("-99 (2)")).to_have_count(0)
    page.get_by_role("button", name="Update the non-answers").click()
    expect(page.get_by_text("non-answer 1")).to_be_visible()
    assert [row for row, status in enumerate(project.texts.corpus().row_status) if status == RowStatus.NON_ANSWER] == [
        6
    ]


def test_a_close_guess_comes_with_its_controls(page, visit):
    rows = (f"{'ab'[n % 2]};{'cd'[n % 2]};{text};We are sorry. {text}" for n, text in enumerate(TEXTS))
    visit()
    upload(page, "reviews.csv", "\n".join(["A1;A2;Review;Developer Reply", "Shop;Aisle;Why;Ours", *rows]).encode())
    expect(page.get_by_role("alert").filter(has_text='There is text in "Developer Reply" too')).to_be_visible()
    expect(page.get_by_text("Row 2 was read as a document")).to_be_visible()
    page.get_by_role("spinbutton", name="Header depth").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The first 5 of 60 rows")).to_be_visible()
    expect(page.get_by_role("spinbutton", name="Header depth")).to_be_visible()
