from playwright.sync_api import expect


def test_a_damaged_project_is_recovered_from_the_list(page, visit, server, untrained):
    before = server.library.open(untrained).state
    (server.library.folder / untrained / "project.json").write_text("{")
    visit("projects", untrained)
    row = page.locator(f".st-key-project-{untrained}")
    expect(row).to_contain_text("Reviews")
    row.get_by_role("button", name="Recover").click()
    expect(row.get_by_role("button", name="Open")).to_be_enabled()
    assert server.library.open(untrained).state == before
