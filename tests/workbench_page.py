"""The workbench as browser tests see it."""

import re

from playwright.sync_api import expect

ENDLESS = {"iterations": 1000, "warmup": 0, "dimensions": 256, "negatives": 50, "window": 10, "subsample": 0.0}
"""Iterations that are slow enough to watch, and too many to finish."""


def button(within, name):
    """By its words, with or without an icon beside them."""
    return within.get_by_role("button", name=re.compile(rf"(^| ){re.escape(name)}( |$)")).first


def story(page):
    return page.locator(".bench .story")


def word_map(page):
    return page.get_by_role("figure", name="Map of words")


def choose(page, menu, entry):
    button(page, f"{menu}…").click()
    page.get_by_role("menuitem", name=entry).click()


def row(page, label):
    return page.locator(".bench").get_by_role("group", name=label, exact=True)


def chips(page, label, kind="term"):
    return row(page, label).locator(f".chip.{kind} > .text")


def add_seed(page, label, seed):
    box = page.get_by_label(f"Add a seed to {label}")
    box.press_sequentially(seed)
    box.press("Enter")


def add_categories(page, lines):
    page.get_by_label("Add categories, one a line").fill(lines)
    page.get_by_role("button", name="Add", exact=True).click()


def pick(page, label, at=0):
    """Click a listed term, and return it."""
    chips(page, label).nth(at).click()
    return page.locator(".inspector strong:not(.question *)").inner_text()


def saved(page):
    """Wait until the server has acknowledged every edit."""
    page.wait_for_function("Object.entries(sessionStorage).every(([k, v]) => !k.includes('outbox') || v === '[]')")


def trained(page):
    saved(page)
    expect(story(page)).to_contain_text("is finished")
