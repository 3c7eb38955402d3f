"""The Text and Projects pages, and the server that shows them."""

import re
import tomllib
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest
import samples
from playwright.sync_api import expect
from workbench_page import add_categories

from catelab.home import app_folder
from catelab.ingest.reading import limits

TEXTS = samples.documents(200)[0]


def upload(page, name, content):
    page.locator("input[type=file]").last.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def click(within, name):
    within.get_by_role("button", name=re.compile(rf"(^| ){re.escape(name)}$")).first.click()


def alert(page, text):
    return page.get_by_role("alert").filter(has_text=text)


def opened(page, server):
    page.wait_for_url(re.compile("project="))
    return server.library.open(re.search(r"project=(\w+)", page.url)[1])


def test_an_upload_is_previewed_and_every_row_is_accounted_for(page, visit, server):
    rows = ["id;Café;note", *(f"{n};{text};fine" for n, text in enumerate([*TEXTS, "n/a", "", TEXTS[0]]))]
    visit()
    upload(page, "survey.csv", "\n".join(rows).encode("cp1252"))
    expect(page.get_by_text("The first 5 of 203 rows")).to_be_visible()
    page.get_by_text("More reading options").click()
    page.get_by_label("Header row", exact=True).first.fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The first 5 of 204 rows")).to_be_visible()
    page.get_by_label("Header row", exact=True).first.fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The first 5 of 203 rows")).to_be_visible()
    page.get_by_role("button", name="Clear all").click()
    expect(page.get_by_text("Choose the column that holds the text")).to_be_visible()
    page.get_by_role("combobox", name="Text columns").click()
    page.get_by_role("option", name="Café").click()
    page.keyboard.press("Escape")
    click(page, "Use this text")
    expect(page.get_by_text("used 200 blank 1 non-answer 1 duplicate 1")).to_be_visible()
    project = opened(page, server)
    assert (project.state.name, project.texts.current.columns) == ("survey", ("Café",))

    page.get_by_text("Cleaning, stop words and phrases").click()
    page.get_by_role("textbox", name="Your own stop words").fill("today, visit")
    page.get_by_text("Find phrases, such as").click()
    click(page, "Apply")
    expect(page.get_by_text("Finding phrases is switched off")).to_be_visible()
    assert project.texts.current.settings.stop_words == ("today", "visit")


def test_bad_input_keeps_what_was_typed_and_makes_no_project(page, visit, server):
    before = server.library.entries()
    visit()
    page.get_by_role("tab", name="Paste text").click()
    page.get_by_label("Your text", exact=True).fill("Good food\nRude staff")
    click(page, "Preview")
    click(page, "Use this text")
    expect(alert(page, "too little text")).to_be_visible()
    page.get_by_role("tab", name="Upload files").click()
    upload(page, "empty.csv", b"")
    expect(alert(page, "It is empty")).to_be_visible()
    page.get_by_role("button", name=re.compile("Remove empty.csv")).click()
    upload(page, "photo.txt", bytes(range(256)) * 20)
    expect(alert(page, "photo.txt")).to_be_visible()
    page.get_by_role("tab", name="Paste text").click()
    expect(page.get_by_label("Your text", exact=True)).to_have_value("Good food\nRude staff")
    assert {entry.id for entry in server.library.entries()} == {entry.id for entry in before}


def test_other_text_leaves_the_open_project_alone(page, visit, server, untrained):
    before = server.library.open(untrained).state
    visit("", untrained)
    page.get_by_text("Use other text").click()
    upload(page, "more.txt", "\n".join(TEXTS).encode())
    click(page, "Use this text")
    expect(page.get_by_text("All 200 rows")).to_be_visible()
    assert server.library.open(untrained).state == before


def test_without_the_network_the_pretrained_start_says_so(page, visit, server, untrained):
    pytest.importorskip("onnxruntime")
    visit("train", untrained)
    click(page, "Train from a pretrained model")
    click(page, "Download and use it")
    expect(alert(page, "could not be downloaded")).to_be_visible()
    assert server.library.open(untrained).state.settings.pretrained is None


def test_markup_in_names_stays_text(page, visit, server, untrained):
    labels = ["![x](x.png) **bold**", "<img src=x.png><b>tag</b>", "=SUM(A1)", "a__b__c $x$"]
    server.library.open(untrained).rename(labels[0])
    visit("train", untrained)
    add_categories(page, "\n".join(labels))
    for label in labels:
        expect(page.get_by_text(label, exact=True).first).to_be_visible()
        expect(page.get_by_text(label.lower(), exact=True).last).to_be_visible()
    expect(page.get_by_test_id("stMain").locator("img")).to_have_count(0)
    visit("projects", untrained)
    expect(page.locator(f".st-key-project-{untrained}")).to_contain_text(labels[0])
    expect(page.get_by_test_id("stMain").locator("img")).to_have_count(0)


def test_a_project_is_renamed_downloaded_deleted_and_imported(page, visit, server, untrained):
    row, dialog = page.locator(f".st-key-project-{untrained}"), page.get_by_role("dialog")
    visit("projects", untrained)
    click(row, "Rename")
    dialog.get_by_role("textbox").fill("Q3 / diners")
    click(dialog, "Save")
    expect(row).to_contain_text("Q3 / diners")
    before = server.library.open(untrained).state
    with page.expect_download() as download:
        click(row, "Download")
    assert download.value.suggested_filename == "Q3-diners.catelab"
    click(row, "Delete")
    click(dialog, "Delete for good")
    expect(row).to_have_count(0)
    click(page, "Import")
    upload(page, "Q3-diners.catelab", download.value.path().read_bytes())
    assert opened(page, server).state == before


def test_after_a_restart_a_deep_link_reopens_the_project(page, visit, server, untrained, trained_folder):
    server.restart(trained_folder)
    try:
        visit("train", untrained)
        expect(page.get_by_text("staff", exact=True).first).to_be_visible()
        expect(page.get_by_test_id("stSidebarNav")).to_have_count(0)
        page.get_by_role("link", name="Text", exact=True).click()
        expect(page.get_by_text("All 300 rows")).to_be_visible()
        assert opened(page, server).folder.name == untrained
        visit()
        expect(page.get_by_text("All 300 rows")).to_be_visible()
        assert untrained not in page.url
    finally:
        page.goto("about:blank")
        server.restart()


def test_the_server_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize(("host", "status"), [("localhost", 101), ("another.invalid", 403)])
def test_only_local_host_names_get_a_session(server, host, status):
    headers = {"Host": f"{host}:{server.port}", "Connection": "Upgrade", "Upgrade": "websocket"}
    headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", "/_stcore/stream", headers=headers)
        assert connection.getresponse().status == status


def test_the_upload_limit_is_the_readers():
    config = tomllib.loads((app_folder() / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["maxUploadSize"] * limits.MB == limits.UPLOAD_BYTES.most
