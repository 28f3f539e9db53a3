"""The page under rules that change what it shows."""

from playwright.sync_api import expect
from web_helpers import record

import bigtwo as bt


def sit_down(page, game):
    file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": record(game)}
    page.set_input_files("input[type=file]", file)


def test_a_win_on_the_deal_is_named(page):
    rules = bt.Rules(players=2, instant_wins=["four_twos"])
    sit_down(page, bt.Game(rules, hands=["3D 4D 5D 6D", "2D 2C 2H 2S"]))
    expect(page.locator(".result")).to_contain_text("Winner, with four 2s")


def test_the_cards_gone_are_only_those_of_the_deck(page):
    sit_down(page, bt.Game(bt.Rules.preset("tiny", jokers=True), hands=["3D 4D 2S", "3C 5D 2H"]))
    page.get_by_role("radio", name="Cards").check()
    expect(page.locator(".deck .held")).to_have_count(3)
    expect(page.locator(".deck .out")).to_have_count(7)


def test_rank_penalties_are_typed_and_cleared(page):
    page.get_by_text("Options", exact=True).click()
    field = page.get_by_label("Points for the losers, in order")
    field.fill("100, 200, 300")
    field.blur()
    expect(page.locator(".words")).to_contain_text("these points: 100, 200 and 300")
    field.fill("")
    field.blur()
    expect(page.locator(".words")).to_contain_text("Each card left costs 1 point")
