"""The analyst's loop: pick terms, edit, preview, retrain, and go back."""

import pytest
from playwright.sync_api import expect
from train_page import button, chips, pick, status, word_map

from catelab.project.storage.state import DEFAULT_SET as SET


@pytest.fixture
def project(server, visit, trained):
    visit("train", trained)
    return server.library.open(trained)


def test_lasso_to_seed(page, project):
    chart = word_map(page)
    chart.scroll_into_view_if_needed()
    area = chart.locator(".nsewdrag").bounding_box()
    left, right, top, bottom = (
        area["x"] + 3,
        area["x"] + area["width"] / 2,
        area["y"] + 3,
        area["y"] + area["height"] - 3,
    )
    page.mouse.move(left, bottom)
    page.mouse.down()
    for x, y in ((right, bottom), (right, top), (left, top)):
        page.mouse.move(x, y, steps=4)
    page.mouse.up()
    expect(page.locator(".st-key-edit_bar")).to_be_visible()
    caught = "c => c.data[0].selectedpoints?.map(at => c.data[0].customdata[at])"
    lassoed = page.wait_for_function(caught, arg=chart.element_handle()).json_value()
    assert 0 < len(lassoed) < chart.evaluate("chart => chart.data[0].x.length")
    button(page, "Make seed").click()
    expect(page.get_by_text("Preview", exact=True)).to_be_visible()
    seeds = {(seed, own.label) for own in project.sets.categories(SET) for seed in own.seeds if seed != own.label}
    assert seeds == {(term, label) for term, label, _ in lassoed}


def test_reject_then_retrain_then_restore(page, project):
    term = pick(page, "food")
    button(page, "Reject").click()
    expect(page.get_by_text("Preview", exact=True)).to_be_visible()
    expect(chips(page, "food").get_by_text(term, exact=True)).to_have_count(0)
    button(page, "Retrain").click()
    expect(status(page)).to_contain_text("Round 2 (CatE) is finished")
    expect(page.get_by_role("heading", name="What changed since round 1")).to_be_visible()
    expect(page.get_by_text("Preview", exact=True)).to_have_count(0)
    assert term not in [
        each.text for each in project.rounds.snapshot(project.rounds.result(SET)).lists(count=30)[0].terms
    ]

    page.get_by_role("link", name="History").click()
    expect(page.locator(".st-key-round_2")).to_contain_text(f'You rejected {term} in "food"')
    button(page.locator(".st-key-round_1"), "Restore").click()
    expect(page.locator(".st-key-round_3")).to_contain_text("You restored round 1")
    assert project.sets.categories(SET)["food"].rejected == ()


def test_move_and_undo(page, project):
    before, term = project.sets.categories(SET), pick(page, "food")
    button(page, "Move to").click()
    button(page.get_by_test_id("stPopoverBody"), "price").click()
    expect(chips(page, "price", ".seed")).to_have_text(["price", term])
    expect(chips(page, "food", ".rejected")).to_have_text([term])
    button(page, "Undo").click()
    expect(chips(page, "food").first).to_have_text(term)
    assert project.sets.categories(SET) == before


def test_quick_clicks_are_all_kept(page, project):
    expect(chips(page, "staff").nth(2)).to_be_visible()
    terms = chips(page, "staff").evaluate_all("all => all.slice(0, 3).map(chip => (chip.click(), chip.textContent))")
    expect(page.locator(".st-key-edit_bar")).to_contain_text(", ".join(terms))


def test_a_word_on_the_map_opens_its_profile(page, project):
    labels = word_map(page).locator(".textpoint text").filter(has_text="a")
    word = labels.filter(has_not_text="staff").last
    term = word.text_content()
    word.click(force=True)  # plotly lays a sheet over its labels
    expect(page.locator(".st-key-edit_bar strong")).to_have_text(term)
    button(page, "Look up").click()
    expect(page.locator("mark").first).to_have_text(term, ignore_case=True)

    page.get_by_label("Find a word").fill("umbrela")
    page.keyboard.press("Enter")
    expect(word_map(page)).to_contain_text("Found: umbrella")
    button(page, "Make seed").click()
    expect(button(page, "Retrain")).to_be_visible()
    assert "umbrella" in project.sets.categories(SET).seeds
