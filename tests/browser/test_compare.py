import re

import plots
import projects
import pytest
import samples
from playwright.sync_api import expect
from projects import SET

from catelab.codebook.categories import Categories
from catelab.embedding.methods import method_of

LABEL = '</script><img src="http://x/a.png"> wet'
COLOURED_BY = """labels => [...document.querySelectorAll(".map")].every(({ data }) => {
    const found = data.at(-1).customdata.filter((point) => point[2] === "term").map((point) => point[1]);
    return String([...new Set(found)].sort()) === String(labels);
})"""


def assert_it_is_live(page):
    """Neither the slider nor the linked hover may need a server."""
    slider = page.get_by_role("slider", name="Iteration")
    slider.fill("3")
    expect(page.locator("output")).to_have_text("Iteration 3 of 3")
    maps = page.locator(".map").all()
    last = list(map(plots.spots, maps))
    assert not any(map(plots.labels_in_collision, maps))
    slider.fill("0")
    expect(page.locator("output")).to_have_text("Before the first iteration")
    for figure, places in zip(maps, last, strict=True):
        while plots.spots(figure) == places:
            page.wait_for_timeout(20)
    slider.fill("3")
    while plots.spots(maps[0]) != last[0]:
        page.wait_for_timeout(20)
    word = next(id for id in last[0] if id.startswith(" "))
    page.mouse.move(*last[0][word])
    for _ in range(100):  # the maps redraw one after the other
        if plots.picked(maps[1]) == plots.picked(maps[0]):
            return
        page.wait_for_timeout(20)
    pytest.fail("The two maps mark different words.")


@pytest.fixture
def still(page):
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size({"width": 1440, "height": 900})
    return page


def test_opening_the_page_trains_both_sides_and_the_file_works_offline(still, visit, server, untrained):
    page = still
    visit("compare", untrained)
    expect(page.locator(".difference")).to_contain_text("word2vec")
    project = server.library.open(untrained)
    assert project.state.comparison(SET, method_of("word2vec")).draft == project.rounds.result(SET).draft
    for above_the_fold in (
        *page.locator(".map").all(),
        page.get_by_role("slider", name="Iteration"),
        page.locator(".list").last,
    ):
        expect(above_the_fold).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("group", name="word2vec: food").get_by_role("listitem")).to_have_count(10)
    assert_it_is_live(page)

    page.get_by_role("button", name="By each model's ranking").click()
    word = page.get_by_role("group", name="word2vec: food").get_by_role("listitem").last
    word.click()
    expect(page.locator(".lists h3").last).to_contain_text(re.compile(r"\D1 of \d+ crossed out"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the table").click()
    assert f">{word.inner_text()} (×)</div>" in download.value.path().read_text(encoding="utf-8")

    page.get_by_text("PCA", exact=True).click()
    expect(page.get_by_text("PCA of the same words")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a web page").click()
    difference = page.locator(".difference").inner_text()
    page.goto("about:blank")
    page.context.set_offline(True)
    page.set_content(download.value.path().read_text(encoding="utf-8"))
    assert page.locator(".difference").inner_text() == difference
    assert_it_is_live(page)


def test_both_maps_and_the_nearest_words_show_while_the_sides_train(still, visit, server, untrained):
    page, project = still, server.library.open(untrained)
    project.change_settings(iterations=1000, warmup=0)
    visit("compare", untrained)
    page.get_by_role("button", name="Train CatE").click()
    for figure in page.get_by_label("Map of the words in CatE"), page.get_by_label("Map of the words in word2vec"):
        first = plots.spots(figure)
        while plots.spots(figure) == first:
            page.wait_for_timeout(50)
    expect(page.get_by_role("group", name="word2vec: food").get_by_role("listitem")).to_have_count(10)
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Train CatE")).to_be_visible()
    assert not project.state.latest(SET).finished


def test_two_sets_and_their_labels_stay_text(still, visit, server, trained):
    page, project = still, server.library.open(trained)
    project.sets.add("Sky", Categories.of({LABEL: "rain", "cheap": "cheap"}))
    projects.train(project, "Sky")
    project.sets.choose(SET)
    visit("compare", trained)
    expect(page.locator(".difference")).to_contain_text("word2vec")
    page.get_by_role("combobox", name="Compare with").click()
    page.get_by_role("option", name="Sky").click()
    expect(page.locator(".list b").get_by_text(LABEL, exact=True)).to_be_visible()
    for name, labels in ("Sky", {LABEL, "cheap"}), (SET, set(samples.NAMES)):
        page.get_by_role("button", name=f"Colour by {name}").click()
        page.wait_for_function(COLOURED_BY, arg=sorted(labels))
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a web page").click()
    page.goto("about:blank")
    page.set_content(download.value.path().read_text(encoding="utf-8"))
    expect(page.locator(".list b").get_by_text(LABEL, exact=True)).to_be_visible()
    expect(page.locator("img")).to_have_count(0)


def test_either_side_can_be_any_method(still, visit, trained):
    page = still
    visit("compare", trained)
    expect(page.locator(".difference")).to_contain_text("word2vec")
    page.get_by_role("combobox", name="Compare", exact=True).click()
    page.get_by_role("option", name="CatE as published").click()
    expect(page.locator(".difference")).to_contain_text(re.compile("^CatE as published .* word2vec"))
    expect(page.get_by_text("from general vectors")).to_contain_text(re.compile("general vectors, .* from general"))


def test_a_round_from_before_an_edit_says_so(still, visit, server, trained):
    page = still
    server.library.open(trained).sets.edit(SET, lambda _: Categories.of(["food", "rain"]))
    visit("compare", trained)
    expect(page.get_by_role("group", name="word2vec: staff")).to_be_visible()
    page.get_by_role("button", name="Train again").click()
    expect(page.get_by_role("group", name="word2vec: rain")).to_be_visible()
    expect(page.get_by_text("before your latest changes")).to_have_count(0)
