import projects
import yaml
from playwright.sync_api import expect


def test_a_dictionary_is_reviewed_checked_saved_and_coded_by(page, visit, server, trained):
    project = server.library.open(trained)
    visit("dictionary", trained)
    candidates, entries = (page.get_by_role("region", name=name) for name in ("Candidates", "Entries"))
    expect(candidates.locator("tr.current")).to_be_visible()
    terms = candidates.locator("tbody th").all_inner_texts()
    for key in "k", "d", "k", "Backspace", "d":
        page.keyboard.press(key)
    expect(page.locator(".review")).to_have_attribute("aria-busy", "false")
    assert candidates.locator("tbody th").all_inner_texts() == terms
    own = project.state.set(projects.SET)
    assert own.categories["food"].seeds == ("food", terms[0]) and len(own.dropped["food"]) == 2

    entries.get_by_role("textbox").fill("<b>zebra, pi*, sa*")
    entries.get_by_role("textbox").press("Enter")
    expect(entries.get_by_role("row", name="zebra")).to_contain_text("matches nothing")
    page.get_by_title("Leave out sauce", exact=True).click()
    expect(entries).to_contain_text("Left out:sauce")
    for key in "yyn":
        page.keyboard.press(key)
    expect(entries.get_by_role("row", name="sa*")).to_contain_text("67%")
    assert len(project.state.history()) == 1

    page.get_by_role("button", name="Save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="YAML").click()
    assert set(yaml.safe_load(download.value.path().read_text())["food"]) == {
        "food",
        terms[0],
        "<b>zebra",
        "pi*",
        "salad",
    }
    expect(page.get_by_text("can't leave a form out")).to_be_visible()
    page.keyboard.press("Escape")

    matched = entries.locator("strong").inner_text().split()[-2]
    page.get_by_text("Code by exactly this dictionary").click()
    expect(page.get_by_role("switch")).to_be_checked()
    page.get_by_role("link", name="Codes", exact=True).click()
    expect(page.get_by_role("button", name=f"food {matched}")).to_be_visible()
