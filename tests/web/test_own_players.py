"""The players that were named when the server was started."""

import numpy as np
import pytest
from page_helpers import button, next_phase, sit_down
from playwright.sync_api import expect
from web_helpers import after_a_hand

import bigtwo as bt
from bigtwo._players import load_roster
from bigtwo.web.store import Store

NAME, BROKEN = "my_dir/<b>.py:net", "mine.py:broken"


@pytest.fixture
def steps():
    return []


@pytest.fixture
def store(steps, tmp_path):
    net = bt.Network(lambda step: steps.append(len(step.seat)) or np.bitwise_count(step.moves))
    roster = load_roster(()) | {NAME: net, BROKEN: bt.Network(lambda step: 1 / 0)}
    return Store(tmp_path / "data", roster)


def test_a_network_is_seated_in_the_page(page, steps):
    for player in 2, 3, 4:
        page.get_by_label(f"Who is player {player}").select_option(NAME)
    button(page, "Deal").last.click()
    expect(page.locator(".seat .bot").first).to_contain_text(NAME)
    while not steps:
        assert next_phase(page) == "move"
        if (offers := page.locator(".offer")).count():
            offers.last.click()
        page.locator(".answers .primary[aria-disabled=false]").click()
        page.wait_for_timeout(100)


def test_a_network_reviews_in_the_page(page, steps):
    sit_down(page, after_a_hand(1))
    table = page.url.rsplit("/", 1)[1]
    page.goto(f"/#/review/{table}/0/0/expert")
    page.get_by_label("Coach").select_option(NAME)
    expect(page.get_by_label("Coach")).to_have_value(NAME)
    while not steps:
        page.wait_for_timeout(50)
    page.reload()
    expect(page.get_by_label("Coach")).to_have_value(NAME)


def test_a_request_can_name_no_other_file_or_command(client, tmp_path):
    (tmp_path / "bot.py").write_text(f"open({str(tmp_path / 'loaded')!r}, 'w')\nplay = print")
    for player in f"{tmp_path}/bot.py:play", f"neural:weights={tmp_path}/bot.py":
        request = {"rules": {"preset": "two-player"}, "bots": [None, player]}
        assert "there is no bot" in client.post("tables", json=request).json()["error"]
    assert not (tmp_path / "loaded").exists()


def test_a_coach_that_fails_gives_a_message(client):
    request = {"rules": {"preset": "two-player"}, "bots": [None, None]}
    table = client.post("tables", json=request).json()
    path = f"tables/{table['id']}"
    shown = client.post(f"{path}/actions", json={"action": "reveal", "version": table["version"]})
    request = {"coach": BROKEN, "version": shown.json()["version"]}
    while (answer := client.post(f"{path}/hint", json=request)).is_success:
        assert answer.json()["result"] is None
    assert "failed with ZeroDivisionError" in answer.json()["error"]
