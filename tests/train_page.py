"""The Train page as browser tests see it."""

import re

from playwright.sync_api import expect


def button(page, name):
    """By its words, with or without an icon before them."""
    return page.get_by_role("button", name=re.compile(rf"(^| ){re.escape(name)}( |$)")).first


def status(page):
    return page.locator(".st-key-status")


def chips(page, label, kind=":is(.term, .new)"):
    return page.locator(".st-key-lists").get_by_role("group", name=label, exact=True).locator(f"{kind} > .text")


def word_map(page):
    chart = page.locator(".st-key-map .catelab-chart")
    expect(chart.locator(".textpoint").first).to_be_attached()
    return chart


def pick(page, label, at=0):
    """Click a listed term, wait until the bar offers to edit it, and return it."""
    term = chips(page, label).nth(at).inner_text()
    chips(page, label).get_by_text(term, exact=True).click()
    expect(page.locator(".st-key-edit_bar")).to_contain_text(term)
    return term
