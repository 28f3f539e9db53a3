"""All that the page says has its translations."""

import json
import random
import re
from pathlib import Path

from random_rules import random_rules

import bigtwo as bt
from bigtwo._rules import explain_by_topic
from bigtwo._sheets.noted import FACTS
from bigtwo.web.rules import catalog

STATIC = Path(bt.__file__).parent / "web" / "static"
# Some proper names stay as they are.
ENGLISH_WORD = re.compile(r"\b(?!arXiv|Capsa|App)[A-Za-z][a-z]+")


def entries(name):
    return json.loads((STATIC / "text" / f"{name}.json").read_text(encoding="utf-8"))


def test_the_scripts_and_their_translations_have_the_same_phrases():
    scripts = "".join(path.read_text(encoding="utf-8") for path in STATIC.glob("*.js"))
    assert set(re.findall(r'\bt\(\s*"([^"]*)"', scripts)) == set(entries("page"))
    for english, translations in entries("page").items():
        slots = [sorted(re.findall(r"\{\d\}", text)) for text in (english, *translations)]
        assert slots == [slots[0]] * 4, english


def test_each_word_has_one_meaning():
    for name in "page", "names", "rules", "messages", "coach":
        for english, (*_, traditional, simplified, japanese) in entries(name).items():
            if "點數" in traditional or "点数" in simplified:
                assert re.search("rank|run|counts it round|six pairs", english, re.I), english
            assert not re.search("控制牌|抉擇|貪心|リード", traditional + japanese), english


def test_all_that_there_is_to_choose_has_a_name():
    choices, names = catalog(), entries("names")
    wanted = {
        "bot": bt.BOTS,
        "preset": bt.PRESETS,
        "fact": FACTS,
        "section": choices["categories"],
        "option": [option["name"] for option in choices["options"]],
        **{option["name"]: option.get("values", ()) for option in choices["options"]},
    }
    keys = [(f"{group} {each}", f"any {each}") for group in wanted for each in wanted[group]]
    assert [own for own, shared in keys if own not in names and shared not in names] == []
    assert {len(each) for each in names.values()} == {4}


def reasons_against_moves(rules, rng):
    game = bt.Game(rules, 0)
    while not game.is_over:
        hand = list(game.hands[game.to_move])
        legal = game.legal_moves()
        others = rng.sample(game.rules.moves(hand) or [""], 1)
        for move in ("pass", hand[0], hand[-1], rng.sample(hand, min(len(hand), 2)), *others):
            try:
                game.copy().play(move)
            except bt.IllegalMoveError as error:
                yield str(error)
        game.play(rng.choice(legal))


def test_what_the_engine_says_is_translated(page):
    rng = random.Random(0)
    sentences = {rule.description for rule in bt.HOUSE_RULES.values()}
    sentences |= {preset["summary"] for preset in catalog()["presets"]}
    for number, rules in enumerate([random_rules(rng) for _ in range(300)]):
        topics = explain_by_topic(rules)
        sentences.update(topics, *topics.values())
        sentences.update(reasons_against_moves(rules, rng) if number < 40 else ())
    translate = """async ([language, sentences]) => {
        (await import("/static/storage.js")).settings.language = language;
        return sentences.map((await import("/static/text.js")).fromEngine);
    }"""
    for language in ("zh-Hant", "zh-Hans", "ja"):
        translated = page.evaluate(translate, [language, sorted(sentences)])
        assert [*filter(ENGLISH_WORD.search, translated)] == []
