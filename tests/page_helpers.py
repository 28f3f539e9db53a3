"""Using the page in a real browser."""

from playwright.sync_api import expect
from web_helpers import record

expect.set_options(timeout=30_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def give_file(page, data):
    file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": data}
    page.set_input_files("input[type=file]", file)


def sit_down(page, played, bots=None, names=None):
    give_file(page, record(played, bots, names))
    return next_phase(page)


def next_phase(page):
    return page.locator(".felt:not([data-phase=waiting])").get_attribute("data-phase")


def pick(page, cards):
    for card in cards.split():
        page.locator(f"[data-card='{card}']").click(position={"x": 8, "y": 25})


def held(page, selector=""):
    cards = page.locator(f".hand button{selector}")
    return " ".join(cards.evaluate_all("all => all.map(card => card.dataset.card)"))


def saved(page, name, path):
    with page.expect_download() as download:
        button(page, name).click()
    download.value.save_as(path)
    return path
