"""Importing and saving a codebook."""

from playwright.sync_api import expect

from catelab.codebook.files import read_categories

BULLETS = b"Meal\n- pizza\n- soup\n- haggis\n\nPeople\n- waiter\n\nOther"


def test_a_codebook_is_previewed_read_another_way_imported_and_saved(page, visit, server, untrained, tmp_path):
    visit("train", untrained)
    page.get_by_role("button", name="Import codebook").click()
    dialog = page.get_by_role("dialog")
    dialog.locator("input[type=file]").set_input_files(
        {"name": "Visit.txt", "mimeType": "text/plain", "buffer": BULLETS}
    )
    expect(dialog).to_contain_text("2 categories")
    expect(dialog).to_contain_text("can be read in more than one way")
    expect(dialog).to_contain_text("taken as the automatic Other")
    expect(dialog.get_by_role("checkbox", name="Leave out 1 seed")).to_be_checked()

    dialog.get_by_label("Read it as").click()
    page.get_by_role("option", name="Categories with subcategories").click()
    expect(dialog).to_contain_text("4 categories, under 2 headings")
    dialog.get_by_role("button", name="Import as a new set").click()
    expect(dialog).to_be_hidden()
    imported = server.library.open(untrained).sets.categories("Visit")
    assert imported.under("Meal") == ["pizza", "soup", "haggis"]

    page.get_by_role("button", name="Save codebook").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="REFI-QDA").click()
    download.value.save_as(tmp_path / "saved.qdc")
    assert read_categories(tmp_path / "saved.qdc") == imported
