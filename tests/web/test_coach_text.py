"""All that the coach says has its translations."""

import re

from reason_checks import random_decisions

from bigtwo._players.facts import Facts
from bigtwo._players.reasons import Tried, gains_of, reasons_for
from bigtwo._study import GRADES


def test_grades_reasons_and_gains_are_translated(page):
    sentences = {*GRADES}
    for game in random_decisions(400):
        facts, moves = Facts(game.view()), game.legal_moves()
        tried = [Tried(move, n % 3 / 2, 99) for n, move in enumerate(moves[:3] + moves[3:][-3:])]
        for place, each in enumerate(tried):
            sentences.update(reasons_for(facts, each), gains_of(facts, each, tried[place - 1]))
    translate = """async (sentences) => {
        const { settings } = await import("/static/storage.js");
        const { fromEngine, LANGUAGES } = await import("/static/text.js");
        return Object.keys(LANGUAGES).slice(1).flatMap((language) => {
            settings.language = language;
            return sentences.map(fromEngine);
        });
    }"""
    translated = page.evaluate(translate, sorted(sentences))
    assert len(translated) == 3 * len(sentences)
    assert [text for text in translated if re.search("[a-z]", text)] == []
