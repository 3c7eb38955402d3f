"""The analyst's loop, and the pages around it."""

import plots
import pytest
import samples
from playwright.sync_api import expect
from workbench_page import add_categories, add_seed, button, chips, choose, pick, row, saved, story, word_map
from workbench_page import trained as retrained

from catelab.project.storage.state import DEFAULT_SET as SET


@pytest.fixture
def project(server, visit, trained):
    visit("train", trained)
    return server.library.open(trained)


def test_from_an_upload_to_a_result_that_is_all_in_sight(page, visit, server):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit()
    text = "\n".join(samples.documents(300)[0]).encode()
    page.locator("input[type=file]").set_input_files({"name": "reviews.txt", "mimeType": "text/plain", "buffer": text})
    button(page, "Use this text").click()
    page.get_by_role("link", name="name your categories").click()
    add_categories(page, "food\nstaff\nUmbrela")
    expect(page.get_by_role("alert")).to_contain_text("“umbrela” is not in the text")
    button(page, "Use “umbrella”").click()
    expect(page.locator(".notice").first).to_contain_text("This text is small")
    button(page, "Train without it").click()
    retrained(page)
    assert {term.text_content() for term in chips(page, "Umbrella").all()[:5]} <= set(samples.WORDS["weather"])
    for part in (row(page, "Umbrella"), *map(page.locator, (".notices", ".map", ".separation", ".inspector"))):
        expect(part).to_be_in_viewport(ratio=1)

    button(page, "Broad to specific").click()
    expect(row(page, "food").locator(".bands .cell")).to_have_count(5)
    page.get_by_label("Ranges of").select_option(label="By κ")
    rounds = server.library.open(page.url.split("project=")[1]).rounds
    name = rounds.snapshot(rounds.result(SET)).name_kappas["food"]
    expect(row(page, "food").locator(".range").last).to_have_text(f"over {1.75 * name:.2f}")
    button(page, "Words").click()
    page.get_by_role("slider", name="Replay").press("Home")
    project = server.library.open(page.url.split("project=")[1])
    earliest = project.rounds.snapshots(project.rounds.result(SET))[0]
    expect(story(page)).to_contain_text(f"Iteration {earliest.iteration} of")
    first = earliest.lists(count=30)[0]
    expect(chips(page, "food")).to_have_text([term.text for term in first.terms])
    button(page, "Next: see the codes").click()
    page.wait_for_url("**/documents?project=*")


def test_a_question_is_answered_and_undone_and_a_topic_of_other_becomes_a_category(page, server, visit, trained):
    project = server.library.open(trained)
    visit("train", trained)
    asked = page.get_by_role("group", name="Question")
    expect(row(page, "food")).to_contain_text("Unchecked")
    asked.get_by_label("Category to ask about").select_option(label="food")
    button(asked, "No").click()
    retrained(page)
    assert list(project.answers.told(project.rounds.result(SET)).answers["food"].values()) == [False]
    button(page, "Undo").click()
    retrained(page)
    assert not project.answers.told(project.rounds.result(SET)).rows
    for _ in range(3):
        expect(button(asked, "Yes")).to_be_visible()
        page.keyboard.press("y")
    expect(row(page, "food")).to_contain_text("of 10 right")

    row(page, "staff").locator(".standing .reach").click()
    expect(row(page, "staff").get_by_label("Just outside").locator("blockquote").first).to_be_visible()
    button(row(page, "staff").locator(".tabs"), "Texts that speak of it").click()
    retrained(page)
    assert project.sets.categories(SET)["staff"].reach == "words"

    button(page.get_by_role("list", name="Topics under Other"), "Make a category").click()
    retrained(page)
    assert set(project.sets.categories(SET).members[-1].seeds) <= set(samples.WORDS["weather"])


def test_a_term_is_read_moved_and_taken_back(page, project):
    before, term = project.sets.categories(SET), pick(page, "food")
    assert plots.picked(word_map(page)) == [term]
    expect(page.locator(".inspector mark:not(.question *)").first).to_have_text(term, ignore_case=True)
    button(page, "Move to…").press("Enter")
    expect(page.get_by_role("menuitem", name="staff")).to_be_focused()
    page.keyboard.press("ArrowDown")  # which only chooses
    page.keyboard.press("Enter")
    expect(chips(page, "price", "seed")).to_have_text(["price", term])
    expect(chips(page, "food", "rejected")).to_have_text([term])
    expect(story(page)).to_contain_text(f'Round 2 (CatE) is finished. You rejected {term} in "food"')
    told = story(page).inner_text().split('"price". ')[1]
    button(page, "Undo").click()
    expect(story(page)).to_contain_text("Round 3 (CatE) is finished")
    assert project.sets.categories(SET) == before

    page.get_by_role("link", name="History").click()
    expect(page.locator(".st-key-round_2")).to_contain_text(told)
    button(page.locator(".st-key-round_2"), "Restore").click()
    expect(page.locator(".st-key-round_4")).to_contain_text("You restored round 2")
    assert project.sets.categories(SET)["food"].rejected == (term,)


def test_the_map_is_picked_from_zoomed_and_saved_and_holds_its_zoom_through_an_edit(page, project):
    page.emulate_media(reduced_motion="reduce")
    figure, term = word_map(page), chips(page, "staff").first.inner_text()
    button(page, "t-SNE").click()
    plots.until(figure, "(div) => div.layout.xaxis.uirevision.startsWith('t-SNE')")
    assert not plots.labels_in_collision(figure)
    x, y = plots.spots(figure)[f" {term}"]
    page.mouse.move(x, y)
    expect(figure.locator(".hovertext")).to_contain_text("uses, similarity")
    page.mouse.click(x, y)
    expect(page.locator(".inspector strong:not(.question *)")).to_have_text(term)
    with page.expect_download() as download:
        figure.locator("[data-title$=SVG]").click()
    assert f">{term}<" in download.value.path().read_text(encoding="utf-8")

    page.keyboard.press("Escape")
    page.mouse.move(x, y)
    page.mouse.wheel(0, -100)
    zoom = plots.until(figure, "(div) => div.layout.xaxis.autorange === false && div.layout.xaxis.range")
    x, y = plots.spots(figure)[f" {term}"]
    page.mouse.move(x - 12, y - 12)
    page.mouse.down()
    for corner in ((x + 12, y - 12), (x + 12, y + 12), (x - 12, y + 12), (x - 12, y - 12)):
        page.mouse.move(*corner, steps=3)
    page.mouse.up()
    caught = plots.picked(figure, term)
    assert len(caught) < len(plots.spots(figure)) / 3
    choose(page, "Move to" if len(caught) == 1 else "Add to", "price")
    retrained(page)
    assert set(project.sets.categories(SET)["price"].seeds) == {"price", *caught}
    plots.until(figure, "(div) => div.data[1].ids.includes(' price')")  # the new round's map
    assert figure.evaluate("(div) => div._fullLayout.xaxis.range") == zoom

    paper = "(div, colour) => div._fullLayout.paper_bgcolor === colour"
    page.emulate_media(color_scheme="dark")
    plots.until(figure, paper, "#181716")

    dragged = chips(page, "food").first.inner_text()
    chips(page, "food").first.drag_to(row(page, "staff").locator(".label"))
    expect(chips(page, "staff", "seed")).to_have_text(["staff", dragged])
    retrained(page)

    word = row(page, "food").locator(".chip.term").last
    word.hover()
    around = word.bounding_box()
    for sign in word.locator(".quick").all():  # outside it, they would take the clicks meant for another word
        expect(sign).to_be_visible()
        own = sign.bounding_box()
        for start, size in (("x", "width"), ("y", "height")):
            assert around[start] <= own[start] and own[start] + own[size] <= around[start] + around[size]
    rejected = word.locator(".text").inner_text()
    button(word, "Reject").click()
    expect(chips(page, "food", "rejected").last).to_have_text(rejected)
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
    expect(word_map(page).locator(".textpoint", has_text="<img")).to_have_count(1)
    project.answers.correct(project.state.round(1), {0: "food"} | dict.fromkeys(range(1, 31), ("staff", "price")))
    expect(page.get_by_text("as a text can have several codes")).to_be_visible()
    button(page, f"Edit {label}").click()
    button(page, "Merge into…").press("ArrowDown")  # which merges nothing
    button(page, "Delete").click()
    expect(page.locator(".notice").first).to_contain_text("coded 1 text by hand")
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
    page.keyboard.press("Escape")
    page.get_by_role("link", name="History").click()
    button(page.locator(".st-key-round_1"), "Restore").click()
    expect(page.locator(".st-key-round_3")).to_contain_text("You restored round 1")
    page.get_by_role("link", name="Workbench", exact=True).click()
    button(page, "Undo").click()
    expect(story(page)).to_contain_text("Round 4 (CatE) is finished. You pressed Undo.")
    assert server.library.open(untrained).state.settings.iterations == 2


def test_a_saved_codebook_has_the_latest_edit(page, visit, untrained):
    visit("train", untrained)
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
    expect(page.locator(".inspector mark:not(.question *)").first).to_have_text(term, ignore_case=True)
    page.get_by_placeholder("Find a word or category").fill("umbrella")
    page.keyboard.press("Enter")
    assert plots.picked(word_map(page), "umbrella") == ["umbrella"]
