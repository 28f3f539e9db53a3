"""The page in a real Chromium, used as a person would."""

from pathlib import Path

import pytest
from page_helpers import button, give_file, held, next_phase, pick, saved, sit_down
from playwright.sync_api import expect
from web_helpers import after_a_hand

import bigtwo as bt
from bigtwo._sheets import SheetFile

MARKUP = "<img src=x onerror=f()>"
PHONE = {"width": 360, "height": 700}


def play_out(page):
    """Plays the first of the largest kind at each turn, or passes."""
    turns = 0
    while next_phase(page) == "move":
        if (offers := page.locator(".offer")).count():
            offers.last.click()
        page.locator(".answers .primary[aria-disabled=false]").click()
        expect(page.locator(".log li", has_text="You:")).to_have_count(turns := turns + 1)


def fits_a_phone(page):
    page.set_viewport_size(PHONE)
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_whole_hand_is_played_reviewed_and_played_again(page, tmp_path):
    sit_down(page, bt.Match(bt.Rules(hand_size=8, match={"hands": 1}), 5))
    play_out(page)
    match = bt.load(saved(page, "Save", tmp_path / "match.jsonl"))
    assert match.is_over
    expect(page.locator(".south .payoff")).to_have_text(f"{match.totals[0]:+}".replace("-", "−"))

    page.get_by_role("link", name="Review", exact=True).click()
    page.reload()
    decisions = bt.review(match, 0).decisions
    expect(page.locator(".graph .dot")).to_have_count(len(decisions))
    page.locator(".decided button").first.click()
    page.keyboard.press("Shift+ArrowRight")
    page.reload()
    expect(page.locator(".board h2")).to_have_text(f"Turn {decisions[1].turn}")
    expect(page.locator(".alternatives tbody")).to_have_count(len(decisions[1].alternatives))
    assert fits_a_phone(page)

    button(page, "Play from here").click()
    assert next_phase(page) == "move"
    assert bt.Cards(held(page)) == decisions[1].view.hand


def test_the_keys_pick_sort_play_and_undo_and_a_reload_loses_nothing(page):
    sit_down(page, bt.Game("two-player", hands=["3D 3S 5C 9D KC", "4D 4C 8S 8H"]))
    prompt, press = page.get_by_role("status"), page.keyboard.press
    press("5")
    expect(prompt).to_have_text("The opening play must include 3♦\ufe0e")
    press("9")
    expect(prompt).to_contain_text("is not a play under these rules")
    for key in ("Escape", "s", "3", "3"):
        press(key)
    page.reload()
    expect(prompt).to_contain_text("Pair")
    assert (held(page), held(page, "[aria-pressed=true]")) == ("3D 9D 5C KC 3S", "3D 3S")

    press("Enter")
    expect(prompt).to_have_text("You have no play, so you must pass.")
    expect(page.get_by_role("log")).to_contain_text("North: Pair 4 of diamonds, 4 of clubs")
    page.get_by_label("Cards gone").check()
    expect(page.locator(".deck .gone")).to_have_text(["3", "4", "3", "4"])
    press("u")
    expect(page.locator(".hand button")).to_have_count(5)
    press("h")
    expect(prompt).to_contain_text("Hint:")
    assert "3D" in held(page, "[aria-pressed=true]")


def test_rules_are_chosen_with_options_and_a_house_rule(page):
    page.get_by_label("Game").select_option("taiwan-basic")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Tribute").check()
    expect(page.locator(".faults")).to_have_text("“Tribute” needs 3 players")
    expect(button(page, "Deal").first).to_be_disabled()
    page.get_by_role("combobox", name="Players").select_option("3")
    page.get_by_text("House rules", exact=True).click()
    categories = page.get_by_role("group", name="Draw from")
    for category in ("Combinations", "Play", "Scoring"):
        categories.get_by_label(category).uncheck()
    for count in (1, 2):
        button(page, "Draw a house rule").click()
        expect(page.locator(".drawn li")).to_have_count(count)
    page.reload()
    expect(page.locator(".words")).to_contain_text("buys the drinks")
    assert fits_a_phone(page)

    page.get_by_label("Name of player 1").fill(MARKUP)
    button(page, "Deal").last.click()
    expect(page.locator(".seat b[title]")).to_have_text(["East", "West", MARKUP])
    page.get_by_label("Rules").check()
    expect(page.locator(".words")).to_contain_text("The last loser gives their highest card")
    assert fits_a_phone(page)
    assert page.locator("img").count() == 0


def test_people_at_one_screen_see_their_cards_only_when_they_ask(page):
    match = bt.Match(bt.Rules(players=2, hand_size=2, announce="last_card"), 0)
    opener = match.to_move
    (lowest, kept), others = match.game.hands[opener], match.game.hands[1 - opener]
    names = ["Bo", "Ann"] if opener else ["Ann", "Bo"]
    assert (sit_down(page, match, [None, None], names), held(page)) == ("handover", "")
    button(page, "Show my cards").click()
    secret = page.locator(f"[data-card='{kept}']").get_attribute("aria-label")
    pick(page, lowest)
    button(page, "Play without calling").click()
    expect(page.get_by_role("status")).to_have_text("Hand the screen to Bo.")
    assert secret not in page.content()
    button(page, "Show my cards").click()
    expect(page.locator(".hand")).to_be_visible()
    assert bt.Cards(held(page)) == others
    expect(page.locator(".log")).to_contain_text("Ann: Single, no call")


def test_a_pass_that_could_make_one_liable_must_be_repeated(page):
    game = bt.Game(bt.Rules(players=3, last_card="liable"), hands=["5D KS", "9D", "3D 4D 6D"])
    game.play("3D")
    sit_down(page, game)
    button(page, "Pass").click()
    expect(page.get_by_role("status")).to_contain_text("you pay for everyone")
    button(page, "Pass").click()
    expect(page.locator(".result")).to_have_text("Winner: East. Liable: You")


def test_a_match_is_saved_in_mid_hand_and_a_damaged_record_says_where(page, tmp_path):
    sit_down(page, after_a_hand())
    cards = held(page)
    button(page, "Save").click()
    data = saved(page, "Stop and save the match", tmp_path / "match.jsonl").read_bytes()
    page.get_by_role("link", name="Tables").click()
    give_file(page, data.replace(b'"move": "', f'"move": "{MARKUP}'.encode(), 1))
    expect(page.locator(".notice")).to_contain_text("mine.txt, line 3:")
    give_file(page, data)
    assert (next_phase(page), held(page)) == ("move", cards)


def test_a_score_is_kept_for_real_cards(page, tmp_path):
    def add(*counts):
        for field, count in zip(page.locator(".entry .per-seat input").all(), counts, strict=True):
            field.fill(str(count))
        page.keyboard.press("Enter")

    page.get_by_role("link", name="Keep score").click()
    page.get_by_label("Name of player 2").fill(MARKUP)
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Each 2 left doubles").check()
    button(page, "Start the sheet").click()
    expect(page.locator(".entry")).to_be_visible()
    add(0, 0, 10, 7)
    expect(page.locator(".entry .faults")).to_contain_text(f"Player 1 and {MARKUP} have none")
    add(0, 3, 10, 7)
    page.get_by_role("group", name="2s left").get_by_label("Player 4").select_option("1")
    page.reload()
    button(page, "Add the hand").click()
    totals = page.locator("tfoot b")
    expect(totals).to_have_text(["+37", "+25", "−43", "−19"])
    page.get_by_label("What a point is worth").fill("0.5")
    expect(page.locator(".payments li").first).to_have_text("Player 3 → Player 1" + "18.50")
    assert fits_a_phone(page)

    data = saved(page, "Save as CSV", tmp_path / "sheet.csv").read_bytes()
    assert SheetFile(data).rules == bt.Rules(scoring={"double_per_two": True})
    button(page, "Take back the last hand").click()
    expect(totals).to_have_text(["0"] * 4)
    button(page, "New sheet").click()
    page.get_by_text("Options (1 changed)").click()
    page.get_by_label("Each 2 left doubles").uncheck()
    give_file(page, data)
    expect(totals).to_have_text(["+37", "+25", "−43", "−19"])
    expect(page.locator(".read")).to_contain_text("Rules: those saved in the sheet")


def test_an_earlier_row_is_corrected_and_the_sheet_goes_on_past_its_limit(page):
    def enter(name, *counts):
        for seat, count in enumerate(counts):
            page.locator(".entry input").nth(seat).fill(count)
        button(page, name).click()

    totals = page.locator("tfoot b")
    page.get_by_role("link", name="Keep score").click()
    button(page, "Start the sheet").wait_for()
    page.get_by_label("Game").select_option("two-player")
    page.get_by_label("Limit on hands").fill("2")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Limit on losses").fill("8")
    button(page, "Start the sheet").click()
    enter("Add the hand", "", "３")
    expect(totals).to_have_text(["+3", "−3"])
    enter("Add the hand", "1", "0")
    expect(page.locator(".typed")).to_have_text(["0 cards", "3 cards", "1 card", "0 cards"])
    expect(page.get_by_text("“Limit on hands” has been reached.")).to_be_visible()
    button(page, "Go on without that limit").click()
    page.locator(".entry input").first.fill("7")

    button(page, "Correct hand 1").click()
    expect(page.locator(".entry input").nth(1)).to_have_value("３")
    for counts, fault in (["2", "2"], "count must be 0"), (["0", "9"], "would end before"):
        enter("Correct the hand", *counts)
        expect(page.locator(".entry .faults")).to_contain_text(fault)
        expect(totals).to_have_text(["+2", "−2"])
    button(page, "Correct it, and lift the limits").click()
    expect(totals).to_have_text(["+8", "−8"])
    page.reload()
    expect(page.locator(".entry h2")).to_have_text("Hand 3")
    expect(page.locator(".entry input").first).to_have_value("7")


def test_a_workbook_is_opened_at_the_chosen_worksheet_and_what_was_read_is_shown(page):
    page.get_by_role("link", name="Keep score").click()
    button(page, "Start the sheet").wait_for()
    sheets = Path(__file__).parent.parent / "data" / "sheets"
    give_file(page, (sheets / "saved-under-taiwan.csv").read_bytes())
    expect(page.locator(".notice")).to_contain_text("its payoffs fit other rules")
    give_file(page, (sheets / "libreoffice" / "two-evenings.xlsx").read_bytes())
    page.get_by_label("Which worksheet?").select_option("Saturday")
    button(page, "Open").click()
    expect(page.locator("tfoot b")).to_have_text(["+2", "+6", "−2", "−6"])
    expect(page.locator(".read li")).to_have_text(
        [
            "Players: Ann, Bo, Cy, Di",
            "Hands: 1",
            "Rules: those that you chose",
            "Left out column A 'hand': the hands' numbers",
            "Left out 'Friday': another worksheet",
        ]
    )


def test_a_finishing_order_that_is_left_blank_is_asked_for_again(page):
    page.get_by_role("link", name="Keep score").click()
    button(page, "Start the sheet").wait_for()
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Play on to the last seat").check()
    page.get_by_label("Scoring method").select_option("placings")
    button(page, "Start the sheet").click()
    for seat, count in enumerate("3057", 1):
        page.locator(".entry").get_by_label(f"Player {seat}").fill(count)
    for _ in range(2):
        button(page, "Add the hand").click()
        expect(page.get_by_label("Place 1")).to_be_focused()
    for place, seat in enumerate("2143", 1):
        page.get_by_label(f"Place {place}").select_option(label=f"Player {seat}")
    button(page, "Add the hand").click()
    expect(page.locator("tfoot b")).to_have_text(["+3", "+5", "0", "+1"])


@pytest.mark.parametrize(
    ("locale", "language", "reason"),
    [
        ("zh-TW", "zh-Hant", "第一手必須包含 3♦"),
        ("zh-CN", "zh-Hans", "第一手必须包含 3♦"),
        ("ja-JP", "ja", "最初の手には 3♦"),
    ],
)
def test_the_table_speaks_the_browsers_language(chromium, address, locale, language, reason):
    with chromium.new_context(locale=locale) as context:
        (page := context.new_page()).goto(address)
        sit_down(page, bt.Match(seed=5))
        pick(page, "4D")
        expect(page.get_by_role("status")).to_contain_text(reason)
        assert page.locator("html").get_attribute("lang") == language


@pytest.mark.parametrize("direction", ["anticlockwise", "clockwise"])
def test_in_chinese_the_seat_that_plays_next_is_called_so(page, direction):
    page.locator("footer select").select_option("zh-Hant")
    sit_down(
        page, bt.Game(bt.Rules(direction=direction), hands=["3D 4D", "5D 5C", "6D 6C", "7D 7C"])
    )
    pick(page, "3D")
    button(page, "出牌").click()
    for turn, name in enumerate(["下家", "對家", "上家"], 2):
        expect(page.locator(".log li", has_text=f"{turn}{name}")).to_be_visible()
