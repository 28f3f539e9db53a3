"""Dragging cards, small screens, and a server that stops, in a real Chromium."""

import pytest
from page_helpers import button, held, link, pick, sit_down
from playwright.sync_api import expect
from web_helpers import with_mistakes

import bigtwo as bt
from bigtwo.web.server import serving
from bigtwo.web.store import Store


def groups(page):
    cards = "[...group.children].map(card => card.dataset.card).join(' ')"
    return page.locator(".hand .fan").evaluate_all(f"all => all.map(group => {cards})")


def point(page, card):
    box = page.locator(f"[data-card='{card}']").bounding_box()
    return box["x"] + 5, box["y"] + 25


def off_screen(page, selector):
    return page.locator(selector).evaluate_all("""all => all.filter(each => {
        const box = each.getBoundingClientRect();
        return box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > innerWidth;
    }).map(each => each.textContent)""")


@pytest.mark.parametrize("pointer", ["mouse", "finger"])
def test_cards_are_dragged_into_groups_that_last(page, pointer):
    device = page.context.new_cdp_session(page)

    def drag(card, x, y):
        start = point(page, card)
        if pointer == "mouse":
            page.mouse.move(*start)
            page.mouse.down()
            page.mouse.move(x, y, steps=3)
            return page.mouse.up()
        for kind, points in ("touchStart", [start]), ("touchMove", [(x, y)]), ("touchEnd", []):
            points = [{"x": x, "y": y} for x, y in points]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    sit_down(page, bt.Game("two-player", hands=["3D 3S 5C 9D 9H KC", "4D 8S 8H"]))
    drag("9D", 60, point(page, "9D")[1])
    assert groups(page) == ["9D", "3D 3S 5C 9H KC"]
    drag("9H", *point(page, "9D"))
    pick(page, "3D 3S")
    drag("3S", 800, point(page, "3S")[1])
    arranged = ["9H 9D", "5C KC", "3D 3S"]
    assert (groups(page), held(page, "[aria-pressed=true]")) == (arranged, "")
    pick(page, "3D 3S")
    button(page, "Play").click()
    expect(page.locator(".hand .fan")).to_have_count(2)
    page.reload()
    button(page, "Undo").click()
    expect(page.locator(".hand .fan")).to_have_count(3)
    assert groups(page) == arranged
    page.keyboard.press("s")
    assert groups(page) == ["9D 9H", "5C KC", "3D 3S"]


def test_a_hints_plan_is_shown_and_can_become_the_groups(page):
    game = bt.Game("two-player", hands=["3D 4C 5C 6H 7S 9D 9H KC", "4D 8S 8H"])
    best = bt.analyze(game.view())[0]
    sit_down(page, game)
    button(page, "Hint").click()
    button(page, "Plan").click()
    for line, plays in enumerate([bt.partition(game.view().hand, game.rules), best.split]):
        drawn = page.locator("dialog .split").nth(line).locator(".chips")
        expect(drawn).to_have_count(len(plays))
        assert [each.locator(".chip").count() for each in drawn.all()] == [*map(len, plays)]
    button(page, "Group my cards this way").click()
    assert groups(page) == [str(play) for play in (best.move, *best.split)]
    button(page, "Play").click()
    expect(page.locator(".hand .fan")).to_have_count(len(best.split))


@pytest.mark.parametrize("key", ["3", "h"], ids=["a card", "a hint"])
def test_a_page_that_another_has_overtaken_catches_up_when_it_is_used(page, key):
    sit_down(page, bt.Game("two-player", hands=["3D 5C 9H", "4D 4C 8S"]))
    (other := page.context.new_page()).goto(page.url)
    pick(other, "3D")
    button(other, "Play").click()
    expect(other.get_by_role("status")).to_have_text("Your turn: beat the table, or pass.")
    page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("Your turn: beat the table, or pass.")
    assert held(page) == "5C 9H"


def test_the_cards_the_buttons_and_the_verdict_are_on_every_screen(page):
    def check(selector):
        for width, height in (740, 340), (667, 375), (360, 700), (1366, 768):
            page.set_viewport_size({"width": width, "height": height})
            assert off_screen(page, selector) == [], width
            assert page.evaluate("document.documentElement.scrollWidth") <= width

    in_play = ".felt :is(.card, .button, .plate, .prompt)"
    hands = ["3D 4D 4C 5D 5C 6H 7D 7S 9C TD JH AD 2C", "3C 8D", "3H 8C", "3S 8H"]
    sit_down(page, bt.Game(hands=hands))
    check(in_play)
    button(page, "Hint").click()
    page.locator(".prompt .reasons").wait_for()
    check(in_play)
    page.keyboard.press("Escape")
    page.keyboard.type("3g6g9gtgjgagh")
    page.locator(".prompt .reasons").wait_for()
    assert len(groups(page)) == 7
    check(in_play)
    link(page, "Tables").click()
    sit_down(page, with_mistakes(1))
    check(in_play)
    link(page, "Review").click()
    page.locator(".judgement").wait_for()
    check(".steppers, .position .card, .verdict .grade, .judgement p")
    for screen, drawn in ("History", ".trend"), ("Position", ".picker"):
        link(page, screen).click()
        page.locator(drawn).wait_for()
        check("header :is(a, button)")


def test_play_goes_on_in_the_same_page_once_the_server_is_back(page, tmp_path):
    with serving(0, Store(tmp_path)) as (address, thread):
        (page := page.context.new_page()).goto(address)
        sit_down(page, bt.Game("two-player", hands=["3D 5C 9H", "4D 4C 8S"]))
        pick(page, "3D")
        button(page, "Play").click()
        expect(page.get_by_role("status")).to_have_text("Your turn: beat the table, or pass.")
    thread.join()
    button(page, "Pass").click()
    expect(page.locator(".notice")).to_contain_text("The server does not answer")
    with serving(int(address.split(":")[2][:-1]), Store(tmp_path)):
        expect(page.locator(".notice")).to_be_hidden()
        button(page, "Pass").click()
        expect(page.locator(".log")).to_contain_text("You: Pass")
        assert held(page) == "5C 9H"
