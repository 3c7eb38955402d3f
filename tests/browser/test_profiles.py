"""Tone on the Profiles page. The server is offline, so the encoder comes from a folder and judges alone."""

import itertools

import projects
import pytest
from playwright.sync_api import expect

from catelab.codebook.categories import Categories
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.pretrained.download import local_files
from catelab.ingest.table import Table
from catelab.project.project import Project
from catelab.project.views.tones import tone_corrections

PARTS = (
    ["pizza", "pasta", "soup", "salad", "bread", "cheese"],
    ["excellent", "wonderful", "terrible"],
    ["today", "again"],
)
TEXTS = ["The {} was {} {}.".format(*words) for words in itertools.product(*PARTS)]


@pytest.fixture
def reviews(server, tmp_path, default_encoder):
    project = Project.create(tmp_path / "Reviews")
    project.texts.change(Table.from_texts([*TEXTS, "Rain, wind, snow, fog, frost, cloud and thunder all week long."]))
    project.sets.edit(projects.SET, lambda _: Categories.of({"food": ["pizza", "soup"]}))
    project.change_settings(pretrained=str(local_files(DEFAULT_ENCODER)[0].parent), **projects.QUICK)
    project.answers.correct(projects.train(project), dict(enumerate([*["food"] * len(TEXTS), "Other"])))
    return server.add(project.folder)


def test_tone_is_read_when_asked_for_and_can_be_corrected(page, visit, server, reviews):
    visit("profiles", reviews)
    page.get_by_text("Tone", exact=True).click()
    expect(page.locator(".findings")).to_contain_text("67% of the texts are positive and 33% negative")
    page.get_by_role("radio", name="food").click()
    expect(page.locator(".sides .column").last).to_contain_text("was terrible")
    page.get_by_text("Read and correct the tone").click()
    cards = page.locator(".st-key-tone-review [class*=st-key-tone-]:has(mark)")
    expect(cards).to_have_count(6)
    listed = cards.locator("mark").all_inner_texts()
    for card in cards.first, cards.nth(1):
        card.get_by_role("button", name="Mixed").click()
        expect(card).to_contain_text("Yours")
    cards.nth(1).get_by_role("button", name="Mixed").click()
    expect(cards.nth(1)).not_to_contain_text("Yours")
    assert cards.locator("mark").all_inner_texts() == listed
    page.get_by_role("button", name="Next page").click()
    expect(cards.first).not_to_contain_text("Yours")
    page.get_by_role("button", name="Update the findings").click()
    expect(page.locator(".findings")).not_to_contain_text("67% of the texts are positive and 33% negative")
    project = server.library.open(reviews)
    (((row, _), tone),) = tone_corrections(project, project.rounds.result()).items()
    assert listed[0] in TEXTS[row] and tone == "mixed"

    page.get_by_role("button", name="Download and use it").click()
    expect(page.get_by_text("Downloads are switched off")).to_be_visible()
    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_role("button", name="Write the CSV").click()  # with tone, the work comes before the download
    expect(page.get_by_role("button", name="Download the CSV")).to_be_visible()
