import projects
import pytest
from playwright.sync_api import expect
from projects import SET

from catelab.text.categories.codebook import Categories

LABEL = '</script><img src="http://x/a.png"> wet'


def places(page, side):
    return page.locator(".map").nth(side).locator("g").evaluate_all("all => all.map(g => g.style.transform)")


def assert_it_is_live(page):
    """Neither the slider nor the linked hover may need a server."""
    slider = page.get_by_role("slider", name="Iteration")
    slider.fill("3")
    expect(page.locator("output")).to_have_text("Iteration 3 of 3")
    last = [places(page, side) for side in (0, 1)]
    slider.fill("0")
    expect(page.locator("output")).to_have_text("Before the first iteration")
    assert all(places(page, side) != last[side] for side in (0, 1))
    slider.fill("3")
    page.locator(".map").first.locator(".term circle").last.hover(force=True)
    picked = page.locator(".map .picked")
    expect(picked).to_have_count(2)
    assert len(set(picked.all_text_contents())) == 1


@pytest.fixture
def still(page):
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size({"width": 1440, "height": 900})
    return page


def test_opening_the_page_trains_both_sides_and_the_file_works_offline(still, visit, server, untrained):
    page = still
    visit("compare", untrained)
    expect(page.locator(".verdict")).to_contain_text("word2vec")
    project = server.library.open(untrained)
    assert project.state.comparison(SET, "word2vec").draft == project.rounds.result(SET).draft
    for above_the_fold in (*page.locator(".map").all(), page.get_by_role("slider", name="Iteration")):
        expect(above_the_fold).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("group", name="word2vec: food").get_by_role("listitem")).to_have_count(10)
    assert_it_is_live(page)

    page.get_by_text("PCA", exact=True).click()
    expect(page.get_by_text("PCA of the words")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a web page").click()
    verdict = page.locator(".verdict").inner_text()
    page.goto("about:blank")
    page.context.set_offline(True)
    page.set_content(download.value.path().read_text(encoding="utf-8"))
    assert page.locator(".verdict").inner_text() == verdict
    assert_it_is_live(page)


def test_two_sets_and_their_labels_stay_text(still, visit, server, trained):
    page, project = still, server.library.open(trained)
    project.sets.add("Sky", Categories.of({LABEL: "rain", "cheap": "cheap"}))
    projects.train(project, "Sky")
    project.sets.choose(SET)
    visit("compare", trained)
    expect(page.locator(".verdict")).to_be_visible()
    page.get_by_role("combobox", name="Compare with").click()
    page.get_by_role("option", name="Sky").click()
    expect(page.locator(".list b").get_by_text(LABEL, exact=True)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a web page").click()
    page.goto("about:blank")
    page.set_content(download.value.path().read_text(encoding="utf-8"))
    expect(page.locator(".list b").get_by_text(LABEL, exact=True)).to_be_visible()
    expect(page.locator("img")).to_have_count(0)


def test_a_round_from_before_an_edit_says_so(still, visit, server, trained):
    page = still
    server.library.open(trained).sets.edit(SET, lambda _: Categories.of(["food", "rain"]))
    visit("compare", trained)
    expect(page.get_by_role("group", name="word2vec: staff")).to_be_visible()
    page.get_by_role("button", name="Train again").click()
    expect(page.get_by_role("group", name="word2vec: rain")).to_be_visible()
    expect(page.get_by_text("before your latest changes")).to_have_count(0)
