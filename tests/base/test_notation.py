import json
import random
import unicodedata
from pathlib import Path

import pytest

from bigtwo import Cards, NotationError
from bigtwo._base.notation import _RANK_WORDS, _SUIT_WORDS, MAX_TEXT_LENGTH, parse, ranks_alone

DATA = Path(__file__).parents[1] / "data" / "notation.jsonl"
LINES = [json.loads(line) for line in DATA.read_text(encoding="utf-8").splitlines()]
NAMES = [rank + suit for rank in "3456789TJQKA2" for suit in "DCHS"] + ["X1", "X2"]


def mask(names):
    return sum(1 << NAMES.index(name) for name in names.split())


@pytest.mark.parametrize("line", [line for line in LINES if line["cards"]], ids=ascii)
def test_text_as_people_type_it(line):
    assert str(Cards(line["text"])) == line["cards"]


@pytest.mark.parametrize("line", [line for line in LINES if not line["cards"]], ids=ascii)
def test_text_that_is_not_cards(line):
    with pytest.raises(NotationError):
        Cards(line["text"])


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("Queen of Hearts and ten of clubs", "TC QH"),
        ("ace_of_spades, two-of-diamonds", "AS 2D"),
        ("spade ace heart king", "KH AS"),
        ("ten spades", "TS"),
        ("3 D 4 S", "3D 4S"),
        ("D23S", "3S 2D"),
        ("['3D', \"4S\"]", "3D 4S"),
        ("3D/4S|5H+6C.", "3D 4S 5H 6C"),
        ("3D\r\n4S\t5H\u00a06C", "3D 4S 5H 6C"),
        ("\ufeff3\u200bD\u200e 4S", "3D 4S"),
        ("１０ｈ，Ｊｓ", "TH JS"),
        ("❤️3️⃣ ♠︎🔟", "3H TS"),
        ("♧4♡5♤6", "4C 5H 6S"),
        ("黑桃二和紅心十", "TH 2S"),
        ("方片老K、草花尖", "KD AC"),
        ("葵扇煙 階磚女", "QD AS"),
        ("ﾀﾞｲﾔのｸｲｰﾝ", "QD"),
        ("はーとのきんぐとすぺーどの2", "KH 2S"),
        (unicodedata.normalize("NFD", "スペードのジャック"), "JS"),
        ("三つ葉の三", "3C"),
        ("dua sekop dan tiga keriting", "3C 2S"),
        ("As hati, ratu wajik", "QD AH"),
        ("sekop as", "AS"),
        ("as 3 hati", "3H AS"),
        ("AS H3", "3H AS"),
        ("③♠ ⑩♥", "3S TH"),
        ("♠ A K 10, ♥3 4", "3H 4H TS KS AS"),
        ("♠: 1098 ♦: 2", "8S 9S TS 2D"),
        ("AKQ♠ 34♥ X1", "3H 4H QS KS AS X1"),
        ("3-4-5 of spades", "3S 4S 5S"),
        ("3, 4 and 5 of hearts, 9 of clubs", "3H 4H 5H 9C"),
        ("S[3, 4] H[10]", "3S 4S TH"),
        ("黑桃三四五", "3S 4S 5S"),
        ("x2X13D", "3D X1 X2"),
    ],
)
def test_each_kind_of_spelling(text, cards):
    assert parse(text) == (mask(cards), 0)


def test_every_rank_word_goes_with_every_suit_word_either_way_round():
    for rank, rank_words in enumerate(_RANK_WORDS):
        for suit, suit_words in enumerate(_SUIT_WORDS):
            for rank_word in rank_words.split():
                for suit_word in suit_words.split():
                    card = (1 << 4 * rank + suit, 0)
                    assert parse(f"{rank_word} {suit_word}") == card
                    assert parse(f"{suit_word} {rank_word}") == card


def test_playing_card_characters_mean_what_unicode_calls_them():
    characters = [chr(code) for code in range(0x1F0A1, 0x1F0E0)]
    names = {each: unicodedata.name(each, "").removeprefix("PLAYING CARD") for each in characters}
    cards = {each: name for each, name in names.items() if name and "KNIGHT" not in name}
    assert len(cards) == 55
    for character, name in cards.items():
        assert parse(character) == ((0, 1) if "JOKER" in name else parse(name))


def test_any_hand_reads_back_in_any_mix_of_short_forms():
    rng = random.Random(0)
    symbols = dict(zip("DCHS", "♦♣♥♠", strict=True))
    for _ in range(500):
        hand = rng.sample(NAMES[:52], rng.randint(1, 17))
        words = []
        for rank, suit in hand:
            parts = [rng.choice([rank, rank.lower(), rank.replace("T", "10")])]
            parts.insert(rng.randint(0, 1), rng.choice([suit, suit.lower(), symbols[suit]]))
            words.append("".join(parts))
        assert parse(rng.choice(["", " ", ",", "-", "、"]).join(words)) == (mask(" ".join(hand)), 0)


@pytest.mark.parametrize(
    "text",
    ["", " \n", "\u200b", "[]", "PASS", "ｐａｓｓ", " Pass. ", "過", "过", "パス", "ﾊﾟｽ", "ぱす"],
)
def test_a_pass_is_no_cards(text):
    assert parse(text) == (0, 0)


@pytest.mark.parametrize(
    ("text", "named", "plain"),
    [("Joker", "", 1), ("5D 大王 小王", "5D", 2), ("X1 ジョーカー", "X1", 1), ("red joker", "", 1)],
)
def test_plain_jokers_are_counted_apart(text, named, plain):
    assert parse(text) == (mask(named), plain)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("3D 4Z 5H", "'4Z' at character 4 of '3D 4Z 5H' is not a card"),
        ("\ufeff３Ｄ　４Ｚ", "'４Ｚ' at character 5"),
        ("3 dogs", "'dogs' at character 3"),
        ("3D 10", "'10' at character 4 of '3D 10' has no suit"),
        ("3, D", "'3' at character 1 of '3, D' has no suit"),
        ("ハート", "'ハート' has no rank"),
        ("3D pass", "'pass' at character 4 of '3D pass' must stand alone"),
        ("3D 4 5H", "'4' at character 4 of '3D 4 5H' has no suit"),
        ("♠3-7", "'7' at character 4 of '♠3-7' has no suit"),
        ("♠345 6H 7", "character"),
        ("♠343", "3S appears twice"),
        ("1⁰H", "is not a card"),
        ("10h T♥", "TH appears twice"),
        ("X1 X2 joker", "two jokers"),
        (" - ", "names no card"),
        ("\U0001f0ac", "is not a card"),
    ],
)
def test_an_error_points_at_the_bad_part(text, complaint):
    with pytest.raises(NotationError) as error:
        parse(text)
    assert complaint in str(error.value)


@pytest.mark.parametrize(
    ("text", "ranks"),
    [("55", "55"), (" 10 j,q ", "TJQ"), ("３４５", "345"), ("3D", ""), ("1", ""), ("pass", "")],
)
def test_ranks_alone_are_told_from_cards(text, ranks):
    assert ranks_alone(text) == (list(ranks) or None)


def test_text_has_a_length_limit():
    assert parse("3D".center(MAX_TEXT_LENGTH)) == (1, 0)
    with pytest.raises(NotationError, match="10,000 characters"):
        parse("3D".center(MAX_TEXT_LENGTH + 1))


def test_a_long_bad_word_gets_a_short_error():
    with pytest.raises(NotationError) as error:
        parse("z" * MAX_TEXT_LENGTH)
    assert len(str(error.value)) < 250


def test_random_text_is_cards_or_a_notation_error():
    rng = random.Random(1)
    pieces = [*"3T10adsX2 ,-♦️ー\0\ud800ß㌀の", "as", "hati", "joker", "pass", "of", "and", "黑桃"]
    read = 0
    for _ in range(5000):
        try:
            named, plain_jokers = parse("".join(rng.choices(pieces, k=rng.randint(1, 5))))
        except NotationError:
            continue
        read += 1
        assert named < 1 << 54
        assert (named >> 52).bit_count() + plain_jokers <= 2
    assert read > 100
