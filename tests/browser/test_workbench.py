"""The analyst's loop, and the pages around it."""

import pytest
import samples
from playwright.sync_api import expect
from workbench_page import add_categories, add_seed, button, chips, pick, row, saved, story
from workbench_page import trained as retrained

from catelab.project.storage.state import DEFAULT_SET as SET


@pytest.fixture
def project(server, visit, trained):
    visit("train", trained)
    return server.library.open(trained)


def point(page, term):
    return page.locator(f'.point[data-id=" {term}"]')


def test_from_an_upload_to_a_result_that_is_all_in_sight(page, visit, server):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit()
    text = "\n".join(samples.documents(300)[0]).encode()
    page.locator("input[type=file]").set_input_files({"name": "reviews.txt", "mimeType": "text/plain", "buffer": text})
    button(page, "Use this text").click()
    page.get_by_role("link", name="name your categories").click()
    add_categories(page, "food\nstaff\nWeather: umbrela")
    expect(page.get_by_role("alert")).to_contain_text("“umbrela” is not in the text")
    button(page, "Use “umbrella”").click()
    expect(page.locator(".notice").first).to_contain_text("This text is small")
    button(page, "Train without it").click()
    retrained(page)
    assert {term.text_content() for term in chips(page, "Weather").all()[:5]} <= set(samples.WORDS["weather"])
    for part in (row(page, "Weather"), *map(page.locator, (".notices", ".map", ".separation", ".inspector"))):
        expect(part).to_be_in_viewport(ratio=1)

    button(page, "Broad to specific").click()
    expect(row(page, "food").locator(".bands .cell")).to_have_count(5)
    button(page, "Words").click()
    page.get_by_role("slider", name="Replay").press("Home")
    expect(story(page)).to_contain_text("Iteration 1 of")
    project = server.library.open(page.url.split("project=")[1])
    first = project.rounds.snapshots(project.rounds.result(SET))[0].lists(count=30)[0]
    expect(chips(page, "food")).to_have_text([term.text for term in first.terms])
    button(page, "Next: see the codes").click()
    page.wait_for_url("**/documents?project=*")


def test_a_term_is_read_moved_and_taken_back(page, project):
    before, term = project.sets.categories(SET), pick(page, "food")
    expect(point(page, term)).to_contain_class("picked")
    expect(page.locator(".inspector mark").first).to_have_text(term, ignore_case=True)
    star = page.locator('.point[data-id="*price"]')
    element, place = star.element_handle(), star.get_attribute("style")
    page.get_by_label("Move to").select_option("price")
    expect(chips(page, "price", "seed")).to_have_text(["price", term])
    expect(chips(page, "food", "rejected")).to_have_text([term])
    expect(story(page)).to_contain_text(f'Round 2 (CatE) is finished. You rejected {term} in "food"')
    page.wait_for_function("([star, was]) => star.getAttribute('style') != was", arg=[element, place])
    button(page, "Undo").click()
    expect(story(page)).to_contain_text("Round 3 (CatE) is finished")
    assert project.sets.categories(SET) == before

    page.get_by_role("link", name="History").click()
    button(page.locator(".st-key-round_2"), "Restore").click()
    expect(page.locator(".st-key-round_4")).to_contain_text("You restored round 2")
    assert project.sets.categories(SET)["food"].rejected == (term,)


def test_a_lasso_and_a_drag_put_words_in_a_category(page, project):
    term = chips(page, "staff").first.inner_text()
    point(page, term).locator(".ring").hover(force=True)
    page.locator(".map").evaluate("map => Promise.all(map.getAnimations({subtree: true}).map(each => each.finished))")
    dot = point(page, term).locator(".ring").bounding_box()
    left, top, right, bottom = dot["x"] - 2, dot["y"] - 2, dot["x"] + 14, dot["y"] + 14
    page.mouse.move(left, top)
    page.mouse.down()
    for x, y in ((right, top), (right, bottom), (left, bottom)):
        page.mouse.move(x, y)
    page.mouse.up()
    expect(point(page, term)).to_contain_class("picked")
    caught = page.locator(".point.picked").evaluate_all("all => all.map(each => each.dataset.id.trim())")
    assert len(caught) < page.locator(".point").count() / 3
    page.locator(".inspector select").select_option("price")
    retrained(page)
    assert set(project.sets.categories(SET)["price"].seeds) == {"price", *caught}

    dragged = chips(page, "food").first.inner_text()
    chips(page, "food").first.drag_to(row(page, "staff").locator(".label"))
    expect(chips(page, "staff", "seed")).to_have_text(["staff", dragged])
    retrained(page)


def test_a_category_is_described_renamed_and_deleted_in_place(page, project):
    add_categories(page, "Weather: rain, price")
    expect(page.get_by_role("alert")).to_contain_text("is a seed of both")
    expect(page.get_by_label("Add categories, one a line")).to_have_value("Weather: rain, price")
    key, label = project.state.set(SET).draft.keys["food"], "<img src=x.png> **Meals**"
    button(page, "Edit food").click()
    for name, typed in {"Name": label, "Parent": "Dining", "Description": "What we ate", "Examples": "a\nb"}.items():
        page.locator(".details").get_by_label(name).fill(typed)
    button(page.locator(".details"), "Save").click()
    expect(row(page, "Dining")).to_be_visible()
    meals = project.sets.categories(SET)[label]
    assert (meals.parent, meals.description, meals.examples) == ("Dining", "What we ate", ("a", "b"))
    assert project.state.set(SET).draft.keys[label] == key
    expect(page.locator(".point.category text", has_text="<img")).to_have_count(1)
    button(page, f"Edit {label}").click()
    button(page, "Delete").click()
    expect(row(page, label)).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(row(page, label)).to_be_visible()
    retrained(page)


def test_a_paused_round_is_continued_and_new_settings_retrain(page, visit, server, untrained):
    visit("train", untrained)
    button(page, "Settings").click()
    button(page, "One iteration").click()
    expect(story(page)).to_contain_text("paused at iteration 1 of 3")
    page.keyboard.press("Escape")
    button(page, "Continue training").click()
    expect(story(page)).to_contain_text("Round 1 (CatE) is finished")
    button(page, "Settings").click()
    page.get_by_role("spinbutton", name="Iterations").fill("2")
    page.keyboard.press("Enter")
    expect(story(page)).to_contain_text("Round 2 (CatE) is finished. You set iterations to 2")


def test_a_saved_codebook_has_the_latest_edit(page, visit, untrained):
    visit("categories", untrained)
    add_seed(page, "food", "pizza")
    saved(page)
    button(page, "Save codebook").click()
    with page.expect_download() as download:
        button(page, "CSV").click()
    assert b"pizza" in download.value.path().read_bytes()


def test_explore_measures_stability_and_leads_back_to_a_word(page, visit, trained):
    visit("explore", trained)
    expect(page.locator(".board .chip").first).to_be_visible()
    page.get_by_role("tab", name="Stability").click()
    button(page, "Measure stability").click()
    chip = page.locator(".board", has_text="In every rerun").locator(".text").first
    term = chip.inner_text()
    chip.click()
    expect(page.locator(".inspector mark").first).to_have_text(term, ignore_case=True)
    page.get_by_placeholder("Find a word or category").fill("umbrella")
    page.keyboard.press("Enter")
    expect(point(page, "umbrella")).to_contain_class("picked")
