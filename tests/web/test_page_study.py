"""The coach, the history and the position editor, in a real Chromium."""

import pytest
from page_helpers import button, held, link, pick, sit_down
from playwright.sync_api import expect
from web_helpers import with_mistakes

import bigtwo as bt
from bigtwo._players import chance_text, decimals, loss_text, payoff_text


def as_shown(text):
    return text.replace("-", "−")


@pytest.fixture(scope="module")
def judged():
    match = with_mistakes()
    return match, bt.review(match, 0)


def test_the_page_rounds_as_the_library_does(page):
    errors = [0, 0.004, 0.03, 0.094, 0.096, 0.5, 0.94, 0.96, 12.3]
    rounded = "async all => all.map((await import('/static/figures.js')).decimals)"
    assert page.evaluate(rounded, errors) == [*map(decimals, errors)]


def test_the_review_steps_through_a_hand_and_a_hint_agrees_with_it(page, judged):
    match, found = judged
    fault = found.faults[0]
    game, best = match.games[fault.hand], fault.alternatives[0]
    # An earlier release stored its weaker default with every other setting.
    page.evaluate("""localStorage["bigtwo.settings"] = '{"coach": "expert"}'""")
    page.reload()
    sit_down(page, match)
    link(page, "Review the match").click()
    expect(page.locator(".summary")).to_contain_text(f"Decisions: {len(found.decisions)}.")
    tallies = [str(found.grades[grade]) for grade in ("inaccuracy", "mistake", "blunder")]
    expect(page.locator("tfoot span")).to_have_text(tallies)
    page.locator(".entry-row").first.click()
    expect(page.locator(".judgement")).to_contain_text(loss_text(fault.loss, fault.error))
    expect(page.locator(".judgement li")).to_have_count(len(fault.gains))
    figures = [
        as_shown(payoff_text(best.payoff, best.payoff_error)),
        chance_text(best.win_chance, best.win_error),
    ]
    expect(page.locator(".alternatives tbody tr").first.locator("td")).to_have_text(figures)
    splits = page.locator(".alternatives caption .chips")
    expect(splits).to_have_count(len(bt.partition(fault.view.hand, match.rules)))
    splits = page.locator(".alternatives tbody").first.locator(".split .chips")
    expect(splits).to_have_count(len(best.split) if best.move else 0)

    review = page.url
    page.locator(".turns button").first.click()
    gone = 0
    for turn in game.history:
        expect(page.locator(".deck .gone")).to_have_count(gone)
        expect(page.locator(".verdict > .row .chip")).to_have_count(len(turn.move))
        page.keyboard.press("ArrowRight")
        gone += len(turn.move)
    expect(page.locator(".verdict")).to_contain_text("Winner")

    page.goto(review)
    expect(page.locator(".board h2")).to_have_text(f"Turn {fault.turn}")
    button(page, "Play from here").click()
    button(page, "Hint").click()
    expect(page.get_by_role("status")).to_contain_text("expect {}, win {}".format(*figures))
    expect(page.locator(".prompt li")).to_have_count(len(best.reasons))
    assert bt.Cards(held(page, "[aria-pressed=true]")) == fault.best.cards


def test_mistakes_are_retried_and_the_history_is_deleted(page, store, covering, judged):
    def attempt(move):
        page.keyboard.press("Escape")
        pick(page, " ".join(move))
        button(page, "Play" if move else "Pass").click()

    match, found = judged
    assert len(found.faults) >= 2
    covering(".history, dialog")
    sit_down(page, bt.Match(seed=5))
    link(page, "Tables").click()
    sit_down(page, match)
    link(page, "History").click()
    expect(page.locator(".trend .dot")).to_have_count(2)
    shown = float(page.locator(".history .summary").inner_text().split()[0])
    assert shown == pytest.approx(found.loss_per_decision, abs=0.05)
    for control, title in (
        (page.locator(".mark").last, "Review of hand"),
        (link(page, "Review"), "Review of the match"),
        (page.locator(".open-table").last, "Hand 1"),
        (page.locator(".entry-row").first, "Find a better move"),
    ):
        control.click()
        expect(page.locator("h1")).to_contain_text(title)
        page.go_back()

    worst, prompt = found.faults[0], page.get_by_role("status")
    link(page, "Retry my mistakes").click()
    page.locator(".hand").wait_for()
    assert bt.Cards(held(page)) == worst.view.hand
    attempt(worst.played)
    expect(prompt).to_contain_text("Try another move.")
    expect(page.locator(".alternatives")).to_have_count(0)
    attempt(worst.best)
    expect(prompt).to_contain_text("Solved.")
    link(page, "Next mistake").click()
    button(page, "Show the answer").click()
    expect(prompt).to_contain_text("The best move:")
    assert bt.Cards(held(page, "[aria-pressed=true]")) == found.faults[1].best.cards

    link(page, "History").first.click()
    expect(page.locator(".mistakes li")).to_have_count(len(found.faults) - 1)
    button(page, "Remove").first.click()
    expect(page.locator(".mistakes li")).to_have_count(len(found.faults) - 2)
    for name, answer, left in ("Delete", "Close", 2), ("Delete", "Delete", 1):
        button(page.locator(".matches"), name).first.click()
        button(page.get_by_role("dialog"), answer).click()
        expect(page.locator(".matches li")).to_have_count(left)
    expect(page.locator(".trend")).to_have_count(0)
    button(page, "Delete everything").click()
    button(page.get_by_role("dialog"), "Delete everything").click()
    expect(page.locator(".matches li")).to_have_count(0)
    assert store.ids() == []


def test_a_position_is_set_up_and_gets_the_librarys_advice(page, covering):
    def place(pile, cards):
        page.get_by_role("radio", name=pile).check()
        for card in cards.split():
            page.locator(f"[data-card='{card}']").click()

    covering(".editor .columns > section")
    link(page, "Position").click()
    fault, opens = page.locator(".advice .faults"), page.get_by_label("I hold the lowest card")
    place("Your cards", "4D 9C 9H KS 2H 5C")
    opens.check()
    button(page, "Get advice").click()
    expect(fault).to_contain_text("you need a whole dealt hand")
    opens.uncheck()
    place("Cards gone", "2S 3D 5C")
    place("To beat", "8S")
    page.get_by_label("Who played the cards").select_option(label="North")
    for count, message in ("x", "whole number"), ("14", "East has 14 cards"):
        for name, text in ("East", count), ("North", "２"), ("West", "1"):
            page.get_by_role("textbox", name=name).fill(text)
        button(page, "Get advice").click()
        expect(fault).to_contain_text(message)
    page.get_by_role("textbox", name="East").fill("3")
    link(page, "Tables").click()
    link(page, "Position").click()
    button(page, "Get advice").click()
    told = "standard", "4D 9C 9H KS 2H", [5, 3, 2, 1], "8S", "2S 3D 5C"
    found = bt.analyze(bt.View.from_position(*told, table_owner=2))
    expect(page.locator(".alternatives tr:first-child td:nth-child(2)")).to_have_text(
        [
            as_shown(payoff_text(each.payoff, each.payoff_error))
            for each in found
            if not each.same_as
        ]
    )
    button(page, "Clear").click()
    expect(page.locator(".alternatives, .choice[aria-pressed=true]")).to_have_count(0)
    for pile in "To beat", "Your cards":
        place(pile, "")
