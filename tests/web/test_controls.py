"""Every control of the page is operated in a real Chromium, and has its effect."""

import json
from functools import partial

from page_helpers import button, give_file, held, link, next_phase, pick, saved, sit_down
from playwright.sync_api import expect
from web_helpers import opened, record

import bigtwo as bt
from bigtwo.web.rules import catalog


def request_of(page, path, action):
    """What the page sends to that path when the action is done."""
    with page.expect_request(lambda request: request.url.endswith(path)) as sent:
        action()
    return json.loads(sent.value.post_data)


def test_the_header_the_help_the_notice_and_the_settings(page, covering):
    covering("header, dialog, .notices")
    dialog = page.get_by_role("dialog")
    for close in button(page, "Close").click, partial(page.mouse.click, 2, 2):
        button(page, "Help").click()
        dialog.get_by_role("heading", name="How to play").click()
        expect(dialog).to_be_visible()
        close()
        expect(dialog).to_be_hidden()
    for screen in "History", "Position":
        link(page, screen).click()
        expect(page.locator("h1")).to_have_text(screen)
    for way_home in "Tables", "Big Two":
        link(page, "Keep score").click()
        expect(button(page, "Start the sheet")).to_be_visible()
        link(page, way_home).click()
        expect(page.locator(".home .hero")).to_be_visible()
    give_file(page, b"no record")
    page.locator(".notice").get_by_role("button").click()
    expect(page.locator(".notice")).to_be_hidden()

    root = page.locator("html")
    sit_down(page, bt.Game("two-player", hands=["3D 5C 9H", "AD 2S 4C"]))

    def change(label, value):
        button(page, "Settings").click()
        control = dialog.get_by_label(label)
        control.set_checked(value) if isinstance(value, bool) else control.select_option(value)
        page.keyboard.press("Escape")

    def colour(selector, name):
        return page.locator(selector).evaluate(f"each => getComputedStyle(each).{name}")

    light, red = colour("html", "backgroundColor"), colour("[data-card='3D'] .card", "color")
    change("Colours", "dark")
    assert colour("html", "backgroundColor") != light
    change("A colour for each suit", True)
    assert colour("[data-card='3D'] .card", "color") != red
    change("Letters and digits as shortcuts", False)
    page.keyboard.press("3")
    assert held(page, "[aria-pressed=true]") == ""
    change("Coach, for hints and reviews", "expert")
    assert request_of(page, "/hint", button(page, "Hint").click)["coach"] == "expert"
    expect(page.get_by_role("status")).to_contain_text("Hint:")

    page.evaluate("""() => {
      const wait = setTimeout;
      window.pauses = [];
      window.setTimeout = (action, pause) => wait(action, pauses.push(pause) && 0);
    }""")
    change("Pace of the bots", "slow")
    assert request_of(page, "/actions", lambda: change("Pass for me", True))["on"]
    link(page, "Tables").click()
    sit_down(page, bt.Game("two-player", hands=["3D 5C", "AD 2S"]))
    pick(page, "3D")
    button(page, "Play").click()
    expect(page.locator(".result")).to_have_text("Winner: North")
    assert 1700 in page.evaluate("pauses")
    change("Language", "ja")
    expect(root).to_have_attribute("lang", "ja")


def test_the_first_screen(page, covering):
    covering("main:has(.home), dialog")

    def options_after(action):
        return request_of(page, "rules", action)["rules"]["options"]

    summary = page.locator("summary").first
    summary.click()
    changed = set()
    for control in page.locator(".fields").locator("input, select").element_handles():
        kind = control.evaluate("each => each.type")
        if kind == "checkbox":
            options = options_after(partial(control.evaluate, "each => each.click()"))
        elif kind == "text":
            options = options_after(partial(control.fill, "7"))
        else:
            index = int(not control.evaluate("each => each.selectedIndex"))
            options = options_after(partial(control.select_option, index=index))
        changed |= set(options)
    assert changed == {option["name"] for option in catalog()["options"]}
    assert options_after(button(page, "Back to the preset").click) == {"match.hands": "7"}
    summary.click()
    page.get_by_label("Game").select_option("three-player")
    expect(page.locator(".seat-row")).to_have_count(3)

    page.get_by_text("House rules", exact=True).click()
    first, *others = page.get_by_role("group", name="Draw from").get_by_role("checkbox").all()
    for category in others:
        category.uncheck()
    first.uncheck()
    first.check()
    sent = request_of(page, "house-rule", button(page, "Draw a house rule").click)
    assert sent["categories"] == list(catalog()["categories"][:1])
    page.locator(".drawn").get_by_role("button").click()
    expect(page.locator(".drawn li")).to_have_count(0)

    page.get_by_label("Name of player 2").fill("Bo")
    page.get_by_label("Who is player 2").select_option("greedy")
    button(page, "Deal").first.click()
    expect(page.get_by_role("group", name="Bo", exact=True)).to_contain_text("Greedy")
    expect(page.locator("h1")).to_have_text("Hand 1 of 7")
    table = page.url
    page.go_back()
    page.locator(".open-table").click()
    expect(page).to_have_url(table)
    expect(page.locator(".felt")).to_be_visible()
    page.go_back()
    for answer, left in ("Close", 1), ("Delete", 0):
        button(page.locator(".tables"), "Delete").click()
        button(page.get_by_role("dialog"), answer).click()
        expect(page.locator(".open-table")).to_have_count(left)

    games = (bt.Game("two-player", hands=[cards, "AS"]) for cards in ("3D", "4D 5D"))
    give_file(page, b"".join(map(record, games)))
    page.get_by_label("Which one?").select_option("2")
    button(page, "Open").click()
    assert (next_phase(page), held(page)) == ("move", "4D 5D")
    page.go_back()
    page.locator("footer select").select_option("zh-Hant")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hant")


def test_the_table(page, client, covering, tmp_path):
    covering(".play, dialog")
    log, prompt = page.locator(".log"), page.get_by_role("status")

    rules = bt.Rules(players=2, announce="last_card")
    sit_down(page, bt.Game(rules, hands=["3D 3S 5C", "4D 4C 8S 8H"]))
    for order, cards in ("suit", "3D 5C 3S"), ("rank", "3D 3S 5C"):
        button(page, f"Sort by {order}").click()
        assert held(page) == cards
    pick(page, "3D")
    for name, cards in ("Group", "3S 5C 3D"), ("Ungroup", "3D 3S 5C"):
        button(page, name).click()
        assert held(page) == cards
    for name, entry in ("Play without calling", "no call"), ("Call and play", "Last card!"):
        button(page, "Pair").click()
        button(page, name).click()
        expect(log).to_contain_text(f"You: Pair, {entry}")
        expect(prompt).to_have_text("You have no play, so you must pass.")
        button(page, "Undo").click()
        expect(page.locator(".hand button")).to_have_count(3)
    button(page, "Hint").click()
    for name in "Plan", "Group my cards this way":
        button(page, name).click()
    expect(page.locator(".hand .fan").nth(1)).to_be_visible()
    page.keyboard.press("Escape")
    pick(page, "3D")
    button(page, "Play").click()
    page.locator(".answers [aria-disabled=false]", has_text="Pass").click()
    expect(log).to_contain_text("You: Pass")
    panels = {"Cards gone": ".deck", "Score": ".sheet", "Rules": ".words", "Moves": ".log"}
    for panel, contents in panels.items():
        page.get_by_role("radio", name=panel).check()
        expect(page.locator(contents)).to_be_visible()

    options = {"tribute": True, "halve_every": 1, "hands": 3}
    match = bt.Match(bt.Rules(players=3, hand_size=3, match=options), 1)
    match.run(["greedy"] * 3, hands=1)
    match.undo()
    halver = match.to_move
    link(page, "New match").click()
    assert sit_down(page, match, [None] * 3) == "halve"
    page.locator(".answers button").click()
    page.get_by_role("radio", name="Score").check()
    expect(page.locator("tbody td").nth(halver)).to_contain_text("halved")
    for name in "Review", "Review hand 1":
        link(page, name).click()
        expect(page.locator("h1")).to_have_text("Review of hand 1")
        page.go_back()
    link(page, "Review the match").click()
    expect(page.locator("h1")).to_have_text("Review of the match")
    page.go_back()
    button(page, "Next hand").click()
    button(page, "Show my cards").click()
    expect(page.locator(".hand button")).to_have_count(4)
    pick(page, held(page)[:2])
    button(page, "Give back").click()
    expect(page.locator(".felt")).not_to_have_attribute("data-phase", "give_back")

    button(page, "Save").click()
    button(page, "Close").click()
    button(page, "Save").click()
    finished = bt.load(saved(page, "Save only the finished hands", tmp_path / "hands.jsonl"))
    assert finished.history == match.games[0].history
    button(page, "Save").click()
    assert bt.load(saved(page, "Stop and save the match", tmp_path / "all.jsonl")).seed == 1
    button(page, "Go on at a new table").click()
    expect(prompt).to_contain_text("Hand the screen to")

    hands = ["3D 4D 5D", "6D 7D", "9D 9C 9H 9S 3C 4C", "8D 8C"]
    game = bt.Game("bu-bu-gao-sheng", hands=hands)
    game.play("3D")
    page.goto(f"/#/table/{opened(client, record(game), bots=[None] * 4).json()['id']}")
    expect(prompt).to_have_text("Does anyone bomb out of turn?")
    button(page, "Show Player 4’s cards").click()
    expect(prompt).to_have_text("You have no bomb that beats the table.")
    assert held(page) == "8D 8C"
    button(page, "Pass").click()
    button(page, "Show Player 3’s cards").click()
    page.locator(".offer").click()
    button(page, "Play").click()
    expect(page.locator(".caption")).to_contain_text("Player 3 · Bomb out of turn")
    assert held(page) == ""
    button(page, "No one bombs").click()
    expect(prompt).to_have_text("Hand the screen to Player 4.")


def test_the_review(page, covering):
    covering(".review")
    match = bt.Match(bt.Rules(hand_size=6), 1).run(["heuristic"] * 4, hands=2)
    sit_down(page, match)
    page.get_by_role("radio", name="Score").check()
    link(page, "Review hand 2").click()
    expect(page.locator(".summary")).to_be_visible()
    choices = page.locator(".choices select")
    for index, field, value in (2, "coach", "expert"), (0, "hand", 0), (1, "seat", 1):
        screen = page.locator("main").element_handle()
        choose = partial(choices.nth(index).select_option, str(value))
        assert request_of(page, "/review", choose)[field] == value
        screen.wait_for_element_state("hidden")
        expect(page.locator(".summary")).to_be_visible()

    first, second, *_ = turns = [*map(int, page.locator(".decided .turn").all_inner_texts())]
    for control, turn in (
        (page.locator(".decided button").first, first),
        (button(page, "Next decision"), second),
        (button(page, "Previous decision"), first),
        (button(page, "Next turn"), first + 1),
        (button(page, "Previous turn"), first),
        (page.locator(".mark").last, turns[-1]),
    ):
        control.click()
        expect(page.locator(".board h2")).to_have_text(f"Turn {turn}")
    expect(page.locator(".other .chips")).to_have_count(0)
    page.get_by_label("Show what the others held").check()
    expect(page.locator(".other .chips")).to_have_count(3)
    for control, title in (
        (button(page, "Play from here"), "One hand"),
        (link(page, "Whole match"), "Review of the match"),
        (link(page, "Back to the table"), "Hand 3"),
    ):
        control.click()
        expect(page.locator("h1")).to_have_text(title)
        page.go_back()


def test_the_score_sheet(page, covering, tmp_path):
    def add(*counts):
        for seat, count in enumerate(counts):
            page.locator(".entry input").nth(seat).fill(count)
        return request_of(page, "/sheet", button(page, "Add the hand").click)["hands"][-1]

    # One fact for each kind of control. The form keeps any that the browser has noted.
    facts = {"liable": "none", "unplayed": "none", "dragon": "no", "twos": "0 0"}
    facts |= {"order": "", "cards": "", "last_play": ""}
    options = {"players": "2", "match.halve_every": "1"}
    notes = {"rules": {"preset": "standard", "options": options, "drawn": []}}
    notes |= {"next": {"entries": [""] * 4, "facts": facts}}
    page.evaluate("notes => localStorage['bigtwo.score'] = JSON.stringify(notes)", notes)
    covering(".score:has(.sheet), .seat-names, dialog")
    link(page, "Keep score").click()
    page.get_by_label("Name of player 1").fill("Ann")
    button(page, "Start the sheet").click()

    group = partial(page.get_by_role, "group")
    page.get_by_label("Who is liable").select_option(label="Player 2")
    for seat in group(name="Who played no card").get_by_role("checkbox").all():
        seat.check()
    page.get_by_label("It was won on the deal").check()
    group(name="2s left").get_by_label("Player 2").select_option("1")
    page.get_by_label("Place 1").select_option(label="Ann")
    group(name="The cards left").get_by_label("Player 2").fill("2S")
    page.get_by_label("The winning play").fill("3D")
    assert add("0", "1")["facts"] == {
        "liable": "seat 1",
        "unplayed": "seat 0, seat 1",
        "dragon": "yes",
        "twos": "0 1",
        "order": "seat 0",
        "cards": "/2S",
        "last_play": "3D",
    }
    expect(page.locator(".entry .faults p")).to_be_visible()

    button(page, "New sheet").click()
    button(page, "Start the sheet").click()
    add("0", "3")
    expect(page.locator("tfoot b")).to_have_text(["+3", "−3"])
    button(page, "Correct hand 1").click()
    button(page, "Cancel").click()
    button(page, "Correct hand 1").click()
    page.locator(".entry input").nth(1).fill("5")
    button(page, "Correct the hand").click()
    expect(page.locator("tfoot b")).to_have_text(["+5", "−5"])
    button(page, "Take back the last hand").click()
    add("0", "4")
    button(page, "Hand 1 (4)").click()
    expect(page.locator("tfoot b")).to_have_text(["+2", "−2"])
    page.get_by_label("What a point is worth").fill("5")
    expect(page.locator(".payments b")).to_have_text("10")
    page.get_by_text("The rules in words").click()
    expect(page.locator(".words")).to_be_visible()

    data = saved(page, "Save as CSV", tmp_path / "sheet.csv").read_bytes()
    for answer, sheets in ("Close", 1), ("New sheet", 0):
        button(page.locator("main"), "New sheet").click()
        button(page.get_by_role("dialog"), answer).click()
        expect(page.locator(".sheet")).to_have_count(sheets)
    give_file(page, data)
    expect(page.locator("tfoot b")).to_have_text(["+2", "−2"])
